//! The endless image: one viewer's game, sent a frame at a time.
//!
//! All of it lives in the response body. When the viewer leaves, the body is
//! dropped and nothing is left running; while they do not read, it is not polled.

use std::{
    convert::Infallible,
    sync::{Arc, LazyLock},
    time::Duration,
};

use axum::{body::Body, http::HeaderValue, response::Response};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::{
    app::App,
    audience::{Transport, header},
    connections::{Peer, Phase},
    respond::{self, Caching},
    screen::{MULTIPART, Screen},
    visit::Visit,
};
use crate::{
    app::{
        gather::Gathered,
        limits::{Client, Seat, Wait, Work, Workload, cpu_time},
    },
    art::{format::Format, frame::Frame, options::Options, timeline::Timeline},
};

const LATE: Duration = Duration::from_millis(100);
/// A frame that is this far behind its time shows that the reactor has more than it can do.
const BEHIND: Duration = Duration::from_millis(30);
/// Days times generations that are played in passing for a viewer who resumes.
const MAX_SKIPPED_DAYS: usize = 2_000_000;
/// A rehearsal ends after this many frames or this much CPU time.
const REHEARSAL: (u32, Duration) = (150, Duration::from_millis(40));
/// Frames are sent on a beat, since many in a row take less time than each on its own.
const BEAT_MILLIS: u128 = 10;
/// What the timer, hyper and the kernel are taken to add to a rehearsed frame, and for each byte.
const SENDING: (Duration, Duration) = (Duration::from_micros(30), Duration::from_nanos(2));

