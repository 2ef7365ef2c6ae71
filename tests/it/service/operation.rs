//! Starting the service, and seeing what it does.

use serde_json::Value;

use crate::support::{CAMO, quadlife, server::start};

#[tokio::test]
async fn metrics_count_what_happened_and_name_nobody() {
    let (forge, server) = start(&[]).await;
    forge.answer("/changed/", "<h1>A new design</h1>");
    let mut sent = 0;
    for path in ["/lovelace.gif", "/lovelace.gif", "/nobody.gif", "/changed"] {
        sent += server.get_with(path, &[CAMO]).await.body.len() as u64;
    }
    let counts = [
        (r#"cache_lookups_total{cache="image",result="hit"}"#, 1),
        (r#"cache_lookups_total{cache="calendar",result="miss"}"#, 3),
        (r#"fetches_total{source="github",outcome="ok"}"#, 1),
        (r#"fetches_total{source="github",outcome="not-found"}"#, 1),
        (r#"errors_total{code="unknown-markup"}"#, 1),
        (r#"request_seconds_count{route="gif"}"#, 3),
        (r#"request_seconds_count{route="page"}"#, 1),
        ("unknown_markup_total", 1),
    ];
    for (series, count) in counts {
        assert_eq!(server.metric(series).await, count, "{series}");
    }
    assert!(server.metric("sent_bytes_total").await > sent);
    let text = server.get("/-/metrics").await.text();
    assert!(!text.contains("lovelace") && !text.contains("nobody"));
}

#[tokio::test]
async fn a_frame_that_is_late_is_counted() {
    let (_forge, server) = start(&[]).await;
    let mut stream = server.open("/-/demo.gif?delay=100", &[]).await;
    stream.frames(2).await;
    server.process.signal("STOP");
    tokio::time::sleep(std::time::Duration::from_millis(400)).await;
    server.process.signal("CONT");
    crate::support::eventually("it is counted", async || {
        server.metric("late_frames_total").await > 0
    })
    .await;
}

#[tokio::test]
async fn logs_can_be_json_and_a_fetch_is_one_line() {
    let (_forge, server) = start(&[("QUADLIFE_LOG_FORMAT", "json")]).await;
    server.get("/ada.json").await;
    let lines: Vec<Value> = server.log().lines().map(|line| line.parse().unwrap()).collect();
    let lines: Vec<_> = lines.iter().skip_while(|line| line["message"] != "listening").collect();
    assert!(lines.len() == 2 && lines[1]["message"] == "fetched" && lines[1]["login"] == "ada");
}

#[tokio::test]
async fn an_empty_variable_is_an_unset_one() {
    let names = ["GITHUB_TOKEN", "QUADLIFE_REDIS_URL", "QUADLIFE_ALLOW_USERS", "QUADLIFE_CACHE_MB"];
    let (_forge, server) = start(&names.map(|name| (name, ""))).await;
    assert_eq!(server.get("/ada.json").await.outcome(), (200, ""));
}

#[tokio::test]
async fn a_bad_setting_stops_the_start_and_names_its_cause() {
    let (_forge, server) = start(&[]).await;
    let taken = server.address.port().to_string();
    let cases = [
        ("--port", "http", 2, "invalid value 'http' for '--port"),
        ("--port", &taken, 1, "cannot listen on 127.0.0.1"),
        ("--github-url", "github.example", 2, "a URL such as https://example.com"),
        ("--allow-users", "ada,<b>", 1, "QUADLIFE_ALLOW_USERS"),
        ("--redis-url", "sider://:hunter2@127.0.0.1", 1, "QUADLIFE_REDIS_URL takes"),
    ];
    for (flag, value, status, cause) in cases {
        let output = quadlife()
            .env("PORT", "0")
            .args(["--bind", "127.0.0.1", flag, value])
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
        assert_eq!(output.status.code(), Some(status));
    }
}
