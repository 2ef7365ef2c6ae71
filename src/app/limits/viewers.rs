//! Counting live viewers against their limits, and their work against the cores.
//!
//! A fast, large stream for WebKit costs as much as a hundred ordinary ones,
//! so a count alone would not keep frames on time.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::app::{limits::Client, metrics::Metrics};

/// About what the timer, hyper and the kernel add to each frame.
const SENDING: Duration = Duration::from_micros(40);
const WINDOW: Duration = Duration::from_secs(1);

/// The cores that streams kept busy in the last whole window.
struct Load {
    since: Instant,
    work: Duration,
    cores: f64,
}

impl Load {
    fn add(&mut self, work: Duration) -> f64 {
        self.work += work;
        let elapsed = self.since.elapsed();
        if elapsed >= WINDOW {
            let cores = self.work.div_duration_f64(elapsed);
            *self = Self { since: Instant::now(), work: Duration::ZERO, cores };
        }
        self.cores
    }
}

#[derive(Default)]
struct Seated {
    total: usize,
    by_client: HashMap<Client, usize>,
}

pub(crate) struct Viewers {
    most: usize,
    most_per_client: usize,
    most_cores: f64,
    seated: Mutex<Seated>,
    load: Mutex<Load>,
    metrics: Arc<Metrics>,
}

/// One viewer's place. It lives in the response body, and so ends with it.
pub(crate) struct Seat(Arc<Viewers>, Client);

impl Viewers {
    /// A limit of 0 is no limit.
    pub fn new(most: usize, most_per_client: usize, metrics: Arc<Metrics>) -> Self {
        let [most, most_per_client] =
            [most, most_per_client].map(|most| if most == 0 { usize::MAX } else { most });
        let load = Mutex::new(Load { since: Instant::now(), work: Duration::ZERO, cores: 0.0 });
        let most_cores = 0.8 * crate::app::limits::cores() as f64;
        Self { most, most_per_client, most_cores, seated: Mutex::default(), load, metrics }
    }

    pub fn seat(self: &Arc<Self>, client: Client) -> Option<Seat> {
        if self.load.lock().add(Duration::ZERO) > self.most_cores {
            self.metrics.refused("stream-cpu");
            return None;
        }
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

impl Seat {
    /// Notes the time that a frame took to make.
    pub fn worked(&self, time: Duration) {
        self.0.load.lock().add(time + SENDING);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn nobody_is_seated_while_streams_fill_the_cores() {
        let viewers = Arc::new(Viewers::new(0, 0, Arc::new(Metrics::new())));
        let client = Client::from(std::net::IpAddr::from([192, 0, 2, 1]));
        let seat = viewers.seat(client).unwrap();
        for (share, room) in [(0.7, true), (0.9, false), (0.0, true)] {
            seat.worked(WINDOW.mul_f64(share * crate::app::limits::cores() as f64));
            tokio::time::advance(WINDOW).await;
            assert_eq!(viewers.seat(client).is_some(), room);
        }
    }
}
