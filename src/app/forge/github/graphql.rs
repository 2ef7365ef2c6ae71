//! GitHub's GraphQL API: its address, the questions, and reading their answers.

use std::time::Duration;

use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::{
    app::forge::{error::FetchError, json},
    art::calendar::{Activity, Calendar, CalendarError, levels},
    life::Level,
};

const CALENDAR: &str = "query($login: String!, $from: DateTime, $to: DateTime) { user(login: $login) { \
    contributionsCollection(from: $from, to: $to) { contributionCalendar { totalContributions \
    weeks { contributionDays { date contributionCount contributionLevel } } } } } }";
const YEARS: &str = "query($login: String!) { user(login: $login) { contributionsCollection { contributionYears } } }";

/// GitHub's own sites have the API on a host of its own, and an Enterprise server under a path.
pub(crate) fn address(site: &Url) -> Url {
    let (mut url, host) = (site.clone(), site.host_str().unwrap_or_default());
    let is_hosted = host == "github.com" || host.ends_with(".ghe.com");
    if is_hosted && url.set_host(Some(&format!("api.{host}"))).is_ok() {
        url.set_path("graphql");
    } else {
        url.set_path(&format!("{}/api/graphql", site.path().trim_end_matches('/')));
    }
    url
}

pub(crate) fn years_query(login: &str) -> Value {
    json!({ "query": YEARS, "variables": { "login": login } })
}

pub(crate) fn calendar_query(login: &str, year: Option<i16>) -> Value {
    let mut variables = json!({ "login": login });
    if let Some(year) = year {
        variables["from"] = format!("{year}-01-01T00:00:00Z").into();
        variables["to"] = format!("{year}-12-31T23:59:59Z").into();
    }
    json!({ "query": CALENDAR, "variables": variables })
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

/// The user's `contributionsCollection`. Errors come in the body, mostly with status 200.
/// A limit's length is in the headers, so it is zero here.
fn collection(text: &str) -> Result<Value, FetchError> {
    let mut answer: Value = json::read(text)?;
    let refusal = answer.get("message").map(|_| &answer);
    if let Some(error) = answer.pointer("/errors/0").or(refusal) {
        // A secondary limit has no type.
        let message = error["message"].as_str().unwrap_or_default().to_lowercase();
        return Err(match error["type"].as_str() {
            Some("NOT_FOUND") => FetchError::NotFound,
            Some("RATE_LIMIT" | "RATE_LIMITED") => FetchError::Limited(Duration::ZERO),
            _ if message.contains("rate limit") => FetchError::Limited(Duration::ZERO),
            _ => FetchError::Failed("refused the GraphQL query".into()),
        });
    }
    let collection = answer.pointer_mut("/data/user/contributionsCollection");
    Ok(collection.map(Value::take).unwrap_or_default())
}

pub(crate) fn calendar(text: &str) -> Result<Activity, FetchError> {
    let unknown = || CalendarError("the GraphQL answer holds no levels".into());
    let year = Year::deserialize(&collection(text)?["contributionCalendar"]);
    let Year { total_contributions, weeks } = year.map_err(|_| unknown())?;
    let mut days: Vec<Day> = weeks.into_iter().flat_map(|week| week.contribution_days).collect();
    days.sort_by_key(|day| day.date);

    let counts: Option<Vec<u32>> = days.iter().map(|day| day.contribution_count).collect();
    let stated: Option<Vec<Level>> = days.iter().map(Day::level).collect();
    let levels =
        stated.or_else(|| counts.as_deref().map(levels::from_counts)).ok_or_else(unknown)?;
    let dates = days.iter().map(|day| day.date);
    let calendar = Calendar::from_days(dates.zip(levels).collect(), total_contributions)?;
    Ok(match counts {
        Some(counts) => Activity::with_counts(calendar, counts)?,
        None => calendar.into(),
    })
}

pub(crate) fn first_year(text: &str) -> Result<Option<i16>, FetchError> {
    let years = Vec::<i16>::deserialize(&collection(text)?["contributionYears"]);
    Ok(years.unwrap_or_default().into_iter().min())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::forge::{counts_of, reference};

    #[test]
    fn the_address_depends_on_who_hosts_the_site() {
        for (site, api) in [
            ("https://github.com", "https://api.github.com/graphql"),
            ("https://acme.ghe.com", "https://api.acme.ghe.com/graphql"),
            ("https://notghe.com", "https://notghe.com/api/graphql"),
            ("http://git.example:8080/hub/", "http://git.example:8080/hub/api/graphql"),
        ] {
            assert_eq!(address(&site.parse().unwrap()).as_str(), api);
        }
    }

    #[test]
    #[ignore = "needs the reference data in ../shared"]
    fn captured_answers_parse() {
        let rolling = calendar(&reference("graphql/rolling.json")).unwrap();
        assert_eq!(counts_of(&rolling).iter().sum::<u32>(), 1118);
        let rolling = rolling.calendar;
        assert_eq!(
            (rolling.first().to_string().as_str(), rolling.levels().len()),
            ("2023-10-01", 371)
        );
        assert_eq!(rolling.total(), Some(1118));

        let captured: Value = json::read(&reference("graphql/days-with-level.json")).unwrap();
        let weeks = captured["contributions"].as_array().unwrap().iter();
        let weeks: Vec<_> = weeks.map(|days| json!({ "contributionDays": days })).collect();
        let answer = json!({ "data": { "user": { "contributionsCollection": { "contributionCalendar": { "weeks": weeks } } } } });
        let by_level = calendar(&answer.to_string()).unwrap().calendar;
        assert_eq!(by_level.levels()[..4], [Level::ALIVE; 4]);
        assert_eq!(by_level.levels().last(), Some(&Level::ALL[2]));
        let by_count =
            calendar(&answer.to_string().replace("contributionLevel", "other")).unwrap().calendar;
        assert_eq!(by_count, by_level);
    }
}
