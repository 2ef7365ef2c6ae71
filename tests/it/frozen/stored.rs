//! What releases have written: saved JSON calendars and Redis entries of format 1, with and
//! without their optional fields.

use std::process::Command;

use quadlife::Calendar;
use redis::Commands;
use serde_json::{Value, json};

use crate::support::{
    daemon::{Daemon, free_port},
    forge::Forge,
    project, quadlife,
    server::{Server, start},
    year::Year,
};

#[test]
fn a_saved_calendar_opens_whole() {
    let calendar = Calendar::parse(include_bytes!("saved-calendar.json")).unwrap();
    let expected =
        json!({ "first": "2019-01-01", "levels": Year::of("ada").levels, "total": 1234 });
    assert_eq!(serde_json::to_value(calendar).unwrap(), expected);
}

#[test]
fn saved_answers_with_counts_open_whole() {
    for name in ["saved-contest.json", "saved-career.json"] {
        let file = project("tests/it/frozen").join(name);
        let saved: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let arguments = ["render", "ada", "-o", "-", "--format", "json", "--calendar"];
        let ended = quadlife().args(arguments).arg(file).output().unwrap();
        let opened: Value = serde_json::from_slice(&ended.stdout).unwrap();
        for field in ["first", "levels", "total", "counts"] {
            assert_eq!(opened[field], saved[field], "{name}: {field}");
        }
    }
}

/// A server whose Redis holds this entry for the login `stored` on a forge.
async fn with_entry(forge_name: &str, entry: &str) -> (Daemon, Forge, Server) {
    let port = free_port();
    let mut command = Command::new("redis-server");
    command.args(["--bind", "127.0.0.1", "--save", "", "--port", &port.to_string()]);
    let daemon = Daemon::listening(&mut command, port).await;
    let url = format!("redis://127.0.0.1:{port}");
    let ever_fresh = ("QUADLIFE_CALENDAR_TTL", "2000000000");
    let (forge, server) = start(&[("QUADLIFE_REDIS_URL", &url), ever_fresh]).await;
    let key = format!("quadlife:calendar:{forge_name}:rolling:{}/stored", forge.url);
    let mut redis = redis::Client::open(url).unwrap().get_connection().unwrap();
    let () = redis.set(key, entry).unwrap();
    (daemon, forge, server)
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_redis_entry_of_format_1_is_served_without_a_fetch() {
    let (_redis, forge, server) = with_entry("github", include_str!("redis-entry-1.json")).await;
    let answer = server.get("/stored.json").await.json();
    assert_eq!(answer["levels"], Year::of("ada").levels);
    assert_eq!((answer["total"].as_u64(), forge.hits("")), (Some(1234), 0));
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_redis_entry_with_counts_and_times_is_served_in_any_zone_without_a_fetch() {
    let entry = include_str!("redis-entry-1-detailed.json");
    let (_redis, forge, server) = with_entry("codeberg", entry).await;
    let stored = &serde_json::from_str::<Value>(entry).unwrap()["calendar"];
    let in_utc = server.get("/codeberg/stored.json").await.json();
    for field in ["first", "levels", "counts"] {
        assert_eq!(in_utc[field], stored[field], "{field}");
    }
    // The contributions were made at 23:00 UTC, which is the next day further east.
    let further_east = server.get("/codeberg/stored.json?tz=9").await.json();
    assert_eq!([&in_utc["counts"][266], &further_east["counts"][267]], [&json!(12); 2]);
    assert_eq!(forge.hits(""), 0);
}
