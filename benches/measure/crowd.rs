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
        CAMO, SAFARI,
        forge::Forge,
        server::{Server, start},
        year::Year,
    },
};

const USERS: usize = 1000;
const MINUTE: Duration = Duration::from_secs(60);
const COSTLIEST: &str = "frames=1000&scale=4&replay=false&rule=B1357/S1357";

type Gaps = Arc<Mutex<Vec<f64>>>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Twist {
    None,
    /// Each viewer has a background of their own, so that no frame can be shared.
    NothingShared,
    WebKit,
    /// Three clients ask for the costliest GIF without a pause.
    CostlyRenders,
}

/// A server whose user `N-anything` has graph N of `USERS`. Each is a real one, turned by some weeks.
async fn stage() -> (Forge, Server) {
    let (forge, server) =
        start(&[("QUADLIFE_MAX_VIEWERS_PER_IP", "0"), ("RUST_LOG", "warn")]).await;
    let graphs = graphs();
    for (user, year) in graphs.iter().cycle().take(USERS).enumerate() {
        let (early, late) = year.levels.split_at(user / graphs.len() * 7);
        forge.answer(&format!("/{user}-"), Year { levels: [late, early].concat(), ..*year }.page());
    }
    (forge, server)
}

/// Watches a stream, and notes the seconds from each frame to the next.
async fn watch(address: SocketAddr, target: String, agent: &str, gaps: Gaps) {
    let mut socket = TcpStream::connect(address).await.unwrap();
    socket
        .write_all(
            format!("GET {target} HTTP/1.1\r\nUser-Agent: {agent}\r\nHost: x\r\n\r\n").as_bytes(),
        )
        .await
        .unwrap();
    let (mut buffer, mut last) = (vec![0; 16_384], None);
    while let Ok(read @ 1..) = socket.read(&mut buffer).await {
        // A frame is one HTTP chunk. It ends with an empty sub-block, or with the next part's head.
        if [&b"\0\r\n"[..], b"gif\r\n\r\n\r\n"].iter().any(|end| buffer[..read].ends_with(end)) {
            gaps.lock()
                .extend(last.replace(Instant::now()).map(|last| last.elapsed().as_secs_f64()));
        }
    }
}

/// Gives the server's cores and megabytes.
async fn hold(viewers: usize, twist: Twist) -> (f64, f64) {
    let ((forge, mut server), gaps) = (stage().await, Gaps::default());
    forge.answer("/readme", camo::pages().pop().unwrap());
    let (mut crowd, opened) = (JoinSet::new(), Instant::now());
    for viewer in 0..viewers {
        sleep_until(opened + Duration::from_secs(5) * viewer as u32 / viewers as u32).await;
        let background = if twist == Twist::NothingShared { viewer } else { 0xffffff };
        let target = format!("/{}-user.gif?background={background:06x}", viewer % USERS);
        let agent = if twist == Twist::WebKit { SAFARI.1 } else { "" };
        crowd.spawn(watch(server.address, target, agent, gaps.clone()));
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
        while twist == Twist::CostlyRenders && started.elapsed() < MINUTE {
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
    println!("{viewers} viewers, twist {twist:?}: {cores:.3} cores, {memory:.0} MB at the peak");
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
    if twist != Twist::CostlyRenders {
        println!("  {:.1} MB a viewer-hour", sent / viewers as f64 / seconds * 3600.0 / 1e6);
    }
    (cores, memory)
}

pub async fn crowd() {
    let (few, many) = (hold(1000, Twist::None).await, hold(10_000, Twist::None).await);
    println!("growth: CPU {:.1} times, memory {:.1} times", many.0 / few.0, many.1 / few.1);
    for twist in [Twist::NothingShared, Twist::WebKit, Twist::CostlyRenders] {
        hold(if twist == Twist::WebKit { 1000 } else { 10_000 }, twist).await;
    }
}

/// 2,000 viewers who stay up to 20 seconds each, out of 100,000 users, and five new README images a second.
pub async fn soak() {
    let (_forge, server) = stage().await;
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
                let viewer =
                    watch(address, format!("/{}-{user}.gif", user % USERS), "", Gaps::default());
                let _ = timeout(Duration::from_millis(stay.into()), viewer).await;
            }
        });
    }
    let started = Instant::now();
    for image in 1..=15 * 300 {
        let path = format!("/{}-readme{image}.gif?delay={}", image as usize % USERS, 100 + image);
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
