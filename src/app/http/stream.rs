//! The endless image: one viewer's game, sent a frame at a time.
//!
//! All of it lives in the response body. When the viewer leaves, the body is
//! dropped and nothing is left running; while they do not read, it is not polled.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{body::Body, http::HeaderValue, response::Response};
use bytes::Bytes;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::{
    App, app,
    audience::{Delivery, header},
    respond::{
        Caching, {self},
    },
    routes::Visit,
    screen::{MULTIPART, Screen},
};
use crate::{
    app::{cache::Wanted, limits::Seat},
    art::{
        calendar::Graphs, drawing::stage, frame::Frame, options::Options, scene::Scene,
        timeline::Timeline,
    },
};

const LATE: Duration = Duration::from_millis(100);
/// Cells times generations that are played in passing for a viewer who resumes.
const MOST_SKIPPED_CELLS: usize = 2_000_000;

pub(super) fn response(body: Body, delivery: Delivery) -> Response {
    let content_type = if delivery == Delivery::Multipart { MULTIPART } else { "image/gif" };
    let mut response = respond::with_body(body, content_type, Caching::Never);
    // Without this, nginx collects frames until its buffer is full.
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

pub(super) fn body(
    app: &Arc<App>,
    visit: &Visit<'_>,
    graphs: &Graphs,
    delivery: Delivery,
    seat: Seat,
) -> Body {
    let Visit { request, subject, options, .. } = visit;
    let (scene, picture) = stage(graphs, options);
    let (round, generation) = resumed(header(&request.headers, "x-quadlife-resume"), &scene);
    let mut timeline = Timeline::streamed(&scene, &options.play, round);
    timeline.by_ref().take(generation).for_each(drop);
    let viewer = Box::new(Viewer {
        wanted: app::wanted(subject, options),
        graphs: graphs.clone(),
        options: options.clone(),
        screen: Screen::new(picture, delivery),
        scene,
        timeline,
        round,
        due: Instant::now(),
        shutdown: app.shutdown.child_token(),
        app: Arc::clone(app),
        seat,
    });
    Body::from_stream(futures_util::stream::unfold(Some(viewer), |viewer| async {
        let mut viewer = viewer?;
        let (bytes, viewer) = if viewer.wait().await {
            (viewer.tick(), Some(viewer))
        } else {
            (viewer.screen.end(), None)
        };
        Some((Ok::<_, Infallible>(bytes), viewer))
    }))
}

/// The round and the generation from which the page's player asks to go on.
fn resumed(header: &str, scene: &Scene) -> (usize, usize) {
    let asked = header.split_once(' ').and_then(|(round, generation)| {
        Some((usize::from(round.parse::<u16>().ok()?), generation.parse().ok()?))
    });
    asked
        .filter(|&(_, generation)| generation <= MOST_SKIPPED_CELLS / scene.days.len())
        .unwrap_or_default()
}

struct Viewer {
    wanted: Vec<Wanted>,
    /// What the next round starts from.
    graphs: Graphs,
    options: Options,
    scene: Arc<Scene>,
    timeline: Timeline,
    round: usize,
    screen: Screen,
    due: Instant,
    shutdown: CancellationToken,
    app: Arc<App>,
    seat: Seat,
}

impl Viewer {
    /// Waits until the next frame is due. False if the server stops first.
    async fn wait(&mut self) -> bool {
        self.screen.is_blank()
            || self.shutdown.run_until_cancelled(sleep_until(self.due)).await.is_some()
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
        // A crowd's arrival passes, and is no reason to turn the rest of it away.
        if !first {
            self.seat.worked(started.elapsed());
        }
        bytes
    }

    fn next_frame(&mut self) -> Frame {
        // Asking from the moment the game settles gives a refresh five generations to arrive.
        if self.timeline.is_ending() {
            for (wanted, year) in self.wanted.iter().zip(&mut self.graphs.own.years) {
                if let Some(latest) = self.app.calendars.latest(wanted) {
                    *year = Arc::new(latest.as_ref().clone().into());
                }
            }
        }
        loop {
            if let Some(frame) = self.timeline.next() {
                return frame;
            }
            let (scene, picture) = stage(&self.graphs, &self.options);
            if self.screen.try_picture(picture) {
                self.scene = scene;
            }
            self.round += 1;
            self.timeline = Timeline::streamed(&self.scene, &self.options.play, self.round);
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
