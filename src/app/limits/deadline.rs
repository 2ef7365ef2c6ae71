//! How long a request may wait for each step, which is less once the server is stopping.

use std::{future::pending, sync::OnceLock, time::Duration};

use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

/// By when a step must be over: from the request's arrival, and from a signal to stop.
#[derive(Clone, Copy)]
pub(crate) struct Wait {
    after_arrival: Duration,
    after_signal: Duration,
}

/// A finite answer is promised within 3.5 seconds, since camo allows 4. Its steps share that time.
impl Wait {
    pub const CALENDARS: Self = Self::millis(3000, 1000);
    /// An image or a page.
    pub const ANSWER: Self = Self::millis(3250, 1500);
    pub const ERROR: Self = Self::millis(3350, 1700);
    /// The finite game, for a viewer without a seat. The graph alone comes after.
    pub const GAME: Self = Self::millis(2000, 1200);
    /// HEAD answers at once, so it reports only what the forge says within this.
    pub const CALENDARS_FOR_HEAD: Self = Self::millis(250, 250);
    /// A browser is patient. It gets the outcome of a fetch that takes as long as one may, and a
    /// late picture rather than an error.
    pub const CALENDARS_FOR_STREAM: Self = Self::millis(18_000, 1000);
    pub const FIRST_FRAME: Self = Self::millis(10_000, 1500);

    const fn millis(after_arrival: u64, after_signal: u64) -> Self {
        Self {
            after_arrival: Duration::from_millis(after_arrival),
            after_signal: Duration::from_millis(after_signal),
        }
    }
}

#[derive(Default)]
pub(crate) struct Shutdown {
    token: CancellationToken,
    began: OnceLock<Instant>,
}

impl Shutdown {
    pub fn begin(&self) {
        self.began.get_or_init(Instant::now);
        self.token.cancel();
    }

    pub fn has_begun(&self) -> bool {
        self.began.get().is_some()
    }

    /// A token of the caller's own, so that those who poll often do not contend for one lock.
    pub fn token(&self) -> CancellationToken {
        self.token.child_token()
    }

    pub fn deadline(&self, arrived: Instant, wait: Wait) -> Deadline<'_> {
        Deadline { at: arrived + wait.after_arrival, shutdown: Some((self, wait.after_signal)) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    at: Instant,
    /// With the time that is left once it begins.
    shutdown: Option<(&'a Shutdown, Duration)>,
}

impl Deadline<'_> {
    /// The most that [`Self::to_start`] sets aside. Work that takes longer is mostly for the
    /// next request, and still needs a chance to begin.
    const MAX_RESERVE: Duration = Duration::from_secs(2);

    /// For work that no client's request is waiting for.
    pub fn after(time: Duration) -> Self {
        Self { at: Instant::now() + time, shutdown: None }
    }

    pub fn no_later_than(self, at: Instant) -> Self {
        Self { at: self.at.min(at), ..self }
    }

    /// By when work that takes this long must begin.
    pub fn to_start(self, takes: Duration) -> Self {
        Self { at: self.at.checked_sub(takes.min(Self::MAX_RESERVE)).unwrap_or(self.at), ..self }
    }

    /// What `work` gives, if that comes in time. What is ready at once is always in time.
    pub async fn wait<T>(self, work: impl Future<Output = T>) -> Option<T> {
        let cut_short = async {
            let Some((shutdown, grace)) = self.shutdown else { return pending().await };
            shutdown.token.cancelled().await;
            sleep_until(*shutdown.began.get_or_init(Instant::now) + grace).await;
        };
        tokio::select! {
            biased;
            outcome = work => Some(outcome),
            () = sleep_until(self.at) => None,
            () = cut_short => None,
        }
    }
}
