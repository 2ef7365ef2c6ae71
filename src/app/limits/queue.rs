//! A fair queue for something scarce, such as a forge's fetches or the threads that draw.
//!
//! A job's place depends on how much its own client has waiting, so clients take turns, and
//! a cheap job passes costly ones. When the queue is full, the job in the last place is refused.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::Client;

#[derive(Clone, Copy)]
pub(crate) struct Job {
    pub client: Client,
    /// In the unit of the queue's capacity.
    pub cost: u64,
    /// It runs only when no job without this mark is waiting.
    pub behind_others: bool,
}

/// Jobs run in the order of these fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    behind_others: bool,
    /// When the job would be done, on the queue's clock, if its client had the queue alone.
    finish: u64,
    arrival: u64,
}

#[derive(Default)]
struct State {
    /// Dropping a sender refuses its job.
    waiting: BTreeMap<Place, (Job, oneshot::Sender<()>)>,
    running: BTreeSet<Place>,
    /// The latest `finish` of any job that has started.
    clock: u64,
    arrivals: u64,
}

pub(crate) struct Queue {
    most_running: usize,
    /// The most that the waiting jobs may cost together. One job may wait whatever it costs.
    capacity: u64,
    state: Mutex<State>,
}

/// A job's place in the queue, and then its turn. Dropping it makes way for the next.
pub(crate) struct Turn {
    queue: Arc<Queue>,
    place: Place,
}

impl Queue {
    pub fn new(most_running: usize, capacity: u64) -> Arc<Self> {
        Arc::new(Self { most_running, capacity, state: Mutex::default() })
    }

    /// Waits for the job's turn. `None` if the queue has no room for it, now or later.
    pub async fn turn(self: &Arc<Self>, job: Job) -> Option<Turn> {
        let (start, started) = oneshot::channel();
        let turn = Turn { queue: Arc::clone(self), place: self.join(job, start) };
        started.await.ok().map(|()| turn)
    }

    fn join(&self, job: Job, start: oneshot::Sender<()>) -> Place {
        let mut state = self.state.lock();
        let (mut all_waiting, mut own_ahead) = (job.cost, 0);
        for (other, _) in state.waiting.values() {
            all_waiting += other.cost;
            let goes_first = (other.behind_others, other.cost) <= (job.behind_others, job.cost);
            if other.client == job.client && goes_first {
                own_ahead += other.cost;
            }
        }
        state.arrivals += 1;
        let place = Place {
            behind_others: job.behind_others,
            finish: state.clock + own_ahead + job.cost,
            arrival: state.arrivals,
        };
        state.waiting.insert(place, (job, start));
        while all_waiting > self.capacity && state.waiting.len() > 1 {
            all_waiting -= state.waiting.pop_last().map_or(0, |(_, (refused, _))| refused.cost);
        }
        self.start_next(&mut state);
        place
    }

    fn start_next(&self, state: &mut State) {
        while state.running.len() < self.most_running
            && let Some((place, (_, start))) = state.waiting.pop_first()
        {
            state.clock = state.clock.max(place.finish);
            state.running.insert(place);
            // A caller who has just left is about to drop its turn.
            let _ = start.send(());
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = self.queue.state.lock();
        state.waiting.remove(&self.place);
        state.running.remove(&self.place);
        self.queue.start_next(&mut state);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, future::join_all};

    use super::{super::client::client, *};

    fn job(host: u8, cost: u64) -> Job {
        Job { client: client(&format!("192.0.2.{host}")), cost, behind_others: false }
    }

    /// The order in which these jobs run, when they all arrive while another is running.
    async fn order(capacity: u64, jobs: &[Job]) -> Vec<usize> {
        let (queue, order) = (Queue::new(1, capacity), Mutex::new(Vec::new()));
        let running = queue.turn(job(0, 1)).await;
        let run = async |(index, job): (usize, &Job)| {
            if let Some(_turn) = queue.turn(*job).await {
                order.lock().push(index);
            }
        };
        tokio::join!(biased; join_all(jobs.iter().enumerate().map(run)), async { drop(running) });
        order.into_inner()
    }

    #[tokio::test]
    async fn clients_take_turns_by_cost() {
        let jobs = [job(1, 1), job(1, 1), job(1, 1), job(2, 1), job(2, 1)];
        assert_eq!(order(100, &jobs).await, [0, 3, 1, 4, 2]);
        assert_eq!(order(100, &[job(1, 5), job(1, 5), job(1, 1), job(2, 7)]).await, [2, 0, 3, 1]);
    }

    #[tokio::test]
    async fn a_job_behind_others_runs_last_and_is_refused_first() {
        let jobs = [Job { behind_others: true, ..job(1, 1) }, job(2, 5), job(2, 5)];
        assert_eq!(order(11, &jobs).await, [1, 2, 0]);
        assert_eq!(order(10, &jobs).await, [1, 2]);
    }

    #[tokio::test]
    async fn a_full_queue_refuses_the_client_who_filled_it() {
        assert_eq!(order(3, &[job(1, 1), job(1, 1), job(1, 1), job(2, 1)]).await, [0, 3, 1]);
        assert_eq!(order(3, &[job(1, 50)]).await, [0]);
    }

    #[tokio::test]
    async fn a_caller_who_leaves_keeps_no_place() {
        let queue = Queue::new(1, 10);
        let running = queue.turn(job(1, 1)).await;
        assert!(queue.turn(job(2, 1)).now_or_never().is_none());
        drop(running);
        assert!(queue.turn(job(3, 1)).now_or_never().is_some());
    }
}
