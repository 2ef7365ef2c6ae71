//! Reading one parameter's value. Each error is what the parameter takes.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use crate::art::picture::{Background, Rgb};

/// The bare name, with no value, is true.
pub(crate) fn boolean(value: &str) -> Result<bool, String> {
    match value.to_ascii_lowercase().as_str() {
        "" | "true" | "1" | "yes" | "on" => Ok(true),
        "false" | "0" | "no" | "off" => Ok(false),
        _ => Err("true or false (or 1/0, yes/no, on/off)".into()),
    }
}

pub(super) fn number<T: FromStr + PartialOrd + Display>(
    value: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("a whole number from {} to {}", range.start(), range.end()))
}

pub(super) fn probability(value: &str) -> Result<f64, String> {
    let probability = value.parse().ok().filter(|probability| (0.0..=1.0).contains(probability));
    probability.map(f64::abs).ok_or_else(|| "a probability from 0 to 1, such as 0.05".into())
}

pub(super) fn year(value: &str) -> Result<i16, String> {
    // Commits can be dated before GitHub, but not before Unix time.
    let now = crate::art::calendar::today().year();
    number(value, 1970..=now).map_err(|_| format!("a year from 1970 to {now}"))
}

pub(super) fn word<T>(
    value: &str,
    words: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T, String> {
    let mut known = Vec::new();
    for (word, meaning) in words {
        if word.eq_ignore_ascii_case(value) {
            return Ok(meaning);
        }
        known.push(word);
    }
    let last = known.pop().unwrap_or_default();
    Err(format!("{} or {last}", known.join(", ")))
}

pub(super) fn palette(value: &str) -> Result<[Rgb; 5], String> {
    let colours = value.split(['-', ',', ' ']).filter(|colour| !colour.is_empty()).map(Rgb::parse);
    let colours = colours.collect::<Option<Vec<_>>>().and_then(|colours| colours.try_into().ok());
    colours.ok_or_else(|| {
        "five colours, such as ebedf0-9be9a8-40c463-30a14e-216e39 or eee,pink,f06,purple,navy"
            .into()
    })
}

pub(super) fn background(value: &str) -> Result<Background, String> {
    if value.eq_ignore_ascii_case("transparent") {
        return Ok(Background::Transparent);
    }
    Rgb::parse(value)
        .map(Background::Solid)
        .ok_or_else(|| "transparent or a colour, such as 0d1117, fff or ivory".into())
}
