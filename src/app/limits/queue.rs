//! A fair queue for something scarce, such as a forge's fetches or the threads that draw.
//!
//! One client's jobs of one class make a line. A job is ranked as if it had arrived later than it
//! did, by a multiple of all the work that its line has waiting. So a flood delays only its own
//! line, and cheap jobs pass costly ones, but not for ever.
//!
//! The queue has no capacity. Whoever waits in it leaves at a deadline.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::oneshot, time::Instant};

use super::Client;

const DELAY_FOR_WAITING_WORK: u32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Job {
    pub client: Client,
    pub class: u64,
    pub cost: Duration,
    /// It runs only when no job without this mark is waiting.
    pub behind_others: bool,
}

/// Jobs start in the order of these fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    behind_others: bool,
    as_if_arrived: Instant,
    number: u64,
}

struct State {
    waiting: BTreeMap<Rank, oneshot::Sender<()>>,
    /// The cost of each line's jobs, running ones included.
    lines: HashMap<(Client, u64), Duration>,
    free_turns: usize,
    arrivals: u64,
}

impl State {
    fn start_next(&mut self) {
        while self.free_turns > 0
            && let Some((_, start)) = self.waiting.pop_first()
        {
            self.free_turns -= 1;
            // A caller who has just left is about to drop its turn.
            let _ = start.send(());
        }
    }
}

pub(crate) struct Queue(Mutex<State>);

/// A job's place in the queue, and then its turn. Dropping it makes way for the next.
pub(crate) struct Turn {
    queue: Arc<Queue>,
    job: Job,
    rank: Rank,
}

impl Queue {
    pub fn new(turns_at_once: usize) -> Arc<Self> {
        let (waiting, lines) = Default::default();
        Arc::new(Self(Mutex::new(State { waiting, lines, free_turns: turns_at_once, arrivals: 0 })))
    }

    pub async fn turn(self: &Arc<Self>, job: Job) -> Turn {
        let (start, started) = oneshot::channel();
        let turn = self.join(job, start);
        let _ = started.await;
        turn
    }

    fn join(self: &Arc<Self>, job: Job, start: oneshot::Sender<()>) -> Turn {
        let mut state = self.0.lock();
        let line = state.lines.entry((job.client, job.class)).or_default();
        *line += job.cost;
        let as_if_arrived = Instant::now() + *line * DELAY_FOR_WAITING_WORK;
        state.arrivals += 1;
        let rank = Rank { behind_others: job.behind_others, as_if_arrived, number: state.arrivals };
        state.waiting.insert(rank, start);
        state.start_next();
        Turn { queue: Arc::clone(self), job, rank }
    }
}

impl Turn {
    /// Lets the jobs go first that have come meanwhile and rank before this one.
    pub async fn give_way(&mut self) {
        let (start, started) = oneshot::channel();
        {
            let mut state = self.queue.0.lock();
            state.waiting.insert(self.rank, start);
            state.free_turns += 1;
            state.start_next();
        }
        let _ = started.await;
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = self.queue.0.lock();
        let line = (self.job.client, self.job.class);
        let left = state.lines.remove(&line).unwrap_or_default().saturating_sub(self.job.cost);
        if !left.is_zero() {
            state.lines.insert(line, left);
        }
        let was_running = state.waiting.remove(&self.rank).is_none();
        state.free_turns += usize::from(was_running);
        state.start_next();
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, future::join_all};

    use super::{super::client::client, *};

    fn job(host: u8, class: u64, ms: u64) -> Job {
        let (client, cost) = (client(&format!("192.0.2.{host}")), Duration::from_millis(ms));
        Job { client, class, cost, behind_others: false }
    }

    /// The order in which these jobs run, when they all arrive while another is running.
    async fn order(jobs: &[Job]) -> Vec<usize> {
        let (queue, order) = (Queue::new(1), Mutex::new(Vec::new()));
        let running = queue.turn(job(0, 0, 1)).await;
        let run = async |(index, job): (usize, &Job)| {
            let _turn = queue.turn(*job).await;
            order.lock().push(index);
        };
        tokio::join!(biased; join_all(jobs.iter().enumerate().map(run)), async { drop(running) });
        order.into_inner()
    }

    #[tokio::test(start_paused = true)]
    async fn a_flood_delays_neither_other_clients_nor_its_own_clients_other_work() {
        for other in [job(2, 0, 3), job(1, 7, 3)] {
            let flood = job(1, 0, 2);
            assert_eq!(order(&[flood, flood, flood, flood, other]).await, [0, 4, 1, 2, 3]);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_job_behind_others_runs_last() {
        let jobs = [Job { behind_others: true, ..job(1, 0, 1) }, job(2, 0, 5), job(2, 0, 5)];
        assert_eq!(order(&jobs).await, [1, 2, 0]);
    }

    #[tokio::test(start_paused = true)]
    async fn cheap_jobs_pass_a_costly_one_for_a_while_only() {
        let queue = Queue::new(1);
        let mut running = queue.turn(job(1, 0, 100)).await;
        for (after, is_passed) in [(300, true), (200, false)] {
            tokio::time::advance(Duration::from_millis(after)).await;
            let cheap = async { drop(queue.turn(job(2, 0, 1)).await) };
            let cheap_went_first = tokio::select! {
                biased;
                () = cheap => true,
                () = running.give_way() => false,
            };
            assert_eq!(cheap_went_first, is_passed);
        }
    }

    #[tokio::test]
    async fn a_caller_who_leaves_keeps_no_place() {
        let queue = Queue::new(1);
        let running = queue.turn(job(1, 0, 1)).await;
        assert!(queue.turn(job(2, 0, 1)).now_or_never().is_none());
        drop(running);
        assert!(queue.turn(job(3, 0, 1)).now_or_never().is_some());
        assert!(queue.0.lock().lines.is_empty());
    }
}
