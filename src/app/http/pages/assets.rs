//! The static files, which are compiled in.

use std::sync::Arc;

use axum::{Router, http::HeaderMap, routing::get};

use crate::app::{
    cache::Payload,
    http::respond::{
        Caching, {self},
    },
};

const SCRIPT: &str = "text/javascript; charset=utf-8";

const ASSETS: [(&str, &str, &[u8]); 9] = [
    ("/favicon.ico", "image/x-icon", include_bytes!("../../../../assets/favicon.ico")),
    ("/robots.txt", "text/plain", include_bytes!("../../../../assets/robots.txt")),
    ("/-/assets/icon.svg", "image/svg+xml", include_bytes!("../../../../assets/icon.svg")),
    (
        "/-/assets/style.css",
        "text/css; charset=utf-8",
        include_bytes!("../../../../assets/style.css"),
    ),
    ("/-/assets/page.js", SCRIPT, include_bytes!("../../../../assets/page.js")),
    ("/-/assets/dom.js", SCRIPT, include_bytes!("../../../../assets/dom.js")),
    ("/-/assets/screen.js", SCRIPT, include_bytes!("../../../../assets/screen.js")),
    ("/-/assets/player.js", SCRIPT, include_bytes!("../../../../assets/player.js")),
    ("/-/assets/configurator.js", SCRIPT, include_bytes!("../../../../assets/configurator.js")),
];

pub fn has(path: &str) -> bool {
    ASSETS.iter().any(|asset| asset.0 == path)
}

/// They revalidate, so that a page never meets the script of another release.
pub fn add_to<S: Clone + Send + Sync + 'static>(router: Router<S>) -> Router<S> {
    ASSETS.into_iter().fold(router, |router, (path, content_type, bytes)| {
        let payload = Arc::new(Payload::new(content_type, bytes.into()));
        router.route(
            path,
            get(move |request: HeaderMap| async move {
                respond::payload(&payload, &request, Caching::Revalidate)
            }),
        )
    })
}
