//! The client of all forges: what is asked where, and when GraphQL steps in.

use std::{pin::pin, sync::Arc, time::Duration};

use futures_util::future::{Either, select};
use jiff::Timestamp;
use serde_json::Value;
use tokio::{
    sync::Semaphore,
    time::{Instant, timeout, timeout_at},
};

use super::{
    account::{Account, Sites},
    error::FetchError,
    gate::{Gate, Requester},
    github::{graphql, page},
    pause::Pause,
    requests::{Request, Requests},
    table::Forge,
    tokens::Tokens,
};
use crate::{
    app::{limits::cores, metrics::Metrics},
    art::calendar::{Activity, CalendarError, career_start, today},
};

/// The longest that a fetch goes on, queueing and fallback included.
pub(crate) const FETCH_TIME: Duration = Duration::from_secs(10);
/// How long the page has to itself. GraphQL can then still answer within camo's deadline.
const PAGE_HEAD_START: Duration = Duration::from_millis(1500);
/// The target of the log line that each attempt gives.
pub(crate) const FETCH_LOG: &str = "quadlife::fetches";

type Parser<T> = Box<dyn FnOnce(&str) -> Result<T, FetchError> + Send>;

/// One way to get an answer.
struct Attempt<'a, T> {
    /// Its name in logs and metrics.
    source: &'static str,
    gate: &'a Gate,
    request: Request,
    parse: Parser<T>,
    /// Whether its failure says that the forge is in trouble.
    is_vital: bool,
}

pub(crate) struct Forges {
    requests: Requests,
    /// In the order of [`Forge::ALL`].
    gates: [Gate; Forge::ALL.len()],
    /// GitHub's API is limited apart from its page.
    api_gate: Gate,
    /// More threads would only take the cores from requests and streams.
    parsers: Semaphore,
    metrics: Arc<Metrics>,
}

impl Forges {
    pub fn new(
        sites: Sites,
        tokens: Tokens,
        rate: Option<u32>,
        metrics: Arc<Metrics>,
    ) -> anyhow::Result<Self> {
        let gate = |forge: Forge| Gate::new(rate.unwrap_or(forge.0.fetches_a_second));
        Ok(Self {
            requests: Requests::new(sites, tokens)?,
            gates: Forge::ALL.map(gate),
            api_gate: gate(Forge::GITHUB),
            parsers: Semaphore::new(cores()),
            metrics,
        })
    }

    pub fn sites(&self) -> &Sites {
        &self.requests.sites
    }

    pub async fn calendar(
        &self,
        account: &Account,
        year: Option<i16>,
        requester: &Requester,
    ) -> Result<Activity, FetchError> {
        let (forge, login) = (account.forge, account.login());
        let public = Attempt {
            source: forge.slug(),
            gate: &self.gates[forge.index()],
            request: self.requests.calendar(account, year),
            parse: Box::new(move |text| Ok((forge.0.parse)(text, Timestamp::now())?)),
            is_vital: true,
        };
        let api = self.by_api(forge, || graphql::calendar_query(login, year), graphql::calendar);
        self.try_both(public, api, account, requester).await
    }

    /// The first year that GitHub lists for an account.
    pub async fn first_year(
        &self,
        account: &Account,
        requester: &Requester,
    ) -> Result<i16, FetchError> {
        let (forge, login) = (account.forge, account.login());
        fn listed(years: &[i16]) -> Result<i16, FetchError> {
            career_start(years, today().year())
                .ok_or_else(|| FetchError::Failed("lists no years".into()))
        }
        let public = Attempt {
            source: "years",
            gate: &self.gates[forge.index()],
            request: self.requests.years(account),
            parse: Box::new(|text| listed(&page::years(text))),
            is_vital: false,
        };
        let parse = |text: &str| listed(&graphql::years(text)?);
        let api = self.by_api(forge, || graphql::years_query(login), parse);
        self.try_both(public, api, account, requester).await
    }

    fn by_api<T: 'static>(
        &self,
        forge: Forge,
        query: impl FnOnce() -> Value,
        parse: fn(&str) -> Result<T, FetchError>,
    ) -> Option<Attempt<'_, T>> {
        let (request, gate) = (self.requests.graphql(forge, query)?, &self.api_gate);
        Some(Attempt { source: "graphql", gate, request, parse: Box::new(parse), is_vital: true })
    }

    /// The public address, and the API if that fails or is slow.
    async fn try_both<T: Send + 'static>(
        &self,
        public: Attempt<'_, T>,
        api: Option<Attempt<'_, T>>,
        account: &Account,
        requester: &Requester,
    ) -> Result<T, FetchError> {
        let deadline = Instant::now() + FETCH_TIME;
        let mut public = pin!(self.attempt(public, account, requester, deadline));
        let Some(api) = api else { return public.await };
        let api = pin!(self.attempt(api, account, requester, deadline));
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
        attempt: Attempt<'_, T>,
        account: &Account,
        requester: &Requester,
        deadline: Instant,
    ) -> Result<T, FetchError> {
        let (source, started) = (attempt.source, Instant::now());
        let outcome = self.through_gate(attempt, account, requester, deadline).await;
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

    /// Makes the request when the gate allows it, and tells the gate how it went.
    async fn through_gate<T: Send + 'static>(
        &self,
        Attempt { gate, request, parse, is_vital, .. }: Attempt<'_, T>,
        account: &Account,
        requester: &Requester,
        deadline: Instant,
    ) -> Result<T, FetchError> {
        let entered = timeout_at(deadline, gate.enter(requester)).await;
        let _permit = entered.unwrap_or(Err(FetchError::TooSlow))?;
        let exchanged = timeout_at(deadline, request.send()).await;
        let (body, pause) = exchanged.unwrap_or((Err(FetchError::TooSlow), Pause::default()));
        let outcome = match body {
            Ok(body) => self.off_reactor(move || parse(&String::from_utf8_lossy(&body))).await,
            Err(error) => Err(error),
        };
        if let Err(FetchError::Limited(_)) = outcome {
            return Err(gate.limited(pause.length()));
        }
        if let Some(length) = pause.demanded.filter(|length| !length.is_zero()) {
            let limited = gate.limited(length);
            return outcome.map_err(|error| match error {
                FetchError::NotFound => error,
                _ => limited,
            });
        }
        match &outcome {
            _ if !is_vital => {}
            Err(error @ (FetchError::Failed(_) | FetchError::TooSlow)) => {
                gate.failed(account, error)
            }
            _ => gate.answered(),
        }
        outcome
    }

    /// A page takes milliseconds to parse, which would make streams late.
    async fn off_reactor<T: Send + 'static>(
        &self,
        parse: impl FnOnce() -> Result<T, FetchError> + Send + 'static,
    ) -> Result<T, FetchError> {
        let _permit = self.parsers.acquire().await;
        let parsed = tokio::task::spawn_blocking(parse).await;
        parsed.unwrap_or_else(|_| Err(CalendarError("it broke the parser".into()).into()))
    }
}
