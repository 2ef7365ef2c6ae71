//! Errors as images. When there is no time to draw one, a ready-made image stands in.

use std::{collections::HashMap, sync::Arc, time::Duration};

use moka::sync::Cache;
use parking_lot::Mutex;
use tokio::time::timeout;

use super::{flights::Flights, payload::Payload};
use crate::{
    app::{
        error::ServiceError,
        limits::{Budget, Client, Deadline, Priority, Renderers, Share},
        metrics::{Limit, Metrics},
    },
    art::{drawing::render_error, format::Format, picture::Look},
};

const LIFETIME: Duration = Duration::from_secs(60);
const LONGEST_QUEUEING: Duration = Duration::from_millis(250);
/// About how long one takes at scale 1.
const DRAWING_TIME: Duration = Duration::from_millis(1);
const NO_DETAILS: &str = "Open this image by itself to see the details.";

/// The message, and how it is drawn.
type Key = (String, Look, Format);

pub(crate) struct ErrorImages {
    /// Apart from the other images, so that errors push none of them out.
    cache: Cache<Key, Arc<Payload>>,
    flights: Flights<Key, Arc<Payload>>,
    /// By heading, of which there are a dozen. Each is drawn when it is first needed.
    ready_made: Mutex<HashMap<(&'static str, Format), Arc<Payload>>>,
    renderers: Arc<Renderers>,
    metrics: Arc<Metrics>,
}

fn draw(code: &str, heading: &str, (message, look, format): &Key) -> Arc<Payload> {
    let bytes = render_error(code, heading, message, look, *format);
    Arc::new(Payload::new(format.content_type(), bytes))
}

impl ErrorImages {
    pub fn new(renderers: Arc<Renderers>, budget: Budget, metrics: Arc<Metrics>) -> Self {
        let weigh = |_: &Key, payload: &Arc<Payload>| payload.size();
        let cache = budget.cache(Share::ErrorImages, LIFETIME, weigh);
        Self { cache, flights: Flights::new(), ready_made: Mutex::default(), renderers, metrics }
    }

    pub async fn get(
        &self,
        error: &ServiceError,
        look: Look,
        format: Format,
        client: Client,
        deadline: Deadline<'_>,
    ) -> Arc<Payload> {
        let ((_, code, heading), key) = (error.summary(), (format!("{error}."), look, format));
        if let Some(payload) = self.cache.get(&key) {
            return payload;
        }
        // Without pixels, it takes less time than queueing would.
        if matches!(format, Format::Svg | Format::Json) {
            return self.cache.get_with_by_ref(&key, || draw(code, heading, &key));
        }
        let (cache, renderers, own_key) =
            (self.cache.clone(), Arc::clone(&self.renderers), key.clone());
        let flight = self.flights.join(&key, (), async move {
            let turn =
                renderers.turn(client, DRAWING_TIME * look.scale.pow(2) as u32, Priority::Spare);
            let renderer = timeout(LONGEST_QUEUEING, turn).await.ok().flatten();
            let draw = move || (draw(code, heading, &own_key), own_key);
            let drawn = renderer.ok_or(ServiceError::Overloaded)?.run(draw).await;
            let (payload, key) = drawn.ok_or(ServiceError::Internal)?;
            cache.insert(key, Arc::clone(&payload));
            Ok(payload)
        });
        if let Some(Ok(payload)) = deadline.wait(flight.outcome).await {
            return payload;
        }
        self.metrics.refused(Limit::ErrorImages);
        let without_details = || draw(code, heading, &(NO_DETAILS.into(), Look::default(), format));
        Arc::clone(self.ready_made.lock().entry((heading, format)).or_insert_with(without_details))
    }

    pub fn bytes(&self) -> u64 {
        self.cache.weighted_size()
    }
}
