//! One text's way across the board: which page shows in each generation, and how much of it.

use std::{iter::repeat_n, ops::Range, time::Duration};

use crate::art::{
    scene::Scene,
    spelling::{Page, typeset},
};

/// How long a front takes to bring the first page and each later one.
const FIRST_WIPE: Duration = Duration::from_millis(1700);
const LATER_WIPE: Duration = Duration::from_millis(480);
/// How long the last page stands still, and any other.
const LAST_STAY: Duration = Duration::from_millis(1900);
const STAY: Duration = Duration::from_millis(1250);
/// A page scrolls by a column in this time, or faster if it would take longer than `MAX_SCROLL`.
const COLUMN_TIME: Duration = Duration::from_millis(80);
const MAX_SCROLL: Duration = Duration::from_secs(16);
/// A board this wide can spare its first and last columns. They are whole weeks only in some
/// years, and a message should look the same on every graph.
const WIDE_BOARD: usize = 40;

/// What one generation shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cue {
    page: usize,
    scrolled: usize,
    /// How far the front that brings the page has come, from 0 to 1.
    pub wiped: f32,
}

pub(super) struct Script {
    area: Area,
    pages: Vec<Page>,
    pub cues: Vec<Cue>,
}

impl Script {
    /// `delay` is the time of a generation.
    pub fn new(text: &str, scene: &Scene, delay: Duration) -> Self {
        let area = Area::of(scene);
        let pages = typeset(text, area.columns.len(), area.rows.len());
        let steps = |time: Duration| time.as_millis().div_ceil(delay.as_millis()) as usize;
        let mut cues = Vec::new();
        for (page, Page { width, .. }) in pages.iter().enumerate() {
            let wipe = steps(if page == 0 { FIRST_WIPE } else { LATER_WIPE });
            let wiping = |step| Cue { page, scrolled: 0, wiped: step as f32 / wipe as f32 };
            cues.extend((1..=wipe).map(wiping));

            let shown_from = |scrolled| Cue { page, scrolled, wiped: 1.0 };
            let hidden = width - area.columns.len();
            if hidden > 0 {
                cues.extend(repeat_n(shown_from(0), steps(STAY)));
                // However slow the game, each letter has to be seen whole in some frame.
                let longest_jump = area.columns.len().div_ceil(3);
                let time = (COLUMN_TIME * hidden as u32).min(MAX_SCROLL);
                let jump = hidden.div_ceil(steps(time)).min(longest_jump);
                cues.extend((jump..hidden).step_by(jump).map(shown_from));
            }
            let stay = steps(if page + 1 == pages.len() { LAST_STAY } else { STAY });
            cues.extend(repeat_n(shown_from(hidden), stay));
        }
        Self { area, pages, cues }
    }

    /// Whether a letter covers a slot, which the cue's front has reached or not.
    /// `None` where the game still goes on.
    pub fn cell(&self, cue: Cue, x: usize, y: usize, is_wiped: bool) -> Option<bool> {
        let Area { columns, rows } = &self.area;
        let (page, scrolled) = if is_wiped {
            (&self.pages[cue.page], cue.scrolled)
        } else {
            let earlier = &self.pages[cue.page.checked_sub(1)?];
            (earlier, earlier.width - columns.len())
        };
        let is_inside = columns.contains(&x) && rows.contains(&y);
        Some(is_inside && page.has_cell(x - columns.start + scrolled, y - rows.start))
    }
}

/// A rectangle in which every slot has a day.
struct Area {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Area {
    /// Starts from the whole scene, and drops the side with the largest share of blanks until
    /// no side has any.
    fn of(scene: &Scene) -> Self {
        let margin = usize::from(scene.width >= WIDE_BOARD);
        let (mut columns, mut rows) = (margin..scene.width - margin, 0..scene.height());
        while !columns.is_empty() && !rows.is_empty() {
            let is_blank = |x: usize, y: usize| scene.days[y * scene.width + x].is_none();
            let in_column = |x| rows.clone().filter(|&y| is_blank(x, y)).count() * columns.len();
            let in_row = |y| columns.clone().filter(|&x| is_blank(x, y)).count() * rows.len();
            let [left, right] = [columns.start, columns.end - 1].map(in_column);
            let [top, bottom] = [rows.start, rows.end - 1].map(in_row);
            match left.max(right).max(top).max(bottom) {
                0 => break,
                most if most == left => columns.start += 1,
                most if most == right => columns.end -= 1,
                most if most == top => rows.start += 1,
                _ => rows.end -= 1,
            }
        }
        Self { columns, rows }
    }
}
