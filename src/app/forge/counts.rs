//! Forges that give counts instead of levels: GitLab and Forgejo.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date, tz::Offset};
use serde::Deserialize;

use super::from_json;
use crate::{
    art::calendar::{Calendar, CalendarError, levels},
    life::Level,
};

/// GitLab's `calendar.json`, in GitLab's own levels.
pub(super) fn gitlab(json: &str, today: Date) -> Result<Calendar, CalendarError> {
    let (first, counts) = levels::rolling_year(&from_json(json)?, today);
    let level = |count: &u32| Level::ALL[[1, 10, 20, 30].partition_point(|start| start <= count)];
    Calendar::new(first, counts.iter().map(level).collect(), None)
}

/// The heatmap of Forgejo or Gitea, which counts by quarters of an hour.
pub(super) fn forgejo(json: &str, today: Date) -> Result<Calendar, CalendarError> {
    #[derive(Deserialize)]
    struct Bucket {
        #[serde(with = "jiff::fmt::serde::timestamp::second::required")]
        timestamp: Timestamp,
        contributions: u32,
    }
    let mut days = BTreeMap::new();
    for bucket in from_json::<Vec<Bucket>>(json)? {
        *days.entry(Offset::UTC.to_datetime(bucket.timestamp).date()).or_default() +=
            bucket.contributions;
    }
    let (first, counts) = levels::rolling_year(&days, today);
    Calendar::new(first, levels::from_counts(&counts), None)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use scraper::{Html, Selector};

    use super::*;
    use crate::app::forge::{page, reference};

    fn level_on(calendar: &Calendar, day: Date) -> u8 {
        calendar.levels()[(day - calendar.first()).get_days() as usize].get()
    }

    #[test]
    fn gitlab_levels_start_at_1_10_20_and_30() {
        let json = r#"{"2024-03-06":30,"2024-03-01":1,"2024-03-02":9,"2024-03-03":10,"2024-03-04":20,"2024-03-05":29,"2001-01-01":5}"#;
        let calendar = gitlab(json, date(2024, 3, 5)).unwrap();
        assert_eq!(
            (1..=6).map(|day| level_on(&calendar, date(2024, 3, day))).collect::<Vec<_>>(),
            [1, 1, 2, 3, 3, 4]
        );
        assert_eq!((calendar.first(), calendar.last()), (date(2023, 3, 5), date(2024, 3, 6)));
    }

    #[test]
    fn forgejo_buckets_are_summed_per_day() {
        let json = r#"[{"timestamp":1709251200,"contributions":2},{"timestamp":1709336700,"contributions":6},
            {"timestamp":1709337600,"contributions":3}]"#;
        let calendar = forgejo(json, date(2024, 3, 5)).unwrap();
        assert_eq!([1, 2, 3].map(|day| level_on(&calendar, date(2024, 3, day))), [4, 2, 0]);
        assert_eq!(forgejo("[]", date(2024, 3, 5)).unwrap().levels(), [Level::DEAD; 367]);
    }

    #[test]
    #[ignore = "needs the reference data in ../shared"]
    fn captured_gitlab_answers_parse() {
        for (name, day, level) in
            [("sparse", date(2024, 2, 4), 1), ("unsorted", date(2024, 5, 2), 4)]
        {
            let json = reference(&format!("gitlab/{name}.json"));
            let days: BTreeMap<Date, u32> = from_json(&json).unwrap();
            let calendar = gitlab(&json, *days.keys().last().unwrap()).unwrap();
            assert_eq!(
                calendar.levels().iter().filter(|level| level.is_alive()).count(),
                days.len()
            );
            assert_eq!(level_on(&calendar, day), level);
        }
    }

    #[test]
    #[ignore = "needs the reference data in ../shared"]
    fn levels_from_counts_reproduce_the_captured_pages() {
        for name in ["typical", "dense", "empty", "leap", "year-2019", "markup-2023", "markup-2021"]
        {
            let markup = reference(&format!("pages/{name}.html"));
            let document = Html::parse_document(&markup);
            let [tips, cells] =
                ["tool-tip", "[data-date]"].map(|css| Selector::parse(css).unwrap());
            let tips: BTreeMap<_, _> =
                document.select(&tips).map(|tip| (tip.attr("for"), tip)).collect();
            let counts: BTreeMap<_, u32> = document
                .select(&cells)
                .map(|cell| {
                    let text: String = tips.get(&cell.attr("id")).unwrap_or(&cell).text().collect();
                    (
                        cell.attr("data-date"),
                        text.split_whitespace().next().unwrap().parse().unwrap_or(0),
                    )
                })
                .collect();
            let counts: Vec<u32> = counts.into_values().collect();
            assert_eq!(
                levels::from_counts(&counts),
                page::parse(&markup).unwrap().levels(),
                "{name}"
            );
        }
    }
}
