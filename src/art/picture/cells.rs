//! The lines of pixels through a row of cells: rounded squares, each with a dot on it or none.

use std::ops::Range;

use super::{
    Ink, Raster,
    dots::{Chord, Dot, chords},
    zoom::Zoom,
};
use crate::art::frame::Shade;

/// Room for a usual line, which then never has to grow.
const RUNS_RESERVED: usize = 120;

/// A cell to paint.
#[derive(Clone, Copy)]
pub(super) struct CellPaint {
    pub row: usize,
    pub column: usize,
    pub square: Shade,
    pub dot: Option<Dot>,
    /// If the square is on the canvas already, only what lies within this dot is painted.
    pub within: Option<Dot>,
}

/// What one line of pixels cuts through, in any cell.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cut {
    /// What the rounded corners take from each end.
    inset: usize,
    chords: [Chord; 4],
}

impl Cut {
    fn chord(&self, dot: Dot) -> Chord {
        self.chords[dot.size]
    }
}

/// Paints rows of one width. A cell's lower half mirrors its upper one, and a square's lines
/// differ only in the corners, so most lines are painted once and used several times.
pub(super) struct RowPainter {
    zoom: Zoom,
    /// The ink of whatever is no cell.
    between: Ink,
    /// Each line that is unlike the others, with its pixels in the row that was painted last.
    distinct: Vec<(Cut, Raster)>,
    /// For each line from the top, its place in `distinct`.
    order: Vec<usize>,
}

impl RowPainter {
    pub fn new(zoom: Zoom, has_dots: bool, between: Ink) -> Self {
        let cell = zoom.cell();
        let (mut distinct, mut order) =
            (Vec::<(Cut, Raster)>::with_capacity(cell / 2), Vec::with_capacity(cell));
        for line in 0..cell.div_ceil(2) {
            let inset = zoom.cell_inset(line);
            let chords = if has_dots { chords(line, cell, inset) } else { Default::default() };
            let cut = Cut { inset, chords };
            if distinct.last().is_none_or(|(above, _)| *above != cut) {
                let mut pixels = Raster::new(0, 1);
                pixels.runs.reserve(RUNS_RESERVED);
                distinct.push((cut, pixels));
            }
            order.push(distinct.len() - 1);
        }
        order.extend_from_within(..cell / 2);
        order[cell.div_ceil(2)..].reverse();
        Self { zoom, between, distinct, order }
    }

    /// Each line of pixels through these columns of a row, from the top.
    pub fn lines(
        &mut self,
        cells: &[CellPaint],
        columns: &Range<usize>,
    ) -> impl Iterator<Item = &Raster> {
        let (size, pitch) = (self.zoom.cell(), self.zoom.pitch);
        let left = columns.start * pitch;
        for (cut, line) in &mut self.distinct {
            line.runs.clear();
            let mut pen = left;
            for cell in cells {
                let inset = cell.within.map_or(cut.inset, |dot| cut.chord(dot).before_edge);
                if 2 * inset < size {
                    line.push(self.between, cell.column * pitch + inset - pen);
                    paint_cell(line, cell, cut, inset..size - inset);
                    pen = cell.column * pitch + size - inset;
                }
            }
            line.push(self.between, left + self.zoom.extent(columns.len()) - pen);
        }
        self.order.iter().map(|&place| &self.distinct[place].1)
    }
}

/// Paints these pixels of a line through a cell. They are as far from either of its sides.
fn paint_cell(line: &mut Raster, cell: &CellPaint, cut: &Cut, pixels: Range<usize>) {
    let square = Ink::of(cell.square);
    let Some(dot) = cell.dot else { return line.push(square, pixels.len()) };
    let (chord, size) = (cut.chord(dot), pixels.start + pixels.end);
    let edge = Ink::dot_edge(dot.colour, cell.square);
    let ends = [
        (square, chord.before_edge),
        (edge, chord.before_fill),
        (Ink::dot(dot.colour), size - chord.before_fill),
        (edge, size - chord.before_edge),
        (square, pixels.end),
    ];
    let mut pen = pixels.start;
    for (ink, end) in ends {
        line.push(ink, end.saturating_sub(pen));
        pen = pen.max(end);
    }
}
