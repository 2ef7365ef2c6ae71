//! What the animated formats share: a file of frames that stays within a size.

use std::time::Duration;

use crate::art::frame::Frame;

/// Camo relays about 5 MB.
pub(crate) const MAX_BYTES: usize = 4_500_000;

/// A format whose file is a start, a piece for each frame, and an end.
pub(crate) trait Animation {
    /// A piece may be dropped and asked for again, so it must not depend on earlier calls.
    fn frame(&mut self, before: Option<&Frame>, frame: &Frame) -> Vec<u8>;

    /// The start and the end, for frames that stay this long.
    fn start_and_end(&self, durations: &[Duration]) -> [Vec<u8>; 2];
}

/// The longest round of at most `length` frames that fits in [`MAX_BYTES`].
///
/// `round` plays one of a given length. One that is too large is played again, shorter, so that
/// it keeps whatever ending it has. Only the frames that then differ are encoded again.
pub(crate) fn animate<Frames: Iterator<Item = Frame>>(
    mut format: impl Animation,
    mut length: usize,
    round: impl Fn(usize) -> Frames,
) -> Vec<u8> {
    let mut encoded: Vec<(Frame, Vec<u8>)> = Vec::new();
    loop {
        let (mut count, mut bytes) = (0, 0);
        for frame in round(length) {
            if encoded.get(count).is_none_or(|(earlier, _)| *earlier != frame) {
                encoded.truncate(count);
                let piece = format.frame(encoded.last().map(|(before, _)| before), &frame);
                encoded.push((frame, piece));
            }
            (count, bytes) = (count + 1, bytes + encoded[count].1.len());
            if bytes > MAX_BYTES {
                break;
            }
        }
        encoded.truncate(count);
        let durations: Vec<_> = encoded.iter().map(|(frame, _)| frame.duration).collect();
        let [start, end] = format.start_and_end(&durations);
        if start.len() + bytes + end.len() <= MAX_BYTES || count == 1 {
            let pieces = encoded.iter().map(|(_, piece)| &piece[..]);
            return [&start[..]]
                .into_iter()
                .chain(pieces)
                .chain([&end[..]])
                .collect::<Vec<_>>()
                .concat();
        }
        length = count - 1;
    }
}
