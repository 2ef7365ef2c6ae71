//! Forges that give counts instead of levels: GitLab and Forgejo.

use std::collections::BTreeMap;

use jiff::{Timestamp, ToSpan, civil::Date, tz::Offset};
use serde::Deserialize;

use super::from_json;
use crate::{
    art::calendar::{Calendar, CalendarError},
    life::Level,
};

/// GitLab's `calendar.json`, in GitLab's own levels.
pub(super) fn gitlab(json: &str, today: Date) -> Result<Calendar, CalendarError> {
    let (first, counts) = last_year(&from_json(json)?, today);
    let level = |count: &u64| Level::ALL[[1, 10, 20, 30].partition_point(|start| start <= count)];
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
            u64::from(bucket.contributions);
    }
    let (first, counts) = last_year(&days, today);
    Calendar::new(first, levels(&counts), None)
}

/// Each day's count in GitHub's rolling year: 52 whole weeks and the present one.
fn last_year(days: &BTreeMap<Date, u64>, today: Date) -> (Date, Vec<u64>) {
    // GitLab counts in the user's time zone, where it may be tomorrow.
    let last =
        today.tomorrow().ok().filter(|tomorrow| days.contains_key(tomorrow)).unwrap_or(today);
    let first = last - (364 + i64::from(last.weekday().to_sunday_zero_offset())).days();
    let counts = first
        .series(1.day())
        .take_while(|&day| day <= last)
        .map(|day| days.get(&day).copied().unwrap_or(0));
    (first, counts.collect())
}

/// Levels as GitHub gives them: quarters of the largest count that is no outlier.
pub(super) fn levels(counts: &[u64]) -> Vec<Level> {
    let outliers = outliers(counts);
    let top = counts
        .iter()
        .filter(|count| !outliers.contains(count))
        .fold(1, |top, &count| count.max(top));
    counts
        .iter()
        .map(|count| Level::ALL[count.saturating_mul(4).div_ceil(top).min(4) as usize])
        .collect()
}

fn outliers(counts: &[u64]) -> Vec<u64> {
    const DEVIATIONS: f64 = 3.7797;
    let mut distinct = Vec::new();
    for &count in counts {
        if !distinct.contains(&count) {
            distinct.push(count);
        }
    }
    if distinct.len() < 5 {
        return Vec::new();
    }
    let values = || counts.iter().map(|&count| count as f64);
    let mean = values().sum::<f64>() / counts.len() as f64;
    let deviation = (values().map(|count| (count - mean).powi(2)).sum::<f64>()
        / (counts.len() - 1) as f64)
        .sqrt();
    let largest = values().fold(0.0, f64::max);
    let most = if largest < 15.0 || largest - mean < 6.0 { 1 } else { 3 };
    distinct
        .into_iter()
        .filter(|&count| (count as f64 - mean).abs() > DEVIATIONS * deviation)
        .take(most)
        .collect()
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
            let days: BTreeMap<Date, u64> = from_json(&json).unwrap();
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
            let counts: BTreeMap<_, u64> = document
                .select(&cells)
                .map(|cell| {
                    let text: String = tips.get(&cell.attr("id")).unwrap_or(&cell).text().collect();
                    (
                        cell.attr("data-date"),
                        text.split_whitespace().next().unwrap().parse().unwrap_or(0),
                    )
                })
                .collect();
            let counts: Vec<u64> = counts.into_values().collect();
            assert_eq!(levels(&counts), page::parse(&markup).unwrap().levels(), "{name}");
        }
    }
}
