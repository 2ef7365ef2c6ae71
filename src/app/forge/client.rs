//! Fetching a calendar over HTTP, within bounds of time and size.

use std::{pin::pin, time::Duration};

use futures_util::future::{Either, select};
use jiff::Timestamp;
use reqwest::{
    Client, RequestBuilder, Response, StatusCode,
    header::{HeaderMap, RETRY_AFTER},
    redirect::Policy,
};
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::{Account, FetchError, Forge, Sites, counts, gate::Gate, graphql, page};
use crate::art::calendar::{Calendar, CalendarError, today};

/// The longest that a fetch goes on, queueing and fallback included.
pub(crate) const FETCH_TIME: Duration = Duration::from_secs(10);
/// How long the page has to itself. GraphQL can then still answer within camo's deadline.
const PAGE_HEAD_START: Duration = Duration::from_millis(1500);
/// After decompression. GitHub's page is about 250 KB, and the busiest heatmap under 2 MB.
const MOST_BYTES: usize = 2 << 20;
const USER_AGENT: &str = concat!(
    "quadlife/",
    env!("CARGO_PKG_VERSION"),
    " (plays contribution graphs as the Game of Life)"
);

/// The client of all forges.
pub(crate) struct Forges {
    http: Client,
    sites: Sites,
    gates: [Gate; 3],
    /// With a gate of its own, since GitHub limits the API apart from the page.
    api: Option<(String, Gate)>,
}

impl Forges {
    pub fn new(sites: Sites, token: Option<String>, rate: u32) -> anyhow::Result<Self> {
        let redirects = Policy::custom(|next| {
            let same_site =
                next.previous().first().is_some_and(|first| first.origin() == next.url().origin());
            let sign_in = next.url().path().ends_with(GITLAB_SIGN_IN);
            if same_site && !sign_in && next.previous().len() <= 3 {
                next.follow()
            } else {
                next.stop()
            }
        });
        let http = Client::builder()
            .user_agent(USER_AGENT)
            .redirect(redirects)
            .pool_max_idle_per_host(8)
            .build();
        let http =
            anyhow::Context::context(http, "cannot set up HTTPS; is ca-certificates installed?")?;
        let api = token.map(|token| (token.trim().to_owned(), Gate::new(rate)));
        Ok(Self { http, sites, gates: [rate; 3].map(Gate::new), api })
    }

    pub fn sites(&self) -> &Sites {
        &self.sites
    }

