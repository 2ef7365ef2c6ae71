//! The memory of images that are on their way to clients. An image stays in memory until its last
//! recipient has it, whether the cache has dropped it or not.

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
const MIN_BYTES: u64 = 8 << 20;

struct Recipient {
    client: Client,
    peer: Arc<Peer>,
    /// The image's address in memory, and its size.
    image: usize,
    bytes: u64,
}

#[derive(Default)]
struct State {
    /// By the order of their coming.
    recipients: BTreeMap<u64, Recipient>,
    arrivals: u64,
    /// An image counts once, however many read it.
    recipients_by_image: HashMap<usize, usize>,
    bytes: u64,
}

impl State {
    fn add(&mut self, recipient: Recipient) -> u64 {
        let recipients = self.recipients_by_image.entry(recipient.image).or_default();
        *recipients += 1;
        if *recipients == 1 {
            self.bytes += recipient.bytes;
        }
        self.arrivals += 1;
        self.recipients.insert(self.arrivals, recipient);
        self.arrivals
    }

    fn remove(&mut self, arrival: u64) -> Option<Recipient> {
        let recipient = self.recipients.remove(&arrival)?;
        match self.recipients_by_image.remove(&recipient.image)? {
            1 => self.bytes -= recipient.bytes,
            recipients => drop(self.recipients_by_image.insert(recipient.image, recipients - 1)),
        }
        Some(recipient)
    }

    /// Takes out the oldest recipient of the client that keeps the most memory in use. An image's
    /// bytes are divided among its recipients.
    fn remove_worst(&mut self) -> Option<Recipient> {
        let mut by_client = HashMap::<Client, u64>::new();
        for recipient in self.recipients.values() {
            *by_client.entry(recipient.client).or_default() +=
                recipient.bytes / self.recipients_by_image[&recipient.image] as u64;
        }
        let (worst, _) = by_client.into_iter().max_by_key(|(_, bytes)| *bytes)?;
        let (&arrival, _) =
            self.recipients.iter().find(|(_, recipient)| recipient.client == worst)?;
        self.remove(arrival)
    }
}

pub(super) struct Outbox {
    max_bytes: u64,
    state: Mutex<State>,
    metrics: Arc<Metrics>,
}

/// An image's bytes, which hyper drops once it has written the last of them.
struct Counted {
    bytes: Bytes,
    arrival: u64,
    outbox: Arc<Outbox>,
}

impl Outbox {
    /// The images on their way may take as much memory as the caches do.
    pub fn new(budget: Budget, metrics: Arc<Metrics>) -> Arc<Self> {
        let max_bytes = budget.bytes().max(MIN_BYTES);
        Arc::new(Self { max_bytes, state: Mutex::default(), metrics })
    }

    /// The same bytes, counted until they are sent. If they do not fit, other recipients are dropped.
    pub fn count(self: &Arc<Self>, bytes: Bytes, client: Client, peer: Arc<Peer>) -> Bytes {
        let (image, size) = (bytes.as_ptr().addr(), bytes.len() as u64);
        let mut state = self.state.lock();
        let arrival = state.add(Recipient { client, peer, image, bytes: size });
        let mut dropped = Vec::new();
        while state.bytes > self.max_bytes {
            dropped.extend(state.remove_worst());
        }
        drop(state);
        for recipient in dropped {
            recipient.peer.disconnect();
            self.metrics.refused(Limit::UnreadAnswers);
        }
        Bytes::from_owner(Counted { bytes, arrival, outbox: Arc::clone(self) })
    }
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.outbox.state.lock().remove(self.arrival);
    }
}
