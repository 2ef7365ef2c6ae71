//! Who is ahead in a contest: under the board, each name with a bar of cells.
//! The bars are more rows of the same grid, so every format animates them as it does the game.

use super::{
    Geometry, PITCH,
    geometry::Text,
    text::{shortened, width_in_any_font},
};
use crate::art::frame::{Frame, Shade};

const NAME_SIZE: u8 = 11;
const MOST_NAME_COLUMNS: usize = 14;
const FEWEST_BAR_COLUMNS: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Scoreboard {
    contestants: usize,
    board_columns: usize,
    name_columns: usize,
}

impl Geometry {
    pub(super) fn add_scoreboard(&mut self, names: &[String]) {
        let room = (MOST_NAME_COLUMNS - 1) * PITCH;
        let names: Vec<_> = names.iter().map(|name| shortened(name, NAME_SIZE, room)).collect();
        let widest =
            names.iter().map(|name| width_in_any_font(name, NAME_SIZE)).fold(0, usize::max);
        let (board_columns, name_columns) = (self.columns, (widest + 6).div_ceil(PITCH));
        self.columns = board_columns.max(name_columns + FEWEST_BAR_COLUMNS);
        self.slots = with_gap_below(&self.slots, board_columns, self.columns);
        self.scoreboard =
            Some(Scoreboard { contestants: names.len(), board_columns, name_columns });
        for name in names {
            self.texts.push(Text::new(name, self.left, self.y(self.rows()) + 9, NAME_SIZE));
            self.slots.extend((0..self.columns).map(|column| column >= name_columns));
        }
    }
}

impl Scoreboard {
    pub fn contestants(&self) -> usize {
        self.contestants
    }

    /// The leader's bar is full and strongest. The others' are in proportion.
    pub fn shades(&self, frame: &Frame, columns: usize) -> Vec<Shade> {
        let mut shades = with_gap_below(&frame.shades, self.board_columns, columns);
        let best = frame.alive.iter().copied().fold(1, usize::max);
        for (owner, &alive) in frame.alive.iter().enumerate() {
            // One cell always stays, as the key to the colour.
            let length = (alive * (columns - self.name_columns) / best).max(1);
            let bar = self.name_columns..self.name_columns + length;
            let shade = Shade::new(owner as u8, if alive == best { 4 } else { 2 });
            shades
                .extend((0..columns).map(|x| if bar.contains(&x) { shade } else { Shade::EMPTY }));
        }
        shades
    }
}

/// The board's rows, filled up to `columns`, and an empty one.
fn with_gap_below<T: Copy + Default>(board: &[T], board_columns: usize, columns: usize) -> Vec<T> {
    let mut grid = Vec::new();
    for row in board.chunks(board_columns).chain([&[][..]]) {
        grid.extend(row);
        grid.resize(grid.len() + columns - row.len(), T::default());
    }
    grid
}
