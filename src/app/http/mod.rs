//! The HTTP server: routes, who gets what, the stream, the pages and the accept loop.

mod accept;
mod app;
mod audience;
mod pages;
mod respond;
mod routes;
mod screen;
mod socket;
mod stream;

pub(crate) use accept::{listen, run};
pub(crate) use app::App;
