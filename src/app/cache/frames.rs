//! Frames that viewers share. A crowd watches the same few graphs, a few seconds apart.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
    time::Duration,
};

use bytes::Bytes;
use moka::sync::Cache;

use crate::{
    app::{
        limits::{Budget, Share},
        metrics::Metrics,
    },
    art::{frame::Shade, picture::Picture},
};

const LIFETIME: Duration = Duration::from_secs(600);

/// Stands for a [`Picture`], which is too large to hash and compare for every frame. It is a hash
/// with a secret key, so nobody can make two pictures collide.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PictureId(u64);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    picture: PictureId,
    /// Each cell's shade, then those that they replace.
    shades: Box<[u8]>,
}

pub(crate) struct Frames {
    cache: Cache<Key, Bytes>,
    secret: RandomState,
    metrics: Arc<Metrics>,
}

impl Frames {
    pub fn new(budget: Budget, metrics: Arc<Metrics>) -> Self {
        let weigh = |key: &Key, frame: &Bytes| key.shades.len() + frame.len();
        let cache = budget.cache(Share::Frames, LIFETIME, weigh);
        Self { cache, secret: RandomState::new(), metrics }
    }

    pub fn id(&self, picture: &Picture) -> PictureId {
        PictureId(self.secret.hash_one(picture))
    }

    /// What `encode` gives for the change from `before` to `after`, or for the whole of `after`.
    pub fn get(
        &self,
        picture: PictureId,
        before: Option<&[Shade]>,
        after: &[Shade],
        encode: impl FnOnce() -> Vec<u8>,
    ) -> Bytes {
        let shades = after.iter().chain(before.unwrap_or_default()).map(|shade| shade.index());
        let key = Key { picture, shades: shades.collect() };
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
