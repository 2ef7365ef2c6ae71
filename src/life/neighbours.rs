//! Counting a cell's eight neighbours, by colour.

use std::ops::{Add, Sub};

use super::Level;

/// What lies beyond the edge of a [`Board`](super::Board).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edges {
    /// Cells that are always dead.
    #[default]
    Dead,
    /// The opposite edge, which makes the board a torus.
    Wrap,
}

/// Five counters of four bits: live cells, then cells of each colour.
/// One addition counts all five, and nine cells cannot overflow any.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally(u32);

impl Tally {
    pub fn of(cell: Level) -> Self {
        // A hexadecimal digit is a counter. The spare entries save a bounds check.
        const BY_LEVEL: [u32; 8] = [0, 0x00011, 0x00101, 0x01001, 0x10001, 0, 0, 0];
        Self(BY_LEVEL[usize::from(cell.get()) % 8])
    }

    pub fn alive(self) -> u8 {
        (self.0 & 0xf) as u8
    }

    pub fn at(self, colour: Level) -> u8 {
        (self.0 >> (4 * colour.get()) & 0xf) as u8
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// Calls `visit` with each cell of a row-major grid and its neighbours, in order.
pub(super) fn survey(
    cells: &[Level],
    width: usize,
    edges: Edges,
    mut visit: impl FnMut(Level, Tally),
) {
    if cells.is_empty() {
        return;
    }
    let height = cells.len() / width;
    let wrap = edges == Edges::Wrap;
    let row = |y: usize| &cells[y % height * width..][..width];
    // Sums of three cells above one another, with a spare column on each side.
    let mut columns = vec![Tally::default(); width + 2];
    for y in 0..height {
        columns.fill(Tally::default());
        let above = (y > 0 || wrap).then_some(y + height - 1);
        let below = (y + 1 < height || wrap).then_some(y + 1);
        for y in [above, Some(y), below].into_iter().flatten() {
            for (column, &cell) in columns[1..].iter_mut().zip(row(y)) {
                *column = *column + Tally::of(cell);
            }
        }
        if wrap {
            (columns[0], columns[width + 1]) = (columns[width], columns[1]);
        }
        for (block, &cell) in columns.windows(3).zip(row(y)) {
            visit(cell, block[0] + block[1] + block[2] - Tally::of(cell));
        }
    }
}
