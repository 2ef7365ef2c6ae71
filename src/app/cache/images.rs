//! Finished images: cached, and rendered once for a crowd.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;

use super::{flights::Flights, payload::Payload};
use crate::{
    app::{
        error::ServiceError,
        limits::{Budget, Client, Deadline, Priority, Renderers, Share, render_time},
        metrics::Metrics,
    },
    art::{drawing::Drawing, format::Format},
};

const LIFETIME: Duration = Duration::from_secs(86_400);

pub(crate) struct Images {
    /// A drawing holds its calendars' content, so a new calendar needs no invalidation.
    cache: Cache<Drawing, Arc<Payload>>,
    /// By priority too, so that a README never waits in a viewer's place in the queue.
    flights: Flights<(Drawing, Priority), Arc<Payload>>,
    renderers: Arc<Renderers>,
    metrics: Arc<Metrics>,
}

impl Images {
    pub fn new(renderers: Arc<Renderers>, budget: Budget, metrics: Arc<Metrics>) -> Self {
        let weigh = |drawing: &Drawing, payload: &Arc<Payload>| drawing.bytes() + payload.size();
        let cache = budget.cache(Share::Images, LIFETIME, weigh);
        Self { cache, flights: Flights::new(), renderers, metrics }
    }

    /// A render that misses the deadline goes on, for the next request.
    pub async fn get(
        &self,
        drawing: Drawing,
        format: Format,
        client: Client,
        priority: Priority,
        deadline: Deadline<'_>,
    ) -> Result<Arc<Payload>, ServiceError> {
        let cached = self.cache.get(&drawing);
        self.metrics.looked_up("image", if cached.is_some() { "hit" } else { "miss" });
        if let Some(payload) = cached {
            return Ok(payload);
        }
        let (cache, metrics) = (self.cache.clone(), Arc::clone(&self.metrics));
        let (renderers, key) = (Arc::clone(&self.renderers), (drawing.clone(), priority));
        let flight = self.flights.join(&key, (), async move {
            let renderer = renderers.turn(client, render_time(&drawing.size()), priority).await;
            let renderer = renderer.ok_or(ServiceError::Overloaded)?;
            // Another flight may have drawn it meanwhile.
            if let Some(payload) = cache.get(&drawing) {
                return Ok(payload);
            }
            metrics.renders.inc();
            let draw = move || {
                let payload = Payload::new(format.content_type(), drawing.render());
                (drawing, Arc::new(payload))
            };
            let (drawing, payload) = renderer.run(draw).await.ok_or(ServiceError::Internal)?;
            cache.insert(drawing, Arc::clone(&payload));
            // moka evicts lazily, and images are large enough for that to matter.
            cache.run_pending_tasks();
            Ok(payload)
        });
        drop(key);
        deadline.wait(flight.outcome).await.unwrap_or(Err(ServiceError::Overloaded))
    }

    pub fn bytes(&self) -> u64 {
        self.cache.weighted_size()
    }
}
