//! The home page. With `user`, it is where the forms go, and leads on to that user's page.

use askama::Template;
use axum::{
    http::request::Parts,
    response::{IntoResponse, Redirect, Response},
};

use super::{
    choices::Query,
    embed::{Embed, Reader},
    player, respond_with,
    site::{Person, Site},
    snippets,
};
use crate::{
    app::{
        error::ServiceError,
        forge::{Subject, demo_years},
        http::app::App,
    },
    art::{
        calendar::{Graph, today},
        format::Format,
        options::Options,
    },
};

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    site: &'a Site,
    people: Vec<Person>,
    demo: Embed,
    player: String,
    examples: [Example; 2],
    /// With a place for the reader's login.
    snippet: String,
}

struct Example {
    title: &'static str,
    text: &'static str,
    embed: Embed,
}

pub(in crate::app::http) fn home(app: &App, request: &Parts) -> Result<Response, ServiceError> {
    let (site, mut query) = (Site::new(app, &request.headers), Query::of(request));
    if query.get("user").is_none() {
        return respond_with(&page(app, &site)?, request);
    }
    let subject = query.subject(&app.sites)?;
    query.keep_chosen(&subject);
    let (options, format) = query.choices().checked()?;
    let page = Embed::new(&site, &subject.path(), options, format).page();
    Ok(Redirect::to(&page).into_response())
}

fn page<'a>(app: &App, site: &'a Site) -> Result<HomePage<'a>, ServiceError> {
    let (demo, people) = made_up(site, "")?;
    let now = today().year();
    let career = Example {
        title: "A whole career",
        text: "Year upon year on one board, so a glider crosses from one into the next.",
        embed: made_up(site, &format!("year={}-{}", now - 5, now - 1))?.0,
    };
    let contest = Example {
        title: "A contest",
        text: "Up to four people, each in a colour. Whose year takes the board?",
        embed: made_up(site, "vs=-/demo-2,-/demo-3,-/demo-4")?.0,
    };
    let yours = Embed { path: format!("{}/YOUR-LOGIN", site.path), ..demo.clone() };
    Ok(HomePage {
        site,
        people: site.people(app),
        player: player::settings(&demo, &people, false),
        examples: [career, contest],
        snippet: snippets::picture(&yours),
        demo,
    })
}

/// The demo in the lively style, and the people in it.
fn made_up(site: &Site, query: &str) -> Result<(Embed, Vec<Graph>), ServiceError> {
    let options = Options::from_query(&format!("style=lively&{query}"))?;
    let graph = |person| Subject::Demo(person).graph(demo_years(person, &options.source.years));
    let people: Vec<Graph> = (0..=options.source.vs.len() as u8).map(graph).collect();
    let embed = Embed::new(site, &Subject::Demo(0).path(), options, Format::Svg);
    Ok((embed.sized_for(&people), people))
}
