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
    audience::Delivery,
    respond::{
        Caching, {self},
    },
    routes::Visit,
    screen::{MULTIPART, Screen},
};
use crate::{
    app::{cache::Wanted, limits::Seat},
    art::{
        animation::{Animation, Frame},
        calendar::Calendar,
        options::Play,
    },
};

const LATE: Duration = Duration::from_millis(100);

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
    calendar: Arc<Calendar>,
    delivery: Delivery,
    seat: Seat,
) -> Body {
    let Visit { subject, options, .. } = visit;
    let viewer = Box::new(Viewer {
        wanted: app::wanted(subject, options),
        animation: Animation::new(Arc::clone(&calendar), options.play),
        screen: Screen::new(&calendar, &options.look, delivery),
        calendar,
        play: options.play,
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

struct Viewer {
    wanted: Option<Wanted>,
    /// The calendar that the next replay starts from.
    calendar: Arc<Calendar>,
    play: Play,
    animation: Animation,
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
        self.due = next_due(self.due, late, frame.hold);
        let bytes = self.screen.show(frame.cells, &self.app.frames);
        // A crowd's arrival passes, and is no reason to turn the rest of it away.
        if !first {
            self.seat.worked(started.elapsed());
        }
        bytes
    }

    fn next_frame(&mut self) -> Frame {
        // Asking from the moment the game settles gives a refresh five generations to arrive.
        if let Some(wanted) = self.wanted.as_ref().filter(|_| self.animation.is_ending()) {
            // A GIF's canvas cannot change size.
            let latest = self
                .app
                .calendars
                .latest(wanted)
                .filter(|latest| latest.weeks() == self.calendar.weeks());
            self.calendar = latest.unwrap_or_else(|| Arc::clone(&self.calendar));
        }
        loop {
            if let Some(frame) = self.animation.next() {
                return frame;
            }
            self.animation = Animation::new(Arc::clone(&self.calendar), self.play);
            self.screen.set_calendar(&self.calendar);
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
