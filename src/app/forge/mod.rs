//! The forges: who a name refers to, and how their calendar is fetched and read.

mod account;
mod client;
mod counts;
mod gate;
mod graphql;
mod page;
mod subjects;

use std::time::Duration;

pub(crate) use account::{Account, Forge, NameError, Sites, Subject};
pub(crate) use client::{FETCH_TIME, Forges};
pub(crate) use subjects::{Subjects, demo_years};

use crate::art::calendar::{Calendar, CalendarError};

/// Why a forge gave no calendar. No message holds a URL, a token or the forge's own words.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum FetchError {
    #[error("has no such user")]
    NotFound,
    #[error("has asked for a pause of {} s", .0.as_secs().max(1))]
    Limited(Duration),
    #[error("has too many fetches waiting for it")]
    Busy,
    #[error("{0}")]
    Failed(String),
    #[error("sent something that is not a calendar: {0}")]
    Markup(#[from] CalendarError),
    #[error("did not answer in time")]
    TooSlow,
}

impl FetchError {
    /// A short name, for metrics and the error header.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotFound => "not-found",
            Self::Limited(_) => "forge-limited",
            Self::Busy => "fetch-limit",
            Self::Failed(_) => "forge-failed",
            Self::Markup(_) => "unknown-markup",
            Self::TooSlow => "forge-slow",
        }
    }
}

impl Calendar {
    /// Reads GitHub's contribution page, or the answer of the JSON route.
    ///
    /// ```
    /// use quadlife::{Calendar, Format, Options, render};
    ///
    /// let json = render("demo", &Calendar::demo(), &Options::default(), Format::Json);
    /// assert_eq!(Calendar::parse(&json)?, Calendar::demo());
    /// assert!(Calendar::parse(b"<h1>Back soon</h1>").is_err());
    /// # Ok::<(), quadlife::CalendarError>(())
    /// ```
    ///
    /// # Errors
    /// Markup that is unknown or cut off, a gap in the dates, or a level out
    /// of range. The result is never a partial graph.
    pub fn parse(bytes: &[u8]) -> Result<Self, CalendarError> {
        let text = crate::text::decode(bytes);
        if text.trim_start().starts_with(['{', '[']) {
            from_json(&text)
        } else {
            page::parse(&text)
        }
    }
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, CalendarError> {
    serde_json::from_str(text).map_err(|error| {
        // serde's message quotes the input, at any length.
        let cause: String = error
            .to_string()
            .chars()
            .filter(|c| *c == ' ' || c.is_ascii_graphic())
            .take(120)
            .collect();
        CalendarError(format!("its JSON does not fit ({cause})"))
    })
}

/// Runs the parsers that only a fetch reaches.
#[cfg(fuzzing)]
pub fn fuzz_answers(text: &str) -> Vec<Calendar> {
    let today = jiff::civil::date(2024, 12, 20);
    let answers = [
        counts::gitlab(text, today).ok(),
        counts::forgejo(text, today).ok(),
        graphql::parse(text).ok(),
    ];
    answers.into_iter().flatten().collect()
}

/// A file of the reference data, which lies beside the checkout.
#[cfg(test)]
fn reference(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../shared/data/{path}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}
