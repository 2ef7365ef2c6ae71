//! Two fronts that cross the scene: the game starts behind the first, and the graph returns
//! behind the second. Outside them, cells stay as the graph has them and count as neighbours,
//! so a solid year burns like a fuse instead of dying of crowding in one step.

use super::{front::Front, playfield::Playfield};
use crate::art::scene::Scene;

/// A front crosses in this many generations at most.
const CROSSING: usize = 30;
/// The generations that both fronts take at most, with the one in which the graph rests.
pub(super) const BOTH_CROSSINGS: usize = 2 * CROSSING + 1;

pub(super) struct Sweep {
    front: Front,
    /// Columns a generation.
    speed: usize,
    /// Where the first front starts.
    start: usize,
}

impl Sweep {
    /// In a short round the fronts run faster, so that each takes a third of it at most.
    pub fn new(scene: &Scene, length: usize, round: usize) -> Self {
        // Every second round runs against time, so that no round is like the last.
        let front = Front::new(scene, round % 2 == 1);
        let speed = front.end.div_ceil((length / 3).clamp(1, CROSSING));
        // Nobody should wait while a front crosses empty months.
        let is_active = |&slot: &usize| scene.days[slot].is_some_and(|day| day.is_alive());
        let active = (0..scene.days.len()).filter(is_active);
        let distance = |slot| front.distance(slot % scene.width, slot / scene.width);
        let start = active.map(distance).min().unwrap_or(front.end);
        Self { front, speed, start }
    }

    pub fn has_opened(&self, generation: usize) -> bool {
        self.start + self.speed * generation >= self.front.end
    }

    /// The second front's generations, and one more in which the graph rests.
    pub fn closing_steps(&self) -> usize {
        self.front.end.div_ceil(self.speed) + 1
    }

    /// Puts the graph back outside the fronts, and tells which slots lie between them.
    pub fn apply(
        &self,
        scene: &Scene,
        playfield: &mut Playfield,
        generation: usize,
        length: usize,
    ) -> Vec<bool> {
        let steps_to_close = (length - generation).saturating_sub(2);
        let second_front = self.front.end.saturating_sub(self.speed.saturating_mul(steps_to_close));
        let between = second_front..self.start + self.speed * generation;
        if between.start == 0 && self.has_opened(generation) {
            return vec![true; scene.days.len()];
        }
        let mut playing = Vec::with_capacity(scene.days.len());
        for (y, row) in scene.days.chunks(scene.width).enumerate() {
            for (x, day) in row.iter().enumerate() {
                let plays = between.contains(&self.front.distance(x, y));
                if let (false, Some(day)) = (plays, day) {
                    playfield.set(x, y, *day);
                }
                playing.push(plays);
            }
        }
        playing
    }
}
