//! Reading JSON from outside.

use crate::art::calendar::CalendarError;

pub(super) fn read<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, CalendarError> {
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