    /// `report` hears the outcome of each attempt, with the name of its source.
    pub async fn fetch(
        &self,
        account: &Account,
        year: Option<i16>,
        report: impl Fn(&'static str, &Result<Calendar, FetchError>),
    ) -> Result<Calendar, FetchError> {
        let (forge, login) = (account.forge, account.login());
        let deadline = Instant::now() + FETCH_TIME;
        let (path, parse): (&[&str], Parser) = match forge {
            Forge::GitHub => (&["users", login, "contributions"], |text| Ok(page::parse(text)?)),
            Forge::GitLab => {
                (&["users", login, "calendar.json"], |text| Ok(counts::gitlab(text, today())?))
            }
            Forge::Codeberg => (&["api", "v1", "users", login, "heatmap"], |text| {
                Ok(counts::forgejo(text, today())?)
            }),
        };
        let mut url = self.sites.url(forge, path);
        url.set_query(year.map(|year| format!("from={year}-01-01&to={year}-12-31")).as_deref());
        let mut public = pin!(async {
            let outcome =
                ask(&self.gates[forge as usize], self.http.get(url), parse, deadline).await;
            report(forge.slug(), &outcome);
            outcome
        });
        let Some((token, gate)) = self.api.as_ref().filter(|_| forge == Forge::GitHub) else {
            return public.await;
        };
        let api = pin!(async {
            let request = self
                .http
                .post(self.graphql_url())
                .bearer_auth(token)
                .json(&graphql::request(login, year));
            let outcome = ask(gate, request, graphql::parse, deadline).await;
            report("graphql", &outcome);
            outcome
        });
        let is_final =
            |outcome: &Result<_, _>| matches!(outcome, Ok(_) | Err(FetchError::NotFound));
        let (first, second) = match tokio::time::timeout(PAGE_HEAD_START, &mut public).await {
            Ok(outcome) => (outcome, Either::Left(api)),
            Err(_) => match select(public, api).await {
                Either::Left((outcome, api)) => (outcome, Either::Left(api)),
                Either::Right((outcome, public)) => (outcome, Either::Right(public)),
            },
        };
        if is_final(&first) { first } else { second.await }
    }

    fn graphql_url(&self) -> Url {
        let mut url = self.sites.url(Forge::GitHub, &["api", "graphql"]);
        if url.host_str() == Some("github.com") && url.set_host(Some("api.github.com")).is_ok() {
            url.set_path("graphql");
        }
        url
    }
}

/// Where GitLab sends a stranger who asks for a user that it does not have.
const GITLAB_SIGN_IN: &str = "/users/sign_in";

type Parser = fn(&str) -> Result<Calendar, FetchError>;

async fn ask(
    gate: &Gate,
    request: RequestBuilder,
    parse: Parser,
    deadline: Instant,
) -> Result<Calendar, FetchError> {
    let _turn = timeout_at(deadline, gate.enter()).await.map_err(|_| FetchError::TooSlow)??;
    let exchange = async {
        let response =
            request.send().await.map_err(|error| unreachable("could not be reached", error))?;
        let pause = asked_pause(response.headers());
        let body = body(accepted(response, pause)?).await?;
        // A page takes milliseconds to parse, which would make streams late.
        let parsed =
            tokio::task::spawn_blocking(move || parse(&String::from_utf8_lossy(&body))).await;
        match parsed.unwrap_or_else(|_| Err(CalendarError("it broke the parser".into()).into())) {
            Err(FetchError::Limited(_)) => Err(FetchError::Limited(pause.unwrap_or_default())),
            outcome => outcome,
        }
    };
    gate.record(timeout_at(deadline, exchange).await.unwrap_or(Err(FetchError::TooSlow)))
}

fn unreachable(what: &str, error: reqwest::Error) -> FetchError {
    let cause = anyhow::Error::new(error.without_url());
    tracing::warn!(cause = format!("{cause:#}"), "a forge {what}");
    FetchError::Failed(what.into())
}

fn accepted(response: Response, pause: Option<Duration>) -> Result<Response, FetchError> {
    let location = response.headers().get("location").and_then(|location| location.to_str().ok());
    match (response.status(), pause) {
        (StatusCode::OK, _) => Ok(response),
        (StatusCode::NOT_FOUND, _) if response.url().path().ends_with("/graphql") => {
            Err(FetchError::Failed("has no GraphQL endpoint".into()))
        }
        (StatusCode::NOT_FOUND, _) => Err(FetchError::NotFound),
        (StatusCode::TOO_MANY_REQUESTS, _)
        | (StatusCode::FORBIDDEN | StatusCode::SERVICE_UNAVAILABLE, Some(_)) => {
            Err(FetchError::Limited(pause.unwrap_or_default()))
        }
        (status, _) if status.is_redirection() => match location {
            Some(location) if location.ends_with(GITLAB_SIGN_IN) => Err(FetchError::NotFound),
            _ => Err(FetchError::Failed("redirected to another host, or too often".into())),
        },
        (status, _) => Err(FetchError::Failed(format!("answered {status}"))),
    }
}

async fn body(mut response: Response) -> Result<Vec<u8>, FetchError> {
    let mut body = Vec::new();
    while let Some(chunk) =
        response.chunk().await.map_err(|error| unreachable("broke off its answer", error))?
    {
        if body.len() + chunk.len() > MOST_BYTES {
            return Err(CalendarError(format!("it is larger than {} MB", MOST_BYTES >> 20)).into());
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// `Retry-After` in seconds or as a date, or else the end of a spent API budget.
fn asked_pause(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let until = |end: Timestamp| {
        Duration::try_from(Timestamp::now().duration_until(end)).unwrap_or_default()
    };
    if let Some(value) = header(RETRY_AFTER.as_str()) {
        let date =
            || jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok().map(until);
        return value.parse().ok().map(Duration::from_secs).or_else(date);
    }
    let reset = header("x-ratelimit-reset")
        .filter(|_| header("x-ratelimit-remaining").is_none_or(|left| left == "0"))?;
    Timestamp::from_second(reset.parse().ok()?).ok().map(until)
}
