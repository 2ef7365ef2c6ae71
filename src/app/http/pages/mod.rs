//! The HTML pages, whose markup is in `templates/`.

pub(super) mod assets;
mod choices;
mod embed;
mod error;
mod field;
mod form;
mod home;
mod player;
mod remarks;
mod rules;
mod site;
mod snippets;
mod unused;
mod user;

use askama::Template;
pub(super) use error::error;
pub(super) use home::{destination, home};
pub(super) use user::UserPage;

use crate::app::{cache::Payload, error::ServiceError};

fn html(page: &impl Template) -> Result<Payload, ServiceError> {
    let html = page.render().map_err(|_| ServiceError::Internal)?;
    Ok(Payload::new("text/html; charset=utf-8", html.into()))
}
