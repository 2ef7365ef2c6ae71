//! Pattern files: grid, RLE, plaintext and Life 1.05 and 1.06, told apart by content.
//!
//! ```
//! use quadlife::pattern::Pattern;
//!
//! let glider = Pattern::parse(b"!Name: Glider\r\n.O\r\n..O\r\nOOO")?;
//! assert_eq!(glider.to_rle(), "x = 3, y = 3\nbo$2bo$3o!\n");
//!
//! let error = Pattern::parse(b".O.\n..X\n").unwrap_err();
//! assert_eq!(error.line(), Some(2));
//! # Ok::<(), quadlife::pattern::PatternError>(())
//! ```

mod grid;
mod life;
mod lines;
mod plaintext;
mod rle;

use std::fmt;

use crate::life::{Board, Game, Level, Plane, Rule};

pub(crate) const MOST_FILE_BYTES: usize = 64 << 20;
pub(crate) const MOST_LIVE_CELLS: usize = 4_000_000;
/// Of a grid file, or of any universe that stores its dead cells too.
pub(crate) const MOST_AREA: usize = 50_000_000;
pub(crate) const MOST_STEPS: u64 = 100_000_000;
const LONGEST_SIDE: usize = 10_000_000;

/// Live cells in a rectangle whose top left corner is (0, 0).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    width: usize,
    height: usize,
    /// `(x, y)`, in reading order.
    cells: Vec<(usize, usize)>,
    rule: Option<Rule>,
    steps: Option<u64>,
}

/// Why some bytes are not a [`Pattern`], or a pattern is too large for what was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternError {
    line: Option<usize>,
    cause: String,
}

impl PatternError {
    fn whole(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    /// The line at fault, counting from 1, unless it is the file as a whole.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for PatternError {}

impl Pattern {
    /// Reads a file's bytes, in UTF-8 or UTF-16.
    ///
    /// # Errors
    /// Anything ambiguous, such as a stray character or rows that disagree with
    /// the header; and more than 64 MiB, 4 million live cells or a side of 10 million.
    pub fn parse(bytes: &[u8]) -> Result<Self, PatternError> {
        if bytes.len() > MOST_FILE_BYTES {
            return Err(PatternError::whole(format!(
                "it is larger than the limit of {} MiB",
                MOST_FILE_BYTES >> 20
            )));
        }
        let text = crate::text::decode(bytes)
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let lines = lines::Lines::new(&text);
        life::read(lines.clone())
            .or_else(|| rle::read(lines.clone()))
            .or_else(|| grid::read(lines.clone()))
            .or_else(|| life::read_without_header(lines.clone()))
            .unwrap_or_else(|| plaintext::read(lines.clone()))
            .and_then(|pattern| Ok(Self { rule: pattern.rule.or(lines.stated_rule()?), ..pattern }))
    }

    /// The smallest rectangle around these `(x, y)` cells, moved to (0, 0).
    ///
    /// ```
    /// let domino = quadlife::pattern::Pattern::from_cells([(-7, 3), (-6, 3)])?;
    /// assert_eq!(domino.cells(), [(0, 0), (1, 0)]);
    /// # Ok::<(), quadlife::pattern::PatternError>(())
    /// ```
    ///
    /// # Errors
    /// If a side would be longer than 10 million cells.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self, PatternError> {
        let cells: Vec<_> = cells.into_iter().collect();
        let extent = |axis: fn(&(i64, i64)) -> i64| match (
            cells.iter().map(axis).min(),
            cells.iter().map(axis).max(),
        ) {
            (Some(least), Some(most)) if most.abs_diff(least) >= LONGEST_SIDE as u64 => {
                Err(PatternError::whole(format!(
                    "its cells lie further apart than the limit of {LONGEST_SIDE}"
                )))
            }
            (Some(least), Some(most)) => Ok((least, (most - least) as usize + 1)),
            _ => Ok((0, 0)),
        };
        let ((left, width), (top, height)) = (extent(|cell| cell.0)?, extent(|cell| cell.1)?);
        Ok(Self::new(
            width,
            height,
            cells.iter().map(|(x, y)| ((x - left) as usize, (y - top) as usize)).collect(),
        ))
    }

    /// The cells must lie in the rectangle.
    pub(crate) fn new(width: usize, height: usize, mut cells: Vec<(usize, usize)>) -> Self {
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells.dedup();
        Self { width, height, cells, rule: None, steps: None }
    }

    /// The same pattern with a rule, which [`to_rle`](Self::to_rle) writes.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The live cells as `(x, y)`, in reading order.
    pub fn cells(&self) -> &[(usize, usize)] {
        &self.cells
    }

    /// The rule that the file names.
    pub fn rule(&self) -> Option<Rule> {
        self.rule
    }

    /// The number of steps that the file asks for. Only a grid file has one.
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }

    /// The pattern on an endless plane, under `game`'s rule. For its own, pass
    /// `game.with_rule(pattern.rule().unwrap_or_default())`.
    pub fn to_plane(&self, game: Game) -> Plane {
        let mut plane = Plane::new(game);
        self.cells.iter().for_each(|&(x, y)| plane.set(x as i64, y as i64, Level::ALIVE));
        plane
    }

    /// The pattern on a board of its own size, under `game`'s rule rather than its own.
    ///
    /// # Errors
    /// If the board would have over 50 million cells.
    pub fn to_board(&self, game: Game) -> Result<Board, PatternError> {
        check_area(self.width, self.height).map_err(PatternError::whole)?;
        let mut board = Board::new(self.width, self.height, game);
        self.cells.iter().for_each(|&(x, y)| board.set(x, y, Level::ALIVE));
        Ok(board)
    }

    /// The pattern as an RLE file.
    pub fn to_rle(&self) -> String {
        rle::write(self)
    }

    /// The pattern as a grid file that asks for `steps` steps.
    ///
    /// # Errors
    /// If the grid would have over 50 million cells.
    pub fn to_grid(&self, steps: u64) -> Result<String, PatternError> {
        check_area(self.width, self.height).map_err(PatternError::whole)?;
        Ok(grid::write(self, steps))
    }
}

fn check_area(width: usize, height: usize) -> Result<(), String> {
    if width.saturating_mul(height) > MOST_AREA {
        return Err(format!(
            "{height} rows of {width} are more than the limit of {MOST_AREA} cells for a grid"
        ));
    }
    Ok(())
}
