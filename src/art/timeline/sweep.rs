//! Two fronts that cross the scene: the game starts behind the first, and the graph returns
//! behind the second. Outside them, cells stay as the graph has them and count as neighbours,
//! so a solid year burns like a fuse instead of dying of crowding in one step.

use super::universe::Universe;
use crate::art::scene::Scene;

/// A front crosses in this many generations at most.
const CROSSING: usize = 30;

pub(super) struct Sweep {
    /// Every second round runs against time, so that no round is like the last.
    leftwards: bool,
    /// How far each row's part of a front trails its tip.
    lags: Vec<u8>,
    /// Columns a generation.
    speed: usize,
    /// Where the first front starts, and where both have passed every slot.
    start: usize,
    end: usize,
}

impl Sweep {
    /// In a short round the fronts run faster, so that each takes a third of it at most.
    pub fn new(scene: &Scene, length: usize, round: usize) -> Self {
        // A front is an arrowhead in each band, which treats all contestants alike.
        let lag = |row: usize| {
            let rows = &scene.band_of(row).rows;
            let (above, below) = (row - rows.start, rows.end - 1 - row);
            let from_the_middle = above.abs_diff(below) / 2;
            u8::try_from(from_the_middle).unwrap_or(u8::MAX)
        };
        let lags: Vec<u8> = (0..scene.height()).map(lag).collect();
        let end = scene.width + usize::from(lags.iter().copied().fold(0, u8::max));
        let speed = end.div_ceil((length / 3).clamp(1, CROSSING));
        let sweep = Self { leftwards: round % 2 == 1, lags, speed, start: 0, end };
        // Nobody should wait while a front crosses empty months.
        let is_active = |&slot: &usize| scene.days[slot].is_some_and(|day| day.is_alive());
        let active = (0..scene.days.len()).filter(is_active);
        let distance = |slot| sweep.distance(scene, slot % scene.width, slot / scene.width);
        Self { start: active.map(distance).min().unwrap_or(end), ..sweep }
    }

    /// How far a front's tip has come when it reaches this slot.
    fn distance(&self, scene: &Scene, x: usize, y: usize) -> usize {
        usize::from(self.lags[y]) + if self.leftwards { scene.width - 1 - x } else { x }
    }

    pub fn has_opened(&self, generation: usize) -> bool {
        self.start + self.speed * generation >= self.end
    }

    /// The second front's generations, and one more in which the graph rests.
    pub fn closing_steps(&self) -> usize {
        self.end.div_ceil(self.speed) + 1
    }

    /// Puts the graph back outside the fronts, and tells which slots lie between them.
    pub fn apply(
        &self,
        scene: &Scene,
        universe: &mut Universe,
        generation: usize,
        length: usize,
    ) -> Vec<bool> {
        let steps_to_close = (length - generation).saturating_sub(2);
        let second_front = self.end.saturating_sub(self.speed.saturating_mul(steps_to_close));
        let between = second_front..self.start + self.speed * generation;
        let mut playing = Vec::with_capacity(scene.days.len());
        for (y, row) in scene.days.chunks(scene.width).enumerate() {
            for (x, day) in row.iter().enumerate() {
                let plays = between.contains(&self.distance(scene, x, y));
                if let (false, Some(day)) = (plays, day) {
                    universe.set(x, y, *day);
                }
                playing.push(plays);
            }
        }
        playing
    }
}
