//! The table of parameters. Queries, flags and the configurator's form all go through it.

use std::time::Duration;

use super::{
    GameName, OptionError, Options,
    values::{background, boolean, number, palette, probability, word, year},
};
use crate::{art::picture::Theme, life::Edges};

const GAMES: [(&str, GameName); 4] = [
    ("quad", GameName::Quad),
    ("two", GameName::Two),
    ("classic", GameName::Classic),
    ("immunity", GameName::Immunity),
];
const EDGES: [(&str, Edges); 2] = [("dead", Edges::Dead), ("wrap", Edges::Wrap)];

pub(crate) struct Parameter {
    pub name: &'static str,
    /// What stands for the value in help. A boolean has nothing.
    pub placeholder: Option<&'static str>,
    pub help: &'static str,
    set: fn(&mut Options, &str) -> Result<(), String>,
    get: fn(&Options) -> String,
}

impl Parameter {
    pub fn named(name: &str) -> Option<&'static Self> {
        // A URL copied from HTML often keeps its `&amp;`.
        let name = name.strip_prefix("amp;").unwrap_or(name).trim();
        PARAMETERS.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name))
    }

    pub fn read(&self, options: &mut Options, value: &str) -> Result<(), OptionError> {
        (self.set)(options, value.trim()).map_err(|takes| OptionError::new(self.name, takes, value))
    }

    /// The value as a query would give it, or nothing if it is unset.
    pub fn value(&self, options: &Options) -> String {
        (self.get)(options)
    }
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn name_of<T: PartialEq>(meaning: T, words: &[(&str, T)]) -> String {
    optional(words.iter().find(|word| word.1 == meaning).map(|word| word.0))
}

