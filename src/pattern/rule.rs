//! Rules as files write them: Golly's notations, its bounded grids, and what we do not play.

use super::LONGEST_SIDE;
use crate::{
    life::{Axis, Edges, Rule, RuleError, Topology},
    text::quoted,
};

/// In bytes, and far more than any rule needs. It spares copying a huge line.
const LONGEST_RULE: usize = 2000;

/// All that a text such as `LifeHistory:T30,20` says.
#[derive(Clone, Copy)]
pub(super) struct FileRule {
    pub rule: Rule,
    pub topology: Topology,
    /// Whether cells have LifeHistory's states, which mark where life has been.
    pub has_history: bool,
}

impl FileRule {
    pub const CONWAY: Self =
        Self { rule: Rule::CONWAY, topology: Topology::ENDLESS, has_history: false };

    pub fn parse(text: &str) -> Result<Self, String> {
        let refusal = |cause| format!("cannot play {}: {cause}", quoted(text));
        let (name, grid) = text.split_once(':').unzip();
        let name = name.unwrap_or(text).trim();
        let (name, has_history) = match name.split_at_checked(name.len().saturating_sub(7)) {
            Some((name, ending)) if ending.eq_ignore_ascii_case("history") => (name, true),
            _ => (name, false),
        };
        let rule = match (name, grid) {
            ("", Some(_)) => Rule::CONWAY,
            _ => parse_rule(name).map_err(refusal)?,
        };
        let topology = grid.map_or(Ok(Topology::ENDLESS), parse_grid).map_err(refusal)?;
        Ok(Self { rule, topology, has_history })
    }
}

/// A Life-like rule in any notation that Golly reads. A refusal names the family that it met.
pub(crate) fn parse_rule(text: &str) -> Result<Rule, String> {
    if text.len() > LONGEST_RULE {
        return Err(RuleError::Notation.to_string());
    }
    let text = text.trim().to_ascii_lowercase();
    if text == "life" {
        return Ok(Rule::CONWAY);
    }
    with_both_halves(&text).parse().map_err(|error| match (&error, other_family(&text)) {
        (RuleError::Notation, Some(family)) => {
            format!("it is {family}, and only Life-like rules such as B3/S23 are played")
        }
        _ => error.to_string(),
    })
}

/// Golly lets `_` divide the halves, and lets one of them go unnamed or missing.
fn with_both_halves(text: &str) -> String {
    let has_counts = text.contains(|c: char| c.is_ascii_digit());
    let other_half = match (text.contains('b'), text.contains('s')) {
        (true, false) if has_counts => 's',
        (false, true) if has_counts => 'b',
        _ => return text.replace('_', "/"),
    };
    let (first, second) = text.split_once(['/', '_']).unwrap_or((text, ""));
    if first.starts_with(['b', 's']) {
        format!("{first}/{other_half}{second}")
    } else {
        format!("{other_half}{first}/{second}")
    }
}

fn other_family(text: &str) -> Option<&'static str> {
    let has_number_after = |letter: char| {
        text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_written_in = |text: &str, letters: &str| {
        let is_known = |c: char| c.is_ascii_digit() || "bs/_ ".contains(c) || letters.contains(c);
        text.contains(|c: char| c.is_ascii_digit()) && text.chars().all(is_known)
    };
    let neighbourhood = |letter: char| text.strip_suffix(letter);
    // The letters of Alan Hensel's notation, which tell neighbours apart by where they lie.
    const PLACES: &str = "cekainyqjrtwz-";

    Some(if has_number_after('r') && text.contains(',') {
        "a Larger than Life rule"
    } else if has_number_after('w') {
        "one of Wolfram's one-dimensional rules"
    } else if text.starts_with("map") && text.len() >= 9 {
        "a non-totalistic MAP rule"
    } else if text.matches('/').count() == 2 || has_number_after('g') {
        "a Generations rule"
    } else if neighbourhood('h').is_some_and(|counts| is_written_in(counts, "omp-")) {
        "a hexagonal rule"
    } else if neighbourhood('v').is_some_and(|counts| is_written_in(counts, "")) {
        "a von Neumann rule"
    } else if neighbourhood('l').is_some_and(|counts| is_written_in(counts, "xyz")) {
        "a triangular rule"
    } else if is_written_in(text, "") {
        return None;
    } else if is_written_in(text, PLACES) && (text.contains('/') || has_number_after('b')) {
        "a non-totalistic rule"
    } else if text.starts_with(char::is_alphabetic) && !text.contains(['/', ':']) {
        "the name of a rule table"
    } else {
        return None;
    })
}

/// What follows the colon: `T30,20` is a torus and `P30,20` a plane. A side of 0 is endless.
fn parse_grid(text: &str) -> Result<Topology, String> {
    const NOTATION: &str = "a grid looks like :T30,20 for a torus, or :P30,20 for a plane";
    let other = |grid| Err(format!("its grid is {grid}, and only :T and :P grids are played"));
    let (letter, size) = text.trim().split_at_checked(1).ok_or(NOTATION)?;
    let edges = match letter {
        "T" | "t" if size.contains(['+', '-']) => return other("a torus with a shift"),
        "T" | "t" => Edges::Wrap,
        "P" | "p" => Edges::Dead,
        "K" | "k" => return other("a Klein bottle"),
        "C" | "c" => return other("a cross-surface"),
        "S" | "s" => return other("a sphere"),
        _ => return Err(NOTATION.into()),
    };
    let axis = |side: &str| match side.trim().parse::<u64>() {
        Ok(0) => Ok(Axis::Endless),
        Ok(side) if side <= LONGEST_SIDE as u64 => Ok(Axis::Finite(side as usize, edges)),
        Ok(_) => Err(format!("its grid is over the limit of {LONGEST_SIDE} cells a side")),
        Err(_) => Err(NOTATION.into()),
    };
    let (width, height) = size.split_once(',').unwrap_or((size, size));
    Ok(Topology { x: axis(width)?, y: axis(height)? })
}

/// What to write after a rule for its grid: nothing for the endless plane.
pub(super) fn grid_suffix(Topology { x, y }: Topology) -> String {
    let letter = match (x, y) {
        (Axis::Endless, Axis::Endless) => return String::new(),
        (Axis::Finite(_, Edges::Wrap), _) | (_, Axis::Finite(_, Edges::Wrap)) => 'T',
        _ => 'P',
    };
    format!(":{letter}{},{}", x.length().unwrap_or(0), y.length().unwrap_or(0))
}
