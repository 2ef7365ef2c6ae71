//! What a line of the table of parameters holds, and how it reads and writes a value.

use super::{OptionError, Options, values};

pub(crate) struct Parameter {
    pub name: &'static str,
    /// Its name in a form.
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// The value as a query would give it, or nothing if it is unset. Accounts have spaces between.
    pub(super) get: fn(&Options) -> String,
}

/// The values that a parameter takes, and how one is stored.
pub(crate) enum Kind {
    Switch(fn(&mut Options, bool)),
    /// The least and the most.
    Number(u64, u64, fn(&mut Options, u64)),
    /// From 0 to 1.
    Probability(fn(&mut Options, f64)),
    /// One of some words. It is stored by its index among them.
    Word(fn() -> Vec<&'static str>, fn(&mut Options, usize)),
    /// With an example. An error is what the parameter takes.
    Text(&'static str, fn(&mut Options, &str) -> Result<(), String>),
    /// May be repeated, or be a list with commas or spaces.
    Accounts(fn(&mut Options) -> &mut Vec<String>),
}

impl Parameter {
    pub fn read(&self, options: &mut Options, value: &str) -> Result<(), OptionError> {
        let text = value.trim();
        let stored = match self.kind {
            Kind::Switch(set) => values::boolean(text).map(|on| set(options, on)),
            Kind::Number(least, most, set) => {
                values::number(text, least..=most).map(|number| set(options, number))
            }
            Kind::Probability(set) => values::probability(text).map(|chance| set(options, chance)),
            Kind::Word(words, set) => values::word(text, &words()).map(|index| set(options, index)),
            Kind::Text(_, set) => set(options, text),
            Kind::Accounts(list) => values::accounts(text, list(options)),
        };
        stored.map_err(|takes| OptionError::new(self.name, takes, value))
    }

    /// The value as a query or a form's field would give it, or nothing if it is unset.
    pub fn value(&self, options: &Options) -> String {
        (self.get)(options)
    }

    /// One value for each time that its name stands in a query.
    pub(super) fn values(&self, options: &Options) -> Vec<String> {
        match (&self.kind, self.value(options)) {
            (Kind::Accounts(_), list) => list.split_whitespace().map(Into::into).collect(),
            (_, value) if value.is_empty() => Vec::new(),
            (_, value) => vec![value],
        }
    }
}
