//! Reading a calendar that someone has saved to a file.

use jiff::Timestamp;

use super::{forgejo, github::page, json};
use crate::art::calendar::{Activity, Calendar, CalendarError};

impl Activity {
    /// Reads GitHub's contribution page, the JSON route's answer, or a Forgejo heatmap.
    pub fn parse(bytes: &[u8]) -> Result<Self, CalendarError> {
        let text = crate::text::decode(bytes);
        // Whatever comes before it, the first of these marks tells what the file was meant to be.
        match text.chars().find(|mark| matches!(mark, '<' | '{' | '[')) {
            Some('<') => page::calendar(&text),
            Some('[') if text.trim_start().starts_with('[') => {
                forgejo::parse(&text, Timestamp::now())
            }
            _ => json::read(&text),
        }
    }
}

impl Calendar {
    /// Reads GitHub's contribution page, the answer of the JSON route, or a Forgejo heatmap.
    ///
    /// ```
    /// use quadlife::{Calendar, Format, Options, render};
    ///
    /// let json = render("demo", &Calendar::demo(), &Options::default(), Format::Json);
    /// assert_eq!(Calendar::parse(&json)?, Calendar::demo());
    /// assert!(Calendar::parse(b"<h1>Back soon</h1>").is_err());
    /// # Ok::<(), quadlife::CalendarError>(())
    /// ```
    ///
    /// # Errors
    /// Markup that is unknown or cut off, a gap in the dates, or a level out
    /// of range. The result is never a partial graph.
    pub fn parse(bytes: &[u8]) -> Result<Self, CalendarError> {
        Activity::parse(bytes).map(|activity| activity.calendar)
    }
}
