//! The first year that a forge lists for an account, which is where `year=all` starts to look.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use tokio::time::Instant;

use super::{
    cached_calendar::{PAST_YEAR_FRESH_FOR, STALE_FOR},
    flights::Flights,
};
use crate::app::{
    forge::{Account, FetchError, Forges, Requester},
    limits::{Budget, Client, Deadline, Share},
};

/// The years themselves need the rest of a request's time.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy)]
struct Known {
    year: Option<i16>,
    ask_again: Instant,
}

pub(crate) struct FirstYears {
    forges: Arc<Forges>,
    known: Cache<Account, Known>,
    flights: Flights<Account, Option<i16>, Instant>,
}

impl FirstYears {
    pub fn new(forges: Arc<Forges>, budget: Budget) -> Self {
        let known = budget.cache(Share::Small, PAST_YEAR_FRESH_FOR + STALE_FOR, |_, _| 0);
        Self { forges, known, flights: Flights::new() }
    }

    /// `None` if the forge does not tell, or not in time.
    pub async fn get(
        &self,
        account: &Account,
        client: Client,
        deadline: Deadline<'_>,
    ) -> Option<i16> {
        let known = self.known.get(account);
        let last_answer = known.and_then(|known| known.year);
        if known.is_some_and(|known| Instant::now() < known.ask_again) {
            return last_answer;
        }
        let (forges, cache, key) = (Arc::clone(&self.forges), self.known.clone(), account.clone());
        let flight = self.flights.join(account, Instant::now(), async move {
            let answer = match forges.first_year(&key, &Requester::new(client, true, false)).await {
                // That says nothing about the address.
                Err(FetchError::Busy | FetchError::Limited(_)) => return Ok(last_answer),
                answer => answer.ok(),
            };
            let good_for = if answer.is_some() { PAST_YEAR_FRESH_FOR } else { RETRY };
            let year = answer.or(last_answer);
            cache.insert(key, Known { year, ask_again: Instant::now() + good_for });
            Ok(year)
        });
        let answer =
            deadline.no_later_than(flight.progress + LONGEST_WAIT).wait(flight.outcome).await;
        answer.and_then(Result::ok).unwrap_or(last_answer)
    }
}
