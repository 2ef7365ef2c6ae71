//! How long a request may wait for each step, which is less once the server is stopping.

use std::time::Duration;

use tokio::{
    sync::SetOnce,
    time::{Instant, sleep_until},
};

/// When the server was told to stop.
pub(crate) static STOP_SIGNAL: SetOnce<Instant> = SetOnce::const_new();

/// By when a step must be over: milliseconds from the request's arrival, and from a stop signal.
#[derive(Clone, Copy)]
pub(crate) struct Wait(u64, u64);

/// A finite answer is promised within 3.5 seconds, since camo allows 4. Its steps share that time.
impl Wait {
    pub const CALENDARS: Self = Self(3000, 1000);
    /// An image or a page.
    pub const ANSWER: Self = Self(3250, 1500);
    pub const ERROR: Self = Self(3350, 1700);
    /// The finite game, for a viewer without a seat. The graph alone comes after.
    pub const GAME: Self = Self(2000, 1200);
    /// HEAD answers at once, so it reports only what the forge says within this.
    pub const CALENDARS_FOR_HEAD: Self = Self(250, 250);
    /// A browser is patient. It gets the outcome of a fetch that takes as long as one may, and a
    /// late picture rather than an error.
    pub const CALENDARS_FOR_STREAM: Self = Self(18_000, 1000);
    pub const FIRST_FRAME: Self = Self(10_000, 1500);

    pub fn counted_from(self, arrival: Instant) -> Deadline {
        let [after_arrival, after_signal] = [self.0, self.1].map(Duration::from_millis);
        Deadline { at: arrival + after_arrival, after_signal }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    at: Instant,
    after_signal: Duration,
}

impl Deadline {
    /// The most that [`Self::to_start`] sets aside. Work that takes longer is mostly for the
    /// next request, and still needs a chance to begin.
    const MAX_RESERVE: Duration = Duration::from_secs(2);

    /// For work that no client's request is waiting for.
    pub fn after(time: Duration) -> Self {
        Self { at: Instant::now() + time, after_signal: time }
    }

    /// The same, but no more than this long from now.
    pub fn within(self, time: Duration) -> Self {
        Self { at: self.at.min(Instant::now() + time), ..self }
    }

    /// By when work that takes this long must begin.
    pub fn to_start(self, takes: Duration) -> Self {
        Self { at: self.at.checked_sub(takes.min(Self::MAX_RESERVE)).unwrap_or(self.at), ..self }
    }

    /// What `work` gives, if that comes in time. What is ready at once is always in time.
    pub async fn wait<T>(self, work: impl Future<Output = T>) -> Option<T> {
        let cut_short = async { sleep_until(*STOP_SIGNAL.wait().await + self.after_signal).await };
        tokio::select! {
            biased;
            outcome = work => Some(outcome),
            () = sleep_until(self.at) => None,
            () = cut_short => None,
        }
    }
}
