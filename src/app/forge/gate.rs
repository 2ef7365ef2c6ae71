//! Good manners towards one endpoint: a rate, a bound on fetches, and one back-off for all users.

use std::{num::NonZeroU32, time::Duration};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, timeout},
};

use super::FetchError;

const MOST_FETCHES: usize = 32;
/// Leaves half of a fetch's time for the fetch.
const LONGEST_QUEUEING: Duration = Duration::from_secs(5);
/// One user's page can be broken. This many in a row is an outage.
const FAILURES_BEFORE_PAUSE: u32 = 5;
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

#[derive(Default)]
struct Health {
    failures: u32,
    /// Pauses since the last success. Each doubles the next.
    pauses: u32,
    paused: Option<(Instant, FetchError)>,
}

impl Health {
    fn check(&self) -> Result<(), FetchError> {
        match &self.paused {
            Some((until, _)) if *until <= Instant::now() => Ok(()),
            Some((until, FetchError::Limited(_))) => {
                Err(FetchError::Limited(*until - Instant::now()))
            }
            Some((_, error)) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Pauses for as long as the forge asked, or else for `base` doubled up to five times.
    fn pause(&mut self, asked: Duration, base: Duration, error: FetchError) {
        let pausing = self.check().is_err();
        if asked.is_zero() && pausing {
            return;
        }
        let length = if asked.is_zero() {
            base * (1 << self.pauses.min(5))
        } else {
            asked.min(LONGEST_PAUSE)
        };
        let until = Instant::now() + length;
        if self.paused.as_ref().is_none_or(|(earlier, _)| *earlier < until) {
            self.paused = Some((until, error));
        }
        self.pauses += u32::from(!pausing);
    }
}

pub(super) struct Gate {
    /// Behind a fair lock, so that fetches leave in the order they came.
    rate: Option<tokio::sync::Mutex<DefaultDirectRateLimiter>>,
    fetches: Semaphore,
    health: Mutex<Health>,
}

impl Gate {
    pub fn new(per_second: u32) -> Self {
        let rate = NonZeroU32::new(per_second)
            .map(|rate| RateLimiter::direct(Quota::per_second(rate)).into());
        Self { rate, fetches: Semaphore::new(MOST_FETCHES), health: Mutex::default() }
    }

    /// Waits for a turn, which lasts until the permit is dropped.
    pub async fn enter(&self) -> Result<SemaphorePermit<'_>, FetchError> {
        self.health.lock().check()?;
        let turn = async {
            let permit = self.fetches.acquire().await.ok()?;
            if let Some(rate) = &self.rate {
                rate.lock().await.until_ready().await;
            }
            Some(permit)
        };
        let permit =
            timeout(LONGEST_QUEUEING, turn).await.ok().flatten().ok_or(FetchError::Busy)?;
        self.health.lock().check()?;
        Ok(permit)
    }

    /// Learns from a fetch's outcome. A limit comes back with the length of the pause it caused.
    pub fn record<T>(&self, outcome: Result<T, FetchError>) -> Result<T, FetchError> {
        let mut health = self.health.lock();
        match &outcome {
            Err(limit @ FetchError::Limited(asked)) => {
                health.pause(*asked, Duration::from_secs(30), limit.clone());
                health.check()?;
            }
            Err(failure @ (FetchError::Failed(_) | FetchError::TooSlow)) => {
                health.failures += 1;
                if health.failures >= FAILURES_BEFORE_PAUSE {
                    health.pause(Duration::ZERO, Duration::from_secs(1), failure.clone());
                }
            }
            _ => (health.failures, health.pauses) = (0, 0),
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many seconds pass before the gate opens again.
    async fn closed_for(gate: &Gate) -> u64 {
        let mut seconds = 0;
        while gate.enter().await.is_err() {
            tokio::time::advance(Duration::from_secs(1)).await;
            seconds += 1;
        }
        seconds
    }

    #[tokio::test(start_paused = true)]
    async fn a_limit_is_honoured_and_one_without_a_length_doubles() {
        let gate = Gate::new(0);
        for (asked, paused) in [(0, 30), (0, 60), (7, 7), (u64::MAX, 3600)] {
            let _ = gate.record::<()>(Err(FetchError::Limited(Duration::from_secs(asked))));
            assert_eq!(closed_for(&gate).await, paused);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn five_failures_in_a_row_pause_the_forge_until_a_success() {
        let gate = Gate::new(0);
        for paused in [0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 32] {
            let _ = gate.record::<()>(Err(FetchError::TooSlow));
            assert_eq!(closed_for(&gate).await, paused);
        }
        gate.record(Ok(())).unwrap();
        let _ = gate.record::<()>(Err(FetchError::TooSlow));
        assert_eq!(closed_for(&gate).await, 0);
    }

    #[tokio::test(start_paused = true)]
    async fn fetches_in_flight_are_bounded() {
        let gate = Gate::new(0);
        let mut permits = Vec::new();
        for _ in 0..MOST_FETCHES {
            permits.push(gate.enter().await.unwrap());
        }
        assert!(matches!(gate.enter().await, Err(FetchError::Busy)));
        permits.pop();
        assert!(gate.enter().await.is_ok());
    }
}
