//! Turning a generation into a raster: the whole picture, or only what changed.

use std::{ops::Range, sync::OnceLock};

use super::{
    CELL, Ink, Layout, MONTH_BASELINE, MONTH_SIZE, MONTHS, PITCH, RADIUS, Raster, WEEKDAY_LABELS,
    WEEKDAY_SIZE, text,
};
use crate::{art::calendar::WEEKDAYS, life::Level};

/// A month's name may take two weeks, less the gap after the second.
const MONTH_WIDTH: usize = PITCH + CELL;

/// Every label at one scale, as rows of pixels. All viewers share them.
struct Lettering {
    months: [Vec<Raster>; 12],
    weekdays: [Vec<Raster>; 3],
}

impl Lettering {
    fn at(scale: usize, layout: &Layout) -> &'static Self {
        static SCALES: [OnceLock<Lettering>; 4] = [const { OnceLock::new() }; 4];
        SCALES[scale - 1].get_or_init(|| Self {
            months: MONTHS.map(|name| {
                let room = (MONTH_WIDTH * scale, layout.y(0) * scale);
                text::line(name, MONTH_SIZE * scale, MONTH_BASELINE * scale, room)
            }),
            weekdays: WEEKDAY_LABELS.map(|(row, name, baseline)| {
                let room = (layout.x(0) * scale, CELL * scale);
                text::line(name, WEEKDAY_SIZE * scale, (baseline - layout.y(row)) * scale, room)
            }),
        })
    }
}

/// How many pixels the rounded corners take from each end of a cell's line.
/// Corners are not blended, so that they suit any background and keep the palette small.
pub(super) fn inset(line: usize, scale: usize) -> usize {
    let radius = RADIUS * scale;
    let from_edge = line.min(CELL * scale - 1 - line);
    // Distances from the corner's centre to pixel centres, in half pixels.
    let distance = |pixel: usize| (2 * (radius - pixel) - 1).pow(2);
    (0..radius)
        .filter(|&x| from_edge < radius && distance(x) + distance(from_edge) > (2 * radius).pow(2))
        .count()
}

/// The part of the grid that a raster covers, and what to paint there.
struct Patch<F> {
    columns: Range<usize>,
    rows: Range<usize>,
    scale: usize,
    between: Ink,
    ink: F,
}

impl<F: Fn(usize, usize) -> Option<Ink>> Patch<F> {
    /// `margin` paints what lies left of each line of each row.
    fn paint(&self, raster: &mut Raster, margin: impl Fn(&mut Raster, usize, usize)) {
        let (cell, pitch) = (CELL * self.scale, PITCH * self.scale);
        let width = self.columns.len() * pitch - (pitch - cell);
        let mut pixels = Raster::new(width, 1);
        for row in self.rows.clone() {
            if row > self.rows.start {
                raster.push(self.between, raster.width * (pitch - cell));
            }
            let mut drawn_with = None;
            for line in 0..cell {
                let inset = inset(line, self.scale);
                if drawn_with.replace(inset) != Some(inset) {
                    pixels.runs.clear();
                    let mut pen = 0;
                    for (index, column) in self.columns.clone().enumerate() {
                        if let Some(ink) = (self.ink)(column, row) {
                            pixels.push(self.between, index * pitch + inset - pen);
                            pixels.push(ink, cell - 2 * inset);
                            pen = index * pitch + cell - inset;
                        }
                    }
                    pixels.push(self.between, width - pen);
                }
                margin(raster, row, line);
                raster.append(&pixels);
            }
        }
    }
}

impl Layout {
    /// The whole picture of `cells`, which are the grid row by row.
    pub fn paint(&self, cells: &[Level], scale: usize) -> Raster {
        let mut raster = Raster::new(self.width() * scale, self.height() * scale);
        let lettering = self.labels.then(|| Lettering::at(scale, self));
        if let Some(lettering) = lettering {
            for line in 0..self.y(0) * scale {
                let mut pen = 0;
                for &(column, month) in &self.months {
                    raster.push(Ink::BACKGROUND, self.x(column) * scale - pen);
                    raster.append(&lettering.months[month][line]);
                    pen = (self.x(column) + MONTH_WIDTH) * scale;
                }
                raster.push(Ink::BACKGROUND, raster.width - pen);
            }
        }
        let ink = |column, row| {
            self.has_day(column, row).then(|| Ink::level(cells[row * self.weeks + column]))
        };
        let patch = Patch {
            columns: 0..self.weeks,
            rows: 0..WEEKDAYS,
            scale,
            between: Ink::BACKGROUND,
            ink,
        };
        patch.paint(&mut raster, |raster, row, line| {
            match lettering.zip(WEEKDAY_LABELS.iter().position(|label| label.0 == row)) {
                Some((lettering, label)) => raster.append(&lettering.weekdays[label][line]),
                None => raster.push(Ink::BACKGROUND, self.x(0) * scale),
            }
        });
        raster
    }

    /// One rectangle around the cells that differ, clear everywhere else.
    pub fn paint_changes(&self, before: &[Level], after: &[Level], scale: usize) -> Raster {
        let changed = (0..after.len())
            .filter(|&i| before[i] != after[i])
            .map(|i| (i % self.weeks, i / self.weeks));
        let grow = |range: Range<usize>, by: Range<usize>| {
            range.start.min(by.start)..range.end.max(by.end)
        };
        let bounds = changed
            .map(|(x, y)| (x..x + 1, y..y + 1))
            .reduce(|a, b| (grow(a.0, b.0), grow(a.1, b.1)));
        let Some((columns, rows)) = bounds else {
            return Raster::clear(1, 1);
        };
        let span = |cells: &Range<usize>| ((cells.len() - 1) * PITCH + CELL) * scale;
        let mut raster = Raster::new(span(&columns), span(&rows));
        (raster.left, raster.top) = (self.x(columns.start) * scale, self.y(rows.start) * scale);
        let ink = |column, row| {
            let i = row * self.weeks + column;
            (before[i] != after[i]).then(|| Ink::level(after[i]))
        };
        Patch { columns, rows, scale, between: Ink::CLEAR, ink }.paint(&mut raster, |_, _, _| {});
        raster
    }
}
