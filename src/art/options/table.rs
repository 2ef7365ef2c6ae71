//! The table of parameters. Queries, flags, the form and the OpenAPI document all come from it.

use std::time::Duration;

use super::{
    Kind::{Accounts, Number, Probability, Switch, Text, Word},
    Options, Parameter, Style, values,
};
use crate::{
    art::{
        picture::Theme,
        scene::{Layout, WeekStart},
        timeline::{GameName, Shading},
    },
    life::Edges,
};

const STYLES: [(&str, Style); 3] =
    [("original", Style::Original), ("lively", Style::Lively), ("fireflies", Style::Fireflies)];
const LAYOUTS: [(&str, Layout); 4] = [
    ("calendar", Layout::Calendar),
    ("split", Layout::Split),
    ("square", Layout::Square),
    ("auto", Layout::Auto),
];
const SHADINGS: [(&str, Shading); 3] =
    [("level", Shading::Level), ("age", Shading::Age), ("density", Shading::Density)];
const GAMES: [(&str, GameName); 4] = [
    ("quad", GameName::Quad),
    ("two", GameName::Two),
    ("classic", GameName::Classic),
    ("immunity", GameName::Immunity),
];
const EDGES: [(&str, Edges); 2] = [("dead", Edges::Dead), ("wrap", Edges::Wrap)];
const WEEK_STARTS: [(&str, WeekStart); 2] =
    [("sunday", WeekStart::Sunday), ("monday", WeekStart::Monday)];

/// Those that only the immunity game has.
pub(crate) const IMMUNITY_PARAMETERS: [&str; 5] =
    ["max_age", "max_immunity", "recovery", "procreate", "random_seed"];

impl Parameter {
    /// Whether the styles give it different defaults.
    pub fn depends_on_style(&self) -> bool {
        let default = |(_, style)| self.value(&Options::in_style(style));
        self.name != "style" && STYLES.into_iter().any(|style| default(style) != default(STYLES[0]))
    }
}

fn themes() -> impl Iterator<Item = (&'static str, Theme)> {
    Theme::all().map(|theme| (theme.name(), theme))
}

