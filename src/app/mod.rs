//! The application: the forges, the caches and limits, the HTTP server and the commands.

mod cache;
pub(crate) mod cli;
mod error;
pub(crate) mod forge;
mod http;
mod limits;
mod metrics;
mod settings;
