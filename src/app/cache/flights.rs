//! Work that a crowd shares. It runs in a task of its own, so it survives callers who hang up.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use futures_util::future::{BoxFuture, FutureExt, Shared};
use parking_lot::Mutex;
use tokio::time::Instant;
use tracing::Instrument;

use crate::app::error::ServiceError;

#[derive(Clone)]
pub(super) struct Flight<V> {
    pub started: Instant,
    pub outcome: Shared<BoxFuture<'static, Result<V, ServiceError>>>,
}

type Table<K, V> = Arc<Mutex<HashMap<K, Flight<V>>>>;

pub(super) struct Flights<K, V> {
    table: Table<K, V>,
    most: usize,
}

/// Takes a flight off the table when its task ends, by a panic too.
struct Landing<K: Hash + Eq, V>(Table<K, V>, K);

impl<K: Hash + Eq, V> Drop for Landing<K, V> {
    fn drop(&mut self) {
        self.0.lock().remove(&self.1);
    }
}

impl<K: Hash + Eq + Clone + Send + 'static, V: Clone + Send + Sync + 'static> Flights<K, V> {
    pub fn new(most: usize) -> Self {
        Self { table: Table::default(), most }
    }

    pub fn find(&self, key: &K) -> Option<Flight<V>> {
        self.table.lock().get(key).cloned()
    }

    /// The flight for `key`, which is `work` if none is under way. `None` if there are too many.
    pub fn join(
        &self,
        key: &K,
        work: impl Future<Output = Result<V, ServiceError>> + Send + 'static,
    ) -> Option<Flight<V>> {
        let mut table = self.table.lock();
        if table.contains_key(key) || table.len() >= self.most {
            return table.get(key).cloned();
        }
        let (own_table, own_key) = (Arc::clone(&self.table), key.clone());
        let task = async move {
            let _landing = Landing(own_table, own_key);
            work.await
        };
        let outcome = tokio::spawn(task.in_current_span())
            .map(|ended| ended.unwrap_or(Err(ServiceError::Internal)));
        let flight = Flight { started: Instant::now(), outcome: outcome.boxed().shared() };
        table.insert(key.clone(), flight.clone());
        Some(flight)
    }
}
