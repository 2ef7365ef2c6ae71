//! A calendar and options become a finished file.

use std::sync::Arc;

use serde::Serialize;

use crate::art::{
    animation::{Animation, Frame},
    calendar::Calendar,
    format::{
        MOST_BYTES,
        gif::{
            GifWriter, {self},
        },
        png, svg,
    },
    options::{Look, Options, Play},
    picture::{Layout, Notice},
};

/// A kind of file that [`render`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The finite game as a looping GIF.
    Gif,
    /// The finite game as an SVG, animated without script.
    Svg,
    /// One generation.
    Png,
    /// The calendar, and the finite game's populations.
    Json,
}

impl Format {
    pub(crate) fn from_extension(extension: &str) -> Option<Self> {
        [Self::Gif, Self::Svg, Self::Png, Self::Json]
            .into_iter()
            .find(|format| format.extension().eq_ignore_ascii_case(extension))
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Json => "json",
        }
    }

    pub(crate) fn content_type(self) -> &'static str {
        match self {
            Self::Gif => "image/gif",
            Self::Svg => "image/svg+xml",
            Self::Png => "image/png",
            Self::Json => "application/json",
        }
    }
}

/// The bytes that the service sends for a finite request. `user` is named in
/// the SVG's title and in the JSON.
///
/// ```
/// use quadlife::{Calendar, Format, Options, render};
///
/// let options = Options::from_query("theme=winter&dark&frames=20")?;
/// let gif = render("demo", &Calendar::demo(), &options, Format::Gif);
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), quadlife::OptionError>(())
/// ```
pub fn render(user: &str, calendar: &Calendar, options: &Options, format: Format) -> Vec<u8> {
    let look = &options.look;
    let layout = Layout::new(calendar, look.labels);
    let animation = |play| Animation::new(Arc::new(calendar.clone()), play);
    let frames = || animation(options.play).take(options.most_frames());
    match format {
        Format::Gif => looping_gif(&layout, frames(), look),
        Format::Svg => {
            let title = format!("The contribution graph of {user}, playing the Game of Life");
            svg::animation(
                &layout,
                frames().map(|frame| (frame.cells, frame.hold)),
                &title,
                &look.scheme(),
            )
        }
        Format::Png => {
            let frame = animation(Play { replay: false, ..options.play }).nth(options.generation);
            let frame = frame.expect("without replay, a game never ends");
            png::still(&layout.paint(&frame.cells, look.scale), &look.colours())
        }
        Format::Json => {
            let population =
                |frame: Frame| frame.cells.iter().filter(|cell| cell.is_alive()).count();
            let answer = Answer { user, calendar, populations: frames().map(population).collect() };
            serde_json::to_vec(&answer).expect("the answer has only strings for keys")
        }
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    user: &'a str,
    #[serde(flatten)]
    calendar: &'a Calendar,
    populations: Vec<usize>,
}

fn looping_gif(layout: &Layout, frames: impl Iterator<Item = Frame>, look: &Look) -> Vec<u8> {
    let mut writer =
        GifWriter::new(layout.width() * look.scale, layout.height() * look.scale, &look.colours())
            .looping();
    let mut bytes = Vec::new();
    let mut shown: Option<Frame> = None;
    for frame in frames {
        let raster = match &shown {
            None => layout.paint(&frame.cells, look.scale),
            Some(shown) => layout.paint_changes(&shown.cells, &frame.cells, look.scale),
        };
        let piece = writer.frame(&raster, frame.hold);
        if bytes.len() + piece.len() >= MOST_BYTES {
            break;
        }
        bytes.extend(piece);
        shown = Some(frame);
    }
    bytes.push(gif::TRAILER);
    bytes
}

/// An error in the format that was asked for. It always has a background, to be readable anywhere.
pub(crate) fn render_error(
    code: &str,
    heading: &str,
    message: &str,
    look: &Look,
    format: Format,
) -> Vec<u8> {
    let look = Look { background: None, palette: None, ..*look };
    let notice = || Notice::new(heading, message);
    match format {
        Format::Gif => gif::still(&notice().paint(look.scale), &look.colours()),
        Format::Png => png::still(&notice().paint(look.scale), &look.colours()),
        Format::Svg => svg::notice(&notice(), &look.scheme()),
        Format::Json => {
            serde_json::json!({ "error": code, "message": message }).to_string().into_bytes()
        }
    }
}
