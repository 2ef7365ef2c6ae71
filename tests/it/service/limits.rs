//! Crowds, slow clients and greedy ones.

use futures_util::future::join_all;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    time::timeout,
};

use crate::support::{
    BEHIND_A_PROXY, PATIENCE, SAFARI, eventually,
    forge::Forge,
    from, quadlife_in_shell,
    server::{Server, start},
};

#[tokio::test]
async fn past_a_viewer_limit_people_get_the_finite_gif_until_a_seat_is_free() {
    let limits =
        [("QUADLIFE_MAX_VIEWERS", "3"), ("QUADLIFE_MAX_VIEWERS_PER_IP", "2"), BEHIND_A_PROXY];
    let (_forge, server) = start(&limits).await;
    let mut viewers = Vec::new();
    // Only the last address of a list is the proxy's word.
    for address in ["192.0.2.1", "192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2", "192.0.2.3"] {
        viewers.push(server.open("/ada.gif", &from(address)).await);
    }
    let endless: Vec<_> = viewers.iter().map(|viewer| viewer.is_stream()).collect();
    assert_eq!(endless, [true, true, false, true, false]);
    let turned_away = viewers.pop().unwrap().finish().await;
    assert!(turned_away.outcome() == (200, "") && turned_away.gif().loops);
    assert_eq!([server.refusals("viewers").await, server.refusals("viewers-per-ip").await], [1, 1]);
    viewers.remove(0);
    server.await_metric("viewers", 2).await;
    assert!(server.open("/ada.gif", &from("192.0.2.1")).await.is_stream());
}

#[tokio::test]
async fn an_address_header_counts_only_when_it_is_trusted() {
    let (_forge, server) =
        start(&[("QUADLIFE_MAX_VIEWERS_PER_IP", "1"), ("QUADLIFE_MAX_VIEWERS", "0")]).await;
    let first = server.open("/ada.gif", &from("192.0.2.1")).await;
    assert!(first.is_stream() && !server.open("/ada.gif", &from("192.0.2.2")).await.is_stream());
}

#[tokio::test]
async fn a_personal_instance_serves_its_own_users_only() {
    let (forge, server) = start(&[("QUADLIFE_ALLOW_USERS", "Ada, @grace gitlab/alan")]).await;
    for (path, outcome) in [
        ("ada", (200, "")),
        ("GRACE", (200, "")),
        ("-/demo", (200, "")),
        ("alan", (404, "not-allowed")),
    ] {
        assert_eq!(server.get(&format!("/{path}.json")).await.outcome(), outcome);
    }
    assert_eq!(forge.hits("alan"), 0);
}

#[tokio::test]
async fn a_half_sent_request_and_a_stalled_reader_are_dropped() {
    let (_forge, server) = start(&[("QUADLIFE_MAX_VIEWERS", "1")]).await;
    let mut half = server.raw("GET /ada.gif HTTP/1.1\r\nHost: x\r\nX-Slow: ").await;
    let _stalled = server.stalled("/ada.gif?delay=100&scale=4", &[SAFARI]).await;
    server.await_metric("viewers", 1).await;

    // A byte now and then buys no time.
    eventually("the half-sent request is dropped", async || half.write_all(b"x").await.is_err())
        .await;
    server.await_metric("viewers", 0).await;
    server.await_metric("connections", 1).await;
    for limit in ["idle-or-slow-request", "stalled-reader"] {
        assert_eq!(server.refusals(limit).await, 1);
    }
    // It was dropped after 150 ticks or more, and no queue grew meanwhile.
    assert!(server.metric("frames_total").await < 20);
    assert!(server.open("/ada.gif", &[]).await.is_stream());
}

#[tokio::test]
async fn an_oversized_url_or_header_is_refused() {
    let (_forge, server) = start(&[]).await;
    let reply = server.get(&format!("/ada.gif?v={}", "x".repeat(3000))).await;
    assert_eq!(reply.outcome(), (414, "url-too-long"));
    // The head never ends, so the refusal cannot have waited for it.
    let mut socket = server.raw(&format!("GET / HTTP/1.1\r\nCookie: {}", "x".repeat(17_000))).await;
    let mut answer = [0; 12];
    timeout(PATIENCE, socket.read_exact(&mut answer)).await.unwrap().unwrap();
    assert_eq!(&answer, b"HTTP/1.1 431");
    server.await_metric("connections", 1).await;
    assert_eq!([server.refusals("url-size").await, server.refusals("header-size").await], [1, 1]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_stalled_viewer_loses_the_seat_though_the_frames_fill_no_buffer() {
    let (_forge, server) = start(&[]).await;
    let _stalled = server.stalled("/ada.gif?scale=1", &[]).await;
    server.await_metric("viewers", 1).await;
    server.await_metric("viewers", 0).await;
    assert_eq!(server.refusals("stalled-reader").await, 1);
    assert!(server.metric("frames_total").await < 35, "a frame a second");
}

async fn with_open_files(ulimit: &str) -> Server {
    let shell = quadlife_in_shell(&format!("ulimit {ulimit} && exec \"$0\""));
    Server::start_by(shell, &Forge::start().await.url, &[("QUADLIFE_MAX_VIEWERS_PER_IP", "0")])
}

#[tokio::test]
async fn the_open_file_limit_is_raised_or_else_lowers_the_viewer_limit() {
    for (ulimit, seats) in [("-Sn 64", 70), ("-n 64", 32)] {
        let server = with_open_files(ulimit).await;
        let mut viewers = Vec::new();
        for _ in 0..70 {
            let viewer = server.open("/-/demo.gif?scale=1", &[]).await;
            viewers.extend(viewer.is_stream().then_some(viewer));
        }
        assert_eq!(viewers.len(), seats);
        let log = server.await_log("listening").await;
        assert_eq!(log.contains("lowers the viewer limit open_files=64"), seats == 32);
    }
}

#[tokio::test]
async fn idle_connections_make_way_when_descriptors_run_out() {
    let server = with_open_files("-n 64").await;
    let mut viewer = server.open("/-/demo.gif?scale=1&delay=100", &[]).await;
    let requests = ["", "GET /ada", "GET /-/health HTTP/1.1\r\nHost: x\r\n\r\n"];
    let _idle = join_all((0..150).map(|n| server.raw(requests[n % 3]))).await;
    // There are descriptors left to reach the forge, too.
    assert_eq!(server.get("/ada.json").await.outcome(), (200, ""));
    assert_eq!(server.refusals("idle-or-slow-request").await, 0, "none had to time out");
    assert!(server.refusals("idle-connection").await >= 100);
    assert_eq!(server.metric("viewers").await, 1);
    viewer.frames(3).await;
}
