//! The routes. Any plain word can be a login, so every path that is not ours is read as one.

use std::sync::Arc;

use axum::{
    Router,
    http::{HeaderValue, Uri, header::ACCESS_CONTROL_ALLOW_ORIGIN},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};

use super::{
    app::App,
    failure, image,
    pages::{self, UserPage, assets},
    respond::{self, Caching},
    visit::Visit,
};
use crate::{
    app::{
        cache::Payload,
        error::ServiceError,
        forge::{Forge, Subject},
        limits::Wait,
        metrics::Metrics,
    },
    art::{format::Format, options::Options},
};

pub(super) fn router(app: Arc<App>) -> Router {
    let router = Router::new()
        .route("/", get(home))
        .route("/-/health", get(health))
        .route("/-/openapi.json", get(openapi))
        .route("/-/metrics", get(metrics));
    assets::add_to(router).fallback(get(subject)).with_state(app)
}

/// The route's name in metrics.
pub(super) fn label(path: &str) -> &'static str {
    match path {
        "/" => "home",
        "/-/health" => "health",
        "/-/metrics" => "metrics",
        "/-/openapi.json" => "openapi",
        _ if assets::has(path) => "asset",
        _ => split_format(path).1.map_or("page", Format::extension),
    }
}

/// Reads `/ada.svg&theme=dark` as `/ada.svg?theme=dark`. No path of ours has an `&`.
pub(super) fn mend_query(uri: &mut Uri) {
    let Some((path, parameters)) = uri.path().split_once('&') else { return };
    let more = uri.query().map(|query| format!("&{query}")).unwrap_or_default();
    if let Ok(mended) = format!("{path}?{parameters}{more}").parse() {
        *uri = mended;
    }
}

fn split_format(path: &str) -> (&str, Option<Format>) {
    let path = path.trim_end_matches('/');
    if let Some((name, extension)) = path.rsplit_once('.')
        && let Some(format) = Format::from_extension(extension)
    {
        return (name, Some(format));
    }
    (path, None)
}

async fn health() -> Response {
    respond::with_body("ok\n".into(), "text/plain", Caching::Never)
}

fn for_any_origin(mut response: Response) -> Response {
    response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    response
}

async fn openapi(visit: Visit) -> Response {
    for_any_origin(visit.respond(&visit.app.openapi, Caching::Revalidate))
}

/// It skips the workers, since it is quick and is needed most when they are overloaded.
async fn metrics(visit: Visit) -> Response {
    let text = Payload::new(Metrics::CONTENT_TYPE, visit.app.metrics_text().into());
    visit.respond(&text, Caching::Never)
}

async fn home(visit: Visit) -> Response {
    let answer = async {
        if let Some(page) = pages::destination(&visit.app, &visit.request)? {
            return Ok(Redirect::to(&page).into_response());
        }
        let page = visit.build("home", Wait::ANSWER, pages::home).await?;
        Ok(visit.respond(&page, Caching::Revalidate))
    };
    failure::or_error(&visit, None, answer.await).await
}

/// Someone's page or image.
async fn subject(mut visit: Visit) -> Response {
    let uri = visit.request.uri.clone();
    let path = percent_encoding::percent_decode_str(uri.path()).decode_utf8_lossy();
    let (name, format) = split_format(&path);
    let answer = async {
        let subject = Subject::parse(name, Forge::GitHub, &visit.app.sites)?;
        // Boxed, so that a request for an image does not carry this future's size.
        let Some(format) = format else { return Box::pin(user_page(&visit, &subject)).await };
        let options = Options::from_query(uri.query().unwrap_or_default())?;
        image::answer(&mut visit, &subject, &options, format).await
    };
    let answer = answer.await;
    let response = failure::or_error(&visit, format, answer).await;
    if format.is_some() { for_any_origin(response) } else { response }
}

async fn user_page(visit: &Visit, subject: &Subject) -> Result<Response, ServiceError> {
    let graphs_for = |options: Options| async move {
        Ok(visit.gather(subject, &options, Wait::CALENDARS).await?.graphs)
    };
    let page =
        UserPage::gather(&visit.request, subject.clone(), &visit.app.sites, graphs_for).await?;
    let (error, guess) = (page.error().cloned(), page.guess_at_cost());
    let html = visit
        .build_taking("page", guess, Wait::ANSWER, move |app, request| page.build(app, request))
        .await?;
    Ok(match error {
        Some(error) => failure::response(visit, &error, &html),
        None => visit.respond(&html, Caching::Revalidate),
    })
}
