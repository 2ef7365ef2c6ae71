//! The caches of calendars, images and frames, and the work that fills them once for a crowd.

mod calendars;
mod flights;
mod frames;
mod images;
mod payload;
mod redis;

use std::{hash::Hash, time::Duration};

pub(crate) use calendars::{CALENDAR_WAIT, Calendars, Wanted};
pub(crate) use frames::Frames;
pub(crate) use images::Images;
use moka::{policy::EvictionPolicy, sync::Cache};
pub(crate) use payload::Payload;

/// `QUADLIFE_CACHE_MB`, dealt out in 32nds.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub megabytes: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Share {
    Images = 17,
    Calendars = 6,
    Frames = 5,
    /// Each of the four small caches: failures, error images, cache busts and rations.
    Notes = 1,
}

impl Budget {
    /// A cache bounded in bytes. `weigh` gives what an entry holds beyond a small key.
    pub fn cache<K, V>(
        self,
        share: Share,
        lifetime: Duration,
        weigh: fn(&V) -> usize,
    ) -> Cache<K, V>
    where
        K: Hash + Eq + Send + Sync + 'static,
        V: Clone + Send + Sync + 'static,
    {
        /// moka's own records, and a key with the longest login.
        const OVERHEAD: usize = 512;
        Cache::builder()
            .max_capacity((u64::from(self.megabytes) << 20) / 32 * share as u64)
            .weigher(move |_, value| u32::try_from(OVERHEAD + weigh(value)).unwrap_or(u32::MAX))
            .time_to_live(lifetime)
            // The default policy turns newcomers away from a full cache. That protects
            // popular images from a scan, but the other entries must be there when asked for.
            .eviction_policy(match share {
                Share::Images => EvictionPolicy::tiny_lfu(),
                _ => EvictionPolicy::lru(),
            })
            .build()
    }
}
