//! The static files, which are compiled in.

use std::sync::Arc;

use axum::{Router, routing::get};

use crate::app::{
    cache::Payload,
    http::{
        app::App,
        respond::{self, Caching},
    },
};

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// A file of `assets/`: its path in URLs, its type and its bytes.
macro_rules! asset {
    ($folder:literal, $name:literal, $content_type:expr) => {
        (
            concat!($folder, $name),
            $content_type,
            include_bytes!(concat!("../../../../assets/", $name)),
        )
    };
}

const ASSETS: &[(&str, &str, &[u8])] = &[
    asset!("/", "favicon.ico", "image/x-icon"),
    asset!("/", "robots.txt", "text/plain"),
    asset!("/-/assets/", "icon.svg", "image/svg+xml"),
    asset!("/-/assets/", "style.css", "text/css; charset=utf-8"),
    asset!("/-/assets/", "colours.js", SCRIPT),
    asset!("/-/assets/", "configurator.js", SCRIPT),
    asset!("/-/assets/", "curve.js", SCRIPT),
    asset!("/-/assets/", "dom.js", SCRIPT),
    asset!("/-/assets/", "gif.js", SCRIPT),
    asset!("/-/assets/", "layout.js", SCRIPT),
    asset!("/-/assets/", "network.js", SCRIPT),
    asset!("/-/assets/", "page.js", SCRIPT),
    asset!("/-/assets/", "picture.js", SCRIPT),
    asset!("/-/assets/", "player.js", SCRIPT),
    asset!("/-/assets/", "remarks.js", SCRIPT),
    asset!("/-/assets/", "snippets.js", SCRIPT),
    asset!("/-/assets/", "transport.js", SCRIPT),
    asset!("/-/assets/", "waiting.js", SCRIPT),
];

pub fn has(path: &str) -> bool {
    ASSETS.iter().any(|asset| asset.0 == path)
}

/// They revalidate, so that a page never meets the script of another release.
pub fn add_to(router: Router<&'static App>) -> Router<&'static App> {
    ASSETS.iter().fold(router, |router, &(path, content_type, bytes)| {
        let payload = Arc::new(Payload::new(content_type, bytes.into()));
        let serve =
            move |visit| async move { respond::payload(&visit, &payload, Caching::Revalidate) };
        router.route(path, get(serve))
    })
}
