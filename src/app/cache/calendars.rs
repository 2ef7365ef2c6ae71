//! Getting a calendar: from memory, from another replica or from the forge; stale if need be.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use moka::sync::Cache;
use tokio::time::{Instant, sleep};

use super::{
    cached_calendar::{CachedCalendar, CalendarKey, PAST_YEAR_FRESH_FOR, STALE_FOR},
    flights::{Flight, Flights},
    redis::{Claim, RedisStore, Taken},
    witnesses::{Verdict, Witnesses},
};
use crate::{
    app::{
        error::ServiceError,
        forge::{Account, FetchError, Forges, Requester},
        limits::{Budget, Client, Deadline, MissLimit, Share},
        metrics::Metrics,
    },
    art::calendar::{Activity, today},
};

/// With a stale calendar at hand, nobody waits on a fetch that is older than this.
const STALE_WAIT: Duration = Duration::from_millis(2500);
const UNKNOWN_FOR: Duration = Duration::from_secs(300);
/// After a failure, how long until a request, and until a running stream, may try again.
const RETRY: Duration = Duration::from_secs(2);
const BACKGROUND_RETRY: Duration = Duration::from_secs(60);
const CACHEBUST_EVERY: Duration = Duration::from_secs(60);
/// How long another replica's fetch is waited for, and how often Redis is asked meanwhile.
const PEER_WAIT: Duration = Duration::from_millis(1500);
const PEER_POLL: Duration = Duration::from_millis(50);
const EARLIEST_YEAR: i16 = 1970;

/// Who wants a calendar, and of what kind.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub client: Client,
    /// Only one with counts and times will do, as far as its forge has them.
    pub detailed: bool,
    /// It is to be fetched even if it is fresh.
    pub anew: bool,
    /// Its request wants others too.
    pub one_of_many: bool,
}

pub(crate) struct Found {
    pub activity: Arc<Activity>,
    /// Zero for a stale one.
    pub fresh_for: Duration,
}

type Outcome = Result<CachedCalendar, ServiceError>;

pub(crate) struct Calendars {
    forges: Arc<Forges>,
    redis: Option<Arc<RedisStore>>,
    ttl: Duration,
    cached: Cache<CalendarKey, CachedCalendar>,
    /// Apart from `cached`, so that unknown names cannot push calendars out.
    unknown: Cache<Account, ()>,
    failures: Cache<CalendarKey, (Instant, FetchError)>,
    busted: Cache<Account, ()>,
    flights: Flights<CalendarKey, CachedCalendar, Requester>,
    witnesses: Witnesses,
    misses: MissLimit,
    metrics: Arc<Metrics>,
}

impl Calendars {
    pub fn new(
        forges: Arc<Forges>,
        redis: Option<Arc<RedisStore>>,
        ttl: Duration,
        budget: Budget,
        metrics: Arc<Metrics>,
    ) -> Arc<Self> {
        let lifetime = ttl.max(PAST_YEAR_FRESH_FOR) + STALE_FOR;
        let weigh = |_: &CalendarKey, cached: &CachedCalendar| cached.activity.bytes();
        Arc::new(Self {
            forges,
            redis,
            ttl,
            cached: budget.cache(Share::Calendars, lifetime, weigh),
            unknown: budget.cache(Share::Small, UNKNOWN_FOR, |_, ()| 0),
            failures: budget.cache(Share::Small, BACKGROUND_RETRY, |_, _| 128),
            busted: budget.cache(Share::Small, CACHEBUST_EVERY, |_, ()| 0),
            flights: Flights::new(),
            witnesses: Witnesses::default(),
            misses: MissLimit::new(budget),
            metrics,
        })
    }

    /// Whether a `cachebust` for this account is granted now.
    pub fn may_bust(&self, account: &Account) -> bool {
        self.busted.entry_by_ref(account).or_insert(()).is_fresh()
    }

    /// The fresh calendar if it comes by the deadline, else a stale one. The fetch goes on either way.
    pub async fn get(
        self: &Arc<Self>,
        key: &CalendarKey,
        demand: Demand,
        deadline: Deadline<'_>,
    ) -> Result<Found, ServiceError> {
        let (outcome, mut result) = match self.settled(key, demand, RETRY) {
            Some(outcome) => (outcome, "hit"),
            // Boxed, so that a cache hit does not carry this future's size.
            None => (Box::pin(self.await_fetch(key, demand, deadline)).await, "miss"),
        };
        let outcome = outcome.or_else(|error| {
            let stale = self.in_memory(key, demand);
            result = if stale.is_some() { "stale" } else { "miss" };
            stale.ok_or(error)
        });
        self.metrics.looked_up("calendar", result);
        outcome.map(|cached| Found {
            fresh_for: cached.fresh_for(key, self.ttl).unwrap_or_default(),
            activity: cached.activity,
        })
    }

