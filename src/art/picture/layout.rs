//! The graph's geometry, in CSS pixels.

use std::ops::Range;

use jiff::ToSpan;

use crate::art::calendar::{Calendar, WEEKDAYS};

pub(crate) const CELL: usize = 10;
pub(crate) const PITCH: usize = 13;
pub(crate) const RADIUS: usize = 2;

pub(crate) const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
pub(crate) const MONTH_SIZE: usize = 10;
pub(crate) const MONTH_BASELINE: usize = 10;
/// Each labelled row, its label, and the label's baseline on the canvas.
pub(crate) const WEEKDAY_LABELS: [(usize, &str, usize); 3] =
    [(1, "Mon", 36), (3, "Wed", 62), (5, "Fri", 88)];
pub(crate) const WEEKDAY_SIZE: usize = 9;

/// Where one calendar's cells and labels go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub weeks: usize,
    pub labels: bool,
    /// Each month label's column, and its index in [`MONTHS`].
    pub months: Vec<(usize, usize)>,
    slots: Range<usize>,
}

impl Layout {
    pub fn new(calendar: &Calendar, labels: bool) -> Self {
        let months = if labels { months(calendar) } else { Vec::new() };
        Self { weeks: calendar.weeks(), labels, months, slots: calendar.slots() }
    }

    /// The left edge of a column.
    pub fn x(&self, column: usize) -> usize {
        usize::from(self.labels) * 24 + column * PITCH
    }

    /// The top edge of a row.
    pub fn y(&self, row: usize) -> usize {
        usize::from(self.labels) * 15 + row * PITCH
    }

    pub fn width(&self) -> usize {
        self.x(self.weeks - 1) + CELL
    }

    pub fn height(&self) -> usize {
        self.y(WEEKDAYS - 1) + CELL
    }

    /// Whether a slot holds a day, and so is drawn.
    pub fn has_day(&self, column: usize, row: usize) -> bool {
        self.slots.contains(&(column * WEEKDAYS + row))
    }
}

/// As on GitHub, a week belongs to the month of its first day, and a month is
/// named over its first week unless it has only one.
fn months(calendar: &Calendar) -> Vec<(usize, usize)> {
    let weeks: Vec<(usize, usize)> = (0..calendar.weeks())
        .map(|column| {
            let day = (column * WEEKDAYS).saturating_sub(calendar.slots().start);
            (column, (calendar.first() + (day as i64).days()).month() as usize - 1)
        })
        .collect();
    weeks
        .chunk_by(|a, b| a.1 == b.1)
        .filter(|month| month.len() > 1)
        .map(|month| month[0])
        .collect()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::life::Level;

    fn labels(first: jiff::civil::Date, days: usize) -> String {
        let calendar = Calendar::new(first, vec![Level::DEAD; days], None).unwrap();
        let labels = months(&calendar)
            .into_iter()
            .map(|(column, month)| format!("{}{column}", MONTHS[month]));
        labels.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn months_stand_over_the_weeks_that_github_puts_them_over() {
        assert_eq!(
            labels(date(2019, 1, 1), 365),
            "Jan0 Feb5 Mar9 Apr14 May18 Jun22 Jul27 Aug31 Sep35 Oct40 Nov44 Dec48"
        );
        // The one week of February 2024 has no room for a name.
        assert_eq!(
            labels(date(2024, 2, 25), 367),
            "Mar1 Apr6 May10 Jun14 Jul19 Aug23 Sep27 Oct32 Nov36 Dec40 Jan45 Feb49"
        );
    }
}
