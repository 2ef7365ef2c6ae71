//! The client of all forges: what is asked where, and when GraphQL steps in.

use std::{pin::pin, sync::Arc, time::Duration};

use futures_util::future::{Either, select};
use jiff::{Timestamp, civil::date};
use tokio::time::{Instant, timeout, timeout_at};

use super::{
    account::{Account, Sites},
    error::FetchError,
    gate::{Gate, Pass, Requester},
    github::{graphql, page},
    health::Verdict,
    pause::Pause,
    requests::{Request, Requests},
    table::Forge,
    tokens::Tokens,
};
use crate::{
    app::{
        limits::{Client, Deadline, Work, Workers},
        metrics::Metrics,
    },
    art::calendar::{Activity, CalendarError},
};

/// The longest that a fetch goes on once it is admitted, fallback included.
pub(crate) const FETCH_TIME: Duration = Duration::from_secs(10);
/// How long the page has to itself. GraphQL can then still answer within camo's deadline.
const PAGE_HEAD_START: Duration = Duration::from_millis(1500);
/// The target of the log line that each attempt gives.
pub(crate) const FETCH_LOG: &str = "quadlife::fetches";

const PARSING_A_BYTE: Duration = Duration::from_nanos(20);

type Parser<T> = Box<dyn FnOnce(&str) -> Result<T, FetchError> + Send>;

/// One way to get an answer.
struct Attempt<T> {
    /// Its name in logs and metrics.
    source: &'static str,
    request: Request,
    parse: Parser<T>,
    /// Whether its failure says that the forge is in trouble.
    is_vital: bool,
}

impl<T> Attempt<T> {
    fn new(
        source: &'static str,
        request: Request,
        parse: impl FnOnce(&str) -> Result<T, FetchError> + Send + 'static,
    ) -> Self {
        Self { source, request, parse: Box::new(parse), is_vital: true }
    }
}

pub(crate) struct Forges {
    requests: Requests,
    /// In the order of [`Forge::ALL`].
    gates: [Arc<Gate>; Forge::ALL.len()],
    /// GitHub's API is limited apart from its page.
    api_gate: Arc<Gate>,
    workers: Arc<Workers>,
    metrics: Arc<Metrics>,
}

/// The calendar, unless the forge gave another year than was asked for.
pub(crate) fn check_year(activity: Activity, year: Option<i16>) -> Result<Activity, FetchError> {
    let first = activity.calendar.first();
    match year {
        Some(year) if first != date(year, 1, 1) => {
            Err(CalendarError(format!("it starts on {first}, and so is not that of {year}")).into())
        }
        _ => Ok(activity),
    }
}

/// For a fetch that follows from one that was admitted, on nobody's behalf.
fn follow_up() -> Requester<'static> {
    Requester { client: Client::LOCAL, behind_others: false, deadline: Deadline::after(FETCH_TIME) }
}

impl Forges {
    pub fn new(
        sites: Sites,
        tokens: Tokens,
        rate: Option<u32>,
        workers: Arc<Workers>,
        metrics: Arc<Metrics>,
    ) -> anyhow::Result<Self> {
        let gate = |forge: Forge| Gate::new(rate.unwrap_or(forge.description().fetches_a_second));
        let (gates, api_gate) = (Forge::ALL.map(gate), gate(Forge::GitHub));
        Ok(Self { requests: Requests::new(sites, tokens)?, gates, api_gate, workers, metrics })
    }

    fn gate(&self, forge: Forge) -> &Arc<Gate> {
        &self.gates[forge as usize]
    }

    /// Passes for the forge's public address, or for its API while that address is paused.
    pub async fn admit(
        &self,
        forge: Forge,
        count: usize,
        requester: Requester<'_>,
    ) -> Result<Vec<Pass>, FetchError> {
        let is_paused = self.gate(forge).health.lock().check().is_err();
        let (source, gate) = match is_paused && self.requests.graphql(forge, <_>::default).is_some()
        {
            true => ("graphql", &self.api_gate),
            false => (forge.slug(), self.gate(forge)),
        };
        let passes = gate.admit(count, requester).await;
        passes.inspect_err(|error| self.metrics.fetched(source, error.code()))
    }

    pub async fn calendar(
        &self,
        account: &Account,
        year: Option<i16>,
        pass: Pass,
    ) -> Result<Activity, FetchError> {
        let forge = account.forge;
        let parse = move |text: &str| {
            check_year((forge.description().parse)(text, Timestamp::now())?, year)
        };
        let public = Attempt::new(forge.slug(), self.requests.calendar(account, year), parse);
        let query = self.requests.graphql(forge, || graphql::calendar_query(account.login(), year));
        let parse = move |text: &str| check_year(graphql::calendar(text)?, year);
        let api = query.map(|query| Attempt::new("graphql", query, parse));
        let activity = self.try_both(public, api, account, pass).await?;
        self.gate(forge).health.lock().gave_calendar(account);
        Ok(activity)
    }

    /// The years that GitHub lists for an account.
    pub async fn years(&self, account: &Account, pass: Pass) -> Result<Vec<i16>, FetchError> {
        fn listed(years: Vec<i16>) -> Result<Vec<i16>, FetchError> {
            if years.is_empty() {
                Err(FetchError::Failed("lists no years".into()))
            } else {
                Ok(years)
            }
        }
        let parse = |text: &str| listed(page::years(text));
        let public = Attempt::new("years", self.requests.years(account), parse);
        let query = self.requests.graphql(account.forge, || graphql::years_query(account.login()));
        let api =
            query.map(|query| Attempt::new("graphql", query, |text| listed(graphql::years(text)?)));
        self.try_both(Attempt { is_vital: false, ..public }, api, account, pass).await
    }

