//! One cached calendar: its key, and how long it is good for.

use std::{fmt, sync::Arc, time::Duration};

use jiff::{Timestamp, tz::Offset};

use crate::{app::forge::Account, art::calendar::Activity};

const DAY: Duration = Duration::from_secs(86_400);
/// A year that is over changes seldom: when a repository is deleted, or an old commit pushed.
pub(super) const PAST_YEAR_FRESH_FOR: Duration = DAY.saturating_mul(7);
/// How long past its freshness a calendar serves while refreshes fail.
pub(super) const STALE_FOR: Duration = DAY.saturating_mul(7);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct CalendarKey {
    pub account: Account,
    /// The rolling year without it.
    pub year: Option<i16>,
}

/// "gitlab/ada", "ada in 2019".
impl fmt::Display for CalendarKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.year {
            Some(year) => write!(f, "{} in {year}", self.account),
            None => self.account.fmt(f),
        }
    }
}

#[derive(Clone)]
pub(super) struct CachedCalendar {
    pub activity: Arc<Activity>,
    pub fetched: Timestamp,
    /// It has all the counts and times that its forge gave. The first release stored none of them.
    pub detailed: bool,
}

impl CachedCalendar {
    /// How long after its fetch it is fresh. `ttl` is that time for a year that is still going on.
    pub fn fresh_time(&self, key: &CalendarKey, ttl: Duration) -> Duration {
        // A day's margin, for those whose year ends later than UTC's.
        let margin = self.fetched.saturating_sub(DAY).unwrap_or(self.fetched);
        let was_over = key.year.is_some_and(|year| year < Offset::UTC.to_datetime(margin).year());
        if was_over { ttl.max(PAST_YEAR_FRESH_FOR) } else { ttl }
    }

    /// Zero if it is stale, and `None` once it is too old to be served at all.
    pub fn fresh_for(&self, key: &CalendarKey, ttl: Duration) -> Option<Duration> {
        let age: Duration =
            Timestamp::now().duration_since(self.fetched).try_into().unwrap_or_default();
        let fresh_time = self.fresh_time(key, ttl);
        (age < fresh_time + STALE_FOR).then(|| fresh_time.saturating_sub(age))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{app::forge::Forge, art::calendar::Calendar};

    const HOUR: Duration = Duration::from_secs(3600);

    fn fetched(fetched: Timestamp, year: Option<i16>) -> (CachedCalendar, CalendarKey) {
        let activity = Arc::new(Calendar::demo().into());
        let account = Account::new(Forge::GITHUB, "ada").unwrap();
        (CachedCalendar { activity, fetched, detailed: true }, CalendarKey { account, year })
    }

    #[test]
    fn a_calendar_is_fresh_then_stale_for_seven_days_and_then_gone() {
        let is_fresh = |hours: u32, year| {
            let (cached, key) = fetched(Timestamp::now() - HOUR * hours, year);
            cached.fresh_for(&key, HOUR).map(|left| !left.is_zero())
        };
        let ages = [Some(true), Some(false), Some(false), None];
        assert_eq!([0, 2, 168, 170].map(|hours| is_fresh(hours, None)), ages);
        assert_eq!([167, 169, 335, 337].map(|hours| is_fresh(hours, Some(2019))), ages);
    }

    #[test]
    fn a_year_is_past_only_if_it_was_over_everywhere_when_it_was_fetched() {
        for (time, hours) in [("2019-12-31", 1), ("2020-01-01", 1), ("2020-01-02", 168)] {
            let (cached, key) = fetched(format!("{time}T06:00Z").parse().unwrap(), Some(2019));
            assert_eq!(cached.fresh_time(&key, HOUR), HOUR * hours, "{time}");
        }
    }
}
