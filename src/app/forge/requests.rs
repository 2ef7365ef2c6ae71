//! What is asked of which address, and with which token. Each token goes to its own forge alone.

use anyhow::Context;
use reqwest::{Client, RequestBuilder};
use serde_json::Value;

use super::{
    account::{Account, Sites},
    description::{LOGIN, TokenUse},
    error::FetchError,
    exchange::{Failure, body, http_client, respond},
    github::graphql,
    gitlab,
    pause::Pause,
    table::Forge,
    tokens::Tokens,
};

pub(super) struct Requests {
    http: Client,
    pub sites: Sites,
    tokens: Tokens,
}

/// A question to a forge, yet to be sent.
pub(super) struct Request {
    forge: Forge,
    http: RequestBuilder,
    has_token: bool,
    /// Whether a redirect to the sign-in form can only mean that there is no such user.
    is_public_site: bool,
    /// What to ask GitLab's API if `http` wants a sign-in.
    events: Option<RequestBuilder>,
}

impl Requests {
    pub fn new(sites: Sites, tokens: Tokens) -> anyhow::Result<Self> {
        Ok(Self { http: http_client().context("cannot set up HTTPS")?, sites, tokens })
    }

    pub fn calendar(&self, account: &Account, year: Option<i16>) -> Request {
        let forge = account.forge;
        let get = |path: &[&'static str], query: Option<String>| {
            let path = path.iter().map(|&part| if part == LOGIN { account.login() } else { part });
            let mut url = self.sites.url(forge, &path.collect::<Vec<_>>());
            url.set_query(query.as_deref());
            self.http.get(url)
        };
        let query = year.map(|year| format!("from={year}-01-01&to={year}-12-31"));
        let calendar = get(forge.description().calendar_path, query);
        match (self.tokens.of(forge), forge.description().token_use) {
            (None, _) | (_, TokenUse::GraphQl) => self.request(forge, calendar),
            (Some(token), TokenUse::Calendar) => self.request(forge, calendar.bearer_auth(token)),
            (Some(token), TokenUse::Events) => Request {
                events: Some(get(gitlab::EVENTS_PATH, None).bearer_auth(token)),
                ..self.request(forge, calendar.bearer_auth(token))
            },
        }
    }

    /// The part of a GitHub profile that lists its years. The address is undocumented.
    pub fn years(&self, account: &Account) -> Request {
        let login = account.login();
        let mut url = self.sites.url(account.forge, &[login]);
        let query = format!("action=show&controller=profiles&tab=contributions&user_id={login}");
        url.set_query(Some(&query));
        self.request(account.forge, self.http.get(url).header("x-requested-with", "XMLHttpRequest"))
    }

    /// `None` unless the forge has a GraphQL API, and there is a token for it.
    pub fn graphql(&self, forge: Forge, query: impl FnOnce() -> Value) -> Option<Request> {
        let token =
            self.tokens.of(forge).filter(|_| forge.description().token_use == TokenUse::GraphQl)?;
        let url = graphql::address(&self.sites.url(forge, &[]));
        Some(self.request(forge, self.http.post(url).bearer_auth(token).json(&query())))
    }

    fn request(&self, forge: Forge, http: RequestBuilder) -> Request {
        let has_token = self.tokens.of(forge).is_some();
        let is_public_site = self.sites.url(forge, &[]).host_str() == Some(forge.public_host());
        Request { forge, http, has_token, is_public_site, events: None }
    }
}

impl Request {
    /// The body to parse, and the pause that the headers ask for.
    pub async fn send(self) -> (Result<Vec<u8>, FetchError>, Pause) {
        let Self { forge, http, has_token, is_public_site, events } = self;
        let mut pause = Pause::default();
        let answer = match (respond(http, &mut pause).await, events) {
            (Ok(response), _) => body(response).await,
            (Err(Failure::SignInForm | Failure::Unauthorised(_)), Some(events)) => {
                gitlab::calendar_from_events(&events, &mut pause).await
            }
            (Err(failure), _) => Err(failure),
        };

        let variable = forge.description().token_variable;
        let cure = match has_token {
            true => format!("check that {variable} is valid, and may read users"),
            false => format!("set {variable}"),
        };
        let explain = |failure| match failure {
            Failure::SignInForm if forge.description().hides_unknown_users && is_public_site => {
                FetchError::NotFound
            }
            Failure::SignInForm if forge.description().hides_unknown_users => FetchError::Refused(
                format!("wants a sign-in, as it also does for an unknown user: {cure}"),
            ),
            Failure::SignInForm => FetchError::Failed(format!("wants a sign-in: {cure}")),
            Failure::Unauthorised(status) => {
                FetchError::Failed(format!("wants a sign-in ({status}): {cure}"))
            }
            Failure::Other(error) => error,
        };
        (answer.map_err(explain), pause)
    }
}
