//! Turning shades into a raster: the whole picture, or only what changed.

use std::{cmp::max_by_key, iter::zip, ops::Range, sync::Arc};

use super::{
    Colours, Dot, Geometry, Ink, Look, Raster, Size,
    backdrop::Backdrop,
    cells::{CellPaint, RowPainter},
    zoom::Zoom,
};
use crate::art::{frame::Shade, scene::Scene};

/// All that decides an image's pixels, but for its frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Picture {
    pub geometry: Arc<Geometry>,
    pub colours: Colours,
    /// With dots, each slot's square, which never changes. A frame's shades are then the dots.
    pub graph: Option<Arc<[Shade]>>,
    zoom: Zoom,
}

impl Picture {
    pub fn of(scene: &Scene, look: &Look) -> Self {
        let geometry = Geometry::new(scene, look);
        let graph = scene.dots.then(|| geometry.graph(scene).into());
        let colours = look.colours_of(scene, look.is_dark() == Some(true));
        Self { graph, ..Self::new(geometry, colours, look.size()) }
    }

    /// A picture without dots.
    pub fn new(geometry: Geometry, colours: Colours, size: Size) -> Self {
        let zoom = Zoom::new(&geometry, size);
        Self { zoom, geometry: Arc::new(geometry), colours, graph: None }
    }

    /// In the image's pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.zoom.width, self.zoom.height]
    }

    /// The image's pixels from one cell to the next.
    pub fn pitch(&self) -> usize {
        self.zoom.pitch
    }

    /// The image's left, top, width and height in the geometry's CSS pixels, with a canvas's margins.
    pub fn view(&self) -> [f32; 4] {
        self.zoom.view()
    }

    /// The lines of pixels in all cells. Painting and compressing take time in proportion.
    pub fn cell_lines(&self) -> usize {
        self.geometry.slots.len() * self.zoom.cell()
    }

    /// What a slot shows for a frame's shade: its square's shade, and the dot on it.
    pub fn square_and_dot(&self, slot: usize, shade: Shade) -> (Shade, Option<Dot>) {
        match &self.graph {
            Some(graph) => (graph[slot], Dot::of(shade, self.geometry.owners() > 1)),
            None => (shade, None),
        }
    }

    /// The whole picture of these shades, which are the grid row by row.
    pub fn paint(&self, shades: &[Shade]) -> Raster {
        let backdrop = Backdrop::of(&self.geometry, self.zoom);
        let mut pieces = backdrop.0.iter();
        let mut raster = Raster::new(self.zoom.width, self.zoom.height);
        let mut painter = RowPainter::new(self.zoom, self.graph.is_some(), Ink::BACKGROUND);
        for row in 0..self.geometry.rows() {
            let Some(columns) = self.geometry.drawn_columns(row) else { continue };
            let slot = |column| row * self.geometry.columns + column;
            let drawn = columns.clone().filter(|&column| self.geometry.slots[slot(column)]);
            let cells: Vec<_> = drawn.map(|at| self.cell(row, at, shades[slot(at)])).collect();
            for line in painter.lines(&cells, &columns) {
                raster.append(pieces.next().expect("a piece comes before each line"));
                raster.append(line);
            }
        }
        pieces.for_each(|last| raster.append(last));
        raster
    }

    /// One rectangle around the cells that differ, clear everywhere else.
    pub fn paint_changes(&self, before: &[Shade], after: &[Shade]) -> Raster {
        let (zoom, changed) = (self.zoom, self.changed_cells(before, after));
        let Some((columns, rows)) = bounds(changed.iter().map(|cell| (cell.column, cell.row)))
        else {
            return Raster::clear(1, 1);
        };
        let mut raster = Raster::new(zoom.extent(columns.len()), zoom.extent(rows.len()));
        raster.left = zoom.x(self.geometry.left) + columns.start * zoom.pitch;
        raster.top = zoom.y(self.geometry.top) + rows.start * zoom.pitch;
        // About three runs for each line of pixels through a changed cell.
        raster.runs.reserve(3 * zoom.cell() * changed.len());
        let mut painter = RowPainter::new(zoom, self.graph.is_some(), Ink::CLEAR);
        let mut next_line = rows.start * zoom.pitch;
        for cells in changed.chunk_by(|left, right| left.row == right.row) {
            let top = cells[0].row * zoom.pitch;
            raster.push(Ink::CLEAR, raster.width * (top - next_line));
            painter.lines(cells, &columns).for_each(|line| raster.append(line));
            next_line = top + zoom.cell();
        }
        raster
    }

    /// Row by row.
    fn changed_cells(&self, before: &[Shade], after: &[Shade]) -> Vec<CellPaint> {
        let across = self.geometry.columns;
        let mut changed = Vec::with_capacity(zip(before, after).filter(|(a, b)| a != b).count());
        for (row, (before, after)) in zip(before.chunks(across), after.chunks(across)).enumerate() {
            for (column, (&old, &new)) in zip(before, after).enumerate() {
                if old != new {
                    let mut cell = self.cell(row, column, new);
                    if self.graph.is_some() {
                        // The larger of the old dot and the new one covers all that changes.
                        cell.within = self
                            .cell(row, column, max_by_key(old, new, |shade| shade.strength()))
                            .dot;
                    }
                    changed.push(cell);
                }
            }
        }
        changed
    }

    fn cell(&self, row: usize, column: usize, shade: Shade) -> CellPaint {
        let (square, dot) = self.square_and_dot(row * self.geometry.columns + column, shade);
        CellPaint { row, column, square, dot, within: None }
    }
}

/// The columns and rows of the smallest rectangle around some cells.
fn bounds(cells: impl Iterator<Item = (usize, usize)>) -> Option<(Range<usize>, Range<usize>)> {
    let cover = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    cells.map(|(x, y)| (x..x + 1, y..y + 1)).reduce(|a, b| (cover(a.0, b.0), cover(a.1, b.1)))
}
