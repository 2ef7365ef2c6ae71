//! What all requests share, and the steps that several routes take.

use std::{sync::Arc, time::Duration};

use axum::http::HeaderName;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::{
    app::{
        cache::{Budget, Calendars, Frames, Images, Wanted},
        error::ServiceError,
        forge::{Account, Forge, Sites, Subject, Subjects, demo_years},
        limits::{Client, Viewers},
        metrics::Metrics,
        settings::Settings,
    },
    art::{
        calendar::Graphs,
        options::{Options, Years},
    },
};

pub(crate) struct App {
    pub(super) sites: Sites,
    pub(super) calendars: Arc<Calendars>,
    pub(super) images: Images,
    pub(super) frames: Frames,
    pub(super) viewers: Arc<Viewers>,
    pub(super) metrics: Arc<Metrics>,
    pub(super) public_url: Option<Url>,
    pub(super) client_ip_header: Option<HeaderName>,
    pub(super) shutdown: CancellationToken,
    allowed: Option<Vec<Account>>,
}

impl App {
    pub fn new(settings: Settings) -> anyhow::Result<Self> {
        let (metrics, budget) = (Arc::new(Metrics::new()), Budget { megabytes: settings.cache_mb });
        let sites = settings.forges.sites();
        let most_viewers = within_open_files(settings.max_viewers);
        Ok(Self {
            allowed: settings
                .allow_users
                .as_deref()
                .map(|list| allowed(list, &sites))
                .transpose()?,
            calendars: Arc::new(Calendars::new(&settings, budget, Arc::clone(&metrics))?),
            images: Images::new(budget, Arc::clone(&metrics)),
            frames: Frames::new(budget, Arc::clone(&metrics)),
            viewers: Arc::new(Viewers::new(
                most_viewers,
                settings.max_viewers_per_ip,
                Arc::clone(&metrics),
            )),
            public_url: settings.public_url,
            client_ip_header: settings.client_ip_header,
            shutdown: CancellationToken::new(),
            sites,
            metrics,
        })
    }

    /// Everyone's graphs, and for how long they are fresh.
    pub(super) async fn graphs(
        &self,
        subject: &Subject,
        options: &Options,
        client: Client,
        deadline: Instant,
    ) -> Result<(Graphs, Duration), ServiceError> {
        let Subjects { own, with, vs } = Subjects::new(subject, options, &self.sites)?;
        let (mut graphs, mut fresh_for) = (Vec::new(), Duration::MAX);
        for subject in [&own].into_iter().chain(&with).chain(&vs) {
            let mut years = Vec::new();
            if let Subject::Demo(person) = subject {
                years = demo_years(*person, &options.source.years);
            }
            for wanted in wanted(subject, options) {
                if self.allowed.as_ref().is_some_and(|allowed| !allowed.contains(&wanted.account)) {
                    return Err(ServiceError::NotAllowed(wanted.account));
                }
                let served =
                    self.calendars.get(&wanted, client, options.source.cachebust, deadline).await?;
                fresh_for = fresh_for.min(served.fresh_for);
                years.push(Arc::new(served.calendar.as_ref().clone().into()));
            }
            graphs.push(subject.graph(years));
        }
        let vs = graphs.split_off(1 + with.len());
        let with = graphs.split_off(1);
        Ok((Graphs { own: graphs.remove(0), with, vs }, fresh_for))
    }
}

/// The calendars to fetch. The demo needs none.
pub(super) fn wanted(subject: &Subject, options: &Options) -> Vec<Wanted> {
    let Subject::User(account) = subject else { return Vec::new() };
    let years = match &options.source.years {
        Years::Rolling => vec![None],
        Years::Range(years) => years.clone().map(Some).collect(),
        Years::All => (2008..=crate::art::calendar::today().year()).map(Some).collect(),
    };
    years.into_iter().map(|year| Wanted { account: account.clone(), year }).collect()
}

/// A bare login is allowed on every forge that it can be a login of.
fn allowed(list: &str, sites: &Sites) -> anyhow::Result<Vec<Account>> {
    let mut accounts = Vec::new();
    for name in list.split([',', ' ', '\t', '\n']).filter(|name| !name.is_empty()) {
        let subjects = Forge::ALL.map(|forge| Subject::parse(name, forge, sites));
        if let [Err(error), Err(_), Err(_)] = &subjects {
            anyhow::bail!("QUADLIFE_ALLOW_USERS: {error}");
        }
        accounts.extend(subjects.into_iter().filter_map(|subject| match subject {
            Ok(Subject::User(account)) => Some(account),
            _ => None,
        }));
    }
    Ok(accounts)
}

/// Raises the open-file limit, and lowers the viewer limit if that is not enough.
/// A fifth of the descriptors, or 1,024, stay free for finite requests and fetches.
fn within_open_files(most_viewers: usize) -> usize {
    let Ok(files) = rlimit::increase_nofile_limit(u64::MAX) else {
        tracing::warn!("cannot raise the open-file limit");
        return most_viewers;
    };
    let room =
        usize::try_from(files - (files / 5).clamp(32, 1024).min(files - 1)).unwrap_or(usize::MAX);
    if most_viewers > room {
        tracing::warn!(
            open_files = files,
            max_viewers = room,
            "the open-file limit lowers the viewer limit"
        );
    }
    if most_viewers == 0 { room } else { most_viewers.min(room) }
}
