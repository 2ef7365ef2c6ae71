//! Work that a crowd shares. It runs in a task of its own, so it survives callers who hang up.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use futures_util::future::{BoxFuture, FutureExt, Shared};
use parking_lot::Mutex;
use tracing::Instrument;

use crate::app::error::ServiceError;

#[derive(Clone)]
pub(super) struct Flight<V, P> {
    pub outcome: Shared<BoxFuture<'static, Result<V, ServiceError>>>,
    /// What those who wait can learn before it ends.
    pub progress: P,
}

type Table<K, V, P> = Arc<Mutex<HashMap<K, Flight<V, P>>>>;

pub(super) struct Flights<K, V, P = ()>(Table<K, V, P>);

/// Takes a flight off the table when its task ends, by a panic too.
struct Removal<K: Hash + Eq, V, P>(Table<K, V, P>, K);

impl<K: Hash + Eq, V, P> Drop for Removal<K, V, P> {
    fn drop(&mut self) {
        self.0.lock().remove(&self.1);
    }
}

impl<K, V, P> Flights<K, V, P>
where
    K: Hash + Eq + Clone + Send + 'static,
    V: Clone + Send + Sync + 'static,
    P: Clone + Send + 'static,
{
    pub fn new() -> Self {
        Self(Table::default())
    }

    /// The flight for `key`. If none is under way, it is `work`, which reports to `progress`.
    pub fn join(
        &self,
        key: &K,
        progress: P,
        work: impl Future<Output = Result<V, ServiceError>> + Send + 'static,
    ) -> Flight<V, P> {
        let mut table = self.0.lock();
        if let Some(flight) = table.get(key) {
            return flight.clone();
        }
        let (own_table, own_key) = (Arc::clone(&self.0), key.clone());
        let task = async move {
            let _removal = Removal(own_table, own_key);
            work.await
        };
        let outcome = tokio::spawn(task.in_current_span())
            .map(|ended| ended.unwrap_or(Err(ServiceError::Internal)));
        let flight = Flight { outcome: outcome.boxed().shared(), progress };
        table.insert(key.clone(), flight.clone());
        flight
    }
}