    /// What is in memory now, for a stream about to replay. If that is old, a fetch starts.
    pub fn latest(self: &Arc<Self>, key: &CalendarKey, demand: Demand) -> Option<Arc<Activity>> {
        if self.settled(key, demand, BACKGROUND_RETRY).is_none() {
            self.fetch_once(key, demand);
        }
        self.in_memory(key, demand).map(|cached| cached.activity)
    }

    pub fn bytes(&self) -> u64 {
        self.cached.weighted_size() + self.unknown.weighted_size() + self.failures.weighted_size()
    }

    fn suits(&self, cached: &CachedCalendar, key: &CalendarKey, demand: Demand) -> bool {
        (cached.detailed || !demand.detailed) && cached.fresh_for(key, self.ttl).is_some()
    }

    fn is_fresh(&self, cached: &CachedCalendar, key: &CalendarKey) -> bool {
        cached.fresh_for(key, self.ttl).is_some_and(|left| !left.is_zero())
    }

    fn in_memory(&self, key: &CalendarKey, demand: Demand) -> Option<CachedCalendar> {
        self.cached.get(key).filter(|cached| self.suits(cached, key, demand))
    }

    /// A fresh calendar, or a failure too recent to try again.
    fn settled(&self, key: &CalendarKey, demand: Demand, retry: Duration) -> Option<Outcome> {
        if demand.anew {
            return None;
        }
        let cached = self.in_memory(key, demand);
        if let Some(fresh) = cached.filter(|cached| self.is_fresh(cached, key)) {
            return Some(Ok(fresh));
        }
        let failure = |error| Err(ServiceError::Fetch(key.account.clone(), error));
        if self.unknown.contains_key(&key.account) {
            return Some(failure(FetchError::NotFound));
        }
        let (failed, error) = self.failures.get(key)?;
        let stands_for = match error {
            FetchError::Limited(pause) => pause.min(retry),
            _ => retry,
        };
        (failed.elapsed() < stands_for).then(|| failure(error))
    }

    async fn await_fetch(
        self: &Arc<Self>,
        key: &CalendarKey,
        demand: Demand,
        deadline: Deadline<'_>,
    ) -> Outcome {
        loop {
            let Flight { outcome, progress } = self.fetch_once(key, demand);
            let mut in_time =
                deadline.no_later_than(progress.since + STALE_WAIT).wait(outcome.clone()).await;
            if in_time.is_none() && self.in_memory(key, demand).is_none() {
                in_time = deadline.wait(outcome).await;
            }
            let account = key.account.clone();
            return match in_time {
                // Whoever started the flight was content with less.
                Some(Ok(cached)) if demand.detailed && !cached.detailed => continue,
                Some(outcome) => outcome,
                None if progress.is_queueing() => Err(self.no_room(account, demand.client)),
                None => Err(ServiceError::StillFetching(account)),
            };
        }
    }

    fn no_room(&self, account: Account, client: Client) -> ServiceError {
        match self.misses.exceeded_for(client) {
            Some(left) => ServiceError::TooManyMisses(left),
            None => ServiceError::Fetch(account, FetchError::Busy),
        }
    }

    fn fetch_once(
        self: &Arc<Self>,
        key: &CalendarKey,
        demand: Demand,
    ) -> Flight<CachedCalendar, Requester> {
        let is_new_name = !self.cached.contains_key(key);
        let behind_others = is_new_name && self.misses.exceeded_for(demand.client).is_some();
        let requester = Requester::new(demand.client, demand.one_of_many, behind_others);
        let refresh = Arc::clone(self).refresh(key.clone(), demand, requester.clone());
        self.flights.join(key, requester, refresh)
    }

    async fn refresh(
        self: Arc<Self>,
        key: CalendarKey,
        demand: Demand,
        requester: Requester,
    ) -> Outcome {
        // The previous flight may have ended since the caller looked.
        if let Some(outcome) = self.settled(&key, demand, RETRY) {
            return outcome;
        }
        let (shared, claim) = self.ask_replicas(&key, demand).await;
        let (outcome, fetched) = match shared {
            Some(cached) => (Ok(cached), None),
            None => {
                let outcome = self.fetch(&key, demand, &requester).await;
                (outcome.clone(), outcome.ok())
            }
        };
        if let Some(redis) = self.redis.clone() {
            tokio::spawn(async move {
                if let Some(cached) = fetched {
                    let lifetime = cached.fresh_time(&key, self.ttl) + STALE_FOR;
                    redis.store(&self.name_in_redis(&key), &cached, lifetime).await;
                }
                if let Some(claim) = claim {
                    redis.release(claim).await;
                }
            });
        }
        outcome
    }

