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
    respond::{self, Caching},
    routes::Visit,
};
use crate::{
    animation::{Animation, Frame},
    calendar::Calendar,
    encode::gif::{self, GifWriter, TRAILER},
    life::Level,
    options::Play,
    picture::{Background, Colours, Layout},
    service::{Seat, Wanted},
};

/// The server sets the pace. Firefox freezes on a zero delay, and browsers lag behind a real one.
const FRAME_DELAY: Duration = Duration::from_millis(20);
const LATE: Duration = Duration::from_millis(100);

const MULTIPART: &str = "multipart/x-mixed-replace; boundary=quadlife-generation";
const PART_START: &[u8] = b"--quadlife-generation\r\nContent-Type: image/gif\r\n\r\n";
const PARTS_END: &[u8] = b"--quadlife-generation--\r\n";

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
    let (layout, colours, scale) =
        (Layout::new(&calendar, options.look.labels), options.look.colours(), options.look.scale);
    // No loop extension: with one, a stream that has ended replays at 50 frames a second.
    let writer = (delivery == Delivery::Endless)
        .then(|| GifWriter::new(layout.width() * scale, layout.height() * scale, &colours));
    let viewer = Box::new(Viewer {
        wanted: app::wanted(subject, options),
        animation: Animation::new(Arc::clone(&calendar), options.play),
        calendar,
        play: options.play,
        screen: Screen { writer, layout, colours, scale, shown: None, stale: false },
        due: Instant::now(),
        shutdown: app.shutdown.child_token(),
        app: Arc::clone(app),
        _seat: seat,
    });
    Body::from_stream(futures_util::stream::unfold(Some(viewer), |viewer| async {
        let mut viewer = viewer?;
        let (bytes, viewer) = if viewer.wait().await {
            (viewer.tick(), Some(viewer))
        } else {
            (viewer.screen.end(), None)
        };
        Some((Ok::<_, Infallible>(Bytes::from(bytes)), viewer))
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
    _seat: Seat,
}

impl Viewer {
    /// Waits until the next frame is due. False if the server stops first.
    async fn wait(&mut self) -> bool {
        self.screen.shown.is_none()
            || self.shutdown.run_until_cancelled(sleep_until(self.due)).await.is_some()
    }

    fn tick(&mut self) -> Vec<u8> {
        let frame = self.next_frame();
        let late = self.due.elapsed();
        self.app.metrics.frames.inc();
        if late > LATE {
            self.app.metrics.late_frames.inc();
        }
        self.due = next_due(self.due, late, frame.hold);
        self.screen.show(frame.cells)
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
            self.screen.set_layout(Layout::new(&self.calendar, self.screen.layout.labels));
        }
    }
}

/// Counting from when a frame was due avoids drift. After a stall it counts from now, to avoid a burst.
fn next_due(due: Instant, late: Duration, hold: Duration) -> Instant {
    if late > hold / 2 { due + late + hold } else { due + hold }
}

/// What the viewer is looking at, and how to change it.
struct Screen {
    /// Multipart has none: each of its parts is a whole GIF.
    writer: Option<GifWriter>,
    layout: Layout,
    colours: Colours,
    scale: usize,
    shown: Option<Vec<Level>>,
    /// Whether what is shown has other days or labels than `layout`.
    stale: bool,
}

impl Screen {
    fn set_layout(&mut self, layout: Layout) {
        self.stale = layout != self.layout;
        self.layout = layout;
    }

    fn show(&mut self, cells: Vec<Level>) -> Vec<u8> {
        let (layout, scale) = (&self.layout, self.scale);
        let whole = || layout.paint(&cells, scale);
        let bytes = match (&mut self.writer, &self.shown) {
            // WebKit shows a part only once it has seen the next one start.
            (None, None) => {
                [PART_START, &gif::still(&whole(), &self.colours), b"\r\n", PART_START].concat()
            }
            (None, Some(_)) => {
                [&gif::still(&whole(), &self.colours)[..], b"\r\n", PART_START].concat()
            }
            (Some(writer), Some(shown)) if !self.stale => {
                writer.frame(&layout.paint_changes(shown, &cells, scale), FRAME_DELAY)
            }
            (Some(writer), Some(_)) if self.colours.background == Background::Transparent => {
                let whole = whole();
                [
                    writer.erase(whole.width, whole.height, FRAME_DELAY),
                    writer.frame(&whole, FRAME_DELAY),
                ]
                .concat()
            }
            (Some(writer), _) => writer.frame(&whole(), FRAME_DELAY),
        };
        (self.shown, self.stale) = (Some(cells), false);
        bytes
    }

    fn end(&self) -> Vec<u8> {
        match (&self.writer, &self.shown) {
            // The part that has been started needs a picture, or WebKit blanks the image.
            (None, Some(shown)) => [
                &gif::still(&self.layout.paint(shown, self.scale), &self.colours)[..],
                b"\r\n",
                PARTS_END,
            ]
            .concat(),
            _ => vec![TRAILER],
        }
    }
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
