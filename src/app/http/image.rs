//! An image route: a stream, a finite image, or just the head of either.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    body::Body,
    http::{HeaderValue, Method, header::VARY},
    response::Response,
};
use bytes::Bytes;
use tokio::time::Instant;

use super::{
    audience::{self, Transport},
    respond::{self, Caching},
    stream,
    visit::Visit,
};
use crate::{
    app::{
        cache::{ImageRequest, Payload},
        error::ServiceError,
        forge::Subject,
        gather::Gathered,
        limits::Wait,
    },
    art::{calendar::Graphs, format::Format, options::Options},
};

/// An image is cached for as long as its calendars are fresh, within these seconds.
const MAX_AGE: (u64, u64) = (60, 3600);
/// The headers that choose between an endless image and a finite one.
const AUDIENCE: HeaderValue = HeaderValue::from_static("User-Agent, Via, Sec-Fetch-Dest");
/// A viewer waits for a slow forge. No more than this of that wait counts against later deadlines.
const MAX_WAIT_COUNTED: Duration = Duration::from_secs(1);

pub(super) async fn answer(
    visit: &mut Visit,
    subject: &Subject,
    options: &Options,
    format: Format,
) -> Result<Response, ServiceError> {
    let transport = audience::transport(options, format, &visit.request.headers);
    if visit.request.method == Method::HEAD {
        return Box::pin(head(visit, subject, options, format, transport)).await;
    }
    if transport == Transport::Finite {
        let gathered = visit.gather(subject, options, Wait::CALENDARS).await?;
        return finite(visit, &gathered, options, format).await;
    }
    // Boxed, so that a request for a finite image does not carry this future's size.
    Box::pin(live(visit, subject, options, format, transport)).await
}

async fn finite(
    visit: &Visit,
    Gathered { graphs, fresh_for, .. }: &Gathered,
    options: &Options,
    format: Format,
) -> Result<Response, ServiceError> {
    let request = ImageRequest { graphs, options, format, client: visit.client };
    let image = visit.app.images.get(request, visit.deadline(Wait::ANSWER)).await?;
    let fresh_for = if options.source.cachebust { Duration::ZERO } else { *fresh_for };
    Ok(response(visit, request, &image, fresh_for))
}

/// The stream, if there is a seat for it.
async fn live(
    visit: &mut Visit,
    subject: &Subject,
    options: &Options,
    format: Format,
    transport: Transport,
) -> Result<Response, ServiceError> {
    if !visit.app.viewers.has_room_for(visit.client) {
        let gathered = visit.gather(subject, options, Wait::CALENDARS).await?;
        return in_place_of_stream(visit, &gathered.graphs, options, format).await;
    }
    let gathered = visit.gather(subject, options, Wait::CALENDARS_FOR_STREAM).await;
    visit.arrived = Instant::now() - visit.arrived.elapsed().min(MAX_WAIT_COUNTED);
    let gathered = gathered?;
    let graphs = gathered.graphs.clone();
    match stream::start(visit, gathered, options, format, transport).await {
        Some(response) => Ok(response),
        None => in_place_of_stream(visit, &graphs, options, format).await,
    }
}

async fn in_place_of_stream(
    visit: &Visit,
    graphs: &Graphs,
    options: &Options,
    format: Format,
) -> Result<Response, ServiceError> {
    let game = ImageRequest { graphs, options, format, client: visit.client };
    let image = visit
        .app
        .images
        .game_or_graph(game, [Wait::GAME, Wait::FIRST_FRAME].map(|wait| visit.deadline(wait)))
        .await?;
    Ok(response(visit, game, &image, Duration::ZERO))
}

/// It starts no stream, and promises the image if the forge has yet to answer.
async fn head(
    visit: &Visit,
    subject: &Subject,
    options: &Options,
    format: Format,
    transport: Transport,
) -> Result<Response, ServiceError> {
    let gathered = match visit.gather(subject, options, Wait::CALENDARS_FOR_HEAD).await {
        Ok(gathered) => Some(gathered),
        Err(error) if error.is_for_lack_of_time() => None,
        Err(error) => return Err(error),
    };
    let of_unknown_length =
        Body::from_stream(futures_util::stream::empty::<Result<Bytes, Infallible>>());
    match (transport, gathered) {
        (Transport::Finite, Some(gathered)) => finite(visit, &gathered, options, format).await,
        (Transport::Finite, None) => {
            Ok(respond::with_body(of_unknown_length, format.content_type(), Caching::Never))
        }
        _ => Ok(stream::response(of_unknown_length, format, transport)),
    }
}

fn response(
    visit: &Visit,
    asked: ImageRequest<'_>,
    image: &Payload,
    fresh_for: Duration,
) -> Response {
    let caching = Caching::Seconds(fresh_for.as_secs().clamp(MAX_AGE.0, MAX_AGE.1));
    let counted = |bytes| visit.app.outbox.count(bytes, visit.client, Arc::clone(&visit.peer));
    let mut response = respond::payload_through(counted, image, &visit.request.headers, caching);
    if asked.format.can_stream() && asked.options.finite().is_none() {
        // A shared cache must not give a browser the image that was made for camo.
        response.headers_mut().append(VARY, AUDIENCE);
    }
    response
}
