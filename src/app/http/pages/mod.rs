//! The HTML pages, whose markup is in `templates/`.

pub(super) mod assets;
mod embed;

use std::{
    borrow::{Borrow, Cow},
    sync::Arc,
};

use askama::Template;
use axum::{
    http::{HeaderMap, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use percent_encoding::percent_decode_str;

use self::embed::Embed;
use super::{
    App,
    audience::{header, is_https},
    respond::{
        Caching, {self},
    },
    visit::{Visit, Wait},
};
use crate::{
    app::{
        cache::Payload,
        error::ServiceError,
        forge::{Forge, Subject},
    },
    art::{
        calendar::{Graph, today},
        drawing::stage,
        format::Format,
        options::{OptionError, Options, Parameter},
        picture::{Colours, Geometry, Look, Theme},
    },
};

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage {
    embed: Embed,
    layout: Arc<Geometry>,
    /// The snippet, with a place for the reader's login.
    example: String,
}

#[derive(Template)]
#[template(path = "user.html")]
struct UserPage<'a> {
    embed: Embed,
    layout: Arc<Geometry>,
    name: &'a str,
    /// The forge and the profile's URL. The demo has neither.
    profile: Option<(Forge, String)>,
    summary: String,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    heading: &'static str,
    message: String,
    reloads: bool,
    /// The name and the look that were asked for, so that the form can try again.
    typed: String,
    look: String,
}

impl UserPage<'_> {
    fn value(&self, parameter: &str) -> String {
        Parameter::named(parameter)
            .map(|parameter| parameter.value(&self.embed.options))
            .unwrap_or_default()
    }

    fn is_on(&self, forge: impl Borrow<Forge>) -> bool {
        self.profile.as_ref().is_some_and(|profile| profile.0 == *forge.borrow())
    }

    /// The themes to choose from. `light` and `dark` are `auto` with a scheme chosen.
    fn themes(&self) -> Vec<Theme> {
        Theme::all().filter(|theme| !matches!(theme.name(), "light" | "dark")).collect()
    }

    fn colours(&self, dark_reader: bool) -> Colours {
        let look = &self.embed.options.look;
        look.colours_when(look.is_dark().unwrap_or(dark_reader))
    }

    /// Back to GitHub's first year, and the chosen one if that is earlier.
    fn years(&self) -> Vec<String> {
        let mut years: Vec<_> =
            (2008..=today().year()).rev().map(|year| year.to_string()).collect();
        let chosen = self.value("year");
        years.extend((!chosen.is_empty() && !years.contains(&chosen)).then_some(chosen));
        years
    }
}

fn html(page: &impl Template) -> Result<Payload, ServiceError> {
    let html = page.render().map_err(|_| ServiceError::Internal)?;
    Ok(Payload::new("text/html; charset=utf-8", html.into()))
}

/// The address for snippets. A `Host` that is not plainly a host is not repeated.
fn origin(app: &App, headers: &HeaderMap) -> String {
    if let Some(url) = &app.public_url {
        return url.as_str().trim_end_matches('/').into();
    }
    let host = header(headers, "host");
    let plain = !host.is_empty()
        && host.bytes().all(|c| c.is_ascii_alphanumeric() || b".-_:[]".contains(&c));
    format!(
        "http{}://{}",
        if is_https(headers) { "s" } else { "" },
        if plain { host } else { "localhost" }
    )
}

/// The last value of a field in the request's query.
fn field<'a>(request: &'a Parts, name: &str) -> Option<Cow<'a, str>> {
    fields(request).filter(|(key, _)| key.eq_ignore_ascii_case(name)).last().map(|(_, value)| value)
}

fn fields(request: &Parts) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
    form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes())
}

fn embed(
    app: &App,
    request: &Parts,
    subject: &Subject,
    mut options: Options,
) -> Result<Embed, ServiceError> {
    let format = field(request, "format").unwrap_or("gif".into());
    let image = Format::from_extension(&format).filter(|&format| format != Format::Json);
    let format = image.ok_or_else(|| OptionError::new("format", "gif, svg or png", &format))?;
    if matches!(options.look.theme.name(), "light" | "dark") {
        (options.look.dark, options.look.theme) = (options.look.is_dark(), Theme::default());
    }
    Ok(Embed { origin: origin(app, &request.headers), path: subject.path(), options, format })
}

/// The home page. With `user`, it is where the forms go, and leads on to that user's page.
pub(super) fn home(app: &App, request: &Parts) -> Result<Response, ServiceError> {
    match field(request, "user") {
        Some(user) => submitted(app, request, &user),
        None => {
            let demo = Embed {
                origin: origin(app, &request.headers),
                path: Subject::Demo(0).path(),
                options: Options::default(),
                format: Format::Gif,
            };
            let example = Embed {
                origin: demo.origin.clone(),
                path: "/YOUR-LOGIN".into(),
                options: Options::default(),
                ..demo
            };
            let page = HomePage {
                layout: stage(
                    &Subject::Demo(0)
                        .graph(crate::app::forge::demo_years(0, &Default::default()))
                        .into(),
                    &demo.options,
                )
                .1
                .geometry,
                example: example.markdown(),
                embed: demo,
            };
            html(&page).map(|page| respond::payload(&page, &request.headers, Caching::Revalidate))
        }
    }
}

fn submitted(app: &App, request: &Parts, user: &str) -> Result<Response, ServiceError> {
    let forge =
        field(request, "forge").and_then(|slug| Forge::named(&slug)).unwrap_or(Forge::GITHUB);
    let subject = if user.trim().is_empty() {
        Subject::Demo(0)
    } else {
        Subject::parse(user, forge, &app.sites)?
    };
    // A form sends its empty fields too.
    let options =
        Options::from_pairs(fields(request).filter(|(_, value)| !value.trim().is_empty()))?;
    Ok(Redirect::to(&embed(app, request, &subject, options)?.page()).into_response())
}

pub(super) async fn user(app: &App, visit: &Visit<'_>) -> Result<Response, ServiceError> {
    let Visit { request, subject, options, .. } = visit;
    let embed = embed(app, request, subject, options.clone())?;
    let graphs = app.gather(visit, Wait::CALENDARS).await?.graphs;
    let profile = match subject {
        Subject::Demo(_) => None,
        Subject::User(account) => {
            Some((account.forge, app.sites.url(account.forge, &[account.login()]).into()))
        }
    };
    let layout = stage(&graphs, options).1.geometry;
    let page = UserPage {
        embed,
        layout,
        name: subject.name(),
        profile,
        summary: summary(&graphs.people(&options.span)[0]),
    };
    Ok(respond::payload(&html(&page)?, &request.headers, Caching::Revalidate))
}

/// "542 contributions, Mar 2025 to Mar 2026".
fn summary(person: &Graph) -> String {
    format!("{}, {}", person.total_in_words(), person.span_in_words())
}

pub(super) fn error(
    error: &ServiceError,
    request: &Parts,
    look: Look,
) -> Result<Payload, ServiceError> {
    let reloads = error.reloads();
    let path = || percent_decode_str(request.uri.path().trim_matches('/')).decode_utf8_lossy();
    let typed = field(request, "user").unwrap_or_else(path).replace(char::is_control, "");
    let look = Options { look, ..Options::default() }.query();
    html(&ErrorPage {
        heading: error.summary().2,
        message: format!("{error}."),
        reloads,
        typed,
        look,
    })
}
