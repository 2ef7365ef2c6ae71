//! A server on one core under each kind of overload, and how it serves everybody else meanwhile.
//! `ONLY=WebKit` runs just those with that word in their name.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep, sleep_until},
};

use crate::{
    crowd::{Audience, SMALL, USERS, stage_by, watch},
    percentile,
    process::{OffFirstCore, cpu_seconds, megabytes},
    support::{
        BEHIND_A_PROXY, CAMO, SAFARI, from, quadlife_on_one_core,
        server::{Pairs, Server},
    },
};

const SECOND: Duration = Duration::from_secs(1);
const PROMISED_SECONDS: f64 = 3.5;
const SEATED_BEFOREHAND: usize = 100;
/// The address from which other people's READMEs come.
const OTHERS: &str = "198.51.100.1";
/// An empty variable is an unset one, so each forge has its own rate.
const DEFAULT_RATE: (&str, &str) = ("QUADLIFE_UPSTREAM_RATE", "");

/// How long a request took, and its error's code if it had one.
type Answer = (f64, String);

async fn timed(server: &Server, path: String, address: &str) -> Answer {
    let asked = Instant::now();
    let reply = server.get_with(&path, &[CAMO, from(address)[0]]).await;
    (asked.elapsed().as_secs_f64(), reply.outcome().1.into())
}

/// Makes `count` requests, evenly over `span`, without waiting for answers in between.
async fn paced<T>(count: usize, span: Duration, request: impl AsyncFn(usize) -> T) -> Vec<T> {
    let (started, request) = (Instant::now(), &request);
    let each = (0..count).map(|n| async move {
        sleep_until(started + span * n as u32 / count as u32).await;
        request(n).await
    });
    join_all(each).await
}

fn slowest(answers: &[Answer]) -> f64 {
    answers.iter().map(|(seconds, _)| *seconds).fold(0.0, f64::max)
}

/// Runs `load` for `seconds`. All the while viewers watch, five new READMEs come each second,
/// and the health is checked as often.
async fn under(
    name: &str,
    settings: Pairs<'_>,
    seconds: u32,
    load: impl AsyncFnOnce(&Server) -> String,
) {
    if std::env::var("ONLY").is_ok_and(|part| !name.contains(&part)) {
        return;
    }
    let (_forge, server) =
        stage_by(quadlife_on_one_core(), &[&[BEHIND_A_PROXY], settings].concat()).await;
    let _pinned = OffFirstCore::pin();
    let (seated, mut viewers) = (Audience::default(), JoinSet::new());
    for viewer in 0..SEATED_BEFOREHAND {
        viewers.spawn(watch(
            server.address,
            format!("/{}-seated.gif", viewer % 5),
            "",
            seated.clone(),
        ));
        sleep(SECOND / SEATED_BEFOREHAND as u32).await;
    }
    sleep(SECOND).await;

    let (span, count, cpu) = (SECOND * seconds, 5 * seconds as usize, cpu_seconds(&server));
    let readme = async |n| {
        timed(&server, format!("/{}-readme.gif?delay={}", n % USERS, 2000 + n), OTHERS).await
    };
    let health = async |_| timed(&server, "/-/health".into(), OTHERS).await;
    let started = Instant::now();
    let (load, readmes, health) =
        tokio::join!(load(&server), paced(count, span, readme), paced(count, span, health));
    let cores = (cpu_seconds(&server) - cpu) / started.elapsed().as_secs_f64();

    let served =
        readmes.iter().filter(|(seconds, error)| *seconds <= PROMISED_SECONDS && error.is_empty());
    let (late, frames) =
        (server.metric("late_frames_total").await, server.metric("frames_total").await);
    let gaps = seated.lock().gaps.clone();
    println!("{name}: {load}");
    println!(
        "  READMEs: {} of {count} served in time, the slowest in {:.2} s; health in {:.2} s at most",
        served.count(),
        slowest(&readmes),
        slowest(&health)
    );
    println!(
        "  frames: {:.2}% of all late; 99% of the earlier viewers' gaps within {:.3} s; {cores:.2} cores, {:.0} MB",
        100.0 * late as f64 / frames as f64,
        percentile(&gaps, 0.99),
        megabytes(&server, "VmHWM")
    );
}

