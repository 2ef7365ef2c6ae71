//! The generations of one round: the game, a sweep and sparks that act on it, and its end.

use std::sync::Arc;

use super::{
    repeat::History,
    sparks::Sparks,
    sweep::Sweep,
    universe::{Rules, Universe},
};
use crate::{art::scene::Scene, life::Level};

/// Generations from the first repeated board to the end of the round, or to its closing front.
const LINGER: usize = 5;

/// Every slot of the scene at one time, row by row.
pub(super) struct Generation {
    pub number: usize,
    pub levels: Vec<Level>,
    /// Whether each slot is in the game. The others show the graph.
    pub playing: Vec<bool>,
    /// Empty unless it is a contest.
    owners: Vec<u8>,
    owner_count: usize,
}

impl Generation {
    pub fn owner(&self, slot: usize) -> u8 {
        self.owners.get(slot).copied().unwrap_or(0)
    }

    pub fn alive_by_owner(&self) -> Vec<usize> {
        if self.owners.is_empty() {
            return vec![self.levels.iter().filter(|level| level.is_alive()).count()];
        }
        let mut alive = vec![0; self.owner_count];
        for (level, &owner) in self.levels.iter().zip(&self.owners) {
            alive[usize::from(owner)] += usize::from(level.is_alive());
        }
        alive
    }
}

pub(super) struct Generations {
    scene: Arc<Scene>,
    decays: bool,
    universe: Universe,
    sweep: Option<Sweep>,
    sparks: Option<Box<Sparks>>,
    /// Kept for as long as the round waits for the game to settle.
    history: Option<History>,
    next: usize,
    length: usize,
}

impl Generations {
    pub fn new(scene: &Arc<Scene>, rules: &Rules, length: usize) -> Self {
        Self {
            scene: Arc::clone(scene),
            decays: rules.decay,
            universe: Universe::new(scene, rules),
            sweep: None,
            sparks: None,
            history: None,
            next: 0,
            length,
        }
    }

    pub fn with_sweep(self, round: usize) -> Self {
        Self { sweep: Some(Sweep::new(&self.scene, self.length, round)), ..self }
    }

    pub fn with_sparks(self, round: usize) -> Self {
        Self { sparks: Some(Box::new(Sparks::new(&self.scene, self.decays, round))), ..self }
    }

    pub fn until_settled(self) -> Self {
        Self { history: Some(History::default()), ..self }
    }

    pub fn is_ending(&self) -> bool {
        self.length.saturating_sub(self.next) < LINGER + self.closing_steps()
    }

    fn closing_steps(&self) -> usize {
        self.sweep.as_ref().map_or(0, Sweep::closing_steps)
    }

    /// Steps the game to this generation, and tells which slots took part.
    fn advance(&mut self, number: usize) -> Vec<bool> {
        self.universe.step();
        let playing = match &self.sweep {
            Some(sweep) => sweep.apply(&self.scene, &mut self.universe, number, self.length),
            None => vec![true; self.scene.days.len()],
        };
        if let Some(sparks) = &mut self.sparks {
            sparks.launch(&self.scene, &mut self.universe, &playing);
        }
        playing
    }

    /// Brings the round's end forward once the board repeats itself.
    fn watch_for_settling(&mut self, number: usize, levels: &[Level]) {
        let is_open = self.sweep.as_ref().is_none_or(|sweep| sweep.has_opened(number));
        let can_tell = is_open && self.universe.has_no_hidden_state();
        let Some(history) = self.history.as_mut().filter(|_| can_tell) else { return };
        if history.repeats(levels) {
            self.history = None;
            self.length = self.length.min(number + LINGER + self.closing_steps());
        }
    }
}

impl Iterator for Generations {
    type Item = Generation;

    fn next(&mut self) -> Option<Generation> {
        let number = Some(self.next).filter(|&number| number < self.length)?;
        self.next += 1;
        let playing =
            if number == 0 { vec![false; self.scene.days.len()] } else { self.advance(number) };
        let levels = self.universe.levels();
        self.watch_for_settling(number, &levels);
        let (owners, owner_count) = (self.universe.owners().to_vec(), self.scene.owners());
        Some(Generation { number, levels, playing, owners, owner_count })
    }
}
