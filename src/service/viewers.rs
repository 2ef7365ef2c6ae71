//! Counting live viewers against their limits.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use super::{Client, Metrics};

#[derive(Default)]
struct Seated {
    total: usize,
    by_client: HashMap<Client, usize>,
}

pub(crate) struct Viewers {
    most: usize,
    most_per_client: usize,
    seated: Mutex<Seated>,
    metrics: Arc<Metrics>,
}

/// One viewer's place. It lives in the response body, and so ends with it.
pub(crate) struct Seat(Arc<Viewers>, Client);

impl Viewers {
    /// A limit of 0 is no limit.
    pub fn new(most: usize, most_per_client: usize, metrics: Arc<Metrics>) -> Self {
        let [most, most_per_client] =
            [most, most_per_client].map(|most| if most == 0 { usize::MAX } else { most });
        Self { most, most_per_client, seated: Mutex::default(), metrics }
    }

    pub fn seat(self: &Arc<Self>, client: Client) -> Option<Seat> {
        let mut seated = self.seated.lock();
        if seated.total >= self.most {
            self.metrics.refused("viewers");
            return None;
        }
        let own = seated.by_client.entry(client).or_default();
        if *own >= self.most_per_client {
            self.metrics.refused("viewers-per-ip");
            return None;
        }
        *own += 1;
        seated.total += 1;
        self.metrics.viewers.inc();
        Some(Seat(Arc::clone(self), client))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let Self(viewers, client) = self;
        let mut seated = viewers.seated.lock();
        seated.total -= 1;
        if let Some(own @ 2..) = seated.by_client.remove(client) {
            seated.by_client.insert(*client, own - 1);
        }
        viewers.metrics.viewers.dec();
    }
}
