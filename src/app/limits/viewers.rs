//! Seats for live viewers, limited by their number and by the cores that their streams need.
//!
//! A fast, large stream for WebKit costs as much as a thousand ordinary ones. So a seat books
//! its estimated cost before the first frame, and corrects that by what its frames really take.

use std::{collections::HashMap, sync::Arc, time::Duration};

use moka::sync::Cache;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::{
    Budget, Client, Share, cores,
    cost::{StreamCost, sending_time},
};
use crate::app::metrics::{Limit, Metrics};

/// A viewer who follows another of the same picture this closely will find its frames cached.
const FOLLOWS_WITHIN: Duration = Duration::from_secs(2);
/// For each core: how many late streams run between two looks for requests.
const BEHIND_AT_ONCE: usize = 32;
/// Of each core: what new seats may fill, and past what late streams are ended.
const MOST_BOOKED: f64 = 0.8;
const OVERLOADED: f64 = 0.9;
/// Of what may be booked: the most for one client, if clients are limited at all.
const MOST_BOOKED_BY_ONE: f64 = 0.25;

#[derive(Clone, Copy, Default)]
struct Usage {
    seats: usize,
    cores: f64,
}

#[derive(Default)]
struct Seated {
    all: Usage,
    by_client: HashMap<Client, Usage>,
}

impl Seated {
    fn of(&self, client: Client) -> Usage {
        self.by_client.get(&client).copied().unwrap_or_default()
    }

    fn add(&mut self, client: Client, seats: isize, cores: f64) {
        for usage in [&mut self.all, self.by_client.entry(client).or_default()] {
            usage.seats = usage.seats.saturating_add_signed(seats);
            // Rounding must not leave a remainder behind the last viewer.
            usage.cores = if usage.seats == 0 { 0.0 } else { usage.cores + cores };
        }
        if seats < 0 && self.of(client).seats == 0 {
            self.by_client.remove(&client);
        }
    }
}

pub(crate) struct Viewers {
    most: usize,
    most_per_client: Option<usize>,
    cores: f64,
    seated: Mutex<Seated>,
    /// The pictures whose streams have just started.
    just_started: Cache<u64, ()>,
    behind: Semaphore,
    newcomers: Semaphore,
    metrics: Arc<Metrics>,
}

/// One viewer's place. It lives in the response body, and so ends with it.
pub(crate) struct Seat {
    viewers: Arc<Viewers>,
    client: Client,
    booked_cores: f64,
    between_frames: Duration,
    /// A frame that seems to take longer than this was interrupted by another thread.
    longest_frame: Duration,
}

impl Viewers {
    /// `most_per_client` is no limit at 0.
    pub fn new(most: usize, most_per_client: usize, budget: Budget, metrics: Arc<Metrics>) -> Self {
        Self {
            most,
            most_per_client: (most_per_client > 0).then_some(most_per_client),
            cores: cores() as f64,
            seated: Mutex::default(),
            just_started: budget.cache(Share::Small, FOLLOWS_WITHIN, |_, ()| 0),
            behind: Semaphore::new(BEHIND_AT_ONCE * cores()),
            newcomers: Semaphore::new(cores()),
            metrics,
        }
    }

    /// A seat, if the numbers allow it. It has yet to be [booked](Seat::book).
    pub fn seat(self: &Arc<Self>, client: Client) -> Option<Seat> {
        let mut seated = self.seated.lock();
        if seated.all.seats >= self.most {
            self.metrics.refused(Limit::Viewers);
            return None;
        }
        if self.most_per_client.is_some_and(|most| seated.of(client).seats >= most) {
            self.metrics.refused(Limit::ViewersPerIp);
            return None;
        }
        seated.add(client, 1, 0.0);
        self.metrics.viewers.inc();
        Some(Seat {
            viewers: Arc::clone(self),
            client,
            booked_cores: 0.0,
            between_frames: Duration::MAX,
            longest_frame: Duration::ZERO,
        })
    }

    pub fn booked_cores(&self) -> f64 {
        self.seated.lock().all.cores
    }

    /// Whether streams need so much that a render beside them would make frames late.
    pub fn are_busy(&self) -> bool {
        self.booked_cores() > self.cores * MOST_BOOKED / 2.0
    }

    /// For a stream that is behind: waits until the reactor has seen to the requests that are ready.
    pub async fn make_way(&self) {
        after_other_tasks(&self.behind).await;
    }

    /// The same for a viewer who has just come. They queue apart, so as not to delay the seated.
    pub async fn newcomers_turn(&self) {
        after_other_tasks(&self.newcomers).await;
    }
}

/// Tasks queue here and not in the reactor, where a request would have to wait for them all.
async fn after_other_tasks(queue: &Semaphore) {
    let _turn = queue.acquire().await;
    tokio::task::yield_now().await;
}

