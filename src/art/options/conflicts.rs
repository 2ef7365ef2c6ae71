//! Combinations that make no sense. Each error names both parameters.

use super::{OptionError, Options, PARAMETERS};
use crate::{
    art::{calendar::MAX_CALENDARS, frame::MAX_OWNERS, scene::Layout, timeline::GameName},
    life::Rule,
};

/// A career of 24 years needs this many pixels at one for each cell.
const LOWEST_CAREER_CANVAS: usize = 200;

impl Options {
    /// For options that were changed after they were read.
    pub(crate) fn check_conflicts(&self) -> Result<(), OptionError> {
        find(self).into_iter().next().map_or(Ok(()), Err)
    }
}

pub(super) fn find(options: &Options) -> Vec<OptionError> {
    let (source, rules) = (&options.source, &options.play.rules);
    let immunity = rules.game == GameName::Immunity;
    let (career, contest) = (source.years.is_career(), !source.vs.is_empty());
    let has_layout = !matches!(options.scene.layout, Layout::Calendar | Layout::Auto);
    let is_low = options.look.canvas.is_some_and(|(_, height)| height < LOWEST_CAREER_CANVAS);
    let years = source.years.range().map_or(1, |years| years.len());
    let calendars = years * (1 + source.with.len()) + source.vs.len();
    let conflicts = [
        (
            immunity && rules.rule != Rule::CONWAY,
            ["rule", "game"],
            "only B3/S23 in the immunity game",
        ),
        (
            immunity && !rules.decay,
            ["decay", "game"],
            "no part in the immunity game: use max_immunity=0",
        ),
        (
            career && options.span.months < 12,
            ["months", "year"],
            "only 12 when year is a range or all",
        ),
        (
            career && has_layout,
            ["layout", "year"],
            "only calendar or auto when year is a range or all",
        ),
        (
            career && is_low,
            ["canvas", "year"],
            "a height of 200 or more when year is a range or all",
        ),
        (
            contest && career,
            ["year", "vs"],
            "a single year together with vs, because each person has one band",
        ),
        (contest && has_layout, ["layout", "vs"], "only calendar or auto with vs"),
        (
            contest && immunity,
            ["game", "vs"],
            "quad, two or classic together with vs, because a contest leaves nothing to chance",
        ),
        (
            source.vs.len() >= MAX_OWNERS,
            ["vs", "vs"],
            "three accounts at most, for a contest of four",
        ),
        (
            calendars > MAX_CALENDARS,
            ["with", "year"],
            "fewer accounts with this year: a picture holds 24 calendars, one for each account and year",
        ),
    ];
    let found = conflicts.into_iter().filter(|(is_found, ..)| *is_found);
    let error = |(_, [name, other], takes): (_, [&'static str; 2], _)| {
        let parameter = PARAMETERS.iter().find(|parameter| parameter.name == name);
        OptionError::new(name, takes, &parameter.map(|p| p.value(options)).unwrap_or_default())
            .beside(other)
    };
    found.map(error).collect()
}
