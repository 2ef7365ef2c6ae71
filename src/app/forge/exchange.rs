//! One request to a forge and its answer, within bounds of size.

use reqwest::{Client, RequestBuilder, Response, StatusCode, redirect::Policy};

use super::{error::FetchError, pause::Pause};
use crate::art::calendar::CalendarError;

/// After decompression. GitHub's page is about 250 KB, and the busiest heatmap under 2 MB.
const MOST_BYTES: usize = 2 << 20;
const MOST_REDIRECTS: usize = 3;
/// Where GitLab sends a stranger who asks for a user that it does not have.
const SIGN_IN: &str = "/users/sign_in";
const USER_AGENT: &str = concat!(
    "quadlife/",
    env!("CARGO_PKG_VERSION"),
    " (plays contribution graphs as the Game of Life)"
);

/// It trusts the system's roots and Mozilla's, and follows no redirect to another site.
pub(super) fn http_client() -> reqwest::Result<Client> {
    let redirects = Policy::custom(|next| {
        let origin = next.url().origin();
        let same_site = next.previous().first().is_some_and(|first| first.origin() == origin);
        let sign_in = next.url().path().ends_with(SIGN_IN);
        if same_site && !sign_in && next.previous().len() <= MOST_REDIRECTS {
            next.follow()
        } else {
            next.stop()
        }
    });
    let roots = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter();
    Client::builder()
        .tls_certs_merge(roots.filter_map(|root| reqwest::Certificate::from_der(root).ok()))
        .user_agent(USER_AGENT)
        .redirect(redirects)
        .pool_max_idle_per_host(8)
        .build()
}

/// The body to parse, and the pause that the headers ask for.
pub(super) async fn exchange(request: RequestBuilder) -> (Result<Vec<u8>, FetchError>, Pause) {
    let response = match request.send().await {
        Ok(response) => response,
        Err(error) => return (Err(unreachable("could not be reached", error)), Pause::default()),
    };
    let pause = Pause::read(response.headers());
    match check_status(&response, pause) {
        Ok(()) => (body(response).await, pause),
        Err(error) => (Err(error), pause),
    }
}

fn unreachable(what: &str, error: reqwest::Error) -> FetchError {
    let cause = anyhow::Error::new(error.without_url());
    tracing::warn!(cause = format!("{cause:#}"), "a forge {what}");
    FetchError::Failed(what.into())
}

fn check_status(response: &Response, pause: Pause) -> Result<(), FetchError> {
    let is_graphql = response.url().path().ends_with("/graphql");
    let location = response.headers().get("location").and_then(|location| location.to_str().ok());
    let names_a_pause = pause.demanded.or(pause.until_reset).is_some();
    match response.status() {
        StatusCode::OK => Ok(()),
        StatusCode::NOT_FOUND if is_graphql => {
            Err(FetchError::Failed("has no GraphQL endpoint".into()))
        }
        StatusCode::NOT_FOUND => Err(FetchError::NotFound),
        StatusCode::TOO_MANY_REQUESTS => Err(FetchError::Limited(pause.length())),
        StatusCode::FORBIDDEN | StatusCode::SERVICE_UNAVAILABLE if names_a_pause => {
            Err(FetchError::Limited(pause.length()))
        }
        // Only its body tells a limit from a token that is refused.
        StatusCode::FORBIDDEN if is_graphql => Ok(()),
        status if status.is_redirection() => match location {
            Some(location) if location.ends_with(SIGN_IN) => Err(FetchError::NotFound),
            _ => Err(FetchError::Failed("redirected to another host, or too often".into())),
        },
        status => Err(FetchError::Failed(format!("answered {status}"))),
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
