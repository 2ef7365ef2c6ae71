//! The generations of one round: the game, the sweep, message and sparks that act on it, and its end.

use std::sync::Arc;

use super::{
    Play, message::Speller, playfield::Playfield, repeat::History, sparks::Sparks, sweep::Sweep,
};
use crate::{art::scene::Scene, life::Level};

/// Generations from the first repeated board to the end of the round, or to what closes it.
const LINGER: usize = 5;

/// Every slot of the scene at one time, row by row.
pub(super) struct Generation {
    pub number: usize,
    pub levels: Vec<Level>,
    pub population: usize,
    /// Whether each slot is in the game. The others show the graph.
    pub playing: Vec<bool>,
    /// Whether a message holds each slot. Empty while there is none on the board.
    pub held: Vec<bool>,
    /// Empty unless it is a contest.
    owners: Vec<u8>,
}

impl Generation {
    pub fn owner(&self, slot: usize) -> u8 {
        self.owners.get(slot).copied().unwrap_or(0)
    }

    /// Each of this many owners' live cells.
    fn scores(&self, owners: usize) -> Vec<usize> {
        if self.owners.is_empty() {
            return vec![self.population];
        }
        let mut scores = vec![0; owners];
        for (level, &owner) in self.levels.iter().zip(&self.owners) {
            scores[usize::from(owner)] += usize::from(level.is_alive());
        }
        scores
    }
}

pub(super) struct Generations {
    scene: Arc<Scene>,
    playfield: Playfield,
    sweep: Option<Sweep>,
    message: Option<Box<Speller>>,
    sparks: Option<Box<Sparks>>,
    /// Kept until the game settles, which it never does with sparks.
    history: Option<History>,
    ends_when_settled: bool,
    /// The latest generation's, or a contest's result once its message has begun.
    pub scores: Vec<usize>,
    next: usize,
    length: usize,
}

impl Generations {
    /// A stream's round of this number, which has at most `length` generations.
    pub fn new(scene: &Arc<Scene>, play: &Play, length: usize, round: usize) -> Self {
        Self {
            scene: Arc::clone(scene),
            playfield: Playfield::new(scene, &play.rules),
            sweep: play.sweep.then(|| Sweep::new(scene, length, round)),
            message: Speller::new(scene, play).map(Box::new),
            sparks: play.sparks.then(|| Box::new(Sparks::new(scene, play.rules.decay, round))),
            history: (!play.sparks).then(History::default),
            ends_when_settled: play.replay,
            scores: Vec::new(),
            next: 0,
            length,
        }
    }

    pub fn is_ending(&self) -> bool {
        self.length.saturating_sub(self.next) < LINGER + self.closing_steps()
    }

    /// Whether neither the message nor the closing front has touched the latest generation.
    pub fn is_contested(&self) -> bool {
        let is_before_closing = self.next <= self.open_until().max(1);
        is_before_closing && !self.has_message_begun()
    }

    /// Whether the game repeats itself, and neither a contest's message nor the closing front
    /// has stirred it up since.
    pub fn has_settled(&self) -> bool {
        let has_repeated = self.sparks.is_none() && self.history.is_none();
        let is_decided = self.scene.is_contest() && self.has_message_begun();
        has_repeated && !is_decided && self.next <= self.open_until()
    }

    /// Whether a whole page of the message stands in the latest generation.
    pub fn shows_message(&self) -> bool {
        self.message.as_ref().is_some_and(|message| message.stands_still(self.next - 1))
    }

    fn has_message_begun(&self) -> bool {
        self.message.as_ref().is_some_and(|message| message.has_begun())
    }

    fn closing_steps(&self) -> usize {
        self.sweep.as_ref().map_or(0, Sweep::closing_steps)
    }

    /// The generation in which the closing front sets out, or else the round's end.
    fn open_until(&self) -> usize {
        self.length.saturating_sub(self.closing_steps())
    }

    /// Steps the game to this generation. Tells which slots took part, and which a message holds.
    fn advance(&mut self, number: usize) -> [Vec<bool>; 2] {
        // The opening front takes no longer than the closing one.
        let open = self.closing_steps()..self.open_until();
        let (scene, playfield) = (&self.scene, &mut self.playfield);
        playfield.step();
        let playing = match &self.sweep {
            Some(sweep) => sweep.apply(scene, playfield, number, self.length),
            None => vec![true; scene.days.len()],
        };
        let mut held = Vec::new();
        if let Some(message) = &mut self.message {
            message.begin_if_due(number, open, &self.scores);
            held = message.apply(scene, playfield, &playing, number);
        }
        let is_spelling = self.message.as_ref().is_some_and(|message| message.is_on(number));
        if let Some(sparks) = self.sparks.as_mut().filter(|_| !is_spelling) {
            sparks.launch(scene, playfield, &playing);
        }
        [playing, held]
    }

    /// The generations that the round still needs if its game settles now.
    /// `None` while a board that repeats itself is no reason to end.
    fn steps_after_settling(&self, number: usize) -> Option<usize> {
        let is_open = self.sweep.as_ref().is_none_or(|sweep| sweep.has_opened(number));
        let for_message = match &self.message {
            None => 0,
            Some(message) if message.has_begun() && !message.is_on(number) => 0,
            // A contest's message waits for the game to end.
            Some(message) if !message.has_begun() && self.scene.is_contest() => {
                message.steps_with_afterlife()
            }
            Some(_) => return None,
        };
        let can_tell = is_open && self.playfield.has_no_hidden_state();
        can_tell.then_some(LINGER + for_message + self.closing_steps())
    }

    /// Notices that the board repeats itself, and with `replay` brings the round's end forward.
    fn watch_for_settling(&mut self, number: usize, levels: &[Level]) {
        if self.history.is_some()
            && let Some(steps) = self.steps_after_settling(number)
            && self.history.as_mut().is_some_and(|history| history.repeats(levels))
        {
            self.history = None;
            if self.ends_when_settled {
                self.length = self.length.min(number + steps);
            }
        }
    }
}

impl Iterator for Generations {
    type Item = Generation;

    fn next(&mut self) -> Option<Generation> {
        let number = Some(self.next).filter(|&number| number < self.length)?;
        self.next += 1;
        let [playing, held] = match number {
            0 => [vec![false; self.scene.days.len()], Vec::new()],
            _ => self.advance(number),
        };
        let (levels, owners) = (self.playfield.levels(), self.playfield.owners().to_vec());
        self.watch_for_settling(number, &levels);
        let population = levels.iter().filter(|level| level.is_alive()).count();
        let generation = Generation { number, levels, population, playing, held, owners };
        let is_decided = self.scene.is_contest() && self.has_message_begun();
        if !is_decided {
            self.scores = generation.scores(self.scene.owners());
        }
        Some(generation)
    }
}
