//! Every way a request can fail, and how each is told.

use std::time::Duration;

use axum::http::StatusCode;

use crate::{
    app::{
        forge::{Account, FetchError, NameError},
        metrics::Limit,
    },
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
        FetchError::NotFound => format!("{} has no user named {}{}", .0.forge, .0.login(), .0.forge.or_hidden()),
        error => format!("{} {error}", .0.forge),
    })]
    Fetch(Account, FetchError),
    #[error("{} is taking its time with the graph of {}", .0.forge, .0.login())]
    StillFetching(Account),
    /// One of several calendars.
    #[error("The graph of {which} is missing. {cause}")]
    Lacking { which: String, cause: Box<Self> },
    #[error(
        "This address has asked for many users who do not exist, and the forge has no fetches to spare. Try again in a minute"
    )]
    TooManyMisses(Duration),
    #[error("Too many images are waiting to be drawn. Try again in a moment")]
    Overloaded,
    #[error("The server is restarting. Try again in a moment")]
    Restarting,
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
                    FetchError::Failed(_) | FetchError::Refused(_) | FetchError::Markup(_) => {
                        (Status::BAD_GATEWAY, "Could not get the graph")
                    }
                    FetchError::TooSlow => (Status::GATEWAY_TIMEOUT, "The forge is too slow"),
                };
                (status, error.code(), heading)
            }
            Self::StillFetching(_) => {
                (Status::GATEWAY_TIMEOUT, "fetching", "Fetching, reload in a moment")
            }
            Self::Lacking { cause, .. } => cause.summary(),
            Self::TooManyMisses(_) => {
                (Status::TOO_MANY_REQUESTS, "too-many-misses", "Too many unknown names")
            }
            Self::Overloaded => (Status::SERVICE_UNAVAILABLE, "render-limit", "Try again shortly"),
            Self::Restarting => (Status::SERVICE_UNAVAILABLE, "restarting", "Try again shortly"),
            Self::Internal => (Status::INTERNAL_SERVER_ERROR, "internal", "Something broke"),
        }
    }

    fn cause(&self) -> &Self {
        match self {
            Self::Lacking { cause, .. } => cause,
            _ => self,
        }
    }

    /// The account that it is about.
    pub fn account(&self) -> Option<&Account> {
        match self.cause() {
            Self::NotAllowed(account) | Self::Fetch(account, _) | Self::StillFetching(account) => {
                Some(account)
            }
            _ => None,
        }
    }

    /// Whole seconds, for `Retry-After`.
    pub fn retry_after(&self) -> Option<u64> {
        match self.cause() {
            Self::Fetch(_, FetchError::Limited(wait)) | Self::TooManyMisses(wait) => {
                Some((wait.as_secs_f64().ceil() as u64).max(1))
            }
            Self::Fetch(_, FetchError::Busy) | Self::Overloaded => Some(5),
            Self::StillFetching(_) | Self::Restarting => Some(2),
            _ => None,
        }
    }

    /// Whether a page should try again by itself.
    pub fn reloads(&self) -> bool {
        matches!(self.cause(), Self::StillFetching(_) | Self::Restarting)
    }

    /// The limit of ours that it ran into.
    pub fn limit(&self) -> Option<Limit> {
        match self.cause() {
            Self::Fetch(_, FetchError::Busy) => Some(Limit::Fetches),
            Self::TooManyMisses(_) => Some(Limit::Misses),
            Self::Overloaded => Some(Limit::Renders),
            _ => None,
        }
    }

    /// Whether more patience might have given the answer.
    pub fn is_for_lack_of_time(&self) -> bool {
        self.limit().is_some() || matches!(self.cause(), Self::StillFetching(_))
    }
}
