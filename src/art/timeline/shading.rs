//! What a cell's colour shows.

use std::sync::Arc;

use super::{Play, generations::Generation, neighbourhood::Neighbourhood};
use crate::art::{frame::Shade, scene::Scene};

const STRONGEST: u8 = 4;
/// The strength of a cell that has just died, where colours do not show levels.
const TRAIL: u8 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Shading {
    /// The game's own levels.
    #[default]
    Level,
    /// The younger a cell, the stronger its colour, so that whatever moves stands out.
    Age,
    /// The more crowded a cell, the stronger its colour.
    Density,
}

/// What a slot was in the generation before.
#[derive(Clone, Copy, Default)]
struct Past {
    /// 0 in the generation of its birth, and `None` if it was dead.
    age: Option<u8>,
    playing: bool,
    held: bool,
}

/// Shades the generations of one round, in order.
pub(super) struct Shader {
    scene: Arc<Scene>,
    neighbourhood: Neighbourhood,
    shading: Shading,
    /// Whether a slot outside the game shows its day's own level, even in a game of fewer colours.
    shows_true_graph: bool,
    /// Empty until it is needed.
    past: Vec<Past>,
}

impl Shader {
    pub fn new(scene: &Arc<Scene>, play: &Play) -> Self {
        Self {
            scene: Arc::clone(scene),
            neighbourhood: play.rules.neighbourhood(scene),
            shading: play.shading,
            shows_true_graph: play.sweep || play.shading != Shading::Level || scene.dots,
            past: Vec::new(),
        }
    }

    pub fn shade(&mut self, generation: &Generation) -> Vec<Shade> {
        if !self.shows_true_graph && !self.scene.is_contest() && generation.held.is_empty() {
            // The game's own levels, which most viewers watch, need no look at each slot.
            return generation.levels.iter().copied().map(Shade::from).collect();
        }
        self.past.resize(generation.levels.len(), Past::default());
        let shade = |slot: usize| {
            let (past, playing) = (self.past[slot], generation.playing[slot]);
            let age = generation.levels[slot].is_alive().then(|| match past.age {
                Some(age) if playing => age.saturating_add(1),
                _ => 0,
            });
            let now = Past { age, playing, held: generation.is_held(slot) };
            self.past[slot] = now;
            Shade::new(generation.owner(slot), self.strength(generation, slot, past, now))
        };
        (0..generation.levels.len()).map(shade).collect()
    }

    fn strength(&self, generation: &Generation, slot: usize, past: Past, now: Past) -> u8 {
        let level = generation.levels[slot].get();
        match (self.shading, now.age) {
            (_, Some(_)) if now.held => STRONGEST,
            // The front that brings a message leaves a trail in every slot, so that it is seen.
            (_, None) if now.held => TRAIL * u8::from(!past.held),
            // A day flashes as the closing front brings it back.
            (Shading::Age | Shading::Density, Some(_)) if past.playing && !now.playing => STRONGEST,
            _ if !now.playing => self.out_of_play(slot, level),
            (Shading::Level, _) => level,
            (_, None) => TRAIL * u8::from(past.age.is_some()),
            (Shading::Age, Some(0)) => STRONGEST,
            (Shading::Age, Some(1 | 2)) => 3,
            (Shading::Age, Some(_)) => 2,
            (Shading::Density, Some(_)) => {
                let is_alive = |&slot: &usize| generation.levels[slot].is_alive();
                self.neighbourhood.neighbours(slot).filter(is_alive).count().clamp(2, 4) as u8
            }
        }
    }

    /// Where there are dots, the picture draws the graph itself.
    fn out_of_play(&self, slot: usize, level: u8) -> u8 {
        match (self.scene.dots, self.shows_true_graph) {
            (true, _) => 0,
            (false, true) => self.scene.days[slot].unwrap_or_default().get(),
            (false, false) => level,
        }
    }
}
