//! The Redis store, through which replicas share calendars. Whatever goes wrong there is a miss.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use jiff::Timestamp;
use parking_lot::Mutex;
use redis::{
    Client, Cmd, ErrorKind, FromRedisValue, RedisError, RedisResult,
    aio::{ConnectionManager, ConnectionManagerConfig},
    cmd,
};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout};

use super::cached_calendar::CachedCalendar;
use crate::{
    app::{forge::FETCH_TIME, metrics::Metrics},
    art::calendar::Activity,
};

/// Replicas of every release share one Redis. They all insist on this version and ignore fields
/// that they do not know, so [`Entry`] may gain optional fields and nothing else.
const FORMAT_VERSION: u32 = 1;
/// For one round trip, and for the several that TLS and a password take.
const COMMAND_TIME: Duration = Duration::from_millis(500);
const CONNECT_TIME: Duration = Duration::from_secs(5);
/// The longest that a fetch waits for a command, connecting included. The command goes on.
const WAIT_TIME: Duration = Duration::from_secs(1);
/// After Redis has not answered, no fetch waits for it for this long.
const REST: Duration = Duration::from_secs(2);
/// A claim may have expired and passed to another replica.
const DELETE_IF_EQUAL: &str =
    "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end";

#[derive(Serialize, Deserialize)]
struct Entry {
    version: u32,
    #[serde(with = "jiff::fmt::serde::timestamp::millisecond::required")]
    fetched: Timestamp,
    calendar: Activity,
    /// See [`CachedCalendar::detailed`].
    #[serde(default)]
    detailed: bool,
}

/// This replica's announcement that it is fetching a calendar.
pub(super) struct Claim {
    key: String,
    token: u64,
}

/// Another replica is fetching the calendar.
pub(super) struct Taken;

pub(crate) struct RedisStore {
    client: Client,
    connection: Mutex<ConnectionManager>,
    rests_until: Mutex<Instant>,
    metrics: Arc<Metrics>,
}

fn calendar_key(name: &str) -> String {
    format!("quadlife:calendar:{name}")
}

/// It connects at its first command, and again whenever the connection has been closed.
fn connection(client: &Client) -> RedisResult<ConnectionManager> {
    let config = ConnectionManagerConfig::new()
        .set_connection_timeout(Some(CONNECT_TIME))
        .set_response_timeout(Some(COMMAND_TIME))
        .set_number_of_retries(0);
    ConnectionManager::new_lazy_with_config(client.clone(), config)
}

impl RedisStore {
    /// Starts to connect, so that the first request need not.
    pub fn new(url: &str, metrics: Arc<Metrics>) -> anyhow::Result<Arc<Self>> {
        // The URL may hold a password, so the message leaves it out.
        let client = Client::open(url)
            .ok()
            .context("QUADLIFE_REDIS_URL takes a URL such as redis://host:6379")?;
        let (connection, rests_until) = (connection(&client)?.into(), Instant::now().into());
        let store = Arc::new(Self { client, connection, rests_until, metrics });
        let starting = Arc::clone(&store);
        tokio::spawn(async move {
            if starting.run::<()>(&cmd("PING")).await.is_some() {
                tracing::info!("connected to Redis");
            }
        });
        Ok(store)
    }

    pub(super) async fn load(self: &Arc<Self>, name: &str) -> Option<CachedCalendar> {
        let stored: Option<Vec<u8>> = self.run_briefly(Cmd::get(calendar_key(name))).await?;
        let entry = stored.and_then(|bytes| serde_json::from_slice::<Entry>(&bytes).ok());
        let entry = entry.filter(|entry| entry.version == FORMAT_VERSION);
        self.metrics.looked_up("redis", if entry.is_some() { "hit" } else { "miss" });
        entry.map(|entry| CachedCalendar {
            activity: Arc::new(entry.calendar),
            // Another replica's clock may be ahead.
            fetched: entry.fetched.min(Timestamp::now()),
            detailed: entry.detailed,
        })
    }

    pub(super) async fn store(&self, name: &str, cached: &CachedCalendar, lifetime: Duration) {
        let entry = Entry {
            version: FORMAT_VERSION,
            fetched: cached.fetched,
            calendar: Activity::clone(&cached.activity),
            detailed: cached.detailed,
        };
        if let Ok(json) = serde_json::to_vec(&entry) {
            self.run::<()>(&Cmd::set_ex(calendar_key(name), json, lifetime.as_secs())).await;
        }
    }

    pub(super) async fn forget(&self, names: Vec<String>) {
        let keys: Vec<String> = names.iter().map(|name| calendar_key(name)).collect();
        self.run::<()>(&Cmd::del(keys)).await;
    }

    /// Announces a fetch. Without a claim or a rival's, Redis is in trouble, and the fetch goes ahead.
    pub(super) async fn claim(self: &Arc<Self>, name: &str) -> Result<Option<Claim>, Taken> {
        let (key, token) = (format!("quadlife:fetching:{name}"), RandomState::new().hash_one(name));
        let mut set = cmd("SET");
        set.arg(&key).arg(token).arg("NX").arg("EX").arg(FETCH_TIME.as_secs());
        match self.run_briefly(set).await {
            Some(true) => Ok(Some(Claim { key, token })),
            Some(false) => Err(Taken),
            None => Ok(None),
        }
    }

    pub(super) async fn release(&self, Claim { key, token }: Claim) {
        self.run::<()>(cmd("EVAL").arg(DELETE_IF_EQUAL).arg(1).arg(key).arg(token)).await;
    }

    /// For a command that a request is waiting for.
    async fn run_briefly<T>(self: &Arc<Self>, command: Cmd) -> Option<T>
    where
        T: FromRedisValue + Send + 'static,
    {
        if Instant::now() < *self.rests_until.lock() {
            return None;
        }
        let store = Arc::clone(self);
        let running = tokio::spawn(async move { store.run(&command).await });
        let Ok(answer) = timeout(WAIT_TIME, running).await else {
            *self.rests_until.lock() = Instant::now() + REST;
            return None;
        };
        answer.ok()?
    }

    async fn run<T: FromRedisValue>(&self, command: &Cmd) -> Option<T> {
        let mut manager = self.connection.lock().clone();
        let mut outcome = command.query_async(&mut manager).await;
        // Many servers close an idle connection, and the manager learns of it only by failing.
        if outcome.as_ref().is_err_and(RedisError::is_connection_dropped) {
            outcome = command.query_async(&mut manager).await;
        }
        let error = match outcome {
            Ok(answer) => {
                *self.rests_until.lock() = Instant::now();
                return Some(answer);
            }
            Err(error) => error,
        };
        tracing::warn!(cause = %error, "going on without Redis");
        self.metrics.redis_errors.inc();
        // A refusal, as of a write when Redis is full, says nothing about the next command.
        if error.is_io_error() || error.kind() == ErrorKind::AuthenticationFailed {
            *self.rests_until.lock() = Instant::now() + REST;
            // The manager would keep a connection that is silent, or one that was never let in.
            *self.connection.lock() = connection(&self.client).ok()?;
        }
        None
    }
}