#[rustfmt::skip]
pub(crate) static PARAMETERS: [Parameter; 23] = [
    Parameter {
        name: "theme", placeholder: Some("NAME"), help: "light, dark, dimmed, halloween, winter, nord and more",
        set: |o, v| word(v, Theme::all().map(|theme| (theme.name(), theme))).map(|theme| o.look.theme = theme),
        get: |o| o.look.theme.name().into(),
    },
    Parameter {
        name: "dark", placeholder: None, help: "The theme's dark form",
        set: |o, v| boolean(v).map(|dark| o.look.dark = Some(dark)),
        get: |o| optional(o.look.dark),
    },
    Parameter {
        name: "palette", placeholder: Some("COLOURS"), help: "Five colours, for levels 0 to 4",
        set: |o, v| palette(v).map(|palette| o.look.palette = Some(palette)),
        get: |o| optional(o.look.palette.map(|colours| colours.map(|colour| colour.to_string()).join("-"))),
    },
    Parameter {
        name: "background", placeholder: Some("COLOUR"), help: "A colour, or transparent",
        set: |o, v| background(v).map(|background| o.look.background = Some(background)),
        get: |o| optional(o.look.background),
    },
    Parameter {
        name: "scale", placeholder: Some("N"), help: "Pixels per CSS pixel, 1 to 4",
        set: |o, v| number(v, 1..=4).map(|scale| o.look.scale = scale),
        get: |o| o.look.scale.to_string(),
    },
    Parameter {
        name: "labels", placeholder: None, help: "Months and weekdays",
        set: |o, v| boolean(v).map(|labels| o.look.labels = labels),
        get: |o| o.look.labels.to_string(),
    },
    Parameter {
        name: "year", placeholder: Some("YEAR"), help: "A calendar year instead of the last 12 months (GitHub)",
        set: |o, v| year(v).map(|year| o.year = Some(year)),
        get: |o| optional(o.year),
    },
    Parameter {
        name: "game", placeholder: Some("GAME"), help: "quad, two, classic or immunity",
        set: |o, v| word(v, GAMES).map(|game| o.play.game = game),
        get: |o| name_of(o.play.game, &GAMES),
    },
    Parameter {
        name: "decay", placeholder: None, help: "A cell that would die drops one level",
        set: |o, v| boolean(v).map(|decay| o.play.decay = decay),
        get: |o| o.play.decay.to_string(),
    },
    Parameter {
        name: "rule", placeholder: Some("RULE"), help: "A Life-like rule without B0",
        set: |o, v| {
            let takes = "a Life-like rule without B0, such as B3/S23, b36s23 or 23/36";
            v.parse().map(|rule| o.play.rule = rule).map_err(|_| takes.into())
        },
        get: |o| o.play.rule.to_string(),
    },
    Parameter {
        name: "edges", placeholder: Some("EDGES"), help: "dead or wrap",
        set: |o, v| word(v, EDGES).map(|edges| o.play.edges = edges),
        get: |o| name_of(o.play.edges, &EDGES),
    },
    Parameter {
        name: "max_age", placeholder: Some("N"), help: "Immunity game: the age at which a cell dies, 0 for none",
        set: |o, v| number(v, 0..=1_000_000).map(|age| o.play.immunity.max_age = age),
        get: |o| o.play.immunity.max_age.to_string(),
    },
    Parameter {
        name: "max_immunity", placeholder: Some("N"), help: "Immunity game: the most that a newborn draws, up to 255",
        set: |o, v| number(v, 0..=u8::MAX).map(|immunity| o.play.immunity.max_immunity = immunity),
        get: |o| o.play.immunity.max_immunity.to_string(),
    },
    Parameter {
        name: "recovery", placeholder: None, help: "Immunity game: a healthy step gives immunity back",
        set: |o, v| boolean(v).map(|recovery| o.play.immunity.recovery = recovery),
        get: |o| o.play.immunity.recovery.to_string(),
    },
    Parameter {
        name: "procreate", placeholder: Some("P"), help: "Immunity game: the chance each step that a long-dead cell is born",
        set: |o, v| probability(v).map(|chance| o.play.immunity.procreate = chance.to_bits()),
        get: |o| o.play.immunity.procreation().to_string(),
    },
    Parameter {
        name: "random_seed", placeholder: Some("N"), help: "Immunity game: seeds the draws",
        set: |o, v| number(v, 0..=u64::MAX).map(|seed| o.play.immunity.random_seed = seed),
        get: |o| o.play.immunity.random_seed.to_string(),
    },
    Parameter {
        name: "delay", placeholder: Some("MS"), help: "Milliseconds per generation, 100 to 10000",
        set: |o, v| number(v, 100..=10_000).map(|delay| o.play.delay = Duration::from_millis(delay)),
        get: |o| o.play.delay.as_millis().to_string(),
    },
    Parameter {
        name: "replay", placeholder: None, help: "End and loop once the game has settled",
        set: |o, v| boolean(v).map(|replay| o.play.replay = replay),
        get: |o| o.play.replay.to_string(),
    },
    Parameter {
        name: "frames", placeholder: Some("N"), help: "The most generations to show, 1 to 1000; 50 without it",
        set: |o, v| number(v, 1..=1000).map(|frames| o.frames = Some(frames)),
        get: |o| optional(o.frames),
    },
    Parameter {
        name: "generation", placeholder: Some("N"), help: "The generation that a PNG shows, 0 to 1000",
        set: |o, v| number(v, 0..=1000).map(|generation| o.generation = generation),
        get: |o| o.generation.to_string(),
    },
    Parameter {
        name: "seed", placeholder: None, help: "Show 250 generations",
        set: |o, v| boolean(v).map(|seed| o.seed = seed),
        get: |o| o.seed.to_string(),
    },
    Parameter {
        name: "camo", placeholder: None, help: "No effect here: a file is always finite",
        set: |o, v| boolean(v).map(|camo| o.camo = Some(camo)),
        get: |o| optional(o.camo),
    },
    Parameter {
        name: "cachebust", placeholder: None, help: "No effect here: nothing is cached",
        set: |o, v| boolean(v).map(|cachebust| o.cachebust = cachebust),
        get: |o| o.cachebust.to_string(),
    },
];
