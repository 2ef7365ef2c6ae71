//! The sparse universe: a plane without edges that stores only its live cells.

use rustc_hash::FxHashMap;

use super::{Game, Level, neighbours::Tally};

/// A universe that expands in every direction. Time and memory follow the
/// number of live cells, however far apart they are.
///
/// ```
/// use quadlife::life::{Game, Level, Plane};
///
/// let mut plane = Plane::new(Game::CLASSIC);
/// for (x, y) in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 2)] {
///     plane.set(x, y, Level::ALIVE); // a glider, heading up and to the left
/// }
/// for _ in 0..400 {
///     plane.step();
/// }
/// assert_eq!(plane.population(), 5);
/// assert!(plane.get(-100, -100).is_alive());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plane {
    game: Game,
    cells: FxHashMap<(i64, i64), Level>,
    generation: u64,
}

impl Plane {
    /// An empty plane.
    pub fn new(game: Game) -> Self {
        Self { game, cells: FxHashMap::default(), generation: 0 }
    }

    /// The number of steps taken.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        self.cells.len()
    }

    /// The live cells as `(x, y, level)`, in no particular order.
    pub fn live_cells(&self) -> impl Iterator<Item = (i64, i64, Level)> {
        self.cells.iter().map(|(&(x, y), &level)| (x, y, level))
    }

    /// A cell's level.
    pub fn get(&self, x: i64, y: i64) -> Level {
        self.cells.get(&(x, y)).copied().unwrap_or_default()
    }

    /// Sets a cell, to the game's top level at most.
    pub fn set(&mut self, x: i64, y: i64, level: Level) {
        if level.is_alive() {
            self.cells.insert((x, y), level.min(self.game.top_level()));
        } else {
            self.cells.remove(&(x, y));
        }
    }

    /// Advances all cells by one generation. Coordinates wrap at the ends of `i64`.
    pub fn step(&mut self) {
        const AROUND: [(i64, i64); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let mut touched = FxHashMap::<_, (Level, Tally)>::default();
        touched.reserve(self.cells.len() * 5);
        for (&(x, y), &level) in &self.cells {
            touched.entry((x, y)).or_default().0 = level;
            for (dx, dy) in AROUND {
                let (_, tally) =
                    touched.entry((x.wrapping_add(dx), y.wrapping_add(dy))).or_default();
                *tally = *tally + Tally::of(level);
            }
        }
        // A new table, so that a population that has collapsed stops paying for its peak.
        let mut next = FxHashMap::default();
        next.reserve(self.cells.len());
        for (at, (cell, neighbours)) in touched {
            let level = self.game.next(cell, neighbours);
            if level.is_alive() {
                next.insert(at, level);
            }
        }
        self.cells = next;
        self.generation += 1;
    }
}
