//! Gathering every calendar that a request names, side by side. A picture gets all of them, or
//! the error of one that is missing.

use std::{sync::Arc, time::Duration};

use futures_util::future::{try_join, try_join_all};

use super::{
    cache::{CalendarKey, Calendars, Demand, FirstYears, Found, RedisStore},
    error::ServiceError,
    forge::{Account, FetchError, Forges, Subject, Subjects, demo_years},
    limits::{Budget, Client, Deadline},
    metrics::Metrics,
};
use crate::art::{
    calendar::{Activity, CalendarError, Graph, Graphs, MOST_CALENDARS, Zone, today},
    options::{OptionError, Options, Years},
};

/// Where `year=all` starts to look if the forge does not tell.
const GITHUBS_FIRST_YEAR: i16 = 2008;

pub(crate) struct Gatherer {
    pub calendars: Arc<Calendars>,
    first_years: FirstYears,
}

#[derive(Clone)]
pub(crate) struct Gathered {
    pub graphs: Graphs,
    /// Until the first of them goes stale.
    pub fresh_for: Duration,
    /// Where each calendar came from, in the order of `graphs`. Made-up ones came from nowhere.
    sources: Vec<Option<(CalendarKey, Demand)>>,
}

/// One account's calendars, oldest first.
struct Career {
    calendars: Vec<Found>,
    sources: Vec<Option<(CalendarKey, Demand)>>,
}

/// The gathering for one request.
struct Gathering<'a> {
    gatherer: &'a Gatherer,
    subjects: &'a Subjects,
    options: &'a Options,
    client: Client,
    deadline: Deadline<'a>,
}

impl Gatherer {
    pub fn new(
        forges: Forges,
        redis: Option<Arc<RedisStore>>,
        ttl: Duration,
        budget: Budget,
        metrics: Arc<Metrics>,
    ) -> Self {
        let forges = Arc::new(forges);
        Self {
            first_years: FirstYears::new(Arc::clone(&forges), budget),
            calendars: Calendars::new(forges, redis, ttl, budget, metrics),
        }
    }

    pub async fn gather(
        &self,
        subjects: &Subjects,
        options: &Options,
        client: Client,
        deadline: Deadline<'_>,
    ) -> Result<Gathered, ServiceError> {
        Gathering { gatherer: self, subjects, options, client, deadline }.everyone().await
    }

    /// Takes the newest calendars that are in memory, and starts fetches for those that are old.
    /// True if any has changed.
    pub fn refresh(&self, gathered: &mut Gathered) -> bool {
        let Graphs { own, with, vs } = &mut gathered.graphs;
        let must_merge = !with.is_empty();
        let calendars = [own].into_iter().chain(with).chain(vs).flat_map(|graph| &mut graph.years);
        let mut has_changed = false;
        for (calendar, source) in calendars.zip(&gathered.sources) {
            if let Some((key, demand)) = source
                && let Some(latest) = self.calendars.latest(key, Demand { anew: false, ..*demand })
                && latest != *calendar
                && (latest.has_counts() || !must_merge)
            {
                (*calendar, has_changed) = (latest, true);
            }
        }
        has_changed
    }
}

