//! An image route: a stream, a finite image, or just the head of either.

use std::{convert::Infallible, sync::Arc};

use axum::{body::Body, http::Method, response::Response};
use bytes::Bytes;
use tokio::time::Instant;

use super::{
    app::App,
    audience::{self, Delivery},
    finite,
    respond::{self, Caching},
    stream,
    visit::{Visit, Wait},
};
use crate::{app::error::ServiceError, art::format::Format};

pub(super) async fn answer(
    app: &Arc<App>,
    visit: &Visit<'_>,
    format: Format,
) -> Result<Response, ServiceError> {
    let delivery = match format {
        Format::Gif => audience::delivery(&visit.options, &visit.request.headers),
        _ => Delivery::Finite,
    };
    if visit.request.method == Method::HEAD {
        head(app, visit, format, delivery).await
    } else if delivery == Delivery::Finite {
        finite::answer(app, visit, &app.gather(visit, Wait::CALENDARS).await?, format).await
    } else {
        live(app, visit, delivery).await
    }
}

/// The stream, if there is a seat and the cores can bear it.
async fn live(
    app: &Arc<App>,
    visit: &Visit<'_>,
    delivery: Delivery,
) -> Result<Response, ServiceError> {
    let Some(seat) = app.viewers.seat(visit.client) else {
        let gathered = app.gather(visit, Wait::CALENDARS).await?;
        return finite::in_place_of_stream(app, visit, &gathered, visit.arrived).await;
    };
    let gathered = app.gather(visit, Wait::CALENDARS_FOR_STREAM).await?;
    match stream::start(app, visit, &gathered, delivery, seat).await {
        Some(response) => Ok(response),
        None => finite::in_place_of_stream(app, visit, &gathered, Instant::now()).await,
    }
}

/// It starts no stream, and promises the image if the forge has yet to answer.
async fn head(
    app: &App,
    visit: &Visit<'_>,
    format: Format,
    delivery: Delivery,
) -> Result<Response, ServiceError> {
    let gathered = match app.gather(visit, Wait::CALENDARS_FOR_HEAD).await {
        Ok(gathered) => Some(gathered),
        Err(error) if error.is_for_lack_of_time() => None,
        Err(error) => return Err(error),
    };
    let of_unknown_length =
        Body::from_stream(futures_util::stream::empty::<Result<Bytes, Infallible>>());
    match (delivery, gathered) {
        (Delivery::Finite, Some(gathered)) => finite::answer(app, visit, &gathered, format).await,
        (Delivery::Finite, None) => {
            Ok(respond::with_body(of_unknown_length, format.content_type(), Caching::Never))
        }
        _ => Ok(stream::response(of_unknown_length, delivery)),
    }
}
