//! Reading GitHub's contribution page.

use jiff::civil::Date;
use scraper::{ElementRef, Html};

use crate::{
    art::calendar::{Calendar, CalendarError},
    life::Level,
    text::quoted,
};

/// A real page has under 2,000 tags. The HTML parser's time grows with the square of their nesting.
const MOST_TAGS: usize = 20_000;

pub(super) fn parse(page: &str) -> Result<Calendar, CalendarError> {
    let fail = |cause: &str| Err(CalendarError(cause.into()));
    let Some(last_day) = page.rfind("data-date") else {
        return fail("it holds no days in any markup that is known");
    };
    // The parser closes whatever is left open, so it would hide a cut.
    if !["</table>", "</svg>"].iter().any(|end| page[last_day..].contains(end)) {
        return fail("it is cut off");
    }
    if page.matches('<').count() > MOST_TAGS {
        return fail("it has far more markup than a calendar");
    }
    let document = Html::parse_document(&without_tooltips(page));
    let elements = || document.root_element().descendent_elements();
    let days =
        elements().filter_map(|cell| Some(day(cell.attr("data-date")?, cell.attr("data-level"))));
    let total = elements().filter(|element| element.value().name() == "h2").find_map(total);
    Calendar::from_days(days.collect::<Result<_, _>>()?, total)
}

/// They are half of the page, and parsing is most of what an uncached image costs.
fn without_tooltips(page: &str) -> String {
    let mut pieces = page.split("<tool-tip");
    let start = pieces.next().into_iter();
    let rests = pieces.map(|piece| piece.split_once("</tool-tip>").map_or(piece, |(_, rest)| rest));
    start.chain(rests).collect()
}

fn day(date: &str, level: Option<&str>) -> Result<(Date, Level), CalendarError> {
    let date: Date =
        date.parse().map_err(|_| CalendarError(format!("{} is not a date", quoted(date))))?;
    let text = level.ok_or_else(|| CalendarError(format!("{date} has no data-level")))?;
    let level = text.parse().ok().and_then(Level::new);
    Ok((
        date,
        level.ok_or_else(|| {
            CalendarError(format!("{date} has level {}, not 0 to 4", quoted(text)))
        })?,
    ))
}

/// The number in "3,085 contributions in the last year".
fn total(heading: ElementRef<'_>) -> Option<u64> {
    let text: String = heading.text().collect();
    let mut words = text.split_whitespace();
    let number = words.next()?.replace(',', "").parse().ok()?;
    words.next()?.starts_with("contribution").then_some(number)
}
