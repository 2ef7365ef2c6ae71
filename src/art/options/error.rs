//! A bad value.

use crate::text::quoted;

/// A parameter with a value that it does not take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} takes {takes}, not {value}")]
pub struct OptionError {
    pub(crate) name: &'static str,
    pub(crate) takes: String,
    pub(crate) value: String,
    /// The parameter that it conflicts with, which `takes` names too.
    pub(crate) other: Option<&'static str>,
}

impl OptionError {
    pub(crate) fn new(name: &'static str, takes: impl Into<String>, value: &str) -> Self {
        Self { name, takes: takes.into(), value: quoted(value), other: None }
    }

    pub(crate) fn beside(self, other: &'static str) -> Self {
        Self { other: Some(other), ..self }
    }
}
