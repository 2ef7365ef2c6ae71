//! Whose calendars a picture draws on, and how accounts become people.

use std::sync::Arc;

use indicatif::HumanCount;
use jiff::civil::Date;

use super::{Activity, Calendar, Zone};

/// Which days count.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    /// 12 is all of them.
    pub months: u8,
    pub zone: Zone,
}

/// One account's calendars, or one person's once their accounts are merged.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Graph {
    pub login: String,
    /// As in a path: `ada`, `gitlab/ada`.
    pub name: String,
    /// Oldest first, and at least one.
    pub years: Vec<Arc<Activity>>,
}

/// Every account that a request names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Graphs {
    pub own: Graph,
    /// Added to `own`. If there are any, they and `own` need counts.
    pub with: Vec<Graph>,
    /// The other people in a contest.
    pub vs: Vec<Graph>,
}

impl From<Graph> for Graphs {
    fn from(own: Graph) -> Self {
        Self { own, with: Vec::new(), vs: Vec::new() }
    }
}

impl Graphs {
    /// The people to draw: the first with their merged accounts, then their rivals.
    pub fn people(&self, span: &Span) -> Vec<Graph> {
        let in_zone = |graph: &Graph| graph.in_zone(&span.zone);
        let own = in_zone(&self.own).by_year().merged(self.with.iter().map(in_zone).collect());
        let people = [own].into_iter().chain(self.vs.iter().map(in_zone));
        people.map(|person| person.last_months(span.months)).collect()
    }
}

impl Graph {
    fn in_zone(&self, zone: &Zone) -> Self {
        let moved = |year: &Arc<Activity>| year.in_zone(zone).map_or(Arc::clone(year), Arc::new);
        Self { years: self.years.iter().map(moved).collect(), ..self.clone() }
    }

    /// Cuts a career that was saved as one calendar back into its years.
    fn by_year(self) -> Self {
        let cut = |span: Arc<Activity>| match span.years() {
            Some(years) => years.into_iter().map(Arc::new).collect(),
            None => vec![span],
        };
        Self { years: self.years.into_iter().flat_map(cut).collect(), ..self }
    }

    fn merged(self, others: Vec<Self>) -> Self {
        if others.is_empty() {
            return self;
        }
        let more =
            |date| others.iter().map(|other| other.count_on(date)).fold(0, u32::saturating_add);
        let names: Vec<&str> = [&self].into_iter().chain(&others).map(|g| &*g.name).collect();
        Self {
            name: names.join(" + "),
            years: self.years.iter().map(|year| Arc::new(year.plus(more))).collect(),
            login: self.login,
        }
    }

    fn count_on(&self, date: Date) -> u32 {
        self.years.iter().find_map(|year| year.count_on(date)).unwrap_or(0)
    }

    fn last_months(self, months: u8) -> Self {
        match self.years.last() {
            Some(latest) if months < 12 => {
                Self { years: vec![Arc::new(latest.last_months(months))], ..self }
            }
            _ => self,
        }
    }

    pub fn calendars(&self) -> impl Iterator<Item = &Calendar> {
        self.years.iter().map(|year| &year.calendar)
    }

    pub fn latest(&self) -> &Calendar {
        self.calendars().last().expect("a graph has a calendar")
    }

    /// All the years as one span.
    pub fn joined(&self) -> Activity {
        Activity::joined(&self.years.iter().map(Arc::as_ref).collect::<Vec<_>>())
    }

    /// "1,234 contributions", or "142 active days" where no total is known.
    pub fn total_in_words(&self) -> String {
        let mut totals = self.years.iter().map(|year| year.contributions());
        let (count, noun) = match totals.try_fold(0, |sum: u64, total| sum.checked_add(total?)) {
            Some(total) => (total, "contribution"),
            None => {
                let days = self.calendars().flat_map(Calendar::levels);
                (days.filter(|level| level.is_alive()).count() as u64, "active day")
            }
        };
        format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
    }

    /// "Mar 2025 to Mar 2026".
    pub fn span_in_words(&self) -> String {
        let first = self.calendars().map(Calendar::first).min().unwrap_or_default();
        let last = self.calendars().map(Calendar::last).max().unwrap_or_default();
        let [first, last] = [first, last].map(|day| day.strftime("%b %Y").to_string());
        if first == last { first } else { format!("{first} to {last}") }
    }
}
