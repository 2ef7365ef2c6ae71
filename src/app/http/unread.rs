//! The memory of images that are on their way to clients. An image stays in memory until its last
//! reader has it, whether the cache has dropped it or not.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use bytes::Bytes;
use parking_lot::Mutex;

use super::connections::Peer;
use crate::app::{
    limits::{Budget, Client},
    metrics::{Limit, Metrics},
};

/// Room for the largest image and more, however small the caches are.
const LEAST_BYTES: u64 = 8 << 20;

struct Reader {
    client: Client,
    peer: Arc<Peer>,
    /// The image's address in memory, and its size.
    image: usize,
    bytes: u64,
}

#[derive(Default)]
struct State {
    /// By the order of their coming.
    readers: BTreeMap<u64, Reader>,
    arrivals: u64,
    /// An image counts once, however many read it.
    readers_by_image: HashMap<usize, usize>,
    bytes: u64,
}

impl State {
    fn add(&mut self, reader: Reader) -> u64 {
        let readers = self.readers_by_image.entry(reader.image).or_default();
        *readers += 1;
        if *readers == 1 {
            self.bytes += reader.bytes;
        }
        self.arrivals += 1;
        self.readers.insert(self.arrivals, reader);
        self.arrivals
    }

    fn remove(&mut self, arrival: u64) -> Option<Reader> {
        let reader = self.readers.remove(&arrival)?;
        match self.readers_by_image.remove(&reader.image)? {
            1 => self.bytes -= reader.bytes,
            readers => drop(self.readers_by_image.insert(reader.image, readers - 1)),
        }
        Some(reader)
    }

    /// Takes out the slowest reader of the client that has the most left unread.
    fn remove_worst(&mut self) -> Option<Reader> {
        let mut by_client = HashMap::<Client, u64>::new();
        for reader in self.readers.values() {
            *by_client.entry(reader.client).or_default() += reader.bytes;
        }
        let (worst, _) = by_client.into_iter().max_by_key(|(_, bytes)| *bytes)?;
        let (&arrival, _) = self.readers.iter().find(|(_, reader)| reader.client == worst)?;
        self.remove(arrival)
    }
}

pub(super) struct Unread {
    most_bytes: u64,
    state: Mutex<State>,
    metrics: Arc<Metrics>,
}

/// An image's bytes, which hyper drops once it has written the last of them.
struct Counted {
    bytes: Bytes,
    arrival: u64,
    unread: Arc<Unread>,
}

impl Unread {
    /// As much may be on its way as all caches hold.
    pub fn new(budget: Budget, metrics: Arc<Metrics>) -> Arc<Self> {
        let most_bytes = budget.bytes().max(LEAST_BYTES);
        Arc::new(Self { most_bytes, state: Mutex::default(), metrics })
    }

    /// The same bytes, counted until they are sent. If they do not fit, other readers are dropped.
    pub fn count(self: &Arc<Self>, bytes: Bytes, client: Client, peer: Arc<Peer>) -> Bytes {
        let (image, size) = (bytes.as_ptr().addr(), bytes.len() as u64);
        let mut state = self.state.lock();
        let arrival = state.add(Reader { client, peer, image, bytes: size });
        let mut dropped = Vec::new();
        while state.bytes > self.most_bytes {
            dropped.extend(state.remove_worst());
        }
        drop(state);
        for reader in dropped {
            reader.peer.disconnect();
            self.metrics.refused(Limit::UnreadAnswers);
        }
        Bytes::from_owner(Counted { bytes, arrival, unread: Arc::clone(self) })
    }
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.unread.state.lock().remove(self.arrival);
    }
}
