//! Getting a calendar: from memory, from another replica or from the forge; stale if need be.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use moka::sync::Cache;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::{
    Budget, Share,
    flights::{Flight, Flights},
    redis::Fleet,
};
use crate::{
    app::{
        error::ServiceError,
        forge::{Account, FetchError, Forges},
        limits::{Client, Rations, Ticket},
        metrics::Metrics,
        settings::Settings,
    },
    art::calendar::Calendar,
};

/// How long a finite request waits for the forge. Camo allows 4 seconds for everything.
pub(crate) const CALENDAR_WAIT: Duration = Duration::from_secs(3);
const STALE_FOR: Duration = Duration::from_secs(7 * 86_400);
const UNKNOWN_FOR: Duration = Duration::from_secs(300);
/// After a failure, how long until a request, and until a running stream, may try again.
const RETRY: Duration = Duration::from_secs(2);
const BACKGROUND_RETRY: Duration = Duration::from_secs(60);
const CACHEBUST_EVERY: Duration = Duration::from_secs(60);
/// How long another replica's fetch is waited for.
const PEER_WAIT: Duration = Duration::from_millis(1500);
const MOST_PENDING: usize = 1024;

/// Which calendar.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Wanted {
    pub account: Account,
    pub year: Option<i16>,
}

#[derive(Clone)]
pub(super) struct Held {
    pub calendar: Arc<Calendar>,
    pub fetched: Timestamp,
}

impl Held {
    fn age(&self) -> Duration {
        Timestamp::now().duration_since(self.fetched).try_into().unwrap_or_default()
    }
}

pub(crate) struct Served {
    pub calendar: Arc<Calendar>,
    /// Zero for a stale one.
    pub fresh_for: Duration,
}

pub(crate) struct Calendars {
    forges: Forges,
    fleet: Option<Fleet>,
    ttl: Duration,
    held: Cache<Wanted, Held>,
    /// Apart from `held`, so that unknown names cannot push calendars out.
    failures: Cache<Wanted, (Instant, FetchError)>,
    busted: Cache<Account, ()>,
    flights: Flights<Wanted, Held>,
    rations: Rations,
    metrics: Arc<Metrics>,
}

impl Calendars {
    pub fn new(settings: &Settings, budget: Budget, metrics: Arc<Metrics>) -> anyhow::Result<Self> {
        let ttl = Duration::from_secs(settings.calendar_ttl.into());
        Ok(Self {
            forges: settings.forges.client(settings.upstream_rate)?,
            fleet: settings
                .redis_url
                .as_deref()
                .map(|url| Fleet::new(url, Arc::clone(&metrics)))
                .transpose()?,
            ttl,
            held: budget.cache(Share::Calendars, ttl + STALE_FOR, |held: &Held| {
                held.calendar.levels().len() + 64
            }),
            failures: budget.cache(Share::Notes, UNKNOWN_FOR, |_| 128),
            busted: budget.cache(Share::Notes, CACHEBUST_EVERY, |()| 0),
            flights: Flights::new(MOST_PENDING),
            rations: Rations::new(budget),
            metrics,
        })
    }

    /// The fresh calendar if it comes by the deadline, else a stale one. The fetch goes on either way.
    pub async fn get(
        self: &Arc<Self>,
        wanted: &Wanted,
        client: Client,
        cachebust: bool,
        deadline: Instant,
    ) -> Result<Served, ServiceError> {
        let bust = cachebust && self.busted.entry_by_ref(&wanted.account).or_insert(()).is_fresh();
        let (outcome, result) = match self.known(wanted, RETRY).filter(|_| !bust) {
            Some(outcome) => (outcome, "hit"),
            None => {
                // Boxed, so that a cache hit does not carry this future's size.
                let outcome =
                    Box::pin(timeout_at(deadline, self.wait_for(wanted, client, bust))).await;
                (
                    outcome.unwrap_or_else(|_| {
                        Err(ServiceError::StillFetching(wanted.account.clone()))
                    }),
                    "miss",
                )
            }
        };
        let outcome = outcome
            .map(|held| (held, result))
            .or_else(|error| Ok((self.held(wanted).ok_or(error)?, "stale")));
        self.metrics.looked_up("calendar", outcome.as_ref().map_or("miss", |(_, result)| result));
        outcome.map(|(held, _)| Served {
            fresh_for: self.ttl.saturating_sub(held.age()),
            calendar: held.calendar,
        })
    }

    /// What is in memory now, for a stream about to replay. If that is old, a fetch starts.
    pub fn latest(self: &Arc<Self>, wanted: &Wanted) -> Option<Arc<Calendar>> {
        if self.known(wanted, BACKGROUND_RETRY).is_none() {
            self.start(wanted, None, false);
        }
        self.held(wanted).map(|held| held.calendar)
    }

    pub fn bytes(&self) -> u64 {
        self.held.weighted_size() + self.failures.weighted_size()
    }

    fn held(&self, wanted: &Wanted) -> Option<Held> {
        self.held.get(wanted).filter(|held| held.age() < self.ttl + STALE_FOR)
    }

    /// A fresh calendar, or a failure too recent to try again.
    fn known(&self, wanted: &Wanted, retry: Duration) -> Option<Result<Held, ServiceError>> {
        if let Some(held) = self.held.get(wanted).filter(|held| held.age() < self.ttl) {
            return Some(Ok(held));
        }
        let (at, error) = self.failures.get(wanted)?;
        let stands_for = match error {
            FetchError::NotFound => UNKNOWN_FOR,
            FetchError::Limited(pause) => pause.min(retry),
            _ => retry,
        };
        (at.elapsed() < stands_for).then(|| Err(ServiceError::Fetch(wanted.account.clone(), error)))
    }

