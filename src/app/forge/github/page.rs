//! Reading GitHub's contribution page, and the years on a profile.

use std::collections::HashMap;

use jiff::civil::Date;

use super::markup::{Element, elements};
use crate::{
    art::calendar::{Activity, Calendar, CalendarError},
    life::Level,
    text::quoted,
};

/// A real page has under 2,000. It bounds the memory for the elements that are picked.
const MOST_TAGS: usize = 20_000;
const ATTRIBUTES: [&str; 5] = ["data-date", "data-level", "data-count", "id", "for"];

/// The calendar, with counts if the page has one for every day.
pub(crate) fn calendar(page: &str) -> Result<Activity, CalendarError> {
    check_whole(page)?;
    let is_wanted = |Element { name, attributes: [date, ..], .. }: &Element<5>| {
        date.is_some() || name == "tool-tip" || name == "h2"
    };
    let elements = elements(page, ATTRIBUTES, is_wanted);
    let named = |name| elements.iter().filter(move |element| element.name == name);
    let total = named("h2").find_map(|heading| contributions(&heading.text));
    let tooltips: HashMap<&String, &String> = named("tool-tip")
        .filter_map(|Element { attributes: [.., target], text, .. }| Some((target.as_ref()?, text)))
        .collect();

    let (mut days, mut counts) = (Vec::new(), Vec::new());
    for Element { attributes: [date, level, count, id, _], text, .. } in &elements {
        let Some(date) = date else { continue };
        let (date, level) = day(date, level.as_deref())?;
        days.push((date, level));
        // Today the count is in a tooltip. It used to be in the cell, and before that an attribute.
        let tooltip = id.as_ref().and_then(|id| tooltips.get(id)).copied();
        let in_words = contributions(tooltip.unwrap_or(text)).and_then(|n| n.try_into().ok());
        counts.push((date, in_words.or_else(|| count.as_ref()?.parse::<u32>().ok())));
    }
    let calendar = Calendar::from_days(days, total)?;
    counts.sort_unstable();
    match counts.into_iter().map(|(_, count)| count).collect() {
        Some(counts) => Activity::with_counts(calendar, counts),
        None => Ok(calendar.into()),
    }
}

fn check_whole(page: &str) -> Result<(), CalendarError> {
    let fail = |cause: &str| Err(CalendarError(cause.into()));
    let Some(last_day) = page.rfind("data-date") else {
        return fail("it holds no days in any markup that is known");
    };
    if !["</table>", "</svg>"].iter().any(|end| page[last_day..].contains(end)) {
        return fail("it is cut off");
    }
    if page.matches('<').count() > MOST_TAGS {
        return fail("it has far more markup than a calendar");
    }
    Ok(())
}

fn day(date: &str, level: Option<&str>) -> Result<(Date, Level), CalendarError> {
    let Ok(date) = date.parse::<Date>() else {
        return Err(CalendarError(format!("{} is not a date", quoted(date))));
    };
    let text = level.ok_or_else(|| CalendarError(format!("{date} has no data-level")))?;
    match text.parse().ok().and_then(Level::new) {
        Some(level) => Ok((date, level)),
        None => Err(CalendarError(format!("{date} has level {}, not 0 to 4", quoted(text)))),
    }
}

/// The number in "3,085 contributions in the last year" or "No contributions on March 16th".
fn contributions(text: &str) -> Option<u64> {
    let mut words = text.split_whitespace();
    let number = match words.next()? {
        "No" => 0,
        digits => digits.replace(',', "").parse().ok()?,
    };
    words.next()?.starts_with("contribution").then_some(number)
}

/// The earliest of the years that a profile links to.
pub(crate) fn first_year(profile: &str) -> Option<i16> {
    let is_year_link = |Element { attributes: [classes], .. }: &Element<1>| {
        classes.iter().flat_map(|classes| classes.split(' ')).any(|class| class == "js-year-link")
    };
    let links = elements(profile, ["class"], is_year_link);
    links.iter().filter_map(|link| link.text.trim().parse().ok()).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        app::forge::{counts_of, reference},
        art::calendar::levels,
    };

    #[test]
    #[ignore = "needs the reference data in ../shared"]
    fn the_counts_of_the_captured_pages_give_their_levels_and_totals() {
        for name in ["typical", "dense", "empty", "leap", "year-2019", "markup-2023", "markup-2021"]
        {
            let activity = calendar(&reference(&format!("pages/{name}.html"))).unwrap();
            let counts = counts_of(&activity);
            assert_eq!(levels::from_counts(&counts), activity.calendar.levels(), "{name}");
            let sum = counts.into_iter().map(u64::from).sum();
            assert_eq!(activity.calendar.total(), Some(sum), "{name}");
        }
    }
}
