//! What one viewer is looking at, and the bytes that change it: GIF frames, or parts for WebKit.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;

use super::audience::Delivery;
use crate::{
    app::cache::{Canvas, Frames},
    art::{
        calendar::Calendar,
        format::gif::{
            GifWriter, TRAILER, {self},
        },
        options::Look,
        picture::{Background, Layout},
    },
    life::Level,
};

/// The server sets the pace. Firefox freezes on a zero delay, and browsers lag behind a real one.
const FRAME_DELAY: Duration = Duration::from_millis(20);

pub(super) const MULTIPART: &str = "multipart/x-mixed-replace; boundary=quadlife-generation";
const PART_START: &[u8] = b"--quadlife-generation\r\nContent-Type: image/gif\r\n\r\n";
const PARTS_END: &[u8] = b"--quadlife-generation--\r\n";

pub(super) struct Screen {
    /// Multipart has none: each of its parts is a whole GIF.
    writer: Option<GifWriter>,
    canvas: Arc<Canvas>,
    shown: Option<Vec<Level>>,
    /// Whether what is shown has other days or labels than `canvas`.
    stale: bool,
}

impl Screen {
    pub fn new(calendar: &Calendar, look: &Look, delivery: Delivery) -> Self {
        let (layout, colours, scale) =
            (Layout::new(calendar, look.labels), look.colours(), look.scale);
        // No loop extension: with one, a stream that has ended replays at 50 frames a second.
        let writer = (delivery == Delivery::Endless)
            .then(|| GifWriter::new(layout.width() * scale, layout.height() * scale, &colours));
        Self {
            writer,
            canvas: Arc::new(Canvas { layout, colours, scale }),
            shown: None,
            stale: false,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.shown.is_none()
    }

    /// Takes on the days and labels of a calendar with as many weeks.
    pub fn set_calendar(&mut self, calendar: &Calendar) {
        let layout = Layout::new(calendar, self.canvas.layout.labels);
        self.stale = layout != self.canvas.layout;
        self.canvas = Arc::new(Canvas { layout, ..*self.canvas });
    }

    pub fn show(&mut self, cells: Vec<Level>, frames: &Frames) -> Bytes {
        let Canvas { layout, colours, scale } = &*self.canvas;
        let whole = || layout.paint(&cells, *scale);
        // WebKit shows a part only once it has seen the next one start.
        let part =
            || frames.get(&self.canvas, None, &cells, || part(&self.canvas, &cells, PART_START));
        let bytes = match (&mut self.writer, &self.shown) {
            (None, None) => [PART_START, &part()].concat().into(),
            (None, Some(_)) => part(),
            (Some(writer), Some(shown)) if !self.stale => {
                frames.get(&self.canvas, Some(shown), &cells, || {
                    writer.frame(&layout.paint_changes(shown, &cells, *scale), FRAME_DELAY)
                })
            }
            (Some(writer), Some(_)) if colours.background == Background::Transparent => {
                let whole = whole();
                let erased = writer.erase(whole.width, whole.height, FRAME_DELAY);
                [erased, writer.frame(&whole, FRAME_DELAY)].concat().into()
            }
            (Some(writer), _) => writer.frame(&whole(), FRAME_DELAY).into(),
        };
        (self.shown, self.stale) = (Some(cells), false);
        bytes
    }

    pub fn end(&self) -> Bytes {
        match (&self.writer, &self.shown) {
            // The part that has been started needs a picture, or WebKit blanks the image.
            (None, Some(shown)) => part(&self.canvas, shown, PARTS_END).into(),
            _ => Bytes::from_static(&[TRAILER]),
        }
    }
}

fn part(Canvas { layout, colours, scale }: &Canvas, cells: &[Level], next: &[u8]) -> Vec<u8> {
    [&gif::still(&layout.paint(cells, *scale), colours)[..], b"\r\n", next].concat()
}
