//! The running service, against a mock forge.

mod audience;
mod caching;
mod errors;
mod forges;
mod images;
mod limits;
mod operation;
mod pages;
mod replicas;
mod streams;
