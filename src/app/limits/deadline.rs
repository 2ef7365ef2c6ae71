//! How long a request may wait for something, which is less once the server is stopping.

use std::{sync::OnceLock, time::Duration};

use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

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

    /// The earlier of `at` and the end of `grace`, which counts from the start of the shutdown.
    pub fn deadline(&self, at: Instant, grace: Duration) -> Deadline<'_> {
        Deadline { at, grace, shutdown: self }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    at: Instant,
    grace: Duration,
    shutdown: &'a Shutdown,
}

impl Deadline<'_> {
    pub fn no_later_than(self, at: Instant) -> Self {
        Self { at: self.at.min(at), ..self }
    }

    /// What `work` gives, if that comes in time.
    pub async fn wait<T>(self, work: impl Future<Output = T>) -> Option<T> {
        let grace_ends = async {
            self.shutdown.token.cancelled().await;
            sleep_until(*self.shutdown.began.get_or_init(Instant::now) + self.grace).await;
        };
        tokio::select! {
            biased;
            outcome = work => Some(outcome),
            () = sleep_until(self.at) => None,
            () = grace_ends => None,
        }
    }
}
