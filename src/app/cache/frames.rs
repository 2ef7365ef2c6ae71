//! Frames that viewers share. A crowd watches the same few graphs, a few seconds apart.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use moka::sync::Cache;

use super::{Budget, Share};
use crate::{
    app::metrics::Metrics,
    art::{frame::Shade, picture::Picture},
};

#[derive(PartialEq, Eq, Hash)]
struct Key {
    picture: Arc<Picture>,
    /// Each cell's shade, then those that they replace.
    shades: Box<[u8]>,
}

pub(crate) struct Frames {
    cache: Cache<Key, Bytes>,
    metrics: Arc<Metrics>,
}

impl Frames {
    pub fn new(budget: Budget, metrics: Arc<Metrics>) -> Self {
        // A year's shades take about 750 bytes.
        let weigh = |frame: &Bytes| frame.len() + 750;
        Self { cache: budget.cache(Share::Frames, Duration::from_secs(600), weigh), metrics }
    }

    /// What `encode` gives for the change from `before` to `after`, or for the whole of `after`.
    pub fn get(
        &self,
        picture: &Arc<Picture>,
        before: Option<&[Shade]>,
        after: &[Shade],
        encode: impl FnOnce() -> Vec<u8>,
    ) -> Bytes {
        let shades = after.iter().chain(before.unwrap_or_default()).map(|shade| shade.index());
        let key = Key { picture: Arc::clone(picture), shades: shades.collect() };
        let cached = self.cache.get(&key);
        self.metrics.looked_up("frame", if cached.is_some() { "hit" } else { "miss" });
        cached.unwrap_or_else(|| {
            let frame = Bytes::from(encode().into_boxed_slice());
            self.cache.insert(key, frame.clone());
            frame
        })
    }

    pub fn bytes(&self) -> u64 {
        self.cache.weighted_size()
    }
}
