//! The HTML pages, whose markup is in `templates/`.

pub(super) mod assets;
mod choices;
mod embed;
mod error;
mod form;
mod home;
mod player;
mod site;
mod snippets;
mod user;

use askama::Template;
use axum::{http::request::Parts, response::Response};
pub(super) use error::error;
pub(super) use home::home;
pub(super) use user::user;

use super::respond::{self, Caching};
use crate::app::{cache::Payload, error::ServiceError};

fn html(page: &impl Template) -> Result<Payload, ServiceError> {
    let html = page.render().map_err(|_| ServiceError::Internal)?;
    Ok(Payload::new("text/html; charset=utf-8", html.into()))
}

fn respond_with(page: &impl Template, request: &Parts) -> Result<Response, ServiceError> {
    Ok(respond::payload(&html(page)?, &request.headers, Caching::Revalidate))
}
