//! Rationing a client by its misses on unknown names.
//!
//! A fetch for a name we have not seen takes a ticket beforehand, so a burst
//! cannot outrun the count. A name that exists gives its ticket back at once,
//! which lets camo's few addresses ask for any number of real users.

use std::{collections::VecDeque, pin::pin, sync::Arc, time::Duration};

use moka::sync::Cache;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};

use crate::app::{
    cache::{Budget, Share},
    error::ServiceError,
    limits::Client,
};

const TICKETS: usize = 20;
/// How long a miss keeps its ticket.
const PENALTY: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Ration {
    /// Tickets in use, and when each that a miss keeps comes back.
    taken: Mutex<(usize, VecDeque<Instant>)>,
    changed: Notify,
}

pub(crate) struct Rations(Cache<Client, Arc<Ration>>);

pub(crate) struct Ticket {
    ration: Arc<Ration>,
    missed: bool,
}

impl Rations {
    pub fn new(budget: Budget) -> Self {
        Self(
            budget
                .cache(Share::Notes, Duration::from_secs(3600), |_| TICKETS * size_of::<Instant>()),
        )
    }

    /// Waits while the client's tickets are in use, and fails once misses keep them all.
    pub async fn take(&self, client: Client) -> Result<Ticket, ServiceError> {
        let ration = self.0.get_with(client, Arc::default);
        loop {
            let mut changed = pin!(ration.changed.notified());
            changed.as_mut().enable();
            {
                let (in_use, kept) = &mut *ration.taken.lock();
                kept.retain(|&until| until > Instant::now());
                if kept.len() >= TICKETS {
                    ration.changed.notify_one();
                    return Err(ServiceError::TooManyMisses(kept[0] - Instant::now()));
                }
                if *in_use + kept.len() < TICKETS {
                    *in_use += 1;
                    return Ok(Ticket { ration: Arc::clone(&ration), missed: false });
                }
            }
            changed.await;
        }
    }
}

impl Ticket {
    pub fn miss(mut self) {
        self.missed = true;
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let (in_use, kept) = &mut *self.ration.taken.lock();
        *in_use -= 1;
        kept.extend(self.missed.then(|| Instant::now() + PENALTY));
        // One waiter looks; if it is refused, it wakes the next.
        self.ration.changed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn tickets_come_back_a_minute_after_their_misses() {
        let rations = Rations::new(Budget { megabytes: 1 });
        let client = |address: &str| Client::from(address.parse::<std::net::IpAddr>().unwrap());
        for host in 0..TICKETS {
            rations.take(client(&format!("2001:db8::{host}"))).await.unwrap().miss();
        }
        assert!(matches!(
            rations.take(client("2001:db8::ffff")).await,
            Err(ServiceError::TooManyMisses(PENALTY))
        ));
        assert!(rations.take(client("2001:db8:0:1::1")).await.is_ok());
        tokio::time::advance(PENALTY).await;
        assert!(rations.take(client("2001:db8::ffff")).await.is_ok());
    }
}
