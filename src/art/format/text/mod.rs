//! Text for a terminal: characters, and the escape sequences that place and colour them.

mod paint;
mod pen;

pub(crate) use pen::{Glyph, Pen, Position};

/// How many characters a window holds, or a picture takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    pub columns: usize,
    pub rows: usize,
}

impl Window {
    /// What is assumed of a terminal that cannot be asked.
    pub const STANDARD: Self = Self { columns: 80, rows: 24 };
}
