//! A request for someone's page or image, and the time that it has.

use std::{sync::Arc, time::Duration};

use axum::http::request::Parts;
use tokio::time::Instant;

use super::connections::Peer;
use crate::{
    app::{
        forge::{FETCH_TIME, Subject},
        limits::Client,
    },
    art::options::Options,
};

pub(super) struct Visit<'a> {
    pub request: &'a Parts,
    pub subject: Subject,
    pub options: Options,
    pub client: Client,
    pub peer: &'a Arc<Peer>,
    pub arrived: Instant,
}

/// How long a step may go on: from the request's arrival, and from a signal to stop.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    pub after_arrival: Duration,
    pub after_signal: Duration,
}

/// A finite answer is promised within 3.5 seconds, since camo allows 4. Its steps share that time.
impl Wait {
    pub const CALENDARS: Self = Self::millis(3000, 1000);
    pub const IMAGE: Self = Self::millis(3250, 1500);
    pub const ERROR_IMAGE: Self = Self::millis(3350, 1700);
    /// A viewer who is turned away waits this long for the game, and then for the graph alone.
    pub const SPARE_IMAGE: Self = Self::millis(2000, 1200);
    pub const STILL: Self = Self::millis(10_000, 1500);
    /// HEAD answers at once, so it reports only what the forge says within this.
    pub const CALENDARS_FOR_HEAD: Self = Self::millis(250, 250);
    /// A browser is patient, so it gets the outcome of the fetch.
    pub const CALENDARS_FOR_STREAM: Self = Self::millis(FETCH_TIME.as_millis() as u64 + 1000, 1000);

    const fn millis(after_arrival: u64, after_signal: u64) -> Self {
        Self {
            after_arrival: Duration::from_millis(after_arrival),
            after_signal: Duration::from_millis(after_signal),
        }
    }
}