    /// Notes an account whose calendar came from another replica.
    pub fn add_witness(&self, account: &Account) {
        self.gate(account.forge).health.lock().add_witness(account);
    }

    /// A 404 for an account that `was_known` is in doubt, so other known accounts are asked for.
    pub async fn judge_404(
        &self,
        account: &Account,
        was_known: bool,
    ) -> Result<Verdict, FetchError> {
        let health = &self.gate(account.forge).health;
        let mut next = was_known.then(|| health.lock().vanished(account)).flatten();
        while let Some(witness) = next {
            let pass = self.admit(witness.forge, 1, follow_up()).await?.remove(0);
            next = match self.calendar(&witness, None, pass).await {
                Ok(_) => return Ok(Verdict::Deleted),
                Err(FetchError::NotFound) => health.lock().vanished(&witness),
                Err(error) => return Err(error),
            };
        }
        Ok(health.lock().verdict())
    }

    /// The public address, and the API if that fails or is slow.
    async fn try_both<T: Send + 'static>(
        &self,
        public: Attempt<T>,
        api: Option<Attempt<T>>,
        account: &Account,
        pass: Pass,
    ) -> Result<T, FetchError> {
        let deadline = Instant::now() + FETCH_TIME;
        let Some(api) = api else { return self.attempt(public, account, pass, deadline).await };
        if Arc::ptr_eq(&pass.gate, &self.api_gate) {
            return self.attempt(api, account, pass, deadline).await;
        }
        let mut public = pin!(self.attempt(public, account, pass, deadline));
        let api = pin!(async {
            let pass = self.api_gate.admit(1, follow_up()).await?.remove(0);
            self.attempt(api, account, pass, deadline).await
        });
        let (public_error, api) = match timeout(PAGE_HEAD_START, &mut public).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => (error, api),
            Err(_) => match select(public, api).await {
                Either::Left((Err(error), api)) => (error, api),
                Either::Right((Err(FetchError::NotFound), _)) => return Err(FetchError::NotFound),
                Either::Right((Err(_), public)) => return public.await,
                Either::Left((Ok(answer), _)) | Either::Right((Ok(answer), _)) => {
                    return Ok(answer);
                }
            },
        };
        // A managed user is invisible without a token, so the page's 404 is not the last word,
        // unless the API is of no use at all.
        match (public_error, api.await) {
            (FetchError::NotFound, Err(FetchError::Failed(_) | FetchError::Markup(_))) => {
                Err(FetchError::NotFound)
            }
            (_, outcome) => outcome,
        }
    }

    async fn attempt<T: Send + 'static>(
        &self,
        attempt: Attempt<T>,
        account: &Account,
        mut pass: Pass,
        deadline: Instant,
    ) -> Result<T, FetchError> {
        pass.spend()?;
        let (source, started) = (attempt.source, Instant::now());
        let outcome = self.exchange(attempt, account, &pass.gate, deadline).await;
        if outcome.is_ok() {
            pass.gate.seconds_a_fetch.lock().add(started.elapsed().as_secs_f64());
        }
        let (login, ms) = (account.login(), started.elapsed().as_millis() as u64);
        let error = outcome.as_ref().err();
        self.metrics.fetched(source, error.map_or("ok", FetchError::code));
        if let Some(FetchError::Markup(_)) = error {
            self.metrics.unknown_markup.inc();
        }
        match error {
            None | Some(FetchError::NotFound) => {
                let found = error.is_none();
                tracing::info!(target: FETCH_LOG, source, login, ms, found, "fetched");
            }
            Some(error) => {
                tracing::warn!(target: FETCH_LOG, source, login, ms, %error, "fetch failed");
            }
        }
        outcome
    }

    /// Makes the request, reads the answer, and tells the gate how it went.
    async fn exchange<T: Send + 'static>(
        &self,
        Attempt { source, request, parse, is_vital }: Attempt<T>,
        account: &Account,
        gate: &Gate,
        deadline: Instant,
    ) -> Result<T, FetchError> {
        let exchanged = timeout_at(deadline, request.send()).await;
        let (body, pause) = exchanged.unwrap_or((Err(FetchError::TooSlow), Pause::default()));
        let outcome = async {
            let body = body?;
            let work =
                Work::new("parse", source, PARSING_A_BYTE * body.len() as u32, Client::LOCAL);
            let worker = self.workers.admit(work, Deadline::after(FETCH_TIME)).await;
            let parsing = worker
                .or(Err(FetchError::Busy))?
                .run(move || parse(&String::from_utf8_lossy(&body)));
            parsing.await.or(Err(CalendarError("it broke the parser".into())))?
        };
        let (outcome, mut health) = (outcome.await, gate.health.lock());
        if let Err(FetchError::Limited(_)) = outcome {
            return Err(health.limited(pause.length()));
        }
        if let Some(length) = pause.demanded.filter(|length| !length.is_zero()) {
            let limited = health.limited(length);
            return outcome.map_err(|error| match error {
                FetchError::NotFound => error,
                _ => limited,
            });
        }
        match &outcome {
            _ if !is_vital => {}
            Err(error @ (FetchError::Failed(_) | FetchError::TooSlow)) => {
                health.failed(account, error)
            }
            _ => health.answered(),
        }
        outcome
    }
}
