//! Working out a scene's geometry: margins, labels, a contest's scoreboard and the caption.

use super::{
    Look,
    geometry::{Fill, Geometry, Mark, PITCH, Text, extent},
    scoreboard::{Scoreboard, with_gap_below},
    text::{room_for, width_in_any_font},
};
use crate::art::{
    frame::Shade,
    scene::{Label, Place, Scene},
};

/// The room that labels take: above or below columns, beside rows, and beside bands.
const COLUMN_LABELS: usize = 15;
const ROW_LABELS: usize = 24;
const BAND_LABELS: usize = 28;
const BRACKETS: usize = 8;

/// Of a scoreboard.
const NAME_SIZE: u8 = 11;
const MAX_NAME_COLUMNS: usize = 14;
const MIN_BAR_COLUMNS: usize = 10;

impl Geometry {
    pub fn new(scene: &Scene, look: &Look) -> Self {
        let padding = look.padding;
        let margin = |room: fn(&Label) -> usize| scene.labels.iter().map(room).fold(0, usize::max);
        let left = margin(|label| match label.place {
            Place::BesideRow(_) => ROW_LABELS,
            Place::BesideBand(_) if label.text.is_empty() => BRACKETS,
            Place::BesideBand(_) => BAND_LABELS + BRACKETS,
            _ => 0,
        });
        let top = margin(|label| match label.place {
            Place::AboveColumn(_) => COLUMN_LABELS,
            _ => 0,
        });
        let below = margin(|label| match label.place {
            Place::BelowColumn(_) => COLUMN_LABELS,
            _ => 0,
        });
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
            geometry.add_caption(&scene.caption, !scene.is_contest(), look.canvas.is_some());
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
                let fill = match (scene.is_contest(), scene.dots) {
                    (false, _) => Fill::Faint,
                    (true, false) => Fill::Shade(Shade::new(band.owner, 4)),
                    (true, true) => Fill::Dot(band.owner.into()),
                };
                let (x, width) = (self.left - BRACKETS, if scene.is_contest() { 3 } else { 2 });
                self.marks.push(Mark { x, y: y + 2, width, height: height - 4, radius: 1, fill });
                (padding, y + height / 2 + 4, 10)
            }
        };
        if !text.is_empty() {
            self.texts.push(Text::new(text.clone(), x, baseline, size));
        }
    }

    fn add_scoreboard(&mut self, names: &[String]) {
        let room = (MAX_NAME_COLUMNS - 1) * PITCH;
        let names = room_for(NAME_SIZE, room).shortened_apart(names);
        let widest =
            names.iter().map(|name| width_in_any_font(name, NAME_SIZE)).fold(0, usize::max);
        let (board_columns, name_columns) = (self.columns, (widest + 6).div_ceil(PITCH));
        self.columns = board_columns.max(name_columns + MIN_BAR_COLUMNS);
        self.slots = with_gap_below(&self.slots, board_columns, self.columns);
        self.scoreboard =
            Some(Scoreboard { contestants: names.len(), board_columns, name_columns });
        for name in names {
            self.texts.push(Text::new(name, self.left, self.y(self.rows()) + 9, NAME_SIZE));
            self.slots.extend((0..self.columns).map(|column| column >= name_columns));
        }
    }
}