    /// Asks the forge, and remembers what it said.
    async fn fetch(&self, key: &CalendarKey, demand: Demand, requester: &Requester) -> Outcome {
        let account = &key.account;
        let had_calendar = self.cached.contains_key(key);
        let error = match self.forges.calendar(account, key.year, requester).await {
            Ok(activity) => {
                let (activity, fetched) = (Arc::new(activity), Timestamp::now());
                let cached = CachedCalendar { activity, fetched, detailed: true };
                self.keep(key, cached.clone());
                self.witnesses.answered(account.forge);
                self.unknown.invalidate(account);
                self.failures.invalidate(key);
                return Ok(cached);
            }
            Err(FetchError::NotFound) => self.not_found(account, had_calendar, requester).await,
            Err(error) => error,
        };
        match error {
            // That is this client's lot, and the next may fare better.
            FetchError::Busy => return Err(self.no_room(account.clone(), demand.client)),
            FetchError::NotFound => {}
            _ => self.failures.insert(key.clone(), (Instant::now(), error.clone())),
        }
        if !had_calendar && requester.has_reached_forge() {
            self.misses.count(demand.client);
        }
        Err(ServiceError::Fetch(account.clone(), error))
    }

    fn keep(&self, key: &CalendarKey, cached: CachedCalendar) {
        self.cached.insert(key.clone(), cached);
        self.witnesses.add(&key.account);
    }

    /// Acts on a 404, and gives the error that it amounts to.
    async fn not_found(
        &self,
        account: &Account,
        had_calendar: bool,
        requester: &Requester,
    ) -> FetchError {
        let verdict =
            match self.witnesses.judge(account, had_calendar, &self.forges, requester).await {
                Ok(verdict) => verdict,
                Err(error) => return error,
            };
        if verdict == Verdict::Outage {
            self.metrics.false_not_found.inc();
            self.unknown.invalidate_all();
            return FetchError::Failed(
                "answers 404 even for users that it is known to have".into(),
            );
        }
        self.unknown.insert(account.clone(), ());
        let years = (EARLIEST_YEAR..=today().year()).map(Some).chain([None]);
        let keys = years.map(|year| CalendarKey { account: account.clone(), year });
        if had_calendar {
            keys.clone().for_each(|key| self.cached.invalidate(&key));
        }
        if let Some(redis) = self.redis.clone().filter(|_| verdict == Verdict::Deleted) {
            let names = keys.map(|key| self.name_in_redis(&key)).collect();
            tokio::spawn(async move { redis.forget(names).await });
        }
        FetchError::NotFound
    }

    /// It has the site in it, so that services for different forges can share a Redis.
    fn name_in_redis(&self, CalendarKey { account, year }: &CalendarKey) -> String {
        let profile = self.forges.sites().url(account.forge, &[account.login()]);
        let year = year.map_or("rolling".into(), |year| year.to_string());
        format!("{}:{year}:{profile}", account.forge.slug())
    }

    /// A fresh calendar that another replica has or is fetching, and our claim if we took one.
    async fn ask_replicas(
        &self,
        key: &CalendarKey,
        demand: Demand,
    ) -> (Option<CachedCalendar>, Option<Claim>) {
        let Some(redis) = self.redis.as_ref().filter(|_| !demand.anew) else { return (None, None) };
        let (name, started) = (self.name_in_redis(key), Instant::now());
        // A stale one is kept too, in case the forge fails.
        let take_over = async || {
            let theirs =
                redis.load(&name).await.filter(|theirs| self.suits(theirs, key, demand))?;
            if self.in_memory(key, demand).is_none_or(|ours| ours.fetched < theirs.fetched) {
                self.keep(key, theirs.clone());
            }
            Some(theirs).filter(|theirs| self.is_fresh(theirs, key))
        };
        while started.elapsed() < PEER_WAIT {
            if let Some(cached) = take_over().await {
                return (Some(cached), None);
            }
            match redis.claim(&name).await {
                // The other replica may have finished between the look and the claim.
                Ok(Some(claim)) => return (take_over().await, Some(claim)),
                Ok(None) => break,
                Err(Taken) => sleep(PEER_POLL).await,
            }
        }
        (None, None)
    }
}
