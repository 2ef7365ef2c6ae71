//! Good manners towards one endpoint: a rate, a bound on fetches, and one back-off for all users.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, timeout},
};

use super::{account::Account, error::FetchError};
use crate::app::limits::{Client, Job, Queue};

const MOST_FETCHES: usize = 32;
/// Leaves half of a fetch's time for the fetch.
const LONGEST_QUEUEING: Duration = Duration::from_secs(5);
/// The queue holds twice what the rate lets through in that time, within these bounds.
const QUEUE_LENGTH: (u64, u64) = (100, 1024);
/// One account's page can be broken. This many accounts in a row is an outage.
const FAILURES_BEFORE_PAUSE: usize = 5;
/// The first pauses, for a limit of unstated length and for an outage.
const LIMIT_PAUSE: Duration = Duration::from_secs(60);
const OUTAGE_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

/// For whom a fetch is made, and how far it has come.
#[derive(Clone)]
pub(crate) struct Requester {
    job: Job,
    pub since: Instant,
    stage: Arc<Mutex<Stage>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    New,
    Queueing,
    Sent,
}

impl Requester {
    /// A fetch that is `one_of_many` for its request counts double, so that lone ones pass it.
    pub fn new(client: Client, one_of_many: bool, behind_others: bool) -> Self {
        let job = Job { client, cost: if one_of_many { 2 } else { 1 }, behind_others };
        Self { job, since: Instant::now(), stage: Arc::new(Mutex::new(Stage::New)) }
    }

    pub fn is_queueing(&self) -> bool {
        *self.stage.lock() == Stage::Queueing
    }

    pub fn has_reached_forge(&self) -> bool {
        *self.stage.lock() == Stage::Sent
    }

    fn reach(&self, next: Stage) {
        let mut stage = self.stage.lock();
        *stage = next.max(*stage);
    }
}

#[derive(Default)]
struct Health {
    /// The latest accounts whose fetches have failed since the last success.
    failed: Vec<Account>,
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

    /// Pauses for `first`, doubled up to five times, unless a pause is on already.
    fn back_off(&mut self, first: Duration, error: FetchError) {
        if self.check().is_ok() {
            self.pause(first * (1 << self.pauses.min(5)), error);
            self.pauses += 1;
        }
    }

    fn pause(&mut self, length: Duration, error: FetchError) {
        let until = Instant::now() + length.min(LONGEST_PAUSE);
        if self.paused.as_ref().is_none_or(|(earlier, _)| *earlier < until) {
            self.paused = Some((until, error));
        }
    }
}

pub(super) struct Gate {
    /// Whoever has the turn is the next to wait for a permit and for the rate.
    queue: Arc<Queue>,
    fetches: Semaphore,
    rate: Option<DefaultDirectRateLimiter>,
    health: Mutex<Health>,
}

impl Gate {
    /// A rate of 0 is no limit.
    pub fn new(per_second: u32) -> Self {
        let rate = NonZeroU32::new(per_second);
        let length =
            rate.map_or(u64::MAX, |rate| 2 * LONGEST_QUEUEING.as_secs() * u64::from(rate.get()));
        Self {
            queue: Queue::new(1, length.clamp(QUEUE_LENGTH.0, QUEUE_LENGTH.1)),
            fetches: Semaphore::new(MOST_FETCHES),
            rate: rate.map(|rate| RateLimiter::direct(Quota::per_second(rate))),
            health: Mutex::default(),
        }
    }

    /// Waits for leave to fetch, which lasts until the permit is dropped.
    pub async fn enter(&self, requester: &Requester) -> Result<SemaphorePermit<'_>, FetchError> {
        self.health.lock().check()?;
        requester.reach(Stage::Queueing);
        let queueing = async {
            let _turn = self.queue.turn(requester.job).await?;
            let permit = self.fetches.acquire().await.ok()?;
            if let Some(rate) = &self.rate {
                rate.until_ready().await;
            }
            Some(permit)
        };
        let Ok(Some(permit)) = timeout(LONGEST_QUEUEING, queueing).await else {
            return Err(FetchError::Busy);
        };
        self.health.lock().check()?;
        requester.reach(Stage::Sent);
        Ok(permit)
    }

    /// Pauses for as long as the forge asked, or backs off if that is zero. Gives the error that
    /// fetches meet meanwhile.
    pub fn limited(&self, asked: Duration) -> FetchError {
        let (mut health, error) = (self.health.lock(), FetchError::Limited(asked));
        if asked.is_zero() {
            health.back_off(LIMIT_PAUSE, error.clone());
        } else {
            health.pause(asked, error.clone());
        }
        health.check().err().unwrap_or(error)
    }

    pub fn failed(&self, account: &Account, error: &FetchError) {
        let mut health = self.health.lock();
        if health.failed.contains(account) {
            return;
        }
        health.failed.insert(0, account.clone());
        health.failed.truncate(FAILURES_BEFORE_PAUSE);
        if health.failed.len() == FAILURES_BEFORE_PAUSE {
            health.back_off(OUTAGE_PAUSE, error.clone());
        }
    }

    pub fn answered(&self) {
        let mut health = self.health.lock();
        health.failed.clear();
        health.pauses = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Forge, *};

    fn requester() -> Requester {
        Requester::new(Client::LOCAL, false, false)
    }

    fn fail(gate: &Gate, login: usize) {
        gate.failed(
            &Account::new(Forge::GITHUB, &login.to_string()).unwrap(),
            &FetchError::TooSlow,
        );
    }

    /// How many seconds pass before the gate opens again.
    async fn closed_for(gate: &Gate) -> u64 {
        let mut seconds = 0;
        while gate.enter(&requester()).await.is_err() {
            tokio::time::advance(Duration::from_secs(1)).await;
            seconds += 1;
        }
        seconds
    }

    #[tokio::test(start_paused = true)]
    async fn a_limit_is_honoured_and_one_without_a_length_doubles() {
        let gate = Gate::new(0);
        for (asked, paused) in [(0, 60), (0, 120), (7, 7), (u64::MAX, 3600)] {
            gate.limited(Duration::from_secs(asked));
            assert_eq!(closed_for(&gate).await, paused);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn five_accounts_failing_in_a_row_pause_the_forge_until_a_success() {
        let gate = Gate::new(0);
        for (login, paused) in [0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 32].into_iter().enumerate() {
            fail(&gate, login);
            assert_eq!(closed_for(&gate).await, paused);
            fail(&gate, login);
            assert_eq!(closed_for(&gate).await, 0);
        }
        gate.answered();
        fail(&gate, 0);
        assert_eq!(closed_for(&gate).await, 0);
    }

    #[tokio::test(start_paused = true)]
    async fn fetches_in_flight_are_bounded() {
        let (gate, mut permits) = (Gate::new(0), Vec::new());
        for _ in 0..MOST_FETCHES {
            permits.push(gate.enter(&requester()).await.unwrap());
        }
        assert!(matches!(gate.enter(&requester()).await, Err(FetchError::Busy)));
        permits.pop();
        assert!(gate.enter(&requester()).await.is_ok());
    }
}
