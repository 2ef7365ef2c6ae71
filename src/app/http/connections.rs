//! The open connections. When descriptors run short, those that have waited longest for their
//! client are closed.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{task::AbortHandle, time::Instant};

use crate::app::{
    limits::cpu_time,
    metrics::{Limit, Metrics},
};

/// A connection that has waited for less is most likely about to be used.
const IDLE_AFTER: Duration = Duration::from_millis(250);
/// Finding the idlest takes a look at all, so each look closes several.
const CLOSED_AT_ONCE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Answering,
    Streaming,
    /// For a request, or for the client to read on.
    WaitingSince(Instant),
}

/// The other end of a connection, as handlers see it.
pub(super) struct Peer {
    pub address: IpAddr,
    phase: Mutex<Phase>,
    task: OnceLock<AbortHandle>,
    /// The CPU time that its stream has taken since it was last asked.
    spent: Mutex<Duration>,
}

impl Peer {
    pub fn begin(&self, phase: Phase) {
        *self.phase.lock() = phase;
    }

    /// Notes that it is the client's move again, unless it is being sent a stream.
    pub fn await_client(&self) -> Phase {
        let mut phase = self.phase.lock();
        if *phase != Phase::Streaming {
            *phase = Phase::WaitingSince(Instant::now());
        }
        *phase
    }

    /// Does some of the connection's work. A stream is charged the CPU time for it.
    pub fn charge<T>(&self, work: impl FnOnce() -> T) -> T {
        if *self.phase.lock() != Phase::Streaming {
            return work();
        }
        let (outcome, time) = cpu_time(work);
        *self.spent.lock() += time;
        outcome
    }

    pub fn take_charges(&self) -> Duration {
        std::mem::take(&mut self.spent.lock())
    }

    pub fn is_served_by(&self, task: AbortHandle) {
        self.task.get_or_init(|| task);
    }

    pub fn disconnect(&self) {
        self.task.get().into_iter().for_each(AbortHandle::abort);
    }
}

pub(super) struct Connections {
    max: usize,
    /// By their address in memory.
    open: Mutex<HashMap<usize, Arc<Peer>>>,
    metrics: Arc<Metrics>,
}

/// Keeps a peer among the open connections.
pub(super) struct Connection {
    pub peer: Arc<Peer>,
    connections: Arc<Connections>,
}

impl Connections {
    pub fn new(max: usize, metrics: Arc<Metrics>) -> Arc<Self> {
        Arc::new(Self { max, open: Mutex::default(), metrics })
    }

    pub fn add(self: &Arc<Self>, address: IpAddr) -> Connection {
        // It is not idle before its task has had a first look at it.
        let phase = Mutex::new(Phase::Answering);
        let peer =
            Arc::new(Peer { address, phase, task: OnceLock::new(), spent: Mutex::default() });
        self.open.lock().insert(Arc::as_ptr(&peer).addr(), Arc::clone(&peer));
        self.metrics.connections.inc();
        Connection { peer, connections: Arc::clone(self) }
    }

    pub fn are_full(&self) -> bool {
        self.open.lock().len() >= self.max
    }

    /// False if none is idle.
    pub fn close_idlest(&self) -> bool {
        let now = Instant::now();
        let mut idle = Vec::new();
        for peer in self.open.lock().values() {
            if let Phase::WaitingSince(since) = *peer.phase.lock()
                && since + IDLE_AFTER <= now
            {
                idle.push((since, Arc::clone(peer)));
            }
        }
        idle.sort_unstable_by_key(|(since, _)| *since);
        for (_, peer) in idle.iter().take(CLOSED_AT_ONCE) {
            // Its task may take a moment to end, and must not be counted again.
            peer.begin(Phase::Answering);
            peer.disconnect();
            self.metrics.refused(Limit::IdleConnection);
        }
        !idle.is_empty()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.connections.open.lock().remove(&Arc::as_ptr(&self.peer).addr());
        self.connections.metrics.connections.dec();
    }
}

/// How the process's descriptors are shared out.
pub(super) struct OpenFiles {
    pub max_viewers: usize,
    pub max_connections: usize,
}

impl OpenFiles {
    /// Raises the open-file limit, and lowers the viewer limit if that is not enough. A fifth of
    /// the descriptors, or 1,024, are kept from viewers: half for finite requests, half for fetches.
    pub fn for_viewers(wanted: usize) -> Self {
        let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or_else(|error| {
            tracing::warn!(%error, "cannot raise the open-file limit");
            u64::MAX
        });
        // Windows has no such limit on sockets.
        let files = if cfg!(unix) { files.try_into().unwrap_or(usize::MAX) } else { usize::MAX };
        let reserve = (files / 5).clamp(32, 1024).min(files - 1);
        let room = files - reserve;
        if wanted > room {
            let message = "the open-file limit lowers the viewer limit";
            tracing::warn!(open_files = files, max_viewers = room, "{message}");
        }
        Self {
            max_viewers: if wanted == 0 { room } else { wanted.min(room) },
            max_connections: files - reserve / 2,
        }
    }
}
