//! What the page says of the game that it shows: a key to the colours, and the rules.

use super::embed::{Embed, Reader};
use crate::{
    art::{options::Parameter, picture::Rgb, timeline::GameName},
    life::Rule,
};

pub(super) struct Rules<'a> {
    pub embed: &'a Embed,
}

/// One of the rules, in a picture and in words.
pub(super) struct Card {
    /// A cell among its neighbours, as a digit for each one's shade.
    before: &'static str,
    /// The shade that the cell has next.
    after: u8,
    pub title: &'static str,
    pub text: &'static str,
}

/// A cell of a card's picture.
pub(super) struct Cell {
    pub x: usize,
    pub y: usize,
    pub shade: usize,
}

impl Card {
    /// The nine cells, and to their right the middle one a generation later.
    pub fn cells(&self) -> Vec<Cell> {
        let cell = |(slot, digit): (usize, u8)| Cell {
            x: slot % 3 * 17,
            y: slot / 3 * 17,
            shade: usize::from(digit - b'0'),
        };
        let after = Cell { x: 90, y: 17, shade: self.after.into() };
        self.before.bytes().enumerate().map(cell).chain([after]).collect()
    }
}

impl Rules<'_> {
    fn value(&self, name: &str) -> String {
        Parameter::named(name).map(|p| p.value(&self.embed.options)).unwrap_or_default()
    }

    fn game(&self) -> GameName {
        self.embed.options.play.rules.game
    }

    pub fn is_contest(&self) -> bool {
        !self.embed.options.source.vs.is_empty()
    }

    /// What the four shades stand for, from the faintest. Nothing if they are the game's levels.
    fn meanings(&self) -> Option<[&'static str; 4]> {
        match self.value("shade").as_str() {
            "age" => Some(["Just died, not counted", "Older", "Young", "Newborn"]),
            "density" => Some(["Just died, not counted", "Lonely", "Three neighbours", "Crowded"]),
            _ => None,
        }
    }

    pub fn shows_the_dead(&self) -> bool {
        self.meanings().is_some()
    }

    /// An empty cell's colour, and those of the four shades, as this reader sees them.
    pub fn colours(&self, reader: Reader) -> [Rgb; 5] {
        self.embed.on_our_page(reader).look.colours().levels
    }

    /// Each shade's colour and meaning, from the strongest.
    pub fn key(&self, reader: Reader) -> Vec<(Rgb, &'static str)> {
        let [_, shades @ ..] = self.colours(reader);
        self.meanings().iter().flat_map(|words| shades.into_iter().zip(*words).rev()).collect()
    }

    /// Conway's rule as pictures. Any other is told by [`Self::paragraphs`].
    pub fn cards(&self) -> Vec<Card> {
        let rules = &self.embed.options.play.rules;
        if rules.rule != Rule::CONWAY || self.game() == GameName::Immunity {
            return Vec::new();
        }
        let card = |before, after, title, text| Card { before, after, title, text };
        let has_levels = !self.shows_the_dead() && self.game() == GameName::Quad;
        let stays = if has_levels {
            let text = "With two or three live neighbours, a cell keeps its colour.";
            card("200030001", 3, "It stays.", text)
        } else {
            card("300030003", 3, "It stays.", "With two or three live neighbours, a cell lives on.")
        };
        let ends = match (has_levels && rules.decay, self.shows_the_dead()) {
            (true, _) => {
                let text = "A crowded or lonely cell drops one level, so busy years last.";
                card("212043120", 3, "It fades.", text)
            }
            (false, true) if rules.decay => {
                let text = "A crowded or lonely cell dies, the later the busier its day was. \
                    It leaves a faint trace for one generation.";
                card("323023230", 1, "It fades.", text)
            }
            (false, traces) => {
                card("333033330", traces.into(), "It dies.", "A crowded or lonely cell dies.")
            }
        };
        let is_born = if has_levels {
            let text = "Three neighbours pass on the colour that two share, or else the fourth.";
            card("102000030", 4, "It is born.", text)
        } else {
            let text = "An empty cell with just three live neighbours comes alive.";
            card("303000030", 3 + u8::from(self.value("shade") == "age"), "It is born.", text)
        };
        vec![stays, ends, is_born]
    }

    pub fn paragraphs(&self) -> Vec<String> {
        let play = &self.embed.options.play;
        let rule = play.rules.rule;
        let other_rule = format!(
            "In the rule {rule}, the digits after B are the numbers of live neighbours with which \
             a cell is born, and those after S the numbers with which it stays alive."
        );
        let paragraphs = [
            (rule != Rule::CONWAY, other_rule.as_str()),
            (
                self.game() == GameName::Immunity,
                "A cell is born with three live neighbours. A crowded or lonely one turns pale, and \
                 lasts for as long as its immunity does. Cells also die of age.",
            ),
            (
                self.is_contest(),
                "Each person starts in a band of their own, and a newborn belongs to whoever owns \
                 most of its parents. A person’s score is their live cells.",
            ),
            (play.sweep, "One front brings the graph to life, and another brings it back."),
            (play.sparks, "When little moves, a day with contributions launches a glider."),
            (
                play.replay && !play.sparks,
                "When the game has settled, it starts again from the graph.",
            ),
        ];
        paragraphs.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text.into()).collect()
    }
}
