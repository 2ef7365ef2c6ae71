//! Days and their contribution levels: one calendar, what else a forge knows of it, and whose it is.

mod activity;
mod demo;
mod graphs;
pub(crate) mod levels;
mod zone;

pub(crate) use activity::Activity;
pub(crate) use demo::{DEMO_PEOPLE, FIRST_DEMO_YEAR};
pub(crate) use graphs::{Graph, Graphs, Span};
use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, Serialize, de::IgnoredAny};
pub(crate) use zone::Zone;

use crate::life::Level;

/// The most calendars that one picture draws on.
pub(crate) const MOST_CALENDARS: usize = 24;
/// A leap year that starts on a Saturday touches this many weeks.
const MOST_WEEKS: usize = 54;
const FEWEST_DAYS: usize = 365;

/// Forges count days in UTC.
pub(crate) fn today() -> Date {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}

/// Consecutive days, each with a level from 0 to 4. A forge gives a whole year of them.
///
/// With serde it reads and writes the JSON route's `first`, `levels` and `total`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Calendar {
    first: Date,
    /// Never empty.
    levels: Vec<Level>,
    total: Option<u64>,
}

/// Why a text or a set of days is not a [`Calendar`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CalendarError(pub(crate) String);

impl Calendar {
    /// A whole year.
    pub(crate) fn new(
        first: Date,
        levels: Vec<Level>,
        total: Option<u64>,
    ) -> Result<Self, CalendarError> {
        let calendar = Self { first, levels, total };
        let days = calendar.levels.len();
        if days < FEWEST_DAYS || calendar.is_over_a_year() {
            return Err(CalendarError(format!("it has {days} days, which is not a year")));
        }
        calendar.checked()
    }

    /// Refuses a span on which sums of dates could overflow.
    fn checked(self) -> Result<Self, CalendarError> {
        let (first, days) = (self.first, self.levels.len());
        if !(1..=MOST_CALENDARS * 366).contains(&days) {
            let cause = format!("it has {days} days, and not from a day to {MOST_CALENDARS} years");
            return Err(CalendarError(cause));
        }
        let more_years = (days / (MOST_WEEKS * 7 + 1)) as i16 * 2;
        if !(1..9998 - more_years).contains(&first.year()) {
            return Err(CalendarError(format!("its first day, {first}, is out of range")));
        }
        Ok(self)
    }

    /// Places a year's days by their dates, which must leave no gap.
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
        self.date(self.levels.len() - 1)
    }

    /// The date of the day at this index of [`levels`](Self::levels).
    pub(crate) fn date(&self, index: usize) -> Date {
        self.first + jiff::SignedDuration::from_hours(24 * index as i64)
    }

    /// How many days a date is after the first, or `None` if it is before.
    fn index(&self, date: Date) -> Option<usize> {
        usize::try_from(date.duration_since(self.first).as_hours() / 24).ok()
    }

    /// The first day of the last `months` months.
    fn start_of_last(&self, months: u8) -> Date {
        self.last() + 1.day() - i64::from(months).months()
    }

    pub(crate) fn is_over_a_year(&self) -> bool {
        let days_before = self.first.weekday().to_sunday_zero_offset() as usize;
        days_before + self.levels.len() > MOST_WEEKS * 7
    }
}

#[derive(Serialize, Deserialize)]
struct Written {
    first: Date,
    levels: String,
    total: Option<u64>,
    /// Only the JSON route writes it, and its answer may span some months or many years.
    #[serde(skip_serializing)]
    board: Option<IgnoredAny>,
}

impl From<Calendar> for Written {
    fn from(Calendar { first, levels, total }: Calendar) -> Self {
        let levels = levels.iter().map(|level| char::from(b'0' + level.get())).collect();
        Self { first, levels, total, board: None }
    }
}

impl TryFrom<Written> for Calendar {
    type Error = CalendarError;

    fn try_from(Written { first, levels, total, board }: Written) -> Result<Self, CalendarError> {
        let levels = levels.chars().map(|digit| {
            let level = digit.to_digit(5).map(|level| Level::ALL[level as usize]);
            level.ok_or_else(|| CalendarError(format!("{digit:?} is not a level from 0 to 4")))
        });
        let levels = levels.collect::<Result<_, _>>()?;
        match board {
            Some(_) => Self { first, levels, total }.checked(),
            None => Self::new(first, levels, total),
        }
    }
}
