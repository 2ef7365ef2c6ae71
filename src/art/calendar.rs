//! A year of contribution levels, and where each day sits in the grid.

use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, Serialize};

use crate::life::{Board, Game, Level};

/// Rows of the grid: Sunday is on top.
pub(crate) const WEEKDAYS: usize = 7;
/// A leap year that starts on a Saturday touches this many weeks.
const MOST_WEEKS: usize = 54;
const FEWEST_DAYS: usize = 365;

/// Forges count days in UTC.
pub(crate) fn today() -> Date {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}

/// A whole year of consecutive days, each with a level from 0 to 4.
///
/// With serde it reads and writes the JSON route's `first`, `levels` and `total`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Calendar {
    first: Date,
    levels: Vec<Level>,
    total: Option<u64>,
}

/// Why a text or a set of days is not a [`Calendar`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CalendarError(pub(crate) String);

impl Calendar {
    pub(crate) fn new(
        first: Date,
        levels: Vec<Level>,
        total: Option<u64>,
    ) -> Result<Self, CalendarError> {
        let calendar = Self { first, levels, total };
        let days = calendar.levels.len();
        if days < FEWEST_DAYS || calendar.weeks() > MOST_WEEKS {
            return Err(CalendarError(format!("it has {days} days, which is not a year")));
        }
        if !(1..9998).contains(&first.year()) {
            return Err(CalendarError(format!("its first day, {first}, is out of range")));
        }
        Ok(calendar)
    }

    /// Places days by their dates, which must leave no gap.
    pub(crate) fn from_days(
        mut days: Vec<(Date, Level)>,
        total: Option<u64>,
    ) -> Result<Self, CalendarError> {
        days.sort_unstable();
        let Some(&(first, _)) = days.first() else {
            return Err(CalendarError("it holds no days".into()));
        };
        for pair in days.windows(2) {
            let (day, next) = (pair[0].0, pair[1].0);
            if day == next {
                return Err(CalendarError(format!("it has {day} twice")));
            }
            if day.tomorrow().ok() != Some(next) {
                return Err(CalendarError(format!("it has a gap after {day}")));
            }
        }
        Self::new(first, days.into_iter().map(|(_, level)| level).collect(), total)
    }

    /// A made-up year, the same every time: busy weekdays, a holiday and two sprints.
    pub fn demo() -> Self {
        const SEED: u64 = 4;
        let mut random = oorandom::Rand32::new(SEED);
        let levels = (0..53 * WEEKDAYS).map(|day| {
            let pace = match day / WEEKDAYS {
                29 | 30 => 8,
                9..=15 | 38..=45 => 90,
                _ => 58,
            };
            let pace = if matches!(day % WEEKDAYS, 0 | 6) { pace / 2 } else { pace };
            let active = random.rand_range(0..100) < pace;
            let effort = random.rand_range(0..pace + 30) as usize / 28;
            if active { Level::ALL[1 + effort.min(3)] } else { Level::DEAD }
        });
        Self { first: Date::constant(2024, 12, 29), levels: levels.collect(), total: None }
    }

    /// The level of each day, oldest first.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The year's contributions, if the forge stated a total.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    pub(crate) fn first(&self) -> Date {
        self.first
    }

    pub(crate) fn last(&self) -> Date {
        self.first + (self.levels.len() as i64 - 1).days()
    }

    /// The number of columns.
    pub(crate) fn weeks(&self) -> usize {
        self.slots().end.div_ceil(WEEKDAYS)
    }

    /// The slots that hold a day, counting down each column from the top left.
    pub(crate) fn slots(&self) -> std::ops::Range<usize> {
        let before = self.first.weekday().to_sunday_zero_offset() as usize;
        before..before + self.levels.len()
    }

    /// Each day as `(column, row, level)`.
    pub(crate) fn days(&self) -> impl Iterator<Item = (usize, usize, Level)> {
        self.slots()
            .zip(&self.levels)
            .map(|(slot, &level)| (slot / WEEKDAYS, slot % WEEKDAYS, level))
    }

    /// The `(column, row)` of each slot before the first day and after the last.
    pub(crate) fn blanks(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let slots = self.slots();
        let blanks = (0..slots.start).chain(slots.end..self.weeks() * WEEKDAYS);
        blanks.map(|slot| (slot / WEEKDAYS, slot % WEEKDAYS))
    }

    /// A board with a cell for each day, in the colour that `seed` gives its level.
    pub(crate) fn board(&self, game: Game, seed: impl Fn(Level) -> Level) -> Board {
        let mut board = Board::new(self.weeks(), WEEKDAYS, game);
        self.days().for_each(|(x, y, level)| board.set(x, y, seed(level)));
        board
    }
}

#[derive(Serialize, Deserialize)]
struct Written {
    first: Date,
    levels: String,
    total: Option<u64>,
}

impl From<Calendar> for Written {
    fn from(Calendar { first, levels, total }: Calendar) -> Self {
        Self {
            first,
            levels: levels.iter().map(|level| char::from(b'0' + level.get())).collect(),
            total,
        }
    }
}

impl TryFrom<Written> for Calendar {
    type Error = CalendarError;

    fn try_from(written: Written) -> Result<Self, CalendarError> {
        let levels = written.levels.chars().map(|digit| {
            let level = digit.to_digit(5).map(|level| Level::ALL[level as usize]);
            level.ok_or_else(|| CalendarError(format!("{digit:?} is not a level from 0 to 4")))
        });
        Self::new(written.first, levels.collect::<Result<_, _>>()?, written.total)
    }
}
