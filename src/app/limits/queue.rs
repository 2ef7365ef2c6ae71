//! A fair queue for something scarce, such as a forge's fetches or the threads that draw.
//!
//! The client with the least work waiting goes first, with its cheapest job. When the queue is
//! full, the client with the most loses its costliest. So a flood delays only its own sender.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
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

/// Whether its jobs are behind others, and whose they are.
type LineKey = (bool, Client);
/// A job's cost, and the number of its arrival.
type Place = (u64, u64);

/// One client's waiting jobs.
#[derive(Default)]
struct Line {
    /// Dropping a sender refuses its job.
    jobs: BTreeMap<Place, oneshot::Sender<()>>,
    cost: u64,
}

/// Lines are served in the order of these fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    behind_others: bool,
    cost: u64,
    next_job: Place,
}

#[derive(Default)]
struct State {
    lines: HashMap<LineKey, Line>,
    order: BTreeMap<Rank, LineKey>,
    waiting_cost: u64,
    running: BTreeSet<Place>,
    arrivals: u64,
}

impl Line {
    /// An empty line has none.
    fn rank(&self, (behind_others, _): LineKey) -> Option<Rank> {
        let (&next_job, _) = self.jobs.first_key_value()?;
        Some(Rank { behind_others, cost: self.cost, next_job })
    }
}

impl State {
    /// Changes a line, and moves it to where it then belongs.
    fn change<T>(&mut self, key: LineKey, change: impl FnOnce(&mut Line) -> T) -> T {
        let mut line = self.lines.remove(&key).unwrap_or_default();
        if let Some(rank) = line.rank(key) {
            self.order.remove(&rank);
        }
        self.waiting_cost -= line.cost;
        let outcome = change(&mut line);
        self.waiting_cost += line.cost;
        if let Some(rank) = line.rank(key) {
            self.order.insert(rank, key);
            self.lines.insert(key, line);
        }
        outcome
    }

    fn add(&mut self, key: LineKey, place: Place, start: oneshot::Sender<()>) {
        self.change(key, |line| {
            line.jobs.insert(place, start);
            line.cost += place.0;
        });
    }

    fn remove(&mut self, key: LineKey, place: Place) -> Option<oneshot::Sender<()>> {
        self.change(key, |line| line.jobs.remove(&place).inspect(|_| line.cost -= place.0))
    }

    fn first(&self) -> Option<(LineKey, Place)> {
        self.order.first_key_value().map(|(rank, &key)| (key, rank.next_job))
    }

    fn last(&self) -> Option<(LineKey, Place)> {
        let (_, &key) = self.order.last_key_value()?;
        self.lines[&key].jobs.last_key_value().map(|(&place, _)| (key, place))
    }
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
    line: LineKey,
    place: Place,
}

impl Queue {
    pub fn new(most_running: usize, capacity: u64) -> Arc<Self> {
        Arc::new(Self { most_running, capacity, state: Mutex::default() })
    }

    /// Waits for the job's turn. `None` if the queue has no room for it, now or later.
    pub async fn turn(self: &Arc<Self>, job: Job) -> Option<Turn> {
        let (start, started) = oneshot::channel();
        let turn = self.join(job, start);
        started.await.ok().map(|()| turn)
    }

    fn join(self: &Arc<Self>, job: Job, start: oneshot::Sender<()>) -> Turn {
        let mut state = self.state.lock();
        state.arrivals += 1;
        let (line, place) = ((job.behind_others, job.client), (job.cost, state.arrivals));
        state.add(line, place, start);
        while state.waiting_cost > self.capacity
            && state.last() != state.first()
            && let Some((line, place)) = state.last()
        {
            state.remove(line, place);
        }
        self.start_next(&mut state);
        Turn { queue: Arc::clone(self), line, place }
    }

    fn start_next(&self, state: &mut State) {
        while state.running.len() < self.most_running
            && let Some((line, place)) = state.first()
            && let Some(start) = state.remove(line, place)
        {
            state.running.insert(place);
            // A caller who has just left is about to drop its turn.
            let _ = start.send(());
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = self.queue.state.lock();
        state.remove(self.line, self.place);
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
    async fn the_client_with_the_least_waiting_goes_first_with_its_cheapest_job() {
        let jobs = [job(1, 1), job(1, 1), job(1, 1), job(2, 1), job(2, 1)];
        assert_eq!(order(100, &jobs).await, [3, 4, 0, 1, 2]);
        assert_eq!(order(100, &[job(1, 5), job(1, 5), job(1, 1), job(2, 7)]).await, [3, 2, 0, 1]);
    }

    #[tokio::test]
    async fn a_job_behind_others_runs_last_and_is_refused_first() {
        let jobs = [Job { behind_others: true, ..job(1, 1) }, job(2, 5), job(2, 5)];
        assert_eq!(order(11, &jobs).await, [1, 2, 0]);
        assert_eq!(order(10, &jobs).await, [1, 2]);
    }

    #[tokio::test]
    async fn a_full_queue_refuses_the_client_who_filled_it() {
        assert_eq!(order(3, &[job(1, 1), job(1, 1), job(1, 1), job(2, 1)]).await, [3, 0, 1]);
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
