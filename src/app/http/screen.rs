//! What one viewer is looking at, and the bytes that change it: GIF frames, parts for WebKit,
//! or text.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;

use crate::{
    app::cache::{Frames, Stage, Transport},
    art::{
        format::gif::{self, GifWriter, TRAILER},
        frame::{Frame, Shade},
        picture::{Background, Picture},
    },
};

/// The server sets the pace. Firefox freezes on a zero delay, and browsers lag behind a real one.
const FRAME_DELAY: Duration = Duration::from_millis(20);

pub(super) const MULTIPART: &str = "multipart/x-mixed-replace; boundary=quadlife-generation";
const PART_START: &[u8] = b"--quadlife-generation\r\nContent-Type: image/gif\r\n\r\n";
const PARTS_END: &[u8] = b"--quadlife-generation--\r\n";

pub(super) struct Screen {
    /// No loop extension: with one, a stream that has ended replays at 50 frames a second.
    writer: GifWriter,
    pub stage: Arc<Stage>,
    shown: Option<Vec<Shade>>,
    /// Whether what is shown has other slots or labels than the stage's picture.
    stale: bool,
}

impl Screen {
    pub fn new(stage: Arc<Stage>) -> Self {
        Self { writer: GifWriter::of(&stage.picture), stage, shown: None, stale: false }
    }

    /// Takes on a fresh graph's stage, unless its size differs: a GIF's canvas cannot change.
    pub fn try_stage(&mut self, stage: Arc<Stage>) {
        if stage.picture.size() == self.stage.picture.size() {
            self.stale |= stage.picture != self.stage.picture || stage.text != self.stage.text;
            self.stage = stage;
        }
    }

    /// Without `frames`, nothing is taken from other viewers or kept for them.
    pub fn show(&mut self, frame: Frame, frames: Option<&Frames>) -> Bytes {
        let (stage, picture, writer) = (&self.stage, &self.stage.picture, &mut self.writer);
        let frame = picture.geometry.with_scoreboard(frame);
        let shared = |before, encode: &mut dyn FnMut() -> Vec<u8>| match frames {
            Some(frames) => frames.get(stage, (before, &frame.shades), encode),
            None => encode().into(),
        };
        let shades = &frame.shades;
        let before = self.shown.as_deref().filter(|_| !self.stale);
        let bytes = match (stage.transport, &stage.text) {
            (Transport::Gif, _) => {
                let is_clear = picture.colours.background == Background::Transparent;
                let erased =
                    (self.stale && is_clear).then(|| writer.erase(picture.size(), FRAME_DELAY));
                let note = writer.note(&frame);
                let change =
                    shared(before, &mut || writer.change(picture, before, shades, FRAME_DELAY));
                [&erased.unwrap_or_default()[..], &note, &change].concat().into()
            }
            (_, Some(text)) => shared(before, &mut || text.change(before, shades)),
            (_, None) => {
                // WebKit shows a part only once it has seen the next one start.
                let part = shared(None, &mut || part(picture, shades, PART_START));
                if self.shown.is_none() { [PART_START, &part].concat().into() } else { part }
            }
        };
        (self.shown, self.stale) = (Some(frame.shades), false);
        bytes
    }

    pub fn end(&self) -> Bytes {
        match (self.stage.transport, &self.shown) {
            (Transport::Gif, _) => Bytes::from_static(&[TRAILER]),
            // The part that has been started needs a picture, or WebKit blanks the image.
            (Transport::Multipart, Some(shown)) => {
                part(&self.stage.picture, shown, PARTS_END).into()
            }
            _ => Bytes::new(),
        }
    }
}

fn part(picture: &Picture, shades: &[Shade], next: &[u8]) -> Vec<u8> {
    [&gif::still(&picture.paint(shades), &picture.colours)[..], b"\r\n", next].concat()
}
