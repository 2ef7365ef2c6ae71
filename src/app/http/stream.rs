//! The endless image: one viewer's game, sent a frame at a time.
//!
//! All of it lives in the response body. When the viewer leaves, the body is
//! dropped and nothing is left running; while they do not read, it is not polled.

use std::{
    convert::Infallible,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
    time::Duration,
};

use axum::{body::Body, http::HeaderValue, response::Response};
use bytes::Bytes;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::{
    app::App,
    audience::{Delivery, header},
    connections::Activity,
    respond::{self, Caching},
    screen::{MULTIPART, Screen},
    visit::{Visit, Wait},
};
use crate::{
    app::{
        cache::Stage,
        gather::Gathered,
        limits::{Priority, Seat, StreamCost, playing_time},
    },
    art::{drawing::stage, frame::Frame, options::Options, scene::Scene, timeline::Timeline},
};

const LATE: Duration = Duration::from_millis(100);
/// A frame that is this far behind its time shows that the reactor has more than it can do.
const BEHIND: Duration = Duration::from_millis(30);
/// Cells times generations that are played in passing for a viewer who resumes.
const MOST_SKIPPED_CELLS: usize = 2_000_000;

pub(super) fn response(body: Body, delivery: Delivery) -> Response {
    let content_type = if delivery == Delivery::Multipart { MULTIPART } else { "image/gif" };
    let mut response = respond::with_body(body, content_type, Caching::Never);
    // Without this, nginx collects frames until its buffer is full.
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

/// The stream, unless the cores have no room for what it would cost.
pub(super) async fn start(
    app: &Arc<App>,
    visit: &Visit<'_>,
    gathered: &Gathered,
    delivery: Delivery,
    seat: Seat,
) -> Option<Response> {
    let options = &visit.options;
    // A crowd's arrival is much work, and none of it is urgent.
    app.viewers.newcomers_turn().await;
    let stage = app.frames.share(stage(&gathered.graphs, options));
    let (scene, picture) = (&stage.0, &stage.1);
    let same_frames = (scene, picture, options.play, delivery);
    let same_frames = BuildHasherDefault::<DefaultHasher>::new().hash_one(same_frames);
    let whole_frames = delivery == Delivery::Multipart || picture.colours.has_holes();
    let seat =
        seat.book(same_frames, &StreamCost::new(picture, whole_frames, options.play.delay))?;

    // Boxed, so that the usual viewer does not carry this future's size.
    let (round, timeline) = match resume_point(visit, scene) {
        Some((round, generation)) => {
            (round, Box::pin(resumed(app, visit, scene, round, generation)).await)
        }
        None => (0, None),
    };
    let timeline = timeline.unwrap_or_else(|| Timeline::streamed(scene, &options.play, round));
    let viewer = Box::new(Viewer {
        gathered: gathered.clone(),
        has_new_graphs: false,
        options: options.clone(),
        screen: Screen::new(picture.clone(), delivery, &app.frames),
        stage,
        timeline,
        round,
        due: Instant::now(),
        shutdown: app.shutdown.token(),
        app: Arc::clone(app),
        seat,
    });
    let frames = futures_util::stream::unfold(Some(viewer), |viewer| async {
        let mut viewer = viewer?;
        let (bytes, viewer) = if viewer.wait().await {
            (viewer.tick(), Some(viewer))
        } else {
            (viewer.screen.end(), None)
        };
        Some((Ok::<_, Infallible>(bytes), viewer))
    });
    visit.peer.begin(Activity::Streaming);
    Some(response(Body::from_stream(frames), delivery))
}

/// The round and the generation from which the page's player asks to go on.
fn resume_point(visit: &Visit<'_>, scene: &Scene) -> Option<(usize, usize)> {
    let (round, generation) =
        header(&visit.request.headers, "x-quadlife-resume").split_once(' ')?;
    let (round, generation): (u16, usize) = (round.parse().ok()?, generation.parse().ok()?);
    (generation <= MOST_SKIPPED_CELLS / scene.days.len()).then_some((round.into(), generation))
}

/// The round, played up to that generation. It is work like a render, and there may be no time.
async fn resumed(
    app: &App,
    visit: &Visit<'_>,
    scene: &Arc<Scene>,
    round: usize,
    generation: usize,
) -> Option<Timeline> {
    let time = playing_time(generation * scene.days.len());
    let turn = app.renderers.turn(visit.client, time, Priority::Second);
    let renderer = app.deadline(Instant::now(), Wait::SPARE_IMAGE).wait(turn).await??;
    let mut timeline = Timeline::streamed(scene, &visit.options.play, round);
    let skip = move || {
        timeline.by_ref().take(generation).for_each(drop);
        timeline
    };
    renderer.run(skip).await
}

struct Viewer {
    /// What the next round starts from.
    gathered: Gathered,
    has_new_graphs: bool,
    options: Options,
    stage: Arc<Stage>,
    timeline: Timeline,
    round: usize,
    screen: Screen,
    due: Instant,
    shutdown: CancellationToken,
    app: Arc<App>,
    seat: Seat,
}

impl Viewer {
    /// Waits until the next frame is due. False if the stream is to end instead.
    async fn wait(&mut self) -> bool {
        if self.screen.is_blank() {
            return true;
        }
        if self.shutdown.run_until_cancelled(sleep_until(self.due)).await.is_none() {
            return false;
        }
        if self.due.elapsed() < BEHIND {
            return true;
        }
        self.app.viewers.make_way().await;
        self.due.elapsed() < LATE || !self.seat.must_make_room()
    }

    fn tick(&mut self) -> Bytes {
        let (started, first) = (Instant::now(), self.screen.is_blank());
        let frame = self.next_frame();
        let late = self.due.elapsed();
        self.app.metrics.frames.inc();
        if late > LATE {
            self.app.metrics.late_frames.inc();
        }
        self.due = next_due(self.due, late, frame.duration);
        let bytes = self.screen.show(frame, &self.app.frames);
        // The first is a whole picture, and says nothing about the others.
        if !first {
            self.seat.worked(started.elapsed(), bytes.len());
        }
        bytes
    }

    fn next_frame(&mut self) -> Frame {
        // Asking from the moment the game settles gives a refresh five generations to arrive.
        if self.timeline.is_ending() {
            self.has_new_graphs |= self.app.gatherer.refresh(&mut self.gathered);
        }
        loop {
            if let Some(frame) = self.timeline.next() {
                return frame;
            }
            if std::mem::take(&mut self.has_new_graphs) {
                let stage = self.app.frames.share(stage(&self.gathered.graphs, &self.options));
                if self.screen.try_picture(stage.1.clone(), &self.app.frames) {
                    self.stage = stage;
                }
            }
            self.round += 1;
            self.timeline = Timeline::streamed(&self.stage.0, &self.options.play, self.round);
        }
    }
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
