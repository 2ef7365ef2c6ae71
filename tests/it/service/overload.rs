//! More work than there is time or memory for. The loads themselves are in the `overload` benchmark.

use std::collections::HashSet;

use futures_util::future::join_all;
use tokio::io::AsyncReadExt;

use crate::support::{BEHIND_A_PROXY, CAMO, eventually, from, server::start, year::Year};

#[tokio::test]
async fn errors_that_there_is_no_time_to_draw_get_a_ready_made_image() {
    let (_forge, server) = start(&[BEHIND_A_PROXY]).await;
    let paths: Vec<_> = (0..150).map(|n| format!("/ada.gif?scale=4&theme=no{n}")).collect();
    let flooder = from("192.0.2.1");
    let flood = join_all(paths.iter().map(|path| server.get_with(path, &flooder)));
    let (errors, readme) = tokio::join!(flood, server.get_with("/ada.gif?frames=5", &[CAMO]));
    assert_eq!(readme.outcome(), (200, ""));
    assert!(errors.iter().all(|error| error.outcome() == (400, "bad-value")));
    let drawn: HashSet<_> = errors.iter().map(|error| &error.body).collect();
    assert!(drawn.len() < errors.len(), "every one was drawn");
    assert_eq!(server.refusals("error-image").await as usize, errors.len() - drawn.len() + 1);
    let is_shared = |body: &Vec<u8>| errors.iter().filter(|error| error.body == *body).count() > 1;
    let ready_made = errors.iter().find(|error| is_shared(&error.body)).unwrap().gif();
    assert!(ready_made.ended && ready_made.pictures[0].colours() > 6);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_burst_of_costly_streams_is_seated_only_as_far_as_the_core_goes() {
    use crate::support::{SAFARI, forge::Forge, quadlife_on_one_core, server::Server};

    let (forge, settings) = (Forge::start().await, [("QUADLIFE_MAX_VIEWERS_PER_IP", "0")]);
    let server = Server::start_by(quadlife_on_one_core(), &forge.url, &settings);
    let path = |n| format!("/-/demo.gif?delay=100&scale=4&background={n:06x}");
    let paths: Vec<_> = (0..200).map(path).collect();
    let viewers = join_all(paths.iter().map(|path| server.open(path, &[SAFARI]))).await;
    let seated = viewers.iter().filter(|viewer| viewer.is_stream()).count();
    assert!((10..150).contains(&seated), "{seated} were seated");
    assert_eq!(server.get("/-/health").await.text(), "ok\n");
}

#[tokio::test]
async fn a_viewer_who_is_turned_away_gets_the_graph_if_there_is_no_time_for_the_game() {
    let (_forge, server) = start(&[("QUADLIFE_MAX_VIEWERS", "1")]).await;
    let _seated = server.open("/ada.gif", &[]).await;
    let costly = "/-/demo.gif?frames=1000&scale=4&replay=false&rule=B1357/S1357";
    let paths: Vec<_> = (100..160).map(|delay| format!("{costly}&delay={delay}")).collect();
    let _backlog = join_all(paths.iter().map(|path| server.stalled(path, &[]))).await;
    eventually("the queue is full", async || server.refusals("render-limit").await > 0).await;
    let turned_away = server.get("/ada.gif?year=2016-2025&style=lively&scale=1").await;
    assert_eq!(turned_away.outcome(), (200, ""));
    let graph = server.get("/ada.gif?year=2016-2025&style=lively&scale=1&frames=1").await;
    assert!(turned_away.gif().pictures[0] == graph.gif().pictures[0]);
}

#[tokio::test]
async fn answers_that_nobody_reads_are_dropped_and_other_peoples_are_not() {
    let (_forge, server) = start(&[("QUADLIFE_CACHE_MB", "1"), BEHIND_A_PROXY]).await;
    let path = |n: usize| {
        format!("/-/demo.gif?frames=200&replay=false&rule=B1357/S1357&delay={}", 100 + n)
    };
    let size = server.get(&path(0)).await.body.len();
    assert!(size > 600_000, "{size} bytes would fit in the kernel's buffer");
    let mut readers = Vec::new();
    for n in 0..(10 << 20) / size {
        let address = from(if n == 0 { "192.0.2.1" } else { "192.0.2.2" });
        let headers = [address[0], ("connection", "close")];
        let reader = server.stalled(&path(n), &headers).await;
        reader.readable().await.unwrap();
        readers.push(reader);
    }
    let mut is_whole = async |reader: usize| {
        let mut answer = Vec::new();
        readers[reader].read_to_end(&mut answer).await.is_ok() && answer.len() > size
    };
    assert_eq!([is_whole(0).await, is_whole(1).await], [true, false]);
    assert!(server.refusals("unread-answers").await > 0);
}

#[tokio::test]
async fn a_page_with_a_quarter_of_a_million_attributes_is_read_like_any_other() {
    let (forge, server) = start(&[]).await;
    let attributes: String = (0..250_000).map(|n| format!(" a{n:x}")).collect();
    forge.answer("/ada/", format!("<div{attributes}>{}", Year::of("ada").page()));
    // A stream waits for as long as a fetch may take.
    assert!(server.open("/ada.gif", &[]).await.is_stream());
    assert_eq!(server.get("/ada.json").await.json()["levels"], Year::of("ada").levels);
}

#[tokio::test]
async fn a_stop_signal_answers_those_who_are_waiting() {
    let (forge, mut server) = start(&[("QUADLIFE_CALENDAR_TTL", "0")]).await;
    server.get("/ada.json").await;
    forge.hold("");
    let (stale, readme, viewer, page, ()) = tokio::join!(
        server.get("/ada.json"),
        server.get_with("/grace.gif", &[CAMO]),
        server.get("/alan.gif"),
        server.get("/edsger"),
        async {
            eventually("all are waiting", async || forge.hits("") == 5).await;
            server.process.signal("TERM");
        }
    );
    assert_eq!(stale.json()["levels"], Year::of("ada").levels);
    assert_eq!([viewer.outcome(), page.outcome()], [(503, "restarting"); 2]);
    assert!(readme.outcome() == (200, "restarting") && readme.gif().ended);
    assert!(server.process.0.wait().unwrap().success());
}
