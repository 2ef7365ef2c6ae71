//! Every way a request can fail, and how each is told.

use std::time::Duration;

use axum::http::StatusCode;

use crate::{
    app::forge::{Account, FetchError, NameError},
    art::options::OptionError,
};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum ServiceError {
    #[error(transparent)]
    Value(#[from] OptionError),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("This instance shows only the users that its owner has listed, and {} is not one", .0.login())]
    NotAllowed(Account),
    #[error("{}", match .1 {
        FetchError::NotFound => format!("{} has no user named {}", .0.forge, .0.login()),
        error => format!("{} {error}", .0.forge),
    })]
    Fetch(Account, FetchError),
    #[error("{} is taking its time with the graph of {}", .0.forge, .0.login())]
    StillFetching(Account),
    #[error("This address has asked for too many users who do not exist. Try again in a minute")]
    TooManyMisses(Duration),
    #[error("Too many images are waiting to be drawn. Try again in a moment")]
    Overloaded,
    #[error("The request hit a bug in quadlife. The server's log has more")]
    Internal,
}

impl ServiceError {
    /// The status, the short code for `X-Quadlife-Error`, and a heading.
    pub fn summary(&self) -> (StatusCode, &'static str, &'static str) {
        use StatusCode as Status;
        match self {
            Self::Value(_) => (Status::BAD_REQUEST, "bad-value", "Bad value"),
            Self::Name(NameError::Login { .. }) => {
                (Status::BAD_REQUEST, "bad-login", "Not a login")
            }
            Self::Name(NameError::Unknown(_) | NameError::Organisation) => {
                (Status::NOT_FOUND, "no-route", "Nothing here")
            }
            Self::NotAllowed(_) => (Status::NOT_FOUND, "not-allowed", "Not on this instance"),
            Self::Fetch(_, error) => {
                let (status, heading) = match error {
                    FetchError::NotFound => (Status::NOT_FOUND, "No such user"),
                    FetchError::Limited(_) | FetchError::Busy => {
                        (Status::SERVICE_UNAVAILABLE, "Try again shortly")
                    }
                    FetchError::Failed(_) | FetchError::Markup(_) => {
                        (Status::BAD_GATEWAY, "Could not get the graph")
                    }
                    FetchError::TooSlow => (Status::GATEWAY_TIMEOUT, "The forge is too slow"),
                };
                (status, error.code(), heading)
            }
            Self::StillFetching(_) => {
                (Status::GATEWAY_TIMEOUT, "fetching", "Fetching, reload in a moment")
            }
            Self::TooManyMisses(_) => {
                (Status::TOO_MANY_REQUESTS, "too-many-misses", "Too many unknown names")
            }
            Self::Overloaded => (Status::SERVICE_UNAVAILABLE, "render-limit", "Try again shortly"),
            Self::Internal => (Status::INTERNAL_SERVER_ERROR, "internal", "Something broke"),
        }
    }

    /// Whole seconds, for `Retry-After`.
    pub fn retry_after(&self) -> Option<u64> {
        match self {
            Self::Fetch(_, FetchError::Limited(wait)) | Self::TooManyMisses(wait) => {
                Some((wait.as_secs_f64().ceil() as u64).max(1))
            }
            Self::Fetch(_, FetchError::Busy) | Self::Overloaded => Some(5),
            Self::StillFetching(_) => Some(2),
            _ => None,
        }
    }
}
