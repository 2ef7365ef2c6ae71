//! What the first release wrote: a saved JSON calendar, and a Redis entry of format 1.

use std::process::Command;

use quadlife::Calendar;
use redis::Commands;

use crate::support::{
    daemon::{Daemon, free_port},
    server::start,
    year::Year,
};

#[test]
fn a_saved_calendar_opens_whole() {
    let calendar = Calendar::parse(include_bytes!("saved-calendar.json")).unwrap();
    let expected = serde_json::json!({ "first": "2019-01-01", "levels": Year::of("ada").levels, "total": 1234 });
    assert_eq!(serde_json::to_value(calendar).unwrap(), expected);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn a_redis_entry_of_format_1_is_served_without_a_fetch() {
    let port = free_port();
    let mut command = Command::new("redis-server");
    command.args(["--bind", "127.0.0.1", "--save", "", "--port", &port.to_string()]);
    let _redis = Daemon::listening(&mut command, port).await;
    let url = format!("redis://127.0.0.1:{port}");
    let ever_fresh = ("QUADLIFE_CALENDAR_TTL", "2000000000");
    let (forge, server) = start(&[("QUADLIFE_REDIS_URL", &url), ever_fresh]).await;
    let key = format!("quadlife:calendar:github:rolling:{}/stored", forge.url);
    let mut redis = redis::Client::open(url).unwrap().get_connection().unwrap();
    let () = redis.set(key, include_str!("redis-entry-1.json")).unwrap();
    let answer = server.get("/stored.json").await.json();
    assert_eq!(answer["levels"], Year::of("ada").levels);
    assert_eq!((answer["total"].as_u64(), forge.hits("")), (Some(1234), 0));
}
