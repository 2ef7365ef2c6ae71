//! Frames that viewers share. A crowd watches the same few graphs, a few seconds apart.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use moka::sync::Cache;

use super::{Budget, Share};
use crate::{
    app::metrics::Metrics,
    art::picture::{Colours, Layout},
    life::Level,
};

/// All that decides a picture, but for its cells.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Canvas {
    pub layout: Layout,
    pub colours: Colours,
    pub scale: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    canvas: Arc<Canvas>,
    /// Each cell's level, with the one it replaces in the upper half.
    cells: Box<[u8]>,
}

pub(crate) struct Frames {
    cache: Cache<Key, Bytes>,
    metrics: Arc<Metrics>,
}

impl Frames {
    pub fn new(budget: Budget, metrics: Arc<Metrics>) -> Self {
        // The key's cells and canvas take about 700 bytes.
        let weigh = |frame: &Bytes| frame.len() + 700;
        Self { cache: budget.cache(Share::Frames, Duration::from_secs(600), weigh), metrics }
    }

    /// What `encode` gives for the change from `before` to `after`, or for the whole of `after`.
    pub fn get(
        &self,
        canvas: &Arc<Canvas>,
        before: Option<&[Level]>,
        after: &[Level],
        encode: impl FnOnce() -> Vec<u8>,
    ) -> Bytes {
        const NOTHING: u8 = 0xf0;
        let cells = match before {
            Some(before) => before.iter().zip(after).map(|(a, b)| a.get() << 4 | b.get()).collect(),
            None => after.iter().map(|cell| NOTHING | cell.get()).collect(),
        };
        let key = Key { canvas: Arc::clone(canvas), cells };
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
