//! A request's error as a page, or as an image in the format that was asked for.

use std::{sync::Arc, time::Duration};

use axum::{
    http::{StatusCode, request::Parts},
    response::Response,
};
use tokio::time::Instant;

use super::{app::App, audience, pages, respond, visit::Wait};
use crate::{
    app::{cache::Payload, error::ServiceError},
    art::{format::Format, options::Options},
};

/// An error that comes this late was a stream's, and has time of its own.
const TOO_LATE_FOR_FINITE: Duration = Duration::from_secs(4);

pub(super) async fn answer(
    app: &App,
    request: &Parts,
    arrived: Instant,
    error: ServiceError,
    format: Option<Format>,
) -> Response {
    // What was under way will not be finished.
    let is_cut_short = app.shutdown.has_begun() && error.is_for_lack_of_time();
    let error = if is_cut_short { ServiceError::Restarting } else { error };
    app.metrics.failed(error.summary().1);
    if let Some(limit) = error.limit() {
        app.metrics.refused(limit);
    }

    let body = match format {
        Some(format) => {
            let look = Options::from_valid_part(request.uri.query().unwrap_or_default()).look;
            let since =
                if arrived.elapsed() < TOO_LATE_FOR_FINITE { arrived } else { Instant::now() };
            let deadline = app.deadline(since, Wait::ERROR_IMAGE);
            app.error_images.get(&error, look, format, app.client(request), deadline).await
        }
        None => {
            let as_text =
                |_| Payload::new("text/plain; charset=utf-8", format!("{error}.\n").into());
            Arc::new(pages::error(app, &error, request).unwrap_or_else(as_text))
        }
    };
    let mut response = respond::error(&error, &body, &request.headers);
    // A proxy relays only success, and would leave a broken image where the cause could be.
    if format.is_some_and(|format| format != Format::Json) && audience::is_proxy(&request.headers) {
        *response.status_mut() = StatusCode::OK;
    }
    response
}
