//! Somebody's page: the player, the configurator and the snippets.

use askama::Template;
use axum::response::Response;

use super::{
    choices::Query,
    embed::{Embed, Reader},
    form::{Control, Form},
    player, respond_with,
    site::Site,
    snippets::{self, Workflow},
};
use crate::{
    app::{
        error::ServiceError,
        forge::{Forge, Subject},
        http::{
            app::App,
            visit::{Visit, Wait},
        },
    },
    art::{calendar::Graph, options::Options},
};

#[derive(Template)]
#[template(path = "user.html")]
struct UserPage<'a> {
    site: &'a Site,
    name: &'a str,
    heading: Heading,
    embed: &'a Embed,
    player: String,
    form: Form<'a>,
    workflow: Workflow<'a>,
}

struct Heading {
    title: String,
    /// "542 contributions, Mar 2025 to Mar 2026".
    summary: String,
    /// The forge and the profile's URL. The demo has neither.
    profile: Option<(Forge, String)>,
    /// With other accounts in the picture, the forge is only the first one's.
    is_alone: bool,
    when_empty: Option<&'static str>,
}

pub(in crate::app::http) async fn user(
    app: &App,
    visit: &Visit<'_>,
) -> Result<Response, ServiceError> {
    let Visit { request, subject, .. } = visit;
    let (options, format) = Query::of(request).choices().checked()?;
    let graphs = app.gather(visit, Wait::CALENDARS).await?.graphs;
    let people = graphs.people(&options.span);
    let site = &Site::new(app, &request.headers);
    let embed = &Embed::new(site, &subject.path(), options, format).sized_for(&people);
    let page = UserPage {
        site,
        name: subject.name(),
        heading: heading(app, subject, &people, &embed.options),
        embed,
        player: player::settings(embed, &people, true),
        form: Form { site, subject, embed },
        workflow: Workflow { repository: app.action_repository.as_deref(), subject, embed },
    };
    respond_with(&page, request)
}

fn heading(app: &App, subject: &Subject, people: &[Graph], options: &Options) -> Heading {
    let profile = match subject {
        Subject::Demo(_) => None,
        Subject::User(account) => {
            Some((account.forge, app.sites.url(account.forge, &[account.login()]).into()))
        }
    };
    let names: Vec<&str> = people.iter().map(|person| person.name.as_str()).collect();
    let is_alone = people.len() == 1 && options.source.with.is_empty();
    let what = match people {
        [person] => person.total_in_words(),
        _ => format!("A contest of {}", people.len()),
    };
    let mut days = people.iter().flat_map(Graph::calendars).flat_map(|year| year.levels());
    let is_empty = !days.any(|level| level.is_alive());
    Heading {
        title: if is_alone { subject.name().into() } else { names.join(" vs ") },
        summary: format!("{what}, {}", people[0].span_in_words()),
        profile,
        is_alone,
        when_empty: is_empty.then_some(if options.play.sparks {
            "This graph has no contributions, so all that moves comes from sparks. \
             Work in private counts only if the profile is set to show it."
        } else {
            "Nothing moves because this graph has no contributions, and so no live cell. \
             Try the lively style or another year. Work in private counts only if the profile is set to show it."
        }),
    }
}
