//! Turning shades into a raster: the whole picture, or only what changed.

use std::{ops::Range, sync::Arc};

use super::{Colours, Geometry, Ink, Raster, Size, backdrop::Backdrop, zoom::Zoom};
use crate::art::frame::Shade;

/// All that decides an image's pixels, but for its cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Picture {
    pub geometry: Arc<Geometry>,
    pub colours: Colours,
    zoom: Zoom,
}

impl Picture {
    pub fn new(geometry: Geometry, colours: Colours, size: Size) -> Self {
        Self { zoom: Zoom::new(&geometry, size), geometry: Arc::new(geometry), colours }
    }

    /// In the image's pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.zoom.width, self.zoom.height]
    }

    /// The lines of pixels in all cells. Painting and compressing take time in proportion.
    pub fn cell_lines(&self) -> usize {
        self.geometry.slots.len() * self.zoom.cell()
    }

    /// The whole picture of these shades, which are the grid row by row.
    pub fn paint(&self, shades: &[Shade]) -> Raster {
        let Geometry { columns: across, slots, .. } = &*self.geometry;
        let backdrop = Backdrop::of(&self.geometry, self.zoom);
        let mut pieces = backdrop.0.iter();
        let mut raster = Raster::new(self.zoom.width, self.zoom.height);
        for row in 0..self.geometry.rows() {
            let Some(columns) = self.geometry.drawn_columns(row) else { continue };
            let ink = |slot: usize| slots[slot].then(|| Ink::of(shades[slot]));
            let inks = columns.map(|column| ink(row * across + column));
            self.paint_row(inks, Ink::BACKGROUND, |line| {
                raster.append(pieces.next().expect("a piece comes before each line"));
                raster.append(line);
            });
        }
        pieces.for_each(|last| raster.append(last));
        raster
    }

    /// One rectangle around the cells that differ, clear everywhere else.
    pub fn paint_changes(&self, before: &[Shade], after: &[Shade]) -> Raster {
        let (zoom, across) = (self.zoom, self.geometry.columns);
        let changed = (0..after.len()).filter(|&slot| before[slot] != after[slot]);
        let Some((columns, rows)) = bounds(changed.map(|slot| (slot % across, slot / across)))
        else {
            return Raster::clear(1, 1);
        };
        let mut raster = Raster::new(zoom.extent(columns.len()), zoom.extent(rows.len()));
        raster.left = zoom.x(self.geometry.left) + columns.start * zoom.pitch;
        raster.top = zoom.y(self.geometry.top) + rows.start * zoom.pitch;
        for row in rows.clone() {
            if row > rows.start {
                raster.push(Ink::CLEAR, raster.width * (zoom.pitch - zoom.cell()));
            }
            let ink = |slot: usize| (before[slot] != after[slot]).then(|| Ink::of(after[slot]));
            let inks = columns.clone().map(|column| ink(row * across + column));
            self.paint_row(inks, Ink::CLEAR, |line| raster.append(line));
        }
        raster
    }

    /// Hands over each line of pixels through a row of cells, from the top.
    fn paint_row(
        &self,
        inks: impl ExactSizeIterator<Item = Option<Ink>> + Clone,
        between: Ink,
        mut take: impl FnMut(&Raster),
    ) {
        let (cell, pitch) = (self.zoom.cell(), self.zoom.pitch);
        let mut pixels = Raster::new(self.zoom.extent(inks.len()), 1);
        pixels.runs.reserve(2 * inks.len() + 1);
        // Lines differ only in the corners, so most are the one before.
        let mut painted_inset = None;
        for line in 0..cell {
            let inset = self.zoom.cell_inset(line);
            if painted_inset.replace(inset) != Some(inset) {
                pixels.runs.clear();
                let mut pen = 0;
                for (column, ink) in inks.clone().enumerate() {
                    if let Some(ink) = ink {
                        pixels.push(between, column * pitch + inset - pen);
                        pixels.push(ink, cell - 2 * inset);
                        pen = column * pitch + cell - inset;
                    }
                }
                pixels.push(between, pixels.width - pen);
            }
            take(&pixels);
        }
    }
}

/// The columns and rows of the smallest rectangle around some cells.
fn bounds(cells: impl Iterator<Item = (usize, usize)>) -> Option<(Range<usize>, Range<usize>)> {
    let cover = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    cells.map(|(x, y)| (x..x + 1, y..y + 1)).reduce(|a, b| (cover(a.0, b.0), cover(a.1, b.1)))
}
