//! Replicas that share calendars through a real Redis.

use std::process::Command;

use axum::http::StatusCode;
use redis::Commands;
use serde_json::json;

use crate::support::{
    daemon::{Daemon, free_port},
    eventually,
    forge::Forge,
    server::{Pairs, Server},
    year::Year,
};

struct Fleet {
    forge: Forge,
    port: u16,
}

impl Fleet {
    async fn start() -> (Self, Daemon) {
        let fleet = Self { forge: Forge::start().await, port: free_port() };
        let redis = fleet.redis().await;
        (fleet, redis)
    }

    async fn redis(&self) -> Daemon {
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--save", "", "--port", &self.port.to_string()]);
        Daemon::listening(&mut command, self.port).await
    }

    fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    fn replica(&self, settings: Pairs<'_>) -> Server {
        Server::start(
            &self.forge.url,
            &[&[("QUADLIFE_REDIS_URL", &*self.url())], settings].concat(),
        )
    }

    fn connection(&self) -> redis::Connection {
        redis::Client::open(self.url()).unwrap().get_connection().unwrap()
    }

    fn key(&self, login: &str) -> String {
        format!("quadlife:calendar:github:rolling:{}/{login}", self.forge.url)
    }

    fn has(&self, login: &str) -> bool {
        self.connection().exists(self.key(login)).unwrap()
    }

    /// Asks each replica in turn for new users, until one of them is fetched only once.
    async fn await_sharing(&self, replicas: &[Server], prefix: &str) {
        let mut tries = 0;
        eventually("the replicas share again", async || {
            tries += 1;
            let login = format!("{prefix}{tries}");
            for replica in replicas {
                assert_serves(replica, &login).await;
            }
            self.forge.hits(&format!("/{login}/")) == 1
        })
        .await;
    }
}

async fn assert_serves(replica: &Server, login: &str) {
    assert_eq!(
        replica.get(&format!("/{login}.json")).await.json()["levels"],
        Year::of(login).levels
    );
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn two_replicas_fetch_once_and_outlive_a_dead_or_hung_redis() {
    let (fleet, redis) = Fleet::start().await;
    let replicas = [fleet.replica(&[]), fleet.replica(&[])];
    tokio::join!(assert_serves(&replicas[0], "ada"), assert_serves(&replicas[1], "ada"));
    assert_eq!(fleet.forge.hits("/ada/"), 1);

    drop(redis);
    for replica in &replicas {
        assert_serves(replica, "grace").await;
        assert!(replica.metric("redis_errors_total").await > 0);
    }
    assert_eq!(fleet.forge.hits("/grace/"), 2);
    let redis = fleet.redis().await;
    fleet.await_sharing(&replicas, "restarted").await;

    redis.signal("STOP");
    for replica in &replicas {
        assert_serves(replica, "alan").await;
    }
    redis.signal("CONT");
    fleet.await_sharing(&replicas, "resumed").await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_replica_that_starts_during_an_outage_serves_the_stale_calendar() {
    let (fleet, _redis) = Fleet::start().await;
    let always_stale = [("QUADLIFE_CALENDAR_TTL", "0")];
    let first = fleet.replica(&always_stale);
    assert_serves(&first, "ada").await;
    eventually("it is stored", async || fleet.has("ada")).await;
    drop(first);
    fleet.forge.answer("", StatusCode::BAD_GATEWAY);
    assert_serves(&fleet.replica(&always_stale), "ada").await;
    assert_eq!(fleet.forge.hits("/ada/"), 2);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn format_version_1_is_read_and_anything_unreadable_is_a_miss() {
    let (fleet, _redis) = Fleet::start().await;
    let entry = |version, levels: &str| {
        let calendar = json!({ "first": "2019-01-01", "levels": levels, "total": null });
        json!({ "version": version, "fetched": jiff::Timestamp::now().as_millisecond(), "calendar": calendar })
    };
    let entries = [
        ("stored", entry(1, &Year::of("stored").levels).to_string()),
        ("future", entry(2, &Year::of("another").levels).to_string()),
        ("short", entry(1, "0123").to_string()),
        ("garbage", "\0{".into()),
    ];
    let (replica, mut redis) = (fleet.replica(&[]), fleet.connection());
    let () = redis.lpush(fleet.key("list"), 1).unwrap();
    assert_serves(&replica, "list").await;
    for (login, entry) in entries {
        let () = redis.set(fleet.key(login), entry).unwrap();
        assert_serves(&replica, login).await;
        assert_eq!(fleet.forge.hits(&format!("/{login}/")), usize::from(login != "stored"));
    }
}
