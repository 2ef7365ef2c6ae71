//! The error page: every cause, what to do next, and a form to try again with.

use askama::Template;
use axum::http::request::Parts;
use percent_encoding::percent_decode_str;

use super::{
    choices::{Choices, Query, page_query},
    html,
    site::{Person, Site},
};
use crate::{
    app::{
        cache::Payload,
        error::ServiceError,
        forge::{Account, Forge, Sites, Subject},
        http::app::App,
    },
    art::options::{OptionError, Options, Parameter},
};

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    site: Site,
    heading: &'static str,
    causes: Vec<Cause>,
    advice: &'static str,
    reloads: bool,
    /// The name and the valid parameters that were asked for.
    typed: String,
    carried: String,
    people: Vec<Person>,
}

struct Cause {
    /// The configurator's field that is at fault.
    field: &'static str,
    message: String,
    /// The message with labels in place of parameters' names.
    beside_field: String,
}

pub(in crate::app::http) fn error(
    app: &App,
    error: &ServiceError,
    request: &Parts,
) -> Result<Payload, ServiceError> {
    let (site, mut query) = (Site::new(app, &request.headers), Query::of(request));
    let path = percent_decode_str(request.uri.path().trim_matches('/')).decode_utf8_lossy();
    let typed = query.get("user").unwrap_or(&path).replace(char::is_control, "");
    if path.is_empty() {
        query.keep_chosen(&query.subject(&app.sites).unwrap_or(Subject::Demo(0)));
    }
    let causes = causes(error, query.choices(), &app.sites);
    causes.iter().for_each(|cause| query.remove(cause.field));
    let Choices { options, format, .. } = query.choices();
    let (_, code, heading) = error.summary();
    html(&ErrorPage {
        heading,
        causes,
        advice: advice(code),
        reloads: error.reloads(),
        typed,
        carried: page_query(&options, format),
        people: if code == "not-allowed" { site.people(app) } else { Vec::new() },
        site,
    })
}

/// The error that ended the request, and the bad values that it never came to.
fn causes(error: &ServiceError, choices: Choices, sites: &Sites) -> Vec<Cause> {
    let first = match error {
        ServiceError::Value(error) => bad_value(error),
        _ => {
            let naming = |account| field_naming(account, &choices.options, sites);
            let list = error.account().and_then(naming);
            let whence =
                list.map(|list| format!(" The address names them in {list}=.")).unwrap_or_default();
            Cause {
                field: list.unwrap_or("user"),
                message: format!("{error}.{whence}"),
                beside_field: format!("{error}."),
            }
        }
    };
    let others = choices.errors.iter().filter(|other| other.name != first.field).map(bad_value);
    let others: Vec<Cause> = others.collect();
    [first].into_iter().chain(others).collect()
}

/// `with` or `vs`, if the account is listed there.
fn field_naming(account: &Account, options: &Options, sites: &Sites) -> Option<&'static str> {
    let wanted = Subject::User(account.clone());
    let is_it =
        |name: &String| Subject::parse(name, Forge::GITHUB, sites).is_ok_and(|s| s == wanted);
    let lists = [("with", &options.source.with), ("vs", &options.source.vs)];
    lists.into_iter().find(|(_, names)| names.iter().any(is_it)).map(|(field, _)| field)
}

fn bad_value(error: &OptionError) -> Cause {
    let label = |name| Parameter::named(name).map_or(name, |parameter| parameter.label);
    let mut takes = error.takes.clone();
    if let Some(other) = error.other.filter(|other| !label(other).eq_ignore_ascii_case(other)) {
        takes = takes.replace(&format!(" {other}"), &format!(" “{}”", label(other)));
    }
    let labelled = OptionError { name: label(error.name), takes, ..error.clone() };
    Cause { field: error.name, message: format!("{error}."), beside_field: format!("{labelled}.") }
}

/// What the reader can do about an error with this code.
fn advice(code: &str) -> &'static str {
    match code {
        "bad-value" => "Mend the address, or press Play to go on without what is wrong.",
        "bad-login" | "no-route" => "Type a login below, or paste the address of a profile.",
        "not-found" => {
            "Check the spelling. On another forge, write gitlab/LOGIN or codeberg/LOGIN. \
             An organisation or a private profile has no graph to play."
        }
        "not-allowed" => "Ask its owner to add the name, or choose one of these people.",
        "fetching" | "restarting" => "This page goes on by itself as soon as it can.",
        "forge-failed" | "forge-slow" => {
            "The trouble is at the forge, and usually passes. Press Play to try again, \
             and if it lasts, look at the forge’s status page."
        }
        "unknown-markup" => {
            "The forge may be down for maintenance, so press Play to try again in a minute. \
             If it lasts, tell this instance’s owner: quadlife may need an update."
        }
        "internal" => "Press Play to try again, and tell this instance’s owner if it lasts.",
        _ => "Wait a minute, then press Play to try again.",
    }
}
