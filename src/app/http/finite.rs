//! The finite image.

use std::{sync::Arc, time::Duration};

use axum::{
    http::{HeaderValue, header::VARY},
    response::Response,
};
use tokio::time::Instant;

use super::{
    app::App,
    respond::{self, Caching},
    visit::{Visit, Wait},
};
use crate::{
    app::{cache::Payload, error::ServiceError, gather::Gathered, limits::Priority},
    art::{drawing::Drawing, format::Format},
};

/// An image is cached for as long as its calendars are fresh, within these seconds.
const MAX_AGE: (u64, u64) = (60, 3600);
/// The headers that choose between the endless GIF and the finite one.
const AUDIENCE: HeaderValue = HeaderValue::from_static("User-Agent, Via, Sec-Fetch-Dest");

pub(super) async fn answer(
    app: &App,
    visit: &Visit<'_>,
    gathered: &Gathered,
    format: Format,
) -> Result<Response, ServiceError> {
    let drawing = Drawing::new(&gathered.graphs, &visit.options, format);
    let deadline = app.deadline(visit.arrived, Wait::IMAGE);
    let image = app.images.get(drawing, format, visit.client, Priority::First, deadline).await?;
    let fresh_for =
        if visit.options.source.cachebust { Duration::ZERO } else { gathered.fresh_for };
    Ok(response(app, visit, &image, format, fresh_for))
}

/// For a viewer who got no seat: the finite GIF, or else the graph alone. Their time counts
/// from `since`.
pub(super) async fn in_place_of_stream(
    app: &App,
    visit: &Visit<'_>,
    Gathered { graphs, .. }: &Gathered,
    since: Instant,
) -> Result<Response, ServiceError> {
    let gif = async |options, priority, wait| {
        let drawing = Drawing::new(graphs, options, Format::Gif);
        app.images
            .get(drawing, Format::Gif, visit.client, priority, app.deadline(since, wait))
            .await
    };
    let mut still = visit.options.clone();
    still.delivery.frames = Some(1);
    let image = match gif(&visit.options, Priority::Spare, Wait::SPARE_IMAGE).await {
        Err(ServiceError::Overloaded) => gif(&still, Priority::Second, Wait::STILL).await?,
        game => game?,
    };
    // A crowd may have waited for this one image.
    app.viewers.newcomers_turn().await;
    Ok(response(app, visit, &image, Format::Gif, Duration::ZERO))
}

fn response(
    app: &App,
    visit: &Visit<'_>,
    image: &Payload,
    format: Format,
    fresh_for: Duration,
) -> Response {
    let caching = Caching::Seconds(fresh_for.as_secs().clamp(MAX_AGE.0, MAX_AGE.1));
    let counted = |bytes| app.unread.count(bytes, visit.client, Arc::clone(visit.peer));
    let mut response = respond::payload_through(counted, image, &visit.request.headers, caching);
    if format == Format::Gif && visit.options.finite().is_none() {
        // A shared cache must not give a browser the GIF that was made for camo.
        response.headers_mut().append(VARY, AUDIENCE);
    }
    response
}
