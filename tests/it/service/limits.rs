//! Crowds, slow clients and greedy ones.

use std::process::Command;

use futures_util::future::join_all;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpSocket,
    time::timeout,
};

use crate::support::{
    PATIENCE, SAFARI, eventually,
    forge::Forge,
    isolated,
    server::{Server, start},
};

const BEHIND_A_PROXY: (&str, &str) = ("QUADLIFE_CLIENT_IP_HEADER", "X-Forwarded-For");

fn from(address: &str) -> [(&str, &str); 1] {
    [("x-forwarded-for", address)]
}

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
async fn unknown_names_use_up_a_clients_ration_and_nothing_else() {
    let (forge, server) = start(&[BEHIND_A_PROXY]).await;
    let greedy = from("192.0.2.1");
    for login in 0..30 {
        assert_eq!(server.get_with(&format!("/real{login}.json"), &greedy).await.status, 200);
    }
    let paths: Vec<_> = (0..100).map(|login| format!("/nobody{login}.json")).collect();
    let replies = join_all(paths.iter().map(|path| server.get_with(path, &greedy))).await;
    let refused: Vec<_> =
        replies.iter().filter(|reply| reply.outcome() == (429, "too-many-misses")).collect();
    assert_eq!((refused.len(), forge.hits("nobody")), (80, 20));
    assert!(!refused[0].header("retry-after").is_empty());

    assert_eq!(server.get_with("/real0.svg", &greedy).await.outcome(), (200, ""));
    assert_eq!(server.get_with("/ada.json", &from("192.0.2.2")).await.outcome(), (200, ""));
    assert_eq!(forge.hits("/real0/"), 1);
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
async fn costly_renders_queue_apart_and_their_queue_is_bounded() {
    let (_forge, server) = start(&[]).await;
    let costly = "/-/demo.gif?frames=1000&scale=4&replay=false&rule=B1357/S1357";
    let mut callers = Vec::new();
    for delay in 100..160 {
        callers.push(
            server.raw(&format!("GET {costly}&delay={delay} HTTP/1.1\r\nHost: x\r\n\r\n")).await,
        );
    }
    eventually("renders are refused", async || server.refusals("render-limit").await > 0).await;
    assert_eq!(server.get("/ada.gif?camo").await.outcome(), (200, ""));
    server.open("/ada.gif?delay=100", &[]).await.frames(3).await;
    assert!(server.metric("renders_total").await < 30);
}

#[tokio::test]
async fn a_half_sent_request_and_a_stalled_reader_are_dropped() {
    let (_forge, server) = start(&[("QUADLIFE_MAX_VIEWERS", "1")]).await;
    let mut half = server.raw("GET /ada.gif HTTP/1.1\r\nHost: x\r\nX-Slow: ").await;
    let stalled = TcpSocket::new_v4().unwrap();
    stalled.set_recv_buffer_size(4096).unwrap();
    let mut stalled = stalled.connect(server.address).await.unwrap();
    let request = format!(
        "GET /ada.gif?delay=100&scale=4 HTTP/1.1\r\nHost: x\r\nUser-Agent: {}\r\n\r\n",
        SAFARI.1
    );
    stalled.write_all(request.as_bytes()).await.unwrap();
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

async fn with_open_files(ulimit: &str) -> Server {
    let mut shell = isolated(Command::new("sh"));
    shell.args(["-c", &format!("ulimit {ulimit} && exec \"$0\""), env!("CARGO_BIN_EXE_quadlife")]);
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
        assert_eq!(server.log().contains("lowers the viewer limit open_files=64"), seats == 32);
    }
}

#[tokio::test]
async fn running_out_of_descriptors_does_not_end_the_accept_loop() {
    let server = with_open_files("-n 64").await;
    let crowd = join_all((0..100).map(|_| server.raw(""))).await;
    eventually("it runs out", async || server.log().contains("cannot accept connections")).await;
    drop(crowd);
    assert_eq!(server.get("/-/health").await.text(), "ok\n");
    assert!(server.refusals("open-files").await > 0);
}
