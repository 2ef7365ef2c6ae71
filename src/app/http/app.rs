//! What all requests share, and the steps that several routes take.

use std::{net::Ipv6Addr, sync::Arc, time::Duration};

use axum::http::{HeaderName, request::Parts};
use tokio::time::Instant;
use url::Url;

use super::{
    allow_list::AllowList,
    audience,
    connections::{OpenFiles, Peer},
    unread::Unread,
    visit::{Visit, Wait},
};
use crate::app::{
    cache::{ErrorImages, Frames, Images, RedisStore},
    error::ServiceError,
    forge::{Sites, Subject, Subjects},
    gather::{Gathered, Gatherer},
    limits::{Budget, Client, Deadline, Renderers, Shutdown, Viewers},
    metrics::Metrics,
    settings::Settings,
};

pub(crate) struct App {
    pub(super) sites: Sites,
    pub(super) gatherer: Gatherer,
    pub(super) images: Images,
    pub(super) error_images: ErrorImages,
    pub(super) frames: Frames,
    pub(super) viewers: Arc<Viewers>,
    pub(super) renderers: Arc<Renderers>,
    pub(super) unread: Arc<Unread>,
    pub(super) most_connections: usize,
    pub(super) metrics: Arc<Metrics>,
    pub(super) public_url: Option<Url>,
    pub(super) action_repository: Option<String>,
    pub(super) allowed: Option<AllowList>,
    pub(super) shutdown: Shutdown,
    client_ip_header: Option<HeaderName>,
}

impl App {
    pub fn new(settings: Settings, metrics: Arc<Metrics>) -> anyhow::Result<Self> {
        let (sites, budget) = (settings.forges.sites(), Budget { megabytes: settings.cache_mb });
        let allowed = settings.allow_users.map(|names| AllowList::parse(&names, &sites));
        let forges = settings.forges.client(settings.upstream_rate, Arc::clone(&metrics))?;
        let redis = settings.redis_url.map(|url| RedisStore::new(&url, Arc::clone(&metrics)));
        let ttl = Duration::from_secs(settings.calendar_ttl.into());
        let OpenFiles { most_viewers, most_connections } =
            OpenFiles::for_viewers(settings.max_viewers);
        let most_per_client = settings.max_viewers_per_ip;
        let viewers =
            Arc::new(Viewers::new(most_viewers, most_per_client, budget, Arc::clone(&metrics)));
        let renderers = Renderers::new(Arc::clone(&viewers));
        Ok(Self {
            sites,
            gatherer: Gatherer::new(forges, redis.transpose()?, ttl, budget, Arc::clone(&metrics)),
            images: Images::new(Arc::clone(&renderers), budget, Arc::clone(&metrics)),
            error_images: ErrorImages::new(Arc::clone(&renderers), budget, Arc::clone(&metrics)),
            frames: Frames::new(budget, Arc::clone(&metrics)),
            viewers,
            renderers,
            unread: Unread::new(budget, Arc::clone(&metrics)),
            most_connections,
            metrics,
            public_url: settings.public_url,
            action_repository: settings.action_repository,
            allowed: allowed.transpose()?,
            shutdown: Shutdown::default(),
            client_ip_header: settings.client_ip_header,
        })
    }

    pub(super) fn client(&self, request: &Parts) -> Client {
        let peer = request.extensions.get::<Arc<Peer>>();
        let address = peer.map_or(Ipv6Addr::UNSPECIFIED.into(), |peer| peer.address);
        audience::client(&request.headers, self.client_ip_header.as_ref(), address)
    }

    pub(super) fn deadline(&self, arrived: Instant, wait: Wait) -> Deadline<'_> {
        self.shutdown.deadline(arrived + wait.after_arrival, wait.after_signal)
    }

    /// The graphs of everyone whom the visit names.
    pub(super) async fn gather(
        &self,
        visit: &Visit<'_>,
        wait: Wait,
    ) -> Result<Gathered, ServiceError> {
        let subjects = Subjects::new(&visit.subject, &visit.options, &self.sites)?;
        if let Some(list) = &self.allowed
            && let Some(stranger) =
                subjects.all().filter_map(Subject::account).find(|account| !list.allows(account))
        {
            return Err(ServiceError::NotAllowed(stranger.clone()));
        }
        let deadline = self.deadline(visit.arrived, wait);
        self.gatherer.gather(&subjects, &visit.options, visit.client, deadline).await
    }

    pub(super) fn metrics_text(&self) -> String {
        let caches = [
            self.images.bytes(),
            self.error_images.bytes(),
            self.frames.bytes(),
            self.gatherer.calendars.bytes(),
        ];
        self.metrics.cache_bytes.set(caches.iter().sum::<u64>() as i64);
        self.metrics.stream_cores.set(self.viewers.booked_cores());
        self.metrics.text()
    }
}