pub(super) fn response(body: Body, format: Format, transport: Transport) -> Response {
    let content_type =
        if transport == Transport::Multipart { MULTIPART } else { format.content_type() };
    let mut response = respond::with_body(body, content_type, Caching::Never);
    // Without this, nginx collects frames until its buffer is full.
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

/// The stream, unless there is no time to set it up or no seat for it.
pub(super) async fn start(
    visit: &Visit,
    gathered: Gathered,
    options: &Options,
    format: Format,
    transport: Transport,
) -> Option<Response> {
    let days = gathered.graphs.day_count();
    let (round, generation) = resume_point(visit, days).unwrap_or_default();
    let guess = Duration::from_nanos((days * (1000 + 30 * generation)) as u64);
    let variant = (format, options.look.scale, options.look.canvas.is_some());
    let work = Work::new("stream", variant, guess, visit.client);

    let (app, peer, client) = (Arc::clone(&visit.app), Arc::clone(&visit.peer), visit.client);
    let (options, shutdown) = (options.clone(), app.shutdown.token());
    let set_up = move || {
        let stage = app.frames.stage(&gathered.graphs, &options, format, transport);
        let screen = Screen::new(stage, format, transport);
        let seat = take_seat(&app, client, &screen, &options, format, transport)?;
        let mut timeline = Timeline::streamed(&screen.stage.scene, &options.play, round);
        timeline.by_ref().take(generation).for_each(drop);
        let game =
            Game { gathered, has_new_graphs: false, options, format, transport, timeline, round };
        let due = Instant::now();
        let mut viewer = Box::new(Viewer { game, screen, due, seat, client, peer, shutdown, app });
        Some((viewer.tick(), viewer))
    };
    let worker = visit.app.workers.admit(work, visit.deadline(Wait::FIRST_FRAME)).await.ok()?;
    let (first_frame, viewer) = worker.run(set_up).await.ok()??;

    let later_frames = stream::unfold(Some(viewer), async |viewer| viewer?.next().await);
    let frames = stream::iter([first_frame]).chain(later_frames).map(Ok::<_, Infallible>);
    visit.peer.begin(Phase::Streaming);
    Some(response(Body::from_stream(frames), format, transport))
}

/// The round and the generation from which the page's player asks to go on.
fn resume_point(visit: &Visit, days: usize) -> Option<(usize, usize)> {
    let (round, generation) =
        header(&visit.request.headers, "x-quadlife-resume").split_once(' ')?;
    let (round, generation): (u16, usize) = (round.parse().ok()?, generation.parse().ok()?);
    (generation <= MAX_SKIPPED_DAYS / days).then_some((round.into(), generation))
}

fn take_seat(
    app: &App,
    client: Client,
    screen: &Screen,
    options: &Options,
    format: Format,
    transport: Transport,
) -> Option<Seat> {
    let (stage, play) = (&screen.stage, &options.play);
    let (is_whole, follows) = (screen.sends_whole_frames(), stage.join());
    let has_dots = stage.scene.dots;
    let kind = (format, is_whole, follows, has_dots, play.shading, play.sparks, play.rules.game);
    let workload = Workload::new(kind, Duration::from_nanos(stage.picture.cell_lines() as u64));

    let rehearse = || {
        let mut screen = Screen::new(Arc::clone(stage), format, transport);
        let mut timeline = Timeline::streamed(&stage.scene, play, 0);
        // The first frame is a whole picture, and says nothing about the others.
        timeline.next().map(|first| screen.show(first, None));
        let (mut frames, mut playing, mut drawing, mut bytes) =
            (0, Duration::ZERO, Duration::ZERO, 0);
        while frames < REHEARSAL.0
            && playing + drawing < REHEARSAL.1
            && let (Some(frame), to_play) = cpu_time(|| timeline.next())
        {
            let (sent, to_draw) = cpu_time(|| screen.show(frame, None));
            (frames, bytes) = (frames + 1, bytes + sent.len() as u32);
            (playing, drawing) = (playing + to_play, drawing + to_draw);
        }
        // The viewer ahead has booked the drawing. Whole frames, though, push each other out of the cache.
        let drawing = if follows && !is_whole { Duration::ZERO } else { drawing };
        let total = playing + drawing + SENDING.1 * bytes;
        SENDING.0 + total / frames.max(1)
    };
    app.viewers.seat(client, workload, play.delay, rehearse)
}

/// One round after another.
struct Game {
    /// What the next round starts from.
    gathered: Gathered,
    has_new_graphs: bool,
    options: Options,
    format: Format,
    transport: Transport,
    timeline: Timeline,
    round: usize,
}

struct Viewer {
    game: Game,
    screen: Screen,
    due: Instant,
    seat: Seat,
    client: Client,
    peer: Arc<Peer>,
    shutdown: CancellationToken,
    app: Arc<App>,
}

impl Viewer {
    /// The next bytes when they are due, and the viewer unless those are the last.
    async fn next(mut self: Box<Self>) -> Option<(Bytes, Option<Box<Self>>)> {
        if !self.wait().await {
            return Some((self.screen.end(), None));
        }
        self.seat.worked(self.peer.take_charges());
        // Asking from the moment the game settles gives a refresh five generations to arrive.
        if self.game.timeline.is_ending() {
            self.game.has_new_graphs |= self.game.gathered.refresh(&self.app.accounts, self.client);
        }
        // New graphs take a new stage, and a whole picture.
        if !self.seat.has_heavy_frames() && !self.game.has_new_graphs {
            return Some((self.tick(), Some(self)));
        }
        let (app, peer) = (Arc::clone(&self.app), Arc::clone(&self.peer));
        let tick = move || (peer.charge(|| self.tick()), Some(self));
        // Boxed, so that the usual viewer does not carry this future's size.
        Box::pin(app.viewers.off_reactor(tick)).await
    }

    /// Waits until the next frame is due. False if the stream is to end instead.
    async fn wait(&mut self) -> bool {
        if self.shutdown.run_until_cancelled(sleep_until(next_beat(self.due))).await.is_none() {
            return false;
        }
        if self.due.elapsed() < BEHIND {
            return true;
        }
        self.app.viewers.make_way().await;
        self.due.elapsed() < LATE || !self.seat.must_make_room()
    }

    fn tick(&mut self) -> Bytes {
        let frame = self.next_frame();
        let late = self.due.elapsed();
        self.app.metrics.frames.inc();
        if late > LATE {
            self.app.metrics.late_frames.inc();
        }
        self.due = next_due(self.due, late, frame.duration);
        self.screen.show(frame, Some(&self.app.frames))
    }

    fn next_frame(&mut self) -> Frame {
        let Game { gathered, has_new_graphs, options, format, transport, timeline, round } =
            &mut self.game;
        loop {
            if let Some(frame) = timeline.next() {
                return frame;
            }
            if std::mem::take(has_new_graphs) {
                self.screen.try_stage(self.app.frames.stage(
                    &gathered.graphs,
                    options,
                    *format,
                    *transport,
                ));
            }
            *round += 1;
            *timeline = Timeline::streamed(&self.screen.stage.scene, &options.play, *round);
        }
    }
}

fn next_beat(time: Instant) -> Instant {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    let millis = (time - *FIRST).as_millis().next_multiple_of(BEAT_MILLIS);
    *FIRST + Duration::from_millis(millis as u64)
}

/// Counting from when a frame was due avoids drift. After a stall it counts from now, to avoid a burst.
fn next_due(due: Instant, late: Duration, hold: Duration) -> Instant {
    if late > hold / 2 { due + late + hold } else { due + hold }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_delays_do_not_add_up_and_a_stall_is_not_caught_up() {
        let (due, ms) = (Instant::now(), Duration::from_millis);
        assert_eq!(next_due(due, ms(40), ms(1000)), due + ms(1000));
        assert_eq!(next_due(due, ms(7000), ms(1000)), due + ms(8000));
    }
}
