//! Live viewers by the thousand. They run in this process, on the same machine as the server.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    task::JoinSet,
    time::{Instant, sleep, sleep_until, timeout},
};

use crate::{
    camo, graphs, percentile,
    process::{cpu_seconds, descriptors, megabytes},
    support::{
        CAMO,
        forge::Forge,
        server::{Server, start},
    },
};

const MINUTE: Duration = Duration::from_secs(60);
const COSTLIEST: &str = "frames=1000&scale=4&replay=false&rule=B1357/S1357";

type Gaps = Arc<Mutex<Vec<f64>>>;

/// A server whose user `N-anything` has graph N, and the number of graphs.
async fn stage() -> (Forge, Server, usize) {
    let (forge, server) =
        start(&[("QUADLIFE_MAX_VIEWERS_PER_IP", "0"), ("RUST_LOG", "warn")]).await;
    let graphs = graphs();
    for (graph, year) in graphs.iter().enumerate() {
        forge.answer(&format!("/{graph}-"), year.page());
    }
    (forge, server, graphs.len())
}

/// Watches a stream, and notes the seconds from each frame to the next.
async fn watch(address: SocketAddr, login: String, gaps: Gaps) {
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket
        .write_all(format!("GET /{login}.gif HTTP/1.1\r\nHost: x\r\n\r\n").as_bytes())
        .await
        .unwrap();
    let (mut buffer, mut last) = (vec![0; 16_384], None);
    while let Ok(read @ 1..) = socket.read(&mut buffer).await {
        // A frame is one HTTP chunk, and the empty sub-block that ends it comes just before the chunk's end.
        if buffer[..read].ends_with(b"\0\r\n") {
            gaps.lock()
                .extend(last.replace(Instant::now()).map(|last| last.elapsed().as_secs_f64()));
        }
    }
}

/// Gives the server's cores and megabytes.
async fn hold(viewers: usize, costly_renders: bool) -> (f64, f64) {
    let ((forge, mut server, graphs), gaps) = (stage().await, Gaps::default());
    forge.answer("/readme", camo::pages().pop().unwrap());
    let (mut crowd, opened) = (JoinSet::new(), Instant::now());
    for viewer in 0..viewers {
        sleep_until(opened + Duration::from_secs(5) * viewer as u32 / viewers as u32).await;
        let user = viewer % 1000;
        crowd.spawn(watch(server.address, format!("{}-{user}", user % graphs), gaps.clone()));
    }
    server.await_metric("viewers", viewers as u64).await;
    gaps.lock().clear();
    let (started, cpu, sent) =
        (Instant::now(), cpu_seconds(&server), server.metric("sent_bytes_total").await);
    let (mut slowest, mut finite_bytes) = (Duration::ZERO, 0);
    let readmes = async {
        for second in (0..60).step_by(3) {
            let asked = Instant::now();
            let reply = server
                .get_with(&format!("/readme{second}.gif?delay={}", 1000 + second), &[CAMO])
                .await;
            assert_eq!(reply.outcome(), (200, ""));
            (slowest, finite_bytes) =
                (slowest.max(asked.elapsed()), finite_bytes + reply.body.len() as u64);
            sleep_until(started + Duration::from_secs(second + 3)).await;
        }
    };
    let heckler = async || {
        while costly_renders && started.elapsed() < MINUTE {
            let delay = 100 + started.elapsed().as_micros() % 9900;
            server.get(&format!("/-/demo.gif?{COSTLIEST}&delay={delay}")).await;
        }
    };
    tokio::join!(readmes, heckler(), heckler(), heckler());
    let seconds = started.elapsed().as_secs_f64();
    let (cores, memory) = ((cpu_seconds(&server) - cpu) / seconds, megabytes(&server, "VmHWM"));
    let sent = (server.metric("sent_bytes_total").await - sent - finite_bytes) as f64;
    assert_eq!(server.metric("viewers").await, viewers as u64);
    let gaps = std::mem::take(&mut *gaps.lock());
    let stopping = Instant::now();
    assert!(server.stop("INT").await);
    println!(
        "{viewers} viewers{}: {cores:.3} cores, {memory:.0} MB at the peak",
        if costly_renders { ", and the costliest renders without a pause" } else { "" }
    );
    println!(
        "  {} frame gaps: 99% within {:.3} s, the longest {:.3} s",
        gaps.len(),
        percentile(&gaps, 0.99),
        percentile(&gaps, 1.0)
    );
    println!(
        "  slowest uncached camo request {slowest:.0?}, exit after the signal {:.0?}",
        stopping.elapsed()
    );
    if !costly_renders {
        println!("  {:.1} MB a viewer-hour", sent / viewers as f64 / seconds * 3600.0 / 1e6);
    }
    (cores, memory)
}

pub async fn crowd() {
    let (few, many) = (hold(1000, false).await, hold(10_000, false).await);
    println!("growth: CPU {:.1} times, memory {:.1} times", many.0 / few.0, many.1 / few.1);
    hold(10_000, true).await;
}

/// 2,000 viewers who stay up to 20 seconds each, out of 100,000 users, and five new README images a second.
pub async fn soak() {
    let (_forge, server, graphs) = stage().await;
    let report = async |when: &str| {
        let (viewers, tasks) = (server.metric("viewers").await, server.metric("tasks").await);
        let (memory, files) = (megabytes(&server, "VmRSS"), descriptors(&server));
        println!("{when}: {memory:.0} MB, {viewers} viewers, {tasks} tasks, {files} descriptors");
    };
    report("before").await;
    let (mut crowd, address) = (JoinSet::new(), server.address);
    for seat in 0..2000 {
        crowd.spawn(async move {
            let mut random = oorandom::Rand32::new(seat);
            sleep(Duration::from_millis(seat * 5)).await;
            loop {
                let (user, stay) =
                    (random.rand_range(0..100_000) as usize, random.rand_range(1..20_000));
                let viewer = watch(address, format!("{}-{user}", user % graphs), Gaps::default());
                let _ = timeout(Duration::from_millis(stay.into()), viewer).await;
            }
        });
    }
    let started = Instant::now();
    for image in 1..=15 * 300 {
        let path = format!("/{}-readme{image}.gif?delay={}", image as usize % graphs, 100 + image);
        assert_eq!(server.get_with(&path, &[CAMO]).await.outcome(), (200, ""));
        sleep_until(started + MINUTE * image / 300).await;
        if image % 300 == 0 {
            report(&format!("minute {}", image / 300)).await;
        }
    }
    crowd.shutdown().await;
    sleep(Duration::from_secs(2)).await;
    report("2 s after").await;
    // Idle connections to the forge close after 90 seconds, at the pool's next round.
    sleep(3 * MINUTE).await;
    report("3 minutes after").await;
}
