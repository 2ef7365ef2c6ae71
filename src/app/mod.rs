//! The application: the forges, the caches and limits, the HTTP server and the commands.

mod accounts;
mod cache;
pub(crate) mod cli;
mod error;
pub(crate) mod forge;
mod gather;
mod http;
mod limits;
mod logs;
mod metrics;
mod settings;
