//! What all requests share.

use std::{sync::Arc, time::Duration};

use axum::http::HeaderName;
use url::Url;

use super::{allow_list::AllowList, connections::OpenFiles, openapi, outbox::Outbox};
use crate::app::{
    accounts::{Accounts, RedisStore},
    cache::{Frames, Images, Payload},
    forge::Sites,
    limits::{Budget, Shutdown, Viewers, Workers},
    metrics::Metrics,
    settings::Settings,
};

pub(crate) struct App {
    pub(super) sites: Sites,
    pub(super) accounts: Arc<Accounts>,
    pub(super) images: Images,
    pub(super) frames: Frames,
    pub(super) viewers: Arc<Viewers>,
    pub(super) workers: Arc<Workers>,
    pub(super) outbox: Arc<Outbox>,
    pub(super) openapi: Payload,
    pub(super) max_connections: usize,
    pub(super) metrics: Arc<Metrics>,
    pub(super) public_url: Option<Url>,
    pub(super) action_repository: Option<String>,
    pub(super) allowed: Option<AllowList>,
    pub(super) shutdown: Shutdown,
    pub(super) client_ip_header: Option<HeaderName>,
}

impl App {
    pub fn new(settings: Settings, metrics: Arc<Metrics>) -> anyhow::Result<Self> {
        let (sites, budget) = (settings.forges.sites(), Budget { megabytes: settings.cache_mb });
        let (workers, ttl) = (Workers::new(), Duration::from_secs(settings.calendar_ttl.into()));
        let allowed = settings.allow_users.map(|names| AllowList::parse(&names, &sites));
        let forges =
            settings.forges.client(settings.upstream_rate, workers.clone(), metrics.clone())?;
        let redis = settings
            .redis_url
            .map(|url| RedisStore::new(&url, sites.clone(), ttl, metrics.clone()));
        let OpenFiles { max_viewers, max_connections } =
            OpenFiles::for_viewers(settings.max_viewers);
        let viewers = Viewers::new(
            max_viewers,
            settings.max_viewers_per_ip,
            workers.clone(),
            metrics.clone(),
        );
        Ok(Self {
            sites,
            accounts: Accounts::new(forges, redis.transpose()?, ttl, budget, metrics.clone()),
            images: Images::new(workers.clone(), budget, metrics.clone()),
            frames: Frames::new(budget, metrics.clone()),
            viewers: Arc::new(viewers),
            workers,
            outbox: Outbox::new(budget, metrics.clone()),
            openapi: openapi::payload(settings.public_url.as_ref()),
            max_connections,
            metrics,
            public_url: settings.public_url,
            action_repository: settings.action_repository,
            allowed: allowed.transpose()?,
            shutdown: Shutdown::default(),
            client_ip_header: settings.client_ip_header,
        })
    }

    pub(super) fn metrics_text(&self) -> String {
        let cache_bytes = self.images.bytes() + self.frames.bytes() + self.accounts.bytes();
        self.metrics.cache_bytes.set(cache_bytes as i64);
        self.metrics.text()
    }
}
