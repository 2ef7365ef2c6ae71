//! Finished images: cached, rendered once for a crowd, and rendered off the reactor.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use tokio::{
    sync::Semaphore,
    time::{Instant, timeout_at},
};

use super::{Budget, Payload, Share, flights::Flights};
use crate::{
    app::{error::ServiceError, metrics::Metrics},
    art::{
        drawing::{Drawing, render_error},
        format::Format,
        picture::Look,
    },
};

/// 250 frames of a year at scale 2, the most that github4life's URLs ask for.
const MOST_ORDINARY_CELL_LINES: usize = 250 * 378 * 20;

/// Some threads, and a bounded queue for them.
struct Lane {
    threads: Arc<Semaphore>,
    flights: Flights<Drawing, Arc<Payload>>,
}

pub(crate) struct Images {
    cache: Cache<Drawing, Arc<Payload>>,
    ordinary: Lane,
    /// Long or large animations queue apart, so they cannot hold up a README.
    costly: Lane,
    /// By message. A crowd that meets the deadline together needs one drawing, and it pushes no real image out.
    errors: Cache<(String, Look, Format), Arc<Payload>>,
    error_thread: Arc<Semaphore>,
    metrics: Arc<Metrics>,
}

impl Images {
    pub fn new(budget: Budget, metrics: Arc<Metrics>) -> Self {
        let lane = |threads, queue| Lane {
            threads: Arc::new(Semaphore::new(threads)),
            flights: Flights::new(queue),
        };
        Self {
            // The key's calendar and options take about 700 bytes.
            cache: budget
                .cache(Share::Images, Duration::from_secs(86_400), |payload| payload.size() + 700),
            ordinary: lane(crate::app::limits::cores().div_ceil(2), 1024),
            costly: lane(1, 16),
            errors: budget.cache(Share::Notes, Duration::from_secs(60), |payload| payload.size()),
            error_thread: Arc::new(Semaphore::new(1)),
            metrics,
        }
    }

    /// A render that misses the deadline goes on, for the next request.
    pub async fn get(
        &self,
        key: Drawing,
        format: Format,
        deadline: Instant,
    ) -> Result<Arc<Payload>, ServiceError> {
        let cached = self.cache.get(&key);
        self.metrics.looked_up("image", if cached.is_some() { "hit" } else { "miss" });
        if let Some(payload) = cached {
            return Ok(payload);
        }
        let costly = key.size().cell_lines > MOST_ORDINARY_CELL_LINES;
        let lane = if costly { &self.costly } else { &self.ordinary };
        let (cache, metrics, job) = (self.cache.clone(), Arc::clone(&self.metrics), key.clone());
        let work = off_reactor(Arc::clone(&lane.threads), move || {
            // The previous flight may have landed since the look-up.
            cache.get(&job).unwrap_or_else(|| {
                metrics.renders.inc();
                let draw = || job.render();
                let bytes = if costly { in_spare_time(draw) } else { draw() };
                let payload = Arc::new(Payload::new(format.content_type(), bytes));
                cache.insert(job, Arc::clone(&payload));
                // moka evicts lazily, and images are large enough for that to matter.
                cache.run_pending_tasks();
                payload
            })
        });
        let flight = lane.flights.join(&key, work).ok_or(ServiceError::Overloaded)?;
        timeout_at(deadline, flight.outcome).await.unwrap_or(Err(ServiceError::Overloaded))
    }

    pub async fn error(
        &self,
        error: &ServiceError,
        look: Look,
        format: Format,
    ) -> Result<Arc<Payload>, ServiceError> {
        let ((_, code, heading), key) = (error.summary(), (format!("{error}."), look, format));
        if let Some(payload) = self.errors.get(&key) {
            return Ok(payload);
        }
        let errors = self.errors.clone();
        off_reactor(Arc::clone(&self.error_thread), move || {
            errors.get_with_by_ref(&key, || {
                let bytes = render_error(code, heading, &key.0, &look, format);
                Arc::new(Payload::new(format.content_type(), bytes))
            })
        })
        .await
    }

    pub fn bytes(&self) -> u64 {
        self.cache.weighted_size() + self.errors.weighted_size()
    }
}

async fn off_reactor<T: Send + 'static>(
    threads: Arc<Semaphore>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ServiceError> {
    let permit = threads.acquire_owned().await;
    let span = tracing::Span::current();
    let work = move || {
        let _permit = permit;
        span.in_scope(work)
    };
    tokio::task::spawn_blocking(work).await.map_err(|_| ServiceError::Internal)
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
