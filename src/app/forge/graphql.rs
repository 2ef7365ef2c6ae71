//! GitHub's GraphQL API: the question, and reading its answer.

use std::time::Duration;

use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{FetchError, from_json};
use crate::{
    art::calendar::{Calendar, CalendarError},
    life::Level,
};

const QUERY: &str = "query($login: String!, $from: DateTime, $to: DateTime) { user(login: $login) { \
    contributionsCollection(from: $from, to: $to) { contributionCalendar { totalContributions \
    weeks { contributionDays { date contributionCount contributionLevel } } } } } }";

pub(super) fn request(login: &str, year: Option<i16>) -> Value {
    let mut variables = json!({ "login": login });
    if let Some(year) = year {
        variables["from"] = format!("{year}-01-01T00:00:00Z").into();
        variables["to"] = format!("{year}-12-31T23:59:59Z").into();
    }
    json!({ "query": QUERY, "variables": variables })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Year {
    total_contributions: Option<u64>,
    weeks: Vec<Week>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Week {
    contribution_days: Vec<Day>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Day {
    date: Date,
    contribution_count: Option<u32>,
    contribution_level: Option<String>,
}

impl Day {
    fn level(&self) -> Option<Level> {
        let names =
            ["NONE", "FIRST_QUARTILE", "SECOND_QUARTILE", "THIRD_QUARTILE", "FOURTH_QUARTILE"];
        names
            .iter()
            .position(|&name| Some(name) == self.contribution_level.as_deref())
            .map(|level| Level::ALL[level])
    }
}

/// Errors come with status 200, in the body. A limit's length is in the headers, so it is zero here.
pub(super) fn parse(json: &str) -> Result<Calendar, FetchError> {
    let answer: Value = from_json(json)?;
    if let Some(error) = answer.pointer("/errors/0") {
        return Err(match error["type"].as_str() {
            Some("NOT_FOUND") => FetchError::NotFound,
            Some("RATE_LIMIT" | "RATE_LIMITED") => FetchError::Limited(Duration::ZERO),
            _ => FetchError::Failed("refused the GraphQL query".into()),
        });
    }
    let unknown = || CalendarError("the GraphQL answer holds no levels".into());
    let year = answer.pointer("/data/user/contributionsCollection/contributionCalendar");
    let year = year.and_then(|year| Year::deserialize(year).ok()).ok_or_else(unknown)?;
    let mut days: Vec<Day> =
        year.weeks.into_iter().flat_map(|week| week.contribution_days).collect();
    days.sort_by_key(|day| day.date);
    let from_counts = || {
        Some(crate::art::calendar::levels::from_counts(
            &days.iter().map(|day| day.contribution_count).collect::<Option<Vec<_>>>()?,
        ))
    };
    let levels = days
        .iter()
        .map(Day::level)
        .collect::<Option<Vec<_>>>()
        .or_else(from_counts)
        .ok_or_else(unknown)?;
    Ok(Calendar::from_days(
        days.iter().map(|day| day.date).zip(levels).collect(),
        year.total_contributions,
    )?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::forge::reference;

    #[test]
    #[ignore = "needs the reference data in ../shared"]
    fn captured_answers_parse() {
        let rolling = parse(&reference("graphql/rolling.json")).unwrap();
        assert_eq!(
            (rolling.first().to_string().as_str(), rolling.levels().len()),
            ("2023-10-01", 371)
        );
        assert_eq!(rolling.total(), Some(1118));

        let captured: Value = from_json(&reference("graphql/days-with-level.json")).unwrap();
        let weeks = captured["contributions"].as_array().unwrap().iter();
        let weeks: Vec<_> = weeks.map(|days| json!({ "contributionDays": days })).collect();
        let answer = json!({ "data": { "user": { "contributionsCollection": { "contributionCalendar": { "weeks": weeks } } } } });
        let by_level = parse(&answer.to_string()).unwrap();
        assert_eq!(by_level.levels()[..4], [Level::ALIVE; 4]);
        assert_eq!(by_level.levels().last(), Some(&Level::ALL[2]));
        let by_count = parse(&answer.to_string().replace("contributionLevel", "other")).unwrap();
        assert_eq!(by_count, by_level);
    }
}
