//! The routes. Any plain word can be a login, so every path that is not ours is read as one.

use std::sync::Arc;

use axum::{
    Router,
    extract::State,
    http::{HeaderValue, Uri, header::ACCESS_CONTROL_ALLOW_ORIGIN, request::Parts},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use tokio::time::Instant;

use super::{
    app::App,
    failure, image,
    pages::{self, assets},
    respond::{self, Caching},
    visit::{Visit, Wait},
};
use crate::{
    app::{
        cache::Payload,
        error::ServiceError,
        forge::{Forge, Subject},
        metrics::Metrics,
    },
    art::{format::Format, options::Options},
};

pub(super) fn router(app: Arc<App>) -> Router {
    let router = Router::new()
        .route("/", get(home))
        .route("/-/health", get(health))
        .route("/-/openapi.json", get(super::openapi::get))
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

async fn metrics(State(app): State<Arc<App>>, request: Parts) -> Response {
    let text = Payload::new(Metrics::CONTENT_TYPE, app.metrics_text().into());
    respond::payload(&text, &request.headers, Caching::Never)
}

async fn home(State(app): State<Arc<App>>, request: Parts) -> Response {
    let answer = pages::destination(&app, &request).and_then(|destination| {
        Ok(match destination {
            Some(page) => Redirect::to(&page).into_response(),
            None => respond::payload(
                &*pages::home(&app, &request)?,
                &request.headers,
                Caching::Revalidate,
            ),
        })
    });
    match answer {
        Ok(response) => response,
        Err(error) => failure::answer(&app, &request, Instant::now(), error, None).await,
    }
}

/// Someone's page or image.
async fn subject(State(app): State<Arc<App>>, request: Parts) -> Response {
    let arrived = Instant::now();
    let path = percent_encoding::percent_decode_str(request.uri.path()).decode_utf8_lossy();
    let (name, format) = split_format(&path);
    let answer = async {
        let subject = Subject::parse(name, Forge::GITHUB, &app.sites)?;
        let peer = request.extensions.get().ok_or(ServiceError::Internal)?;
        let (app, request, client) = (&app, &request, app.client(&request));
        let visit =
            |options| Visit { request, subject: subject.clone(), options, client, peer, arrived };
        if let Some(format) = format {
            let options = Options::from_query(request.uri.query().unwrap_or_default())?;
            return image::answer(app, &visit(options), format).await;
        }
        let graphs_for = |options| {
            let visit = visit(options);
            async move { Ok(app.gather(&visit, Wait::CALENDARS).await?.graphs) }
        };
        let page =
            pages::UserPage::gather(request, subject.clone(), &app.sites, graphs_for).await?;
        let html = page.build(app, request)?;
        let Some(error) = page.error() else {
            return Ok(respond::payload(&html, &request.headers, Caching::Revalidate));
        };
        app.metrics.failed(error.summary().1);
        Ok(respond::error(error, &html, &request.headers))
    };
    let mut response = match answer.await {
        Ok(response) => response,
        Err(error) => failure::answer(&app, &request, arrived, error, format).await,
    };
    if format.is_some() {
        response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    response
}
