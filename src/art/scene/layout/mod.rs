//! The ways of placing days on a grid, one to a file.

mod career;
mod contest;
mod split;
mod square;
mod weeks;

pub(crate) use weeks::WeekStart;

use super::{Band, Scene};
use crate::{
    art::calendar::{Calendar, Graph},
    life::Level,
};

type Arrange = fn(&Calendar, WeekStart) -> Scene;

/// The layouts of one calendar, by the names that the `layout` parameter takes. The first is the default.
const LAYOUTS: &[(&str, Arrange)] =
    &[("calendar", weeks::arrange), ("split", split::arrange), ("square", square::arrange)];

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// A line of the table of layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout(usize);

impl Layout {
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        LAYOUTS.iter().enumerate().map(|(line, (name, _))| (*name, Self(line)))
    }

    /// Several people, or several years, have a layout of their own.
    pub(super) fn arrange(self, people: &[Graph], week_start: WeekStart) -> Scene {
        match people {
            [person] if person.years.len() == 1 => LAYOUTS[self.0].1(person.latest(), week_start),
            [person] => career::arrange(person, week_start),
            _ => contest::arrange(people, week_start),
        }
    }
}

fn month_name(calendar: &Calendar, day: usize) -> &'static str {
    MONTHS[calendar.date(day).month() as usize - 1]
}

impl Scene {
    fn with_width(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// Adds rows at the bottom. `day` gives the level at a column and a row of the band.
    fn add_band(&mut self, rows: usize, owner: u8, day: impl Fn(usize, usize) -> Option<Level>) {
        let top = self.height();
        self.bands.push(Band { rows: top..top + rows, owner });
        self.days.reserve_exact(rows * self.width);
        for row in 0..rows {
            self.days.extend((0..self.width).map(|column| day(column, row)));
        }
    }
}