    async fn wait_for(
        self: &Arc<Self>,
        wanted: &Wanted,
        client: Client,
        bust: bool,
    ) -> Result<Held, ServiceError> {
        let mut ticket = None;
        let under_way = self.flights.find(wanted);
        if under_way.is_none() && self.held(wanted).is_none() {
            match self.rations.take(client).await {
                Ok(taken) => ticket = Some(taken),
                // What another replica has cached is cached, and so is not rationed.
                Err(refusal) => return self.adopt(wanted).await.ok_or(refusal),
            }
        }
        let flight = under_way.or_else(|| self.start(wanted, ticket, bust));
        let flight =
            flight.ok_or_else(|| ServiceError::Fetch(wanted.account.clone(), FetchError::Busy))?;
        // With a stale calendar at hand, nobody waits on a fetch that has already proved slow.
        match timeout_at(flight.started + CALENDAR_WAIT, flight.outcome.clone()).await {
            Ok(outcome) => outcome,
            Err(_) if self.held(wanted).is_some() => {
                Err(ServiceError::StillFetching(wanted.account.clone()))
            }
            Err(_) => flight.outcome.await,
        }
    }

    fn start(
        self: &Arc<Self>,
        wanted: &Wanted,
        ticket: Option<Ticket>,
        bust: bool,
    ) -> Option<Flight<Held>> {
        let (calendars, key) = (Arc::clone(self), wanted.clone());
        self.flights.join(wanted, async move { calendars.refresh(key, ticket, bust).await })
    }

    async fn refresh(
        self: Arc<Self>,
        wanted: Wanted,
        ticket: Option<Ticket>,
        bust: bool,
    ) -> Result<Held, ServiceError> {
        if !bust {
            // The previous flight may have landed since the caller looked.
            if let Some(outcome) = self.known(&wanted, RETRY) {
                return outcome;
            }
            if let Ok(Some(held)) = timeout(PEER_WAIT, self.await_peer(&wanted)).await {
                return Ok(held);
            }
        }
        let (account, started) = (&wanted.account, Instant::now());
        let report = |source, outcome: &Result<_, FetchError>| {
            let (login, error) = (account.login(), outcome.as_ref().err());
            self.metrics.fetched(source, error);
            let ms = started.elapsed().as_millis() as u64;
            match error {
                None | Some(FetchError::NotFound) => {
                    tracing::info!(source, login, ms, found = error.is_none(), "fetched")
                }
                Some(error) => tracing::warn!(source, login, ms, %error, "fetch failed"),
            }
        };
        let fetched = self.forges.fetch(account, wanted.year, report).await;
        let outcome = fetched
            .map(|calendar| Held { calendar: Arc::new(calendar), fetched: Timestamp::now() });
        match &outcome {
            Ok(held) => {
                self.held.insert(wanted.clone(), held.clone());
                self.failures.invalidate(&wanted);
            }
            Err(error) => self.failures.insert(wanted.clone(), (Instant::now(), error.clone())),
        }
        if let Err(FetchError::NotFound) = outcome {
            self.held.invalidate(&wanted);
            ticket.into_iter().for_each(Ticket::miss);
        }
        tokio::spawn(Arc::clone(&self).share(wanted.clone(), outcome.clone()));
        outcome.map_err(|error| ServiceError::Fetch(wanted.account, error))
    }

    /// The calendar's name in Redis. It has the site in it, so fleets for different forges can share a server.
    fn shared_name(&self, Wanted { account, year }: &Wanted) -> String {
        let profile = self.forges.sites().url(account.forge, &[account.login()]);
        let year = year.map_or("rolling".into(), |year| year.to_string());
        format!("{}:{year}:{profile}", account.forge.slug())
    }

    /// Takes over Redis's copy, unless ours is newer.
    async fn adopt(&self, wanted: &Wanted) -> Option<Held> {
        let theirs = self.fleet.as_ref()?.load(&self.shared_name(wanted)).await?;
        if self.held(wanted).is_none_or(|ours| ours.fetched < theirs.fetched) {
            self.held.insert(wanted.clone(), theirs);
        }
        self.held(wanted)
    }

    /// A fresh calendar that another replica has or is fetching. `None` makes it our turn.
    async fn await_peer(&self, wanted: &Wanted) -> Option<Held> {
        let (fleet, name) = (self.fleet.as_ref()?, self.shared_name(wanted));
        let fresh = async || self.adopt(wanted).await.filter(|held| held.age() < self.ttl);
        loop {
            if let Some(held) = fresh().await {
                return Some(held);
            }
            if fleet.claim(&name).await {
                // The other replica may have finished between the look and the claim.
                let held = fresh().await?;
                fleet.release(&name).await;
                return Some(held);
            }
            sleep(Duration::from_millis(50)).await;
        }
    }

    async fn share(self: Arc<Self>, wanted: Wanted, outcome: Result<Held, FetchError>) {
        let Some(fleet) = &self.fleet else { return };
        let name = self.shared_name(&wanted);
        match outcome {
            Ok(held) => fleet.store(&name, &held, self.ttl + STALE_FOR).await,
            Err(FetchError::NotFound) => fleet.forget(&name).await,
            Err(_) => {}
        }
        fleet.release(&name).await;
    }
}
