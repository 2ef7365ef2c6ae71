//! Reading JSON from outside. No message holds the parser's words, which quote their input.

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use crate::art::calendar::CalendarError;

/// `expected` says in plain words what it should be, such as "a list of events".
pub(super) fn read<T: DeserializeOwned>(text: &str, expected: &str) -> Result<T, CalendarError> {
    serde_json::from_str(text).map_err(|error| {
        let place = format!("line {}, column {}", error.line(), error.column());
        CalendarError(match error.classify() {
            Category::Eof if text.trim().is_empty() => "it is empty".into(),
            Category::Eof => format!("its JSON is cut off at {place}"),
            Category::Data => format!("its JSON is not {expected}, at {place}"),
            Category::Syntax | Category::Io => format!("it is not valid JSON at {place}"),
        })
    })
}
