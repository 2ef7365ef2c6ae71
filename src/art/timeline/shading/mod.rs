//! What a cell's colour shows. Each way of choosing it is a line in the table.

mod age;
mod density;

use std::sync::Arc;

use super::{generations::Generation, topology::Topology, universe::Rules};
use crate::art::{frame::Shade, scene::Scene};

/// A live cell, and what a shading may ask about it.
struct LiveCell<'a> {
    slot: usize,
    /// 0 in the generation of its birth.
    age: u8,
    generation: &'a Generation,
    topology: Topology,
}

/// Gives a live cell a strength from 2 to 4. Strength 1 is left for a cell that has just died.
type Strength = fn(&LiveCell<'_>) -> u8;

/// By the names that the `shade` parameter takes. The first, the default, shows the game's own levels.
const SHADINGS: &[(&str, Option<Strength>)] =
    &[("level", None), ("age", Some(age::strength)), ("density", Some(density::strength))];

/// A line of the table of shadings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shading(usize);

impl Shading {
    pub fn age() -> Self {
        Self::all().find(|(name, _)| *name == "age").expect("it is in the table").1
    }

    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        SHADINGS.iter().enumerate().map(|(line, (name, _))| (*name, Self(line)))
    }
}

/// What a slot was in the generation before.
#[derive(Clone, Copy, Default)]
struct Past {
    /// `None` if it was dead.
    age: Option<u8>,
    playing: bool,
}

/// Shades the generations of one round, in order.
pub(super) struct Shader {
    scene: Arc<Scene>,
    topology: Topology,
    strength: Option<Strength>,
    /// Whether a slot outside the game shows its day's own level, even in a game of fewer colours.
    shows_true_graph: bool,
    past: Vec<Past>,
}

impl Shader {
    pub fn new(scene: &Arc<Scene>, rules: &Rules, shading: Shading, sweeps: bool) -> Self {
        let strength = SHADINGS[shading.0].1;
        Self {
            scene: Arc::clone(scene),
            topology: rules.topology(scene),
            strength,
            shows_true_graph: sweeps || strength.is_some(),
            past: strength.map_or(Vec::new(), |_| vec![Past::default(); scene.days.len()]),
        }
    }

    pub fn shade(&mut self, generation: &Generation) -> Vec<Shade> {
        if !self.shows_true_graph && !self.scene.is_contest() {
            // The game's own levels, which most viewers watch, need no look at each slot.
            return generation.levels.iter().copied().map(Shade::from).collect();
        }
        let slots = 0..generation.levels.len();
        let shade = |slot| {
            let strength = match self.strength {
                Some(strength) => self.with_trails(strength, generation, slot),
                None => self.level(generation, slot),
            };
            Shade::new(generation.owner(slot), strength)
        };
        slots.map(shade).collect()
    }

    fn level(&self, generation: &Generation, slot: usize) -> u8 {
        if self.shows_true_graph && !generation.playing[slot] {
            self.scene.days[slot].unwrap_or_default().get()
        } else {
            generation.levels[slot].get()
        }
    }

    fn with_trails(&mut self, strength: Strength, generation: &Generation, slot: usize) -> u8 {
        let (past, playing) = (self.past[slot], generation.playing[slot]);
        let age = generation.levels[slot].is_alive().then(|| match past.age {
            Some(age) if playing => age.saturating_add(1),
            _ => 0,
        });
        self.past[slot] = Past { age, playing };
        match (playing, age) {
            (true, Some(age)) => {
                strength(&LiveCell { slot, age, generation, topology: self.topology })
            }
            (true, None) => u8::from(past.age.is_some()),
            // A day flashes as the closing front brings it back.
            (false, Some(_)) if past.playing => 4,
            (false, _) => self.level(generation, slot),
        }
    }
}
