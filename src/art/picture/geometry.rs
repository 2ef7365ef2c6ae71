//! Where everything goes, in CSS pixels.

use std::{borrow::Cow, ops::Range};

use super::scoreboard::Scoreboard;
use crate::art::{
    frame::{Frame, Shade},
    scene::{Label, Place, Scene},
};

pub(crate) const CELL: usize = 10;
pub(crate) const PITCH: usize = 13;
pub(crate) const RADIUS: usize = 2;

/// The room that labels take: above or below columns, beside rows, and beside bands.
const COLUMN_LABELS: usize = 15;
const ROW_LABELS: usize = 24;
const BAND_LABELS: usize = 28;
const BRACKETS: usize = 8;

/// One grid of cells, and what stands still around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Geometry {
    pub width: usize,
    pub height: usize,
    /// The first cell's corner.
    pub left: usize,
    pub top: usize,
    pub columns: usize,
    /// Whether each slot is drawn, row by row.
    pub slots: Vec<bool>,
    pub texts: Vec<Text>,
    pub marks: Vec<Mark>,
    pub(super) scoreboard: Option<Scoreboard>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Text {
    pub text: Cow<'static, str>,
    /// Where it starts, or with `ends_at_x` where it ends.
    pub x: usize,
    pub baseline: usize,
    pub size: u8,
    pub ends_at_x: bool,
}

impl Text {
    pub(super) fn new(
        text: impl Into<Cow<'static, str>>,
        x: usize,
        baseline: usize,
        size: u8,
    ) -> Self {
        Self { text: text.into(), x, baseline, size, ends_at_x: false }
    }
}

/// A rectangle that never changes: a band's bracket, or a cell of the legend.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mark {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
    pub radius: usize,
    pub fill: Fill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fill {
    Shade(Shade),
    /// The labels' colour, faintly.
    Faint,
}

/// The length of this many cells in a row, without the gap after the last.
pub(super) const fn extent(cells: usize) -> usize {
    cells * PITCH - (PITCH - CELL)
}

impl Geometry {
    pub fn new(scene: &Scene, padding: usize) -> Self {
        let margin = |room: fn(&Label) -> usize| scene.labels.iter().map(room).fold(0, usize::max);
        let left = margin(|label| match label.place {
            Place::BesideRow(_) => ROW_LABELS,
            Place::BesideBand(_) if label.text.is_empty() => BRACKETS,
            Place::BesideBand(_) => BAND_LABELS + BRACKETS,
            _ => 0,
        });
        let top = margin(|l| COLUMN_LABELS * usize::from(matches!(l.place, Place::AboveColumn(_))));
        let below =
            margin(|l| COLUMN_LABELS * usize::from(matches!(l.place, Place::BelowColumn(_))));
        let mut geometry = Self {
            left: padding + left,
            top: padding + top,
            columns: scene.width,
            slots: scene.days.iter().map(Option::is_some).collect(),
            texts: Vec::with_capacity(scene.labels.len()),
            ..Self::default()
        };
        scene.labels.iter().for_each(|label| geometry.add_label(label, scene, padding));
        if scene.is_contest() {
            geometry.add_scoreboard(&scene.contestants);
        }
        geometry.width = geometry.left + extent(geometry.columns);
        geometry.height = geometry.top + extent(geometry.rows()) + below;
        if !scene.caption.is_empty() {
            geometry.add_caption(&scene.caption, !scene.is_contest());
        }
        Self { width: geometry.width + padding, height: geometry.height + padding, ..geometry }
    }

    fn add_label(&mut self, Label { place, text }: &Label, scene: &Scene, padding: usize) {
        let (x, baseline, size) = match *place {
            Place::AboveColumn(column) => (self.x(column), self.top - 5, 10),
            Place::BelowColumn(column) => (self.x(column), self.y(scene.height()) + 9, 10),
            Place::BesideRow(row) => (padding, self.y(row) + 8, 9),
            Place::BesideBand(band) => {
                let band = &scene.bands[band];
                let (y, height) = (self.y(band.rows.start), extent(band.rows.len()));
                let owners_colour = Fill::Shade(Shade::new(band.owner, 4));
                let fill = if scene.is_contest() { owners_colour } else { Fill::Faint };
                let (x, width) = (self.left - BRACKETS, if scene.is_contest() { 3 } else { 2 });
                self.marks.push(Mark { x, y: y + 2, width, height: height - 4, radius: 1, fill });
                (padding, y + height / 2 + 4, 10)
            }
        };
        if !text.is_empty() {
            self.texts.push(Text::new(text.clone(), x, baseline, size));
        }
    }

    pub fn rows(&self) -> usize {
        self.slots.len() / self.columns
    }

    /// How many people's shades it shows.
    pub fn owners(&self) -> usize {
        self.scoreboard.as_ref().map_or(1, Scoreboard::contestants)
    }

    /// The left edge of a column.
    pub fn x(&self, column: usize) -> usize {
        self.left + column * PITCH
    }

    /// The top edge of a row.
    pub fn y(&self, row: usize) -> usize {
        self.top + row * PITCH
    }

    /// The columns from a row's first drawn slot to its last. `None` if it has none.
    pub(super) fn drawn_columns(&self, row: usize) -> Option<Range<usize>> {
        let slots = &self.slots[row * self.columns..][..self.columns];
        Some(slots.iter().position(|&drawn| drawn)?..slots.iter().rposition(|&drawn| drawn)? + 1)
    }

    /// A scene's frame with a shade for every slot of this grid, a scoreboard's too.
    pub fn complete(&self, frame: Frame) -> Frame {
        match &self.scoreboard {
            Some(scoreboard) => Frame { shades: scoreboard.shades(&frame, self.columns), ..frame },
            None => frame,
        }
    }
}