impl Gathering<'_> {
    async fn everyone(&self) -> Result<Gathered, ServiceError> {
        let Subjects { own, with, vs } = self.subjects;
        let others = async |years: &Years| {
            try_join_all(with.iter().chain(vs).map(|other| self.career(other, years))).await
        };
        let (own_career, other_careers) = match &self.options.source.years {
            Years::All => {
                // Boxed, so that an ordinary request does not carry this future's size.
                let (career, years) = Box::pin(self.whole_career()).await?;
                (career, Box::pin(others(&years)).await?)
            }
            years => try_join(self.career(own, years), others(years)).await?,
        };

        let (mut fresh_for, mut sources) = (Duration::MAX, Vec::new());
        let mut graph = |(subject, career): (&Subject, Career)| -> Graph {
            fresh_for =
                career.calendars.iter().map(|found| found.fresh_for).fold(fresh_for, Ord::min);
            sources.extend(career.sources);
            subject.graph(career.calendars.into_iter().map(|found| found.activity).collect())
        };
        let mut other_careers = other_careers.into_iter();
        let graphs = Graphs {
            own: graph((own, own_career)),
            with: with.iter().zip(&mut other_careers).map(&mut graph).collect(),
            vs: vs.iter().zip(other_careers).map(graph).collect(),
        };
        Ok(Gathered { graphs, fresh_for, sources })
    }

    /// The first person's years from their first contribution on, and which those are.
    async fn whole_career(&self) -> Result<(Career, Years), ServiceError> {
        let (own, this_year) = (&self.subjects.own, today().year());
        let mut career = match own {
            Subject::Demo(_) => self.career(own, &Years::All).await?,
            Subject::User(account) => {
                let first = self.first_year_to_fetch(account, this_year).await?;
                self.career(own, &Years::Range(first..=this_year)).await?
            }
        };
        let is_busy =
            |found: &Found| found.activity.calendar.levels().iter().any(|day| day.is_alive());
        let empty_years =
            career.calendars.iter().position(is_busy).unwrap_or(career.calendars.len() - 1);
        career.calendars.drain(..empty_years);
        career.sources.drain(..empty_years);

        let first = this_year + 1 - career.calendars.len() as i16;
        if career.calendars.len() * self.subjects.all().count() > MOST_CALENDARS {
            let takes = format!(
                "no more accounts than make {MOST_CALENDARS} calendars, and year=all starts in {first}"
            );
            let with = self.options.source.with.join(",");
            return Err(OptionError::new("with", takes, &with).beside("year").into());
        }
        Ok((career, Years::Range(first..=this_year)))
    }

    async fn first_year_to_fetch(
        &self,
        account: &Account,
        this_year: i16,
    ) -> Result<i16, ServiceError> {
        // The present year is needed anyway, and it spares an unknown name all the other fetches.
        let present = CalendarKey { account: account.clone(), year: Some(this_year) };
        let present = self.calendar(&present, self.demand(account, false));
        let listed =
            async { Ok(self.gatherer.first_years.get(account, self.client, self.deadline).await) };
        let earliest = this_year + 1 - MOST_CALENDARS as i16;
        match try_join(present, listed).await?.1 {
            None => Ok(GITHUBS_FIRST_YEAR.max(earliest)),
            Some(first) if first >= earliest => Ok(first.min(this_year)),
            Some(first) => {
                let takes = format!(
                    "{MOST_CALENDARS} years at most, such as {earliest}-{this_year}, and those of {account} start in {first}"
                );
                Err(OptionError::new("year", takes, "all").into())
            }
        }
    }

    async fn career(&self, subject: &Subject, years: &Years) -> Result<Career, ServiceError> {
        let account = match subject {
            Subject::User(account) => account,
            Subject::Demo(person) => return Ok(Career::made_up(demo_years(*person, years))),
        };
        let years: Vec<Option<i16>> = match years.range() {
            Some(years) => years.map(Some).collect(),
            None => vec![None],
        };
        let anew = self.options.source.cachebust && self.gatherer.calendars.may_bust(account);
        let demand = self.demand(account, anew);
        let keys = years.into_iter().map(|year| CalendarKey { account: account.clone(), year });
        let keys: Vec<CalendarKey> = keys.collect();
        let calendars = try_join_all(keys.iter().map(|key| self.calendar(key, demand))).await?;
        Ok(Career { calendars, sources: keys.into_iter().map(|key| Some((key, demand))).collect() })
    }

    fn demand(&self, account: &Account, anew: bool) -> Demand {
        let needs_times = account.forge.has_times() && self.options.span.zone != Zone::Utc;
        let detailed = needs_times || self.is_merged(account);
        Demand { client: self.client, detailed, anew, one_of_many: self.wants_many() }
    }

    fn wants_many(&self) -> bool {
        self.options.source.years.is_career() || self.subjects.all().count() > 1
    }

    fn is_merged(&self, account: &Account) -> bool {
        let Subjects { with, vs, .. } = self.subjects;
        !with.is_empty() && !vs.iter().any(|rival| rival.account() == Some(account))
    }

    /// Why a calendar cannot take its place in this picture.
    fn flaw(&self, key: &CalendarKey, activity: &Activity) -> Option<String> {
        let first = activity.calendar.first();
        let is_that_year = key.year.is_none_or(|year| first == jiff::civil::date(year, 1, 1));
        if self.options.source.years.is_career() && !is_that_year {
            Some(format!("it starts on {first}, and so is not that year's"))
        } else if self.is_merged(&key.account) && !activity.has_counts() {
            Some("it has no counts, which merging needs".into())
        } else {
            None
        }
    }

    async fn calendar(&self, key: &CalendarKey, demand: Demand) -> Result<Found, ServiceError> {
        let error = match self.gatherer.calendars.get(key, demand, self.deadline).await {
            Ok(found) => match self.flaw(key, &found.activity) {
                Some(flaw) => ServiceError::Fetch(
                    key.account.clone(),
                    FetchError::Markup(CalendarError(flaw)),
                ),
                None => return Ok(found),
            },
            Err(error) => error,
        };
        let says_which = matches!(error, ServiceError::Fetch(_, FetchError::NotFound));
        if says_which || !self.wants_many() {
            return Err(error);
        }
        Err(ServiceError::Lacking { which: key.to_string(), cause: Box::new(error) })
    }
}

impl Career {
    fn made_up(years: Vec<Arc<Activity>>) -> Self {
        let found = |activity| Found { activity, fresh_for: Duration::MAX };
        Self { sources: vec![None; years.len()], calendars: years.into_iter().map(found).collect() }
    }
}