impl Seat {
    /// Books the cores for a stream, or gives the seat up if they are not free. Streams with
    /// the same `picture` have the same frames.
    pub fn book(mut self, picture: u64, cost: &StreamCost) -> Option<Self> {
        let viewers = Arc::clone(&self.viewers);
        let follows = viewers.just_started.contains_key(&picture);
        self.between_frames = cost.between_frames;
        self.longest_frame = 4 * cost.drawn_frame;
        let work = if follows { cost.followed_frame } else { cost.drawn_frame };
        let needed = self.cores_for(work, cost.frame_bytes);

        let most = viewers.cores * MOST_BOOKED;
        let mut seated = viewers.seated.lock();
        let own = seated.of(self.client);
        let is_greedy = own.cores > 0.0 && own.cores + needed > most * MOST_BOOKED_BY_ONE;
        if seated.all.cores + needed > most {
            viewers.metrics.refused(Limit::StreamCpu);
            return None;
        }
        if is_greedy && viewers.most_per_client.is_some() {
            viewers.metrics.refused(Limit::ViewersPerIp);
            return None;
        }
        seated.add(self.client, 0, needed);
        drop(seated);
        self.booked_cores = needed;
        viewers.just_started.insert(picture, ());
        Some(self)
    }

    /// Moves the booking a part of the way towards what a frame has just taken.
    pub fn worked(&mut self, time: Duration, bytes: usize) {
        let change =
            (self.cores_for(time.min(self.longest_frame), bytes) - self.booked_cores) / 4.0;
        self.booked_cores += change;
        self.viewers.seated.lock().add(self.client, 0, change);
    }

    /// Whether a stream that is late should end, so that the others can be on time again:
    /// together they have come to need nearly all there is, and it is among the costlier.
    pub fn must_make_room(&self) -> bool {
        let all = self.viewers.seated.lock().all;
        let must = all.cores > self.viewers.cores * OVERLOADED
            && self.booked_cores >= all.cores / all.seats as f64;
        if must {
            self.viewers.metrics.refused(Limit::StreamCpu);
        }
        must
    }

    fn cores_for(&self, frame: Duration, bytes: usize) -> f64 {
        (frame + sending_time(bytes)).div_duration_f64(self.between_frames)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.viewers.seated.lock().add(self.client, -1, -self.booked_cores);
        self.viewers.metrics.viewers.dec();
    }
}

#[cfg(test)]
mod tests {
    use super::{super::client::client, *};

    const SECOND: Duration = Duration::from_secs(1);

    fn one_core(most_per_client: usize) -> Arc<Viewers> {
        let (budget, metrics) = (Budget { megabytes: 8 }, Arc::new(Metrics::new()));
        Arc::new(Viewers { cores: 1.0, ..Viewers::new(1000, most_per_client, budget, metrics) })
    }

    /// A stream that takes 0.15 of a core, or next to nothing if its frames are cached.
    fn book(viewers: &Arc<Viewers>, address: &str, picture: u64) -> Option<Seat> {
        let (drawn_frame, followed_frame) = (SECOND.mul_f64(0.15), Duration::ZERO);
        let cost =
            StreamCost { drawn_frame, followed_frame, frame_bytes: 0, between_frames: SECOND };
        viewers.seat(client(address))?.book(picture, &cost)
    }

    #[test]
    fn a_burst_is_seated_as_far_as_its_cost_allows_before_any_frame_is_drawn() {
        let viewers = one_core(0);
        let mut seats: Vec<_> = (0..20).filter_map(|n| book(&viewers, "192.0.2.1", n)).collect();
        assert_eq!(seats.len(), 5);
        assert!(book(&viewers, "192.0.2.1", 4).is_some(), "one who shares frames still fits");
        (0..10).for_each(|_| seats[0].worked(Duration::ZERO, 0));
        assert!(book(&viewers, "192.0.2.1", 20).is_some(), "it proved cheaper than it seemed");
        drop(seats);
        assert_eq!(viewers.booked_cores(), 0.0);
    }

    #[test]
    fn one_client_cannot_book_all_the_cores() {
        let viewers = one_core(64);
        let first = book(&viewers, "192.0.2.1", 0);
        assert!(first.is_some() && book(&viewers, "192.0.2.1", 1).is_none());
        assert!(book(&viewers, "192.0.2.2", 1).is_some());
    }

    #[test]
    fn streams_that_outgrow_the_cores_end_costliest_first_until_the_rest_fit() {
        let viewers = one_core(0);
        let mut seats: Vec<_> = (0..4).filter_map(|n| book(&viewers, "192.0.2.1", n)).collect();
        for seat in &mut seats[2..] {
            (0..20).for_each(|_| seat.worked(SECOND / 2, 0));
        }
        let ending: Vec<_> = seats.iter().map(Seat::must_make_room).collect();
        assert_eq!(ending, [false, false, true, true]);
        seats.pop();
        assert!(!seats.iter().any(Seat::must_make_room));
    }
}
