//! The threads that draw finite images, off the reactor, and who gets them first.

use std::{sync::Arc, time::Duration};

use super::{
    client::Client,
    cores,
    queue::{Job, Queue, Turn},
    viewers::Viewers,
};

/// A year's `seed=true`, the most that github4life's URLs ask for, is within it.
const LONGEST_QUICK_RENDER: Duration = Duration::from_millis(40);
/// How much work may wait for each thread. More could not be done before its requests gave up.
const BACKLOG: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Priority {
    /// The image that was asked for.
    First,
    /// What a viewer needs, and has no substitute for.
    Second,
    /// Something that has a substitute. It takes no time that streams need.
    Spare,
}

pub(crate) struct Renderers {
    quick: Arc<Queue>,
    /// One thread for what could hold up a README, and one for quick work of [`Priority::Spare`].
    /// Both yield to streams that are busy.
    slow: Arc<Queue>,
    spare: Arc<Queue>,
    viewers: Arc<Viewers>,
}

/// The right to one thread for one piece of work.
pub(crate) struct Renderer {
    turn: Turn,
    yields_to_streams: bool,
}

impl Renderers {
    pub fn new(viewers: Arc<Viewers>) -> Arc<Self> {
        let queue = |threads| Queue::new(threads, threads as u64 * BACKLOG.as_micros() as u64);
        Arc::new(Self {
            quick: queue(cores().div_ceil(2)),
            slow: queue(1),
            spare: queue(1),
            viewers,
        })
    }

    /// Waits for a thread for work that takes about `time`. `None` if too much is waiting.
    pub async fn turn(
        &self,
        client: Client,
        time: Duration,
        priority: Priority,
    ) -> Option<Renderer> {
        let (queue, may_yield) = match priority {
            _ if time > LONGEST_QUICK_RENDER => (&self.slow, true),
            Priority::Spare => (&self.spare, true),
            Priority::First | Priority::Second => (&self.quick, false),
        };
        // Even the least work takes a task and a thread.
        let cost = time.max(Duration::from_millis(1)).as_micros() as u64;
        let turn =
            queue.turn(Job { client, cost, behind_others: priority != Priority::First }).await?;
        Some(Renderer { turn, yields_to_streams: may_yield && self.viewers.are_busy() })
    }
}

impl Renderer {
    /// `None` if the work panics.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let span = tracing::Span::current();
        let work = move || span.in_scope(work);
        let running = tokio::task::spawn_blocking(move || {
            // The turn lasts as long as the work, even if the caller leaves.
            let _turn = self.turn;
            if self.yields_to_streams { in_spare_time(work) } else { work() }
        });
        running.await.ok()
    }
}

/// Works at the lowest priority, so that streams come first when cores are short.
/// A priority cannot be raised again, hence a thread of its own.
#[cfg(target_os = "linux")]
fn in_spare_time<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let politely = || {
        let _ = rustix::process::nice(19);
        work()
    };
    std::thread::scope(|scope| scope.spawn(politely).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Only Linux gives a thread a niceness of its own.
#[cfg(not(target_os = "linux"))]
fn in_spare_time<T>(work: impl FnOnce() -> T) -> T {
    work()
}
