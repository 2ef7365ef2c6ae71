//! A request as handlers get it, and the steps that several routes take.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::{FromRequest, Request},
    http::{StatusCode, request::Parts},
    response::Response,
};
use tokio::time::Instant;

use super::{
    app::App,
    audience,
    connections::Peer,
    respond::{self, Caching},
};
use crate::{
    app::{
        cache::Payload,
        error::ServiceError,
        forge::{Subject, Subjects},
        gather::{Gathered, Gathering},
        limits::{Client, Deadline, Wait, Work},
    },
    art::options::Options,
};

pub(super) struct Visit {
    pub app: Arc<App>,
    pub request: Arc<Parts>,
    pub client: Client,
    pub peer: Arc<Peer>,
    /// What its deadlines count from.
    pub arrived: Instant,
}

impl FromRequest<Arc<App>> for Visit {
    type Rejection = StatusCode;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, StatusCode> {
        let (mut request, _) = request.into_parts();
        let peer: Arc<Peer> =
            request.extensions.remove().ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        let client =
            audience::client(&request.headers, app.client_ip_header.as_ref(), peer.address);
        Ok(Self {
            app: Arc::clone(app),
            request: request.into(),
            client,
            peer,
            arrived: Instant::now(),
        })
    }
}

impl Visit {
    pub fn deadline(&self, wait: Wait) -> Deadline<'_> {
        self.app.shutdown.deadline(self.arrived, wait)
    }

    /// The graphs of the subject, and of everyone else whom the options name.
    pub async fn gather(
        &self,
        subject: &Subject,
        options: &Options,
        wait: Wait,
    ) -> Result<Gathered, ServiceError> {
        let App { accounts, sites, allowed, .. } = &*self.app;
        let subjects = &Subjects::new(subject, options, sites)?;
        if let Some(list) = allowed
            && let Some(stranger) =
                subjects.all().filter_map(Subject::account).find(|account| !list.allows(account))
        {
            return Err(ServiceError::NotAllowed(stranger.clone()));
        }
        let (client, deadline) = (self.client, self.deadline(wait));
        let gathered = Gathering { accounts, subjects, options, client, deadline }.everyone().await;
        tracing::debug!(ms = self.arrived.elapsed().as_millis() as u64, "gathered");
        gathered
    }

    /// Builds a page or another text on a worker.
    pub async fn build<T: Send + 'static>(
        &self,
        name: &'static str,
        wait: Wait,
        build: impl FnOnce(&App, &Parts) -> Result<T, ServiceError> + Send + 'static,
    ) -> Result<T, ServiceError> {
        self.build_taking(name, Duration::from_millis(1), wait, build).await
    }

    /// The same for a text whose cost varies. The guess only has to grow with it.
    pub async fn build_taking<T: Send + 'static>(
        &self,
        name: &'static str,
        guess: Duration,
        wait: Wait,
        build: impl FnOnce(&App, &Parts) -> Result<T, ServiceError> + Send + 'static,
    ) -> Result<T, ServiceError> {
        let (app, request) = (Arc::clone(&self.app), Arc::clone(&self.request));
        let work = Work::new(name, (), guess, self.client);
        self.app.workers.run(work, self.deadline(wait), move || build(&app, &request)).await?
    }

    pub fn respond(&self, payload: &Payload, caching: Caching) -> Response {
        respond::payload(payload, &self.request.headers, caching)
    }
}