fn words<T>(table: impl IntoIterator<Item = (&'static str, T)>) -> Vec<&'static str> {
    table.into_iter().map(|(word, _)| word).collect()
}

fn meaning<T>(table: impl IntoIterator<Item = (&'static str, T)>, index: usize) -> T {
    table.into_iter().nth(index).expect("the index came from this table").1
}

fn word_for<T: PartialEq>(table: impl IntoIterator<Item = (&'static str, T)>, meant: T) -> String {
    optional(table.into_iter().find(|(_, meaning)| *meaning == meant).map(|(word, _)| word))
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

#[rustfmt::skip]
pub(crate) static PARAMETERS: [Parameter; 41] = [
    Parameter {
        name: "style", label: "Style", help: "A bundle of defaults for the others",
        kind: Word(|| words(STYLES), |o, i| *o = Options::in_style(meaning(STYLES, i))),
        get: |o| word_for(STYLES, o.style),
    },

    // The look
    Parameter {
        name: "theme", label: "Theme", help: "The colours",
        kind: Word(|| words(themes()), |o, i| o.look.theme = meaning(themes(), i)),
        get: |o| o.look.theme.name().into(),
    },
    Parameter {
        name: "dark", label: "Scheme", help: "The theme's dark form, or with false its light one",
        kind: Switch(|o, dark| o.look.dark = Some(dark)),
        get: |o| optional(o.look.dark),
    },
    Parameter {
        name: "palette", label: "Own colours", help: "Five colours, for levels 0 to 4; the first can be transparent",
        kind: Text("eee-gold-tomato-crimson-indigo", |o, v| values::palette(v).map(|palette| o.look.palette = Some(palette))),
        get: |o| optional(o.look.palette),
    },
    Parameter {
        name: "dots", label: "Dots", help: "The graph stays in view, and the game plays over it as dots",
        kind: Switch(|o, dots| o.scene.dots = dots),
        get: |o| o.scene.dots.to_string(),
    },
    Parameter {
        name: "dot_palette", label: "Own dot colours", help: "Four colours for the dots, from just dead to newborn, or one for each contestant",
        kind: Text("8b5cf6-ec4899-fb923c-fde68a", |o, v| values::dot_palette(v).map(|palette| o.look.dot_palette = Some(palette))),
        get: |o| optional(o.look.dot_palette),
    },
    Parameter {
        name: "background", label: "Background", help: "A colour, or transparent",
        kind: Text("0d1117", |o, v| values::background(v).map(|background| o.look.background = Some(background))),
        get: |o| optional(o.look.background),
    },
    Parameter {
        name: "scale", label: "Scale", help: "Pixels per CSS pixel",
        kind: Number(1, 4, |o, scale| o.look.scale = scale as usize),
        get: |o| o.look.scale.to_string(),
    },
    Parameter {
        name: "canvas", label: "Canvas", help: "The image's width and height, with the picture as large as fits",
        kind: Text("1200x630", |o, v| values::canvas(v).map(|canvas| o.look.canvas = canvas)),
        get: |o| optional(o.look.canvas.map(|(width, height)| format!("{width}x{height}"))),
    },
    Parameter {
        name: "padding", label: "Padding", help: "CSS pixels around the picture",
        kind: Number(0, 100, |o, padding| o.look.padding = padding as usize),
        get: |o| o.look.padding.to_string(),
    },

    // The scene
    Parameter {
        name: "labels", label: "Labels", help: "Months, weekdays and years",
        kind: Switch(|o, labels| o.scene.labels = labels),
        get: |o| o.scene.labels.to_string(),
    },
    Parameter {
        name: "caption", label: "Caption", help: "The logins, the span and the total, with a legend",
        kind: Switch(|o, caption| o.scene.caption = caption),
        get: |o| o.scene.caption.to_string(),
    },
    Parameter {
        name: "title", label: "Title", help: "Names the picture in place of the logins",
        kind: Text("Ada Lovelace", |o, v| values::title(v).map(|title| o.scene.title = title)),
        get: |o| optional(o.scene.title.as_ref()),
    },
    Parameter {
        name: "message", label: "Message", help: "Text that the cells spell once a round, with {name} and {total} filled in; true is the name, or a contest's result",
        kind: Text("Hello", |o, v| values::message(v).map(|message| o.scene.message = message)),
        get: |o| o.scene.message.to_string(),
    },
    Parameter {
        name: "layout", label: "Layout", help: "How one year's days are placed; auto fills a canvas best",
        kind: Word(|| words(LAYOUTS), |o, i| o.scene.layout = meaning(LAYOUTS, i)),
        get: |o| word_for(LAYOUTS, o.scene.layout),
    },
    Parameter {
        name: "week_start", label: "Week starts on", help: "The top row",
        kind: Word(|| words(WEEK_STARTS), |o, i| o.scene.week_start = meaning(WEEK_STARTS, i)),
        get: |o| word_for(WEEK_STARTS, o.scene.week_start),
    },

    // Whose days, and which
    Parameter {
        name: "year", label: "Year", help: "A calendar year, a range or all, instead of the last 12 months (GitHub)",
        kind: Text("2019-2024", |o, v| values::years(v).map(|years| o.source.years = years)),
        get: |o| o.source.years.to_string(),
    },
    Parameter {
        name: "months", label: "Months", help: "Only the last months of the year",
        kind: Number(1, 12, |o, months| o.span.months = months as u8),
        get: |o| o.span.months.to_string(),
    },
    Parameter {
        name: "tz", label: "Time zone", help: "Where days begin, on Codeberg",
        kind: Text("America/Lima", |o, v| values::zone(v).map(|zone| o.span.zone = zone)),
        get: |o| o.span.zone.to_string(),
    },
    Parameter {
        name: "with", label: "Merge with", help: "Another account, whose contributions are added",
        kind: Accounts(|o| &mut o.source.with),
        get: |o| o.source.with.join(" "),
    },
    Parameter {
        name: "vs", label: "Play against", help: "Another person, for a contest of up to four",
        kind: Accounts(|o| &mut o.source.vs),
        get: |o| o.source.vs.join(" "),
    },

    // The play
    Parameter {
        name: "game", label: "Game", help: "Four colours, two, one, or cells that resist",
        kind: Word(|| words(GAMES), |o, i| o.play.rules.game = meaning(GAMES, i)),
        get: |o| word_for(GAMES, o.play.rules.game),
    },
    Parameter {
        name: "decay", label: "Decay", help: "A cell that would die drops one level",
        kind: Switch(|o, decay| o.play.rules.decay = decay),
        get: |o| o.play.rules.decay.to_string(),
    },
    Parameter {
        name: "rule", label: "Rule", help: "A Life-like rule without B0",
        kind: Text("B36/S23", |o, v| values::rule(v).map(|rule| o.play.rules.rule = rule)),
        get: |o| o.play.rules.rule.to_string(),
    },
    Parameter {
        name: "edges", label: "Edges", help: "What lies beyond the board",
        kind: Word(|| words(EDGES), |o, i| o.play.rules.edges = meaning(EDGES, i)),
        get: |o| word_for(EDGES, o.play.rules.edges),
    },
    Parameter {
        name: "max_age", label: "Maximum age", help: "Immunity game: the age at which a cell dies, 0 for none",
        kind: Number(0, 1_000_000, |o, age| o.play.rules.immunity.max_age = age),
        get: |o| o.play.rules.immunity.max_age.to_string(),
    },
    Parameter {
        name: "max_immunity", label: "Maximum immunity", help: "Immunity game: the most that a newborn draws",
        kind: Number(0, 255, |o, immunity| o.play.rules.immunity.max_immunity = immunity as u8),
        get: |o| o.play.rules.immunity.max_immunity.to_string(),
    },
    Parameter {
        name: "recovery", label: "Recovery", help: "Immunity game: a healthy step gives immunity back",
        kind: Switch(|o, recovery| o.play.rules.immunity.recovery = recovery),
        get: |o| o.play.rules.immunity.recovery.to_string(),
    },
    Parameter {
        name: "procreate", label: "Procreation chance", help: "Immunity game: the chance each step that a long-dead cell is born",
        kind: Probability(|o, chance| o.play.rules.immunity.procreation_bits = chance.to_bits()),
        get: |o| o.play.rules.immunity.procreation().to_string(),
    },
    Parameter {
        name: "random_seed", label: "Random seed", help: "Immunity game: seeds the draws",
        kind: Number(0, u64::MAX, |o, seed| o.play.rules.immunity.random_seed = seed),
        get: |o| o.play.rules.immunity.random_seed.to_string(),
    },
    Parameter {
        name: "shade", label: "Colour shows", help: "What a cell's colour shows once the game runs",
        kind: Word(|| words(SHADINGS), |o, i| o.play.shading = meaning(SHADINGS, i)),
        get: |o| word_for(SHADINGS, o.play.shading),
    },
    Parameter {
        name: "sweep", label: "Sweep", help: "One front brings the graph to life, and another brings it back",
        kind: Switch(|o, sweep| o.play.sweep = sweep),
        get: |o| o.play.sweep.to_string(),
    },
    Parameter {
        name: "sparks", label: "Sparks", help: "While little moves, contribution days launch gliders",
        kind: Switch(|o, sparks| o.play.sparks = sparks),
        get: |o| o.play.sparks.to_string(),
    },
    Parameter {
        name: "delay", label: "Speed", help: "Milliseconds per generation",
        kind: Number(100, 10_000, |o, delay| o.play.delay = Duration::from_millis(delay)),
        get: |o| o.play.delay.as_millis().to_string(),
    },
    Parameter {
        name: "hold", label: "Hold", help: "Milliseconds for which the graph itself stays",
        kind: Number(0, 10_000, |o, hold| o.play.hold = Duration::from_millis(hold)),
        get: |o| o.play.hold.as_millis().to_string(),
    },
    Parameter {
        name: "replay", label: "Replay", help: "End and loop once the game has settled",
        kind: Switch(|o, replay| o.play.replay = replay),
        get: |o| o.play.replay.to_string(),
    },

    // The delivery
    Parameter {
        name: "frames", label: "Generations at most", help: "The most generations to show: unless it is given, 50 in the original style and 150 in the others",
        kind: Number(1, 1000, |o, frames| o.delivery.frames = Some(frames as usize)),
        get: |o| optional(o.delivery.frames),
    },
    Parameter {
        name: "generation", label: "The PNG’s generation", help: "The generation that a PNG shows",
        kind: Number(0, 1000, |o, generation| o.generation = generation as usize),
        get: |o| o.generation.to_string(),
    },
    Parameter {
        name: "seed", label: "Long", help: "A finite image of 250 generations",
        kind: Switch(|o, seed| o.delivery.seed = seed),
        get: |o| o.delivery.seed.to_string(),
    },
    Parameter {
        name: "camo", label: "Finite", help: "From the service, a finite GIF, or with false the endless one",
        kind: Switch(|o, camo| o.delivery.camo = Some(camo)),
        get: |o| optional(o.delivery.camo),
    },
    Parameter {
        name: "cachebust", label: "Fetch again", help: "Has the service fetch the calendar again",
        kind: Switch(|o, cachebust| o.source.cachebust = cachebust),
        get: |o| o.source.cachebust.to_string(),
    },
];
