//! Turning shades into a raster: the whole picture, or only what changed.

use std::{cmp::max_by_key, ops::Range, sync::Arc};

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
            let cells = self.cells(shades, row, &columns, |slot| self.geometry.slots[slot]);
            for line in painter.lines(&cells, columns.len()) {
                raster.append(pieces.next().expect("a piece comes before each line"));
                raster.append(line);
            }
        }
        pieces.for_each(|last| raster.append(last));
        raster
    }

    /// One rectangle around the cells that differ, clear everywhere else.
    pub fn paint_changes(&self, before: &[Shade], after: &[Shade]) -> Raster {
        let (zoom, across) = (self.zoom, self.geometry.columns);
        let differs = |slot: usize| before[slot] != after[slot];
        let changed = (0..after.len()).filter(|&slot| differs(slot));
        let Some((columns, rows)) = bounds(changed.map(|slot| (slot % across, slot / across)))
        else {
            return Raster::clear(1, 1);
        };
        let mut raster = Raster::new(zoom.extent(columns.len()), zoom.extent(rows.len()));
        raster.left = zoom.x(self.geometry.left) + columns.start * zoom.pitch;
        raster.top = zoom.y(self.geometry.top) + rows.start * zoom.pitch;
        // About three runs for each line of pixels through a changed cell.
        raster
            .runs
            .reserve(3 * zoom.cell() * (0..after.len()).filter(|&slot| differs(slot)).count());
        let mut painter = RowPainter::new(zoom, self.graph.is_some(), Ink::CLEAR);
        for row in rows.clone() {
            if row > rows.start {
                raster.push(Ink::CLEAR, raster.width * (zoom.pitch - zoom.cell()));
            }
            let mut cells = self.cells(after, row, &columns, differs);
            for cell in &mut cells {
                // The larger of the old dot and the new one covers all that changes.
                let slot = row * across + columns.start + cell.column;
                let larger = max_by_key(before[slot], after[slot], |shade| shade.strength());
                cell.within = self.square_and_dot(slot, larger).1;
            }
            painter.lines(&cells, columns.len()).for_each(|line| raster.append(line));
        }
        raster
    }

    /// The cells of a row's slots that are to be painted.
    fn cells(
        &self,
        shades: &[Shade],
        row: usize,
        columns: &Range<usize>,
        is_painted: impl Fn(usize) -> bool,
    ) -> Vec<CellPaint> {
        let first = row * self.geometry.columns + columns.start;
        let mut cells = Vec::with_capacity(columns.len());
        for slot in (first..first + columns.len()).filter(|&slot| is_painted(slot)) {
            let (square, dot) = self.square_and_dot(slot, shades[slot]);
            cells.push(CellPaint { column: slot - first, square, dot, within: None });
        }
        cells
    }
}

/// The columns and rows of the smallest rectangle around some cells.
fn bounds(cells: impl Iterator<Item = (usize, usize)>) -> Option<(Range<usize>, Range<usize>)> {
    let cover = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    cells.map(|(x, y)| (x..x + 1, y..y + 1)).reduce(|a, b| (cover(a.0, b.0), cover(a.1, b.1)))
}
