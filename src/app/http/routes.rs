//! The routes. Any plain word can be a login, so every path that is not ours is read as one.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::{Request, State},
    http::{HeaderValue, Method, StatusCode, header, request::Parts},
    response::Response,
    routing::get,
};
use bytes::Bytes;
use tokio::time::Instant;

use super::{
    App,
    audience::{
        Delivery, {self},
    },
    pages,
    pages::assets,
    respond::{
        Caching, {self},
    },
    socket::Peer,
    stream,
};
use crate::{
    app::{
        cache::{CALENDAR_WAIT, Payload},
        error::ServiceError,
        forge::{FETCH_TIME, FetchError, Forge, Subject},
        limits::Client,
        metrics::Metrics,
    },
    art::{drawing::Drawing, format::Format, options::Options},
};

/// Leaves time to draw an error within the 3.5 seconds that a finite request is promised.
const RENDER_WAIT: Duration = Duration::from_millis(3300);
/// HEAD answers at once, so it reports only what the forge says within this.
const HEAD_WAIT: Duration = Duration::from_millis(250);
/// An image is cached for as long as its calendar is fresh, within these seconds.
const MAX_AGE: (u64, u64) = (60, 3600);

pub(super) fn router(app: Arc<App>) -> Router {
    let router = Router::new()
        .route("/", get(pages::home))
        .route(
            "/-/health",
            get(async || respond::with_body("ok\n".into(), "text/plain", Caching::Never)),
        )
        .route("/-/metrics", get(metrics));
    assets::add_to(router).fallback(get(subject)).with_state(app)
}

/// The route's name in metrics.
pub(super) fn label(path: &str) -> &'static str {
    match path {
        "/" => "home",
        "/-/health" => "health",
        "/-/metrics" => "metrics",
        _ if assets::has(path) => "asset",
        _ => split_format(path).1.map_or("page", Format::extension),
    }
}

fn split_format(path: &str) -> (&str, Option<Format>) {
    let path = path.trim_end_matches('/');
    let split = path
        .rsplit_once('.')
        .and_then(|(name, extension)| Some((name, Format::from_extension(extension)?)));
    split.map_or((path, None), |(name, format)| (name, Some(format)))
}

async fn metrics(State(app): State<Arc<App>>, request: Parts) -> Response {
    let text = app.metrics.text(app.images.bytes() + app.frames.bytes() + app.calendars.bytes());
    respond::payload(
        &Payload::new(Metrics::CONTENT_TYPE, text.into()),
        &request.headers,
        Caching::Never,
    )
}

/// A request for someone's page or image.
pub(super) struct Visit<'a> {
    pub request: &'a Parts,
    pub subject: Subject,
    pub options: Options,
    pub client: Client,
    pub arrived: Instant,
}

async fn subject(State(app): State<Arc<App>>, request: Request) -> Response {
    let request = request.into_parts().0;
    let path = percent_encoding::percent_decode_str(request.uri.path()).decode_utf8_lossy();
    let (name, format) = split_format(&path);
    let answer = async {
        let peer = request.extensions.get::<Arc<Peer>>().ok_or(ServiceError::Internal)?;
        let visit = Visit {
            request: &request,
            subject: Subject::parse(name, Forge::GitHub, &app.sites)?,
            options: Options::from_query(request.uri.query().unwrap_or_default())?,
            client: audience::client(&request.headers, app.client_ip_header.as_ref(), peer.address),
            arrived: Instant::now(),
        };
        match format {
            Some(format) => image(&app, &visit, peer, format).await,
            None => pages::user(&app, &visit).await,
        }
    };
    let mut response = match answer.await {
        Ok(response) => response,
        Err(error) => failure(&app, &request, &error, format).await,
    };
    if format.is_some() {
        response
            .headers_mut()
            .insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    response
}

async fn image(
    app: &Arc<App>,
    visit: &Visit<'_>,
    peer: &Peer,
    format: Format,
) -> Result<Response, ServiceError> {
    let Visit { request, subject, options, client, arrived } = visit;
    let delivery = if format == Format::Gif {
        audience::delivery(options, &request.headers)
    } else {
        Delivery::Finite
    };
    let seat = (delivery != Delivery::Finite).then(|| app.viewers.seat(*client));
    let turned_away = matches!(seat, Some(None));
    let seat = seat.flatten();
    let head = request.method == Method::HEAD;
    let wait = match (head, &seat) {
        (true, _) => HEAD_WAIT,
        (false, Some(_)) => FETCH_TIME + Duration::from_secs(1),
        (false, None) => CALENDAR_WAIT,
    };
    let unsized_body =
        || Body::from_stream(futures_util::stream::empty::<Result<Bytes, Infallible>>());
    let (graphs, fresh_for) =
        match (app.graphs(subject, options, *client, *arrived + wait).await, seat) {
            (Ok(_) | Err(ServiceError::StillFetching(_)), Some(_)) if head => {
                return Ok(stream::response(unsized_body(), delivery));
            }
            (Err(ServiceError::StillFetching(_)), None) if head => {
                return Ok(respond::with_body(
                    unsized_body(),
                    format.content_type(),
                    Caching::Never,
                ));
            }
            (Ok((graphs, _)), Some(seat)) => {
                peer.start_stream();
                return Ok(stream::response(
                    stream::body(app, visit, &graphs, delivery, seat),
                    delivery,
                ));
            }
            (served, _) => served?,
        };
    let payload = app
        .images
        .get(Drawing::new(&graphs, options, format), format, *arrived + RENDER_WAIT)
        .await?;
    let fresh_for = if turned_away || options.source.cachebust { 0 } else { fresh_for.as_secs() };
    let mut response = respond::payload(
        &payload,
        &request.headers,
        Caching::Seconds(fresh_for.clamp(MAX_AGE.0, MAX_AGE.1)),
    );
    if format == Format::Gif && options.finite().is_none() {
        // A shared cache must not give a browser the GIF that was made for camo.
        response.headers_mut().append(header::VARY, HeaderValue::from_static("User-Agent"));
    }
    Ok(response)
}

/// The error as a page, or as an image in the format that was asked for.
pub(super) async fn failure(
    app: &App,
    request: &Parts,
    error: &ServiceError,
    format: Option<Format>,
) -> Response {
    let code = error.summary().1;
    app.metrics.failed(code);
    if let ServiceError::TooManyMisses(_)
    | ServiceError::Overloaded
    | ServiceError::Fetch(_, FetchError::Busy) = error
    {
        app.metrics.refused(code);
    }
    let look = Options::from_valid_part(request.uri.query().unwrap_or_default()).look;
    let body = match format {
        Some(format) => app.images.error(error, look, format).await,
        None => pages::error(error, request, look).map(Arc::new),
    };
    let body = body.unwrap_or_else(|_| {
        Arc::new(Payload::new("text/plain; charset=utf-8", format!("{error}.\n").into()))
    });
    let mut response = respond::error(error, &body, &request.headers);
    // A proxy relays only success, and would leave a broken image where the cause could be.
    if format.is_some_and(|format| format != Format::Json) && audience::is_proxy(&request.headers) {
        *response.status_mut() = StatusCode::OK;
    }
    response
}