/// Viewers arrive over `arriving`, and stay for ten seconds more.
async fn crowd(
    name: &str,
    viewers: usize,
    users: usize,
    query: &str,
    agent: &'static str,
    arriving: u32,
) {
    under(name, &[], arriving + 10, async |server| {
        let (audience, mut crowd, started) = (Audience::default(), JoinSet::new(), Instant::now());
        for viewer in 0..viewers {
            sleep_until(started + SECOND * arriving * viewer as u32 / viewers as u32).await;
            let target = format!("/{}-user.gif?{query}", viewer % users);
            crowd.spawn(watch(server.address, target, agent, audience.clone()));
        }
        sleep(SECOND * 10).await;
        let still_seated = server.metric("viewers").await as usize - SEATED_BEFOREHAND;
        let booked = server.series("stream_cores").await.unwrap_or(f64::NAN);
        let tally = audience.lock();
        format!(
            "{} of {viewers} seated and {still_seated} still there, booking {booked:.2} cores; {} got a finite GIF, {} an error",
            tally.seated, tally.finite, tally.failed
        )
    })
    .await;
}

pub async fn overload() {
    under("150 bad values a second", &[DEFAULT_RATE], 10, async |server| {
        let bad =
            async |n| timed(server, format!("/ada.gif?scale=4&theme=no{n}"), "192.0.2.1").await;
        format!(
            "their own slowest answer took {:.2} s",
            slowest(&paced(1500, SECOND * 10, bad).await)
        )
    })
    .await;

    for (name, rate) in [
        ("a cold start", DEFAULT_RATE),
        ("a cold start with no rate", ("QUADLIFE_UPSTREAM_RATE", "0")),
    ] {
        under(name, &[rate], 10, async |server| {
            let user = async |n| {
                let path = format!("/{}-cold{n}.gif?delay={}", n % USERS, 3000 + n);
                timed(server, path, &format!("192.0.2.{}", n % 4)).await
            };
            let answers = paced(3000, SECOND, user).await;
            let served = answers.iter().filter(|(_, error)| error.is_empty()).count();
            format!(
                "{served} of 3000 got their graph, and all an answer in {:.2} s",
                slowest(&answers)
            )
        })
        .await;
    }

    crowd("WebKit in a burst", 10_000, USERS, "", SAFARI.1, 5).await;
    crowd("WebKit arriving slowly", 10_000, USERS, "", SAFARI.1, 30).await;
    crowd("fast and large streams", 3000, USERS, "delay=100&scale=4", "", 5).await;
    crowd("lively streams", 2000, 200, "style=lively", "", 5).await;

    under("unread answers, with the small settings", &SMALL, 30, async |server| {
        let (costliest, mut unread) =
            ("frames=1000&scale=4&replay=false&rule=B1357/S1357", Vec::new());
        for delay in 100..270 {
            let path = format!("/-/demo.gif?{costliest}&delay={delay}");
            let socket = server.stalled(&path, &from("192.0.2.1")).await;
            socket.readable().await.unwrap();
            unread.push(socket);
        }
        format!("{} GIFs of 4.5 MB", unread.len())
    })
    .await;

    under("a dead name a second from the same address", &[DEFAULT_RATE], 40, async |server| {
        let dead = async |n| timed(server, format!("/nobody{n}.gif"), OTHERS).await;
        let answers = paced(40, SECOND * 40, dead).await;
        format!(
            "{} of 40 were told so",
            answers.iter().filter(|(_, error)| error == "not-found").count()
        )
    })
    .await;
}
