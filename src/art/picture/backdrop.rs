//! Everything but the cells, as runs of ink. Lettering is slow, so all pictures that have the
//! same geometry share one backdrop.

use std::sync::{Arc, LazyLock};

use moka::sync::Cache;

use super::{
    Fill, Geometry, Ink, Raster,
    geometry::{Mark, Text},
    text,
    zoom::{Zoom, inset},
};

const CACHE_BYTES: u64 = 4 << 20;

/// The pixels before each line of cells, in reading order, and those after the last.
pub(super) struct Backdrop(pub Vec<Raster>);

type Key = (Arc<Geometry>, Zoom);

impl Backdrop {
    pub fn of(geometry: &Arc<Geometry>, zoom: Zoom) -> Arc<Self> {
        static SHARED: LazyLock<Cache<Key, Arc<Backdrop>>> = LazyLock::new(|| {
            let weigh = |_: &Key, backdrop: &Arc<Backdrop>| backdrop.bytes() as u32;
            Cache::builder().max_capacity(CACHE_BYTES).weigher(weigh).build()
        });
        SHARED.get_with((Arc::clone(geometry), zoom), || Arc::new(Self::paint(geometry, zoom)))
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|piece| size_of::<Raster>() + size_of_val(&piece.runs[..])).sum()
    }

    fn paint(geometry: &Geometry, zoom: Zoom) -> Self {
        let mut sheet = Sheet { zoom, rows: vec![None; zoom.height] };
        geometry.texts.iter().for_each(|text| sheet.letter(text));
        geometry.marks.iter().for_each(|mark| sheet.mark(mark));
        let (mut pieces, mut pen) = (Vec::new(), 0);
        for row in 0..geometry.rows() {
            let Some(columns) = geometry.drawn_columns(row) else { continue };
            let left = zoom.x(geometry.left) + columns.start * zoom.pitch;
            let top = zoom.y(geometry.top) + row * zoom.pitch;
            for y in top..top + zoom.cell() {
                let cells_start = y * zoom.width + left;
                pieces.push(sheet.runs(pen, cells_start));
                pen = cells_start + zoom.extent(columns.len());
            }
        }
        pieces.push(sheet.runs(pen, zoom.width * zoom.height));
        Self(pieces)
    }
}

/// The image's pixels. A row that is only background takes no memory.
struct Sheet {
    zoom: Zoom,
    rows: Vec<Option<Vec<Ink>>>,
}

impl Sheet {
    fn set(&mut self, x: usize, y: usize, ink: Ink) {
        let width = self.zoom.width;
        if let Some(row) = self.rows.get_mut(y).filter(|_| x < width && ink != Ink::BACKGROUND) {
            row.get_or_insert_with(|| vec![Ink::BACKGROUND; width])[x] = ink;
        }
    }

    fn letter(&mut self, text: &Text) {
        let size = self.zoom.length(text.size.into());
        let before_x = if text.ends_at_x { text::width(&text.text, size) } else { 0 };
        let left = self.zoom.x(text.x).saturating_sub(before_x);
        let top = self.zoom.y(text.baseline).saturating_sub(size);
        let lettering = text::letter(&text.text, size);
        for (y, row) in lettering.coverage.chunks(lettering.width).enumerate() {
            for (x, &covered) in row.iter().enumerate() {
                self.set(left + x, top + y, Ink::label(covered));
            }
        }
    }

    fn mark(&mut self, mark: &Mark) {
        let (left, top) = (self.zoom.x(mark.x), self.zoom.y(mark.y));
        let [width, height, radius] =
            [mark.width, mark.height, mark.radius].map(|l| self.zoom.length(l));
        let ink = match mark.fill {
            Fill::Shade(shade) => Ink::of(shade),
            Fill::Dot(colour) => Ink::dot(colour),
            Fill::Faint => Ink::label(Ink::FAINT),
        };
        for y in 0..height {
            let inset = inset(y, height, radius);
            (inset..width - inset).for_each(|x| self.set(left + x, top + y, ink));
        }
    }

    /// The pixels from one place in reading order up to another.
    fn runs(&self, start: usize, end: usize) -> Raster {
        let (mut runs, width) = (Raster::new(0, 0), self.zoom.width);
        for y in start / width..end.div_ceil(width) {
            let columns = start.saturating_sub(y * width)..(end - y * width).min(width);
            match &self.rows[y] {
                Some(row) => {
                    row[columns].chunk_by(Ink::eq).for_each(|run| runs.push(run[0], run.len()))
                }
                None => runs.push(Ink::BACKGROUND, columns.len()),
            }
        }
        runs.runs.shrink_to_fit();
        runs
    }
}
