//! Calendars shared between replicas through Redis. Whatever goes wrong there is a miss.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use jiff::Timestamp;
use redis::{Cmd, FromRedisValue, aio::MultiplexedConnection, cmd};
use serde::{Deserialize, Serialize};
use tokio::{
    sync::Mutex,
    time::{Instant, timeout},
};

use super::calendars::Held;
use crate::{
    app::{forge::FETCH_TIME, metrics::Metrics},
    art::calendar::Calendar,
};

/// Raise it when [`Entry`] changes, and go on reading the earlier forms.
const FORMAT_VERSION: u32 = 1;
const TIMEOUT: Duration = Duration::from_millis(250);
/// After a failure Redis is left alone for this long, so that most requests do not even pay the timeout.
const REST: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct Entry {
    version: u32,
    #[serde(with = "jiff::fmt::serde::timestamp::millisecond::required")]
    fetched: Timestamp,
    calendar: Calendar,
}

enum Link {
    Up(MultiplexedConnection),
    Down { retry: Instant },
}

pub(super) struct Fleet {
    client: redis::Client,
    link: Mutex<Link>,
    metrics: Arc<Metrics>,
}

impl Fleet {
    pub fn new(url: &str, metrics: Arc<Metrics>) -> anyhow::Result<Self> {
        // The URL may hold a password, so the message leaves it out.
        let client = redis::Client::open(url)
            .ok()
            .context("QUADLIFE_REDIS_URL takes a URL such as redis://host:6379")?;
        Ok(Self { client, link: Mutex::new(Link::Down { retry: Instant::now() }), metrics })
    }

    pub async fn load(&self, name: &str) -> Option<Held> {
        let stored: Option<Vec<u8>> =
            self.run(cmd("GET").arg(format!("quadlife:calendar:{name}"))).await?;
        let entry = stored.and_then(|bytes| serde_json::from_slice::<Entry>(&bytes).ok());
        let entry = entry.filter(|entry| entry.version == FORMAT_VERSION);
        self.metrics.looked_up("redis", if entry.is_some() { "hit" } else { "miss" });
        // Another replica's clock may be ahead.
        entry.map(|entry| Held {
            calendar: Arc::new(entry.calendar),
            fetched: entry.fetched.min(Timestamp::now()),
        })
    }

    pub async fn store(&self, name: &str, held: &Held, lifetime: Duration) {
        let entry = Entry {
            version: FORMAT_VERSION,
            fetched: held.fetched,
            calendar: Calendar::clone(&held.calendar),
        };
        if let Ok(json) = serde_json::to_vec(&entry) {
            let key = format!("quadlife:calendar:{name}");
            self.run::<()>(cmd("SET").arg(key).arg(json).arg("EX").arg(lifetime.as_secs())).await;
        }
    }

    pub async fn forget(&self, name: &str) {
        self.run::<()>(cmd("DEL").arg(format!("quadlife:calendar:{name}"))).await;
    }

    /// Announces a fetch. False means that another replica has announced one.
    pub async fn claim(&self, name: &str) -> bool {
        let mut claim = cmd("SET");
        claim
            .arg(format!("quadlife:fetching:{name}"))
            .arg(1)
            .arg("NX")
            .arg("EX")
            .arg(FETCH_TIME.as_secs());
        self.run(&claim).await.unwrap_or(true)
    }

    pub async fn release(&self, name: &str) {
        self.run::<()>(cmd("DEL").arg(format!("quadlife:fetching:{name}"))).await;
    }

    async fn run<T: FromRedisValue>(&self, command: &Cmd) -> Option<T> {
        let attempt = async {
            let mut connection = {
                let mut link = self.link.lock().await;
                match &*link {
                    Link::Down { retry } if Instant::now() < *retry => return Ok(None),
                    Link::Down { .. } => {
                        // Stands if the attempt fails, so that those queued behind it do not try too.
                        *link = Link::Down { retry: Instant::now() + REST };
                        let connection = self.client.get_multiplexed_async_connection().await?;
                        tracing::info!("connected to Redis");
                        *link = Link::Up(connection.clone());
                        connection
                    }
                    Link::Up(connection) => connection.clone(),
                }
            };
            match command.query_async(&mut connection).await {
                // Redis itself refused, as for a key of another type, so the link is sound.
                Err(error) if error.code() == Some("WRONGTYPE") => Ok(None),
                answer => answer.map(Some),
            }
        };
        let cause = match timeout(TIMEOUT, attempt).await {
            Ok(Ok(answer)) => return answer,
            Ok(Err(error)) => error.to_string(),
            Err(_) => "timed out".into(),
        };
        tracing::warn!(cause, "going on without Redis");
        self.metrics.redis_errors.inc();
        // Whoever holds the lock is connecting anew.
        if let Ok(mut link) = self.link.try_lock() {
            *link = Link::Down { retry: Instant::now() + REST };
        }
        None
    }
}
