//! People's text: reading it from files, and repeating it in messages.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

const MAX_QUOTED: usize = 40;

/// Reads UTF-8, or UTF-16 with or without a byte-order mark. Other bytes become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = match bytes {
        [0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    encoding.decode(bytes).0
}

/// The text in quotes, shortened, with whatever could upset a log, a terminal or XML escaped.
pub(crate) fn quoted(text: &str) -> String {
    let mut start: String = text.chars().take(MAX_QUOTED).collect();
    if start.len() < text.len() {
        start.push('…');
    }
    format!("{start:?}")
}
