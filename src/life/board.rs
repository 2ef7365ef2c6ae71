//! The dense universe: a rectangle or a torus that stores every cell.

use std::fmt;

use oorandom::Rand32;

use super::{Edges, Game, Level, neighbours::survey};

/// A grid of fixed size, with dead or wrapping edges.
///
/// It prints as rows of `.` for dead cells and the level's digit for live ones.
///
/// ```
/// use quadlife::life::{Board, Game, Level};
///
/// let mut board = Board::new(3, 3, Game::QUAD);
/// for x in 0..3 {
///     board.set(x, 1, Level::ALL[x + 1]);
/// }
/// board.step(); // parents of three colours give the fourth
/// assert_eq!(board.to_string(), ".4.\n.2.\n.4.\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    width: usize,
    height: usize,
    game: Game,
    edges: Edges,
    cells: Vec<Level>,
    generation: u64,
}

impl Board {
    /// An empty board with dead edges.
    ///
    /// # Panics
    /// If `width × height` cells cannot be addressed.
    pub fn new(width: usize, height: usize, game: Game) -> Self {
        let cells = vec![Level::DEAD; width.saturating_mul(height)];
        Self { width, height, game, edges: Edges::Dead, cells, generation: 0 }
    }

    /// The same board with other edges.
    #[must_use]
    pub fn with_edges(self, edges: Edges) -> Self {
        Self { edges, ..self }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of steps taken.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        self.cells.iter().filter(|cell| cell.is_alive()).count()
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> &[Level] {
        &self.cells
    }

    /// A cell's level. Outside the board, every cell is dead.
    pub fn get(&self, x: usize, y: usize) -> Level {
        self.index(x, y).map_or(Level::DEAD, |index| self.cells[index])
    }

    /// Sets a cell, to the game's top level at most. Outside the board, nothing happens.
    pub fn set(&mut self, x: usize, y: usize, level: Level) {
        if let Some(index) = self.index(x, y) {
            self.cells[index] = level.min(self.game.top_level());
        }
    }

    /// Replaces every cell: alive with probability `density`, in any of the
    /// game's colours. The same seed gives the same board on every machine.
    pub fn fill_random(&mut self, density: f64, seed: u64) {
        let mut random = Rand32::new(seed);
        let colours = u32::from(self.game.top_level().get());
        self.cells.fill_with(|| {
            if f64::from(random.rand_float()) < density {
                Level::ALL[random.rand_range(1..colours + 1) as usize]
            } else {
                Level::DEAD
            }
        });
    }

    /// Advances all cells by one generation.
    pub fn step(&mut self) {
        let mut next = Vec::with_capacity(self.cells.len());
        survey(&self.cells, self.width, self.edges, |cell, neighbours| {
            next.push(self.game.next(cell, neighbours));
        });
        self.cells = next;
        self.generation += 1;
    }

    fn index(&self, x: usize, y: usize) -> Option<usize> {
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.chunks(self.width.max(1)).try_for_each(|row| {
            let row = row.iter().map(|cell| char::from(b".1234"[usize::from(cell.get())]));
            writeln!(f, "{}", row.collect::<String>())
        })
    }
}

/// The next generation of a plain grid, in classic Life with dead edges.
///
/// The result has the shape of `grid`: cells that a short row lacks stay dead.
///
/// ```
/// let (o, x) = (false, true);
/// let next = quadlife::life::next_generation(&[[o, x, o], [o, x, o], [o, x, o]]);
/// assert_eq!(next, [[o, o, o], [x, x, x], [o, o, o]]);
/// ```
pub fn next_generation(grid: &[impl AsRef<[bool]>]) -> Vec<Vec<bool>> {
    let rows = || grid.iter().map(AsRef::as_ref).enumerate();
    let width = rows().map(|(_, row)| row.len()).max().unwrap_or(0);
    let mut board = Board::new(width, grid.len(), Game::CLASSIC);
    for (y, row) in rows() {
        for (x, &alive) in row.iter().enumerate() {
            board.set(x, y, alive.into());
        }
    }
    board.step();
    rows().map(|(y, row)| (0..row.len()).map(|x| board.get(x, y).is_alive()).collect()).collect()
}
