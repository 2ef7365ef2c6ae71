//! GitLab's `calendar.json`: a count for each day that has any.

use jiff::{Timestamp, tz::Offset};

use super::{
    description::{Description, LOGIN},
    json,
};
use crate::{
    art::calendar::{Activity, Calendar, CalendarError, levels},
    life::Level,
};

pub(super) const GITLAB: Description = Description {
    slug: "gitlab",
    name: "GitLab",
    public_host: "gitlab.com",
    other_sites: "Any GitLab",
    // It allows 500 a minute.
    fetches_a_second: 8,
    has_dots_in_logins: true,
    or_hidden: ", or their profile is private",
    has_years: false,
    has_times: false,
    calendar_path: &["users", LOGIN, "calendar.json"],
    parse,
};

/// The counts at which GitLab's own levels start.
const LEVEL_STARTS: [u32; 4] = [1, 10, 20, 30];

fn parse(text: &str, now: Timestamp) -> Result<Activity, CalendarError> {
    let today = Offset::UTC.to_datetime(now).date();
    let (first, counts) = levels::rolling_year(&json::read(text)?, today);
    let level = |count: &u32| Level::ALL[LEVEL_STARTS.partition_point(|start| start <= count)];
    Activity::with_counts(Calendar::new(first, counts.iter().map(level).collect(), None)?, counts)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use jiff::civil::{Date, date};

    use super::*;
    use crate::app::forge::{level_on, reference};

    fn read_on(text: &str, today: Date) -> Calendar {
        parse(text, Offset::UTC.to_timestamp(today.into()).unwrap()).unwrap().calendar
    }

    #[test]
    fn levels_start_at_1_10_20_and_30() {
        let json = r#"{"2024-03-06":30,"2024-03-01":1,"2024-03-02":9,"2024-03-03":10,"2024-03-04":20,"2024-03-05":29,"2001-01-01":5}"#;
        let calendar = read_on(json, date(2024, 3, 5));
        let levels = [1, 2, 3, 4, 5, 6].map(|day| level_on(&calendar, date(2024, 3, day)));
        assert_eq!(levels, [1, 1, 2, 3, 3, 4]);
        assert_eq!((calendar.first(), calendar.last()), (date(2023, 3, 5), date(2024, 3, 6)));
    }

    #[test]
    #[ignore = "needs the reference data in ../shared"]
    fn captured_answers_parse() {
        for (name, day, level) in
            [("sparse", date(2024, 2, 4), 1), ("unsorted", date(2024, 5, 2), 4)]
        {
            let text = reference(&format!("gitlab/{name}.json"));
            let days: BTreeMap<Date, u32> = json::read(&text).unwrap();
            let calendar = read_on(&text, *days.keys().last().unwrap());
            let active = calendar.levels().iter().filter(|level| level.is_alive());
            assert_eq!((active.count(), level_on(&calendar, day)), (days.len(), level));
        }
    }
}
