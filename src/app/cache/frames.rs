//! Frames that viewers share. A crowd watches the same few graphs, a few seconds apart.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{Arc, Weak},
    time::Duration,
};

use bytes::Bytes;
use moka::sync::Cache;

use crate::{
    app::{
        limits::{Budget, Share},
        metrics::Metrics,
    },
    art::{frame::Shade, picture::Picture, scene::Scene},
};

const LIFETIME: Duration = Duration::from_secs(600);

/// Stands for a [`Picture`], which is too large to hash for every frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PictureId(u64);

/// What a stream plays and how it is drawn.
pub(crate) type Stage = (Arc<Scene>, Picture);

pub(crate) struct Frames {
    /// By a hash of the picture and the shades, which leaves more room for frames.
    cache: Cache<u64, Bytes>,
    /// Those that viewers are holding, by their hash.
    stages: Cache<u64, Weak<Stage>>,
    /// The key of those hashes, so that nobody can make two collide.
    secret: RandomState,
    metrics: Arc<Metrics>,
}

impl Frames {
    pub fn new(budget: Budget, metrics: Arc<Metrics>) -> Self {
        let weigh = |_: &u64, frame: &Bytes| frame.len();
        let cache = budget.cache(Share::Frames, LIFETIME, weigh);
        let stages = budget.cache(Share::Small, LIFETIME, |_, _| size_of::<Stage>());
        Self { cache, stages, secret: RandomState::new(), metrics }
    }

    /// An equal stage that another viewer holds, or else this one.
    pub fn share(&self, stage: Stage) -> Arc<Stage> {
        let key = self.secret.hash_one(&stage);
        self.stages.get(&key).and_then(|held| held.upgrade()).unwrap_or_else(|| {
            let stage = Arc::new(stage);
            self.stages.insert(key, Arc::downgrade(&stage));
            stage
        })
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
        let key = self.secret.hash_one((picture, shades.collect::<Vec<u8>>()));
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
