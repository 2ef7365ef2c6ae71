//! The lines under the grid: who, how much and when, with a legend of the levels.

use super::{
    CELL, Fill, Geometry, PITCH, RADIUS,
    geometry::{Mark, Text, extent},
    text::{shortened, width_in_any_font},
};
use crate::art::frame::Shade;

const SIZE: u8 = 11;
const GAP_ABOVE: usize = 5;
const LEADING: usize = 16;
/// Of a line, from its baseline down.
const DESCENT: usize = 3;
/// A narrower grid is widened to this.
const NARROWEST: usize = 160;
/// "Less" and "More" each take this much, with the gap to the cells between them.
const LEGEND_WORD: usize = 33;
const LEGEND: usize = 2 * LEGEND_WORD + extent(5);
const LEGEND_SIZE: u8 = 10;

impl Geometry {
    pub(super) fn add_caption(&mut self, phrases: &[String], with_legend: bool) {
        self.width = self.width.max(self.left + NARROWEST);
        self.height += GAP_ABOVE;
        let room = self.width - self.left;
        let beside_legend = room - if with_legend { LEGEND + PITCH } else { 0 };
        let fits_beside = |line: &String| width_in_any_font(line, SIZE) <= beside_legend;
        let mut all = lines(phrases, room);
        if let Some((last, others)) =
            phrases.split_last().filter(|_| !all.last().is_some_and(fits_beside))
        {
            // The legend needs another line, which the last phrase shares if it can.
            all = match fits_beside(last) {
                true => [lines(others, room), vec![last.clone()]].concat(),
                false => [all, vec![String::new()]].concat(),
            };
        }
        for line in all {
            self.height += LEADING;
            self.texts.push(Text::new(line, self.left, self.height - DESCENT, SIZE));
        }
        if with_legend {
            self.add_legend(self.width - LEGEND, self.height - DESCENT);
        }
    }

    fn add_legend(&mut self, left: usize, baseline: usize) {
        let cells = left + LEGEND_WORD;
        for (place, shade) in Shade::all(1).enumerate() {
            let (x, y, fill) = (cells + place * PITCH, baseline + 1 - CELL, Fill::Shade(shade));
            self.marks.push(Mark { x, y, width: CELL, height: CELL, radius: RADIUS, fill });
        }
        let less = Text::new("Less", cells - 5, baseline, LEGEND_SIZE);
        let more = Text::new("More", cells + extent(5) + 5, baseline, LEGEND_SIZE);
        self.texts.extend([Text { ends_at_x: true, ..less }, more]);
    }
}

/// As many phrases to a line as fit.
fn lines(phrases: &[String], room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for phrase in phrases {
        let longer = lines.last().map(|line| format!("{line} · {phrase}"));
        match longer.filter(|line| width_in_any_font(line, SIZE) <= room) {
            Some(longer) => *lines.last_mut().expect("it was just read") = longer,
            None => lines.push(shortened(phrase, SIZE, room)),
        }
    }
    lines
}
