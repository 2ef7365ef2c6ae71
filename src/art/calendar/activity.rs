//! A calendar with what else its forge tells: each day's count, or even the times.

use std::{collections::BTreeMap, ops::Range};

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use super::{Calendar, CalendarError, Zone, levels};
use crate::life::Level;

/// With serde it is a [`Calendar`] with optional fields beside, so each reads the other's JSON.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Activity {
    #[serde(flatten)]
    pub calendar: Calendar,
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moments: Option<Moments>,
}

/// Timed counts. With them, one cached calendar serves every time zone.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Moments {
    /// When the forge was asked, in Unix seconds.
    until: i64,
    /// Unix seconds, and the contributions at that time.
    counts: Vec<(i64, u32)>,
}

impl Moments {
    fn days_in(&self, zone: &Zone) -> Result<Activity, CalendarError> {
        let rules = zone.rules();
        let date = |second| Some(rules.to_datetime(Timestamp::from_second(second).ok()?).date());
        let mut days = BTreeMap::<Date, u32>::new();
        for &(second, count) in &self.counts {
            if let Some(date) = date(second) {
                let sum = days.entry(date).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        let today = date(self.until).filter(|today| (1970..9000).contains(&today.year()));
        let today = today.ok_or_else(|| CalendarError("its date is out of range".into()))?;
        let (first, counts) = levels::rolling_year(&days, today);
        Activity::with_counts(Calendar::new(first, levels::from_counts(&counts), None)?, counts)
    }
}

impl From<Calendar> for Activity {
    fn from(calendar: Calendar) -> Self {
        Self { calendar, counts: None, moments: None }
    }
}

impl Activity {
    /// `counts` has one for each day, oldest first.
    pub fn with_counts(calendar: Calendar, counts: Vec<u32>) -> Result<Self, CalendarError> {
        let days = calendar.levels.len();
        if counts.len() != days {
            return Err(CalendarError(format!("it has {} counts for {days} days", counts.len())));
        }
        Ok(Self { calendar, counts: Some(counts), moments: None })
    }

    /// The rolling year up to `now`, with days that begin in UTC until another zone is asked for.
    pub fn from_moments(
        moments: Vec<(Timestamp, u32)>,
        now: Timestamp,
    ) -> Result<Self, CalendarError> {
        let counts = moments.into_iter().map(|(time, count)| (time.as_second(), count)).collect();
        let moments = Moments { until: now.as_second(), counts };
        let in_utc = moments.days_in(&Zone::Utc)?;
        Ok(Self { moments: Some(moments), ..in_utc })
    }

    /// Each day's count. Stored ones that do not match the days are no counts.
    fn counts(&self) -> Option<&[u32]> {
        self.counts.as_deref().filter(|counts| counts.len() == self.calendar.levels.len())
    }

    /// Whether it can be merged.
    pub fn has_counts(&self) -> bool {
        self.counts().is_some()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let moments = self.moments.as_ref().map_or(0, |moments| size_of_val(&moments.counts[..]));
        let counts = self.counts.as_deref().map_or(0, size_of_val);
        size_of::<Self>() + self.calendar.levels.len() + counts + moments
    }

    /// The stated total, or else the sum of the counts.
    pub(super) fn contributions(&self) -> Option<u64> {
        self.calendar.total.or_else(|| self.counts().map(sum))
    }

    /// The same moments with days that begin in `zone`. `None` if nothing would change.
    pub(super) fn in_zone(&self, zone: &Zone) -> Option<Self> {
        self.moments.as_ref().filter(|_| *zone != Zone::Utc)?.days_in(zone).ok()
    }

    /// Callers that merge see to it that there are counts. Without them, the level stands in.
    fn count(&self, index: usize) -> Option<u32> {
        let level = self.calendar.levels.get(index)?;
        Some(self.counts().map_or(level.get().into(), |counts| counts[index]))
    }

    pub(super) fn count_on(&self, date: Date) -> Option<u32> {
        self.count(self.calendar.index(date)?)
    }

    /// The same days with more contributions, and levels worked out anew.
    pub(super) fn plus(&self, more: impl Fn(Date) -> u32) -> Self {
        let days = 0..self.calendar.levels.len();
        let added: Vec<u32> = days.clone().map(|day| more(self.calendar.date(day))).collect();
        let counts: Vec<u32> =
            days.map(|day| self.count(day).unwrap_or(0).saturating_add(added[day])).collect();
        let calendar = Calendar {
            first: self.calendar.first,
            levels: levels::from_counts(&counts),
            total: self.contributions().map(|own| own.saturating_add(sum(&added))),
        };
        Self { calendar, counts: Some(counts), moments: None }
    }

    /// Some of the days, at the levels they had.
    fn part(&self, days: Range<usize>) -> Self {
        let counts = self.counts().map(|counts| counts[days.clone()].to_vec());
        let calendar = Calendar {
            first: self.calendar.date(days.start),
            levels: self.calendar.levels[days].to_vec(),
            total: self.calendar.total.and(counts.as_deref().map(sum)),
        };
        Self { calendar, counts, moments: None }
    }

    pub(super) fn last_months(&self, months: u8) -> Self {
        let start = self.calendar.index(self.calendar.start_of_last(months)).unwrap_or(0);
        self.part(start..self.calendar.levels.len())
    }

    /// A saved career as its calendar years. `None` if it is one year or less.
    pub(super) fn years(&self) -> Option<Vec<Self>> {
        let calendar = Some(&self.calendar).filter(|calendar| calendar.is_over_a_year())?;
        let days: Vec<usize> = (0..calendar.levels.len()).collect();
        let years = days.chunk_by(|&a, &b| calendar.date(a).year() == calendar.date(b).year());
        Some(years.map(|year| self.part(year[0]..year[0] + year.len())).collect())
    }

    /// One span from the first day of any to the last. Days that none of them has are empty.
    pub(super) fn joined(parts: &[&Self]) -> Self {
        let first = parts.iter().map(|part| part.calendar.first).min().unwrap_or_default();
        let total =
            parts.iter().try_fold(0, |sum: u64, part| sum.checked_add(part.calendar.total?));
        let mut calendar = Calendar { first, levels: Vec::new(), total };
        let mut counts = Vec::new();
        for part in parts {
            let start = calendar.index(part.calendar.first).unwrap_or(0);
            let end = start + part.calendar.levels.len();
            calendar.levels.resize(end.max(counts.len()), Level::DEAD);
            counts.resize(calendar.levels.len(), 0);
            calendar.levels[start..end].copy_from_slice(&part.calendar.levels);
            if let Some(own) = part.counts() {
                counts[start..end].copy_from_slice(own);
            }
        }
        let counts = parts.iter().all(|part| part.has_counts()).then_some(counts);
        Self { calendar, counts, moments: None }
    }
}

fn sum(counts: &[u32]) -> u64 {
    counts.iter().copied().map(u64::from).sum()
}
