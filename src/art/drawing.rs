//! Graphs and options become a finished file.

use std::sync::Arc;

use serde::Serialize;

use super::{
    calendar::{Activity, Calendar, Graph, Graphs, Origin},
    format::{
        Format, animate,
        gif::{self, Looping},
        json, png,
        svg::Svg,
    },
    frame::Frame,
    options::Options,
    picture::{Geometry, Look, Picture, notice},
    scene::{Scene, SceneOptions},
    timeline::{Play, Timeline},
};

/// The bytes that the service sends for a finite request. `user` is named in
/// the SVG's title, the caption and the JSON.
///
/// It draws the one calendar that it is given, so `year`, `with` and `vs` have no effect.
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
    let years = vec![Arc::new(calendar.clone().into())];
    let graph = Graph::named(user, Origin::Other, years);
    Drawing::new(&graph.into(), options, format).render()
}

/// A scene and its picture in pixels, for a stream or a video.
pub(crate) fn stage(graphs: &Graphs, options: &Options) -> (Arc<Scene>, Picture) {
    let scene = Scene::new(&graphs.people(&options.span), &options.scene);
    let picture = picture(&scene, &options.look);
    (Arc::new(scene), picture)
}

fn picture(scene: &Scene, look: &Look) -> Picture {
    Picture::new(Geometry::new(scene, look), look.colours(scene.owners()), look.size())
}

/// One file, yet to be drawn. It holds only what changes the file's bytes, so it is a cache key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Drawing {
    scene: Arc<Scene>,
    play: Play,
    /// The most frames in the round.
    length: usize,
    output: Output,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Output {
    Gif(Picture),
    Svg(Svg),
    Png(Picture, usize),
    Json(Facts),
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Facts {
    user: String,
    #[serde(flatten)]
    activity: Activity,
    board: Vec<String>,
}

impl Drawing {
    pub fn new(graphs: &Graphs, options: &Options, format: Format) -> Self {
        let people = graphs.people(&options.span);
        let is_picture = format != Format::Json;
        let scene_options = SceneOptions {
            labels: is_picture && options.scene.labels,
            caption: is_picture && options.scene.caption,
            ..options.scene
        };
        let (scene, first) = (Scene::new(&people, &scene_options), &people[0]);
        let look = options.look_in(format);
        let (mut play, mut length) = (options.play, options.most_frames());
        play.rules = play.rules.normalised();
        let output = match format {
            Format::Gif => Output::Gif(picture(&scene, &look)),
            Format::Svg => Output::Svg(Svg {
                geometry: Geometry::new(&scene, &look),
                scheme: look.scheme(scene.owners()),
                title: title(&scene, first),
                canvas: look.canvas,
            }),
            Format::Png => {
                // A still shows the game going on, unless it falls in a round that a sweep closes.
                if !play.sweep || options.generation >= length {
                    (play.replay, length) = (false, usize::MAX);
                }
                Output::Png(picture(&scene, &look), options.generation)
            }
            Format::Json => Output::Json(Facts {
                user: first.login.clone(),
                activity: first.joined(),
                board: scene.rows_as_text(),
            }),
        };
        if format == Format::Json {
            play.shading = Default::default();
        }
        if matches!(format, Format::Png | Format::Json) {
            (play.delay, play.hold) = Default::default();
        }
        Self { scene: Arc::new(scene), play, length, output }
    }

    fn round(&self, length: usize) -> Timeline {
        Timeline::finite(&self.scene, &self.play, length)
    }

    pub fn render(&self) -> Vec<u8> {
        let round = |geometry, length| {
            self.round(length).map(move |f| Geometry::with_scoreboard(geometry, f))
        };
        match &self.output {
            Output::Gif(picture) => animate(Looping::new(picture), self.length, |length| {
                round(&picture.geometry, length)
            }),
            Output::Svg(svg) => animate(svg, self.length, |length| round(&svg.geometry, length)),
            Output::Png(picture, generation) => {
                let frame = self.round(self.length).take(generation + 1).last();
                let Frame { shades, .. } =
                    picture.geometry.with_scoreboard(frame.expect("a round has a frame"));
                png::still(&picture.paint(&shades), &picture.colours)
            }
            Output::Json(facts) => {
                json::answer(facts, &self.scene.contestants, self.round(self.length))
            }
        }
    }

    /// What rendering takes, for admitting it beforehand.
    pub fn size(&self) -> Work {
        let cells = self.scene.days.len();
        let (frames, cell_lines, pixels) = match &self.output {
            Output::Gif(picture) => (self.length, self.length * picture.cell_lines(), 0),
            Output::Png(picture, generation) => {
                (generation + 1, picture.cell_lines(), picture.size().iter().product())
            }
            Output::Svg(_) => (self.length, self.length * cells, 0),
            Output::Json(_) => (self.length, 0, 0),
        };
        Work { cell_steps: frames * cells, cell_lines, pixels }
    }

    /// About how much memory it takes as a key.
    pub fn bytes(&self) -> usize {
        let labels = self.scene.labels.len() + self.scene.caption.len();
        size_of::<Self>() + size_of::<Geometry>() + 8 * self.scene.days.len() + 100 * labels
    }
}

/// The amounts that a render's time and memory grow with. Each is an upper bound.
pub(crate) struct Work {
    /// Cells times generations played.
    pub cell_steps: usize,
    /// Lines of pixels through a cell that are painted and compressed. In an SVG, a cell is one.
    pub cell_lines: usize,
    /// Pixels that are handled one by one.
    pub pixels: usize,
}

fn title(scene: &Scene, first: &Graph) -> String {
    if scene.is_contest() {
        format!("The contribution graphs of {}, in a contest of Life", scene.contestants.join(", "))
    } else {
        format!("The contribution graph of {}, playing the Game of Life", first.login)
    }
}

/// An error in the format that was asked for. It always has a background, to be readable anywhere.
pub(crate) fn render_error(
    code: &str,
    heading: &str,
    message: &str,
    look: &Look,
    format: Format,
) -> Vec<u8> {
    let look = Look { theme: look.theme, dark: look.dark, scale: look.scale, ..Look::default() };
    let (geometry, shades) = notice(heading, message);
    let in_pixels = |encode: fn(&_, &_) -> Vec<u8>, geometry| {
        let picture = Picture::new(geometry, look.colours(1), look.size());
        encode(&picture.paint(&shades), &picture.colours)
    };
    match format {
        Format::Gif => in_pixels(gif::still, geometry),
        Format::Png => in_pixels(png::still, geometry),
        Format::Svg => {
            let lines: Vec<&str> = geometry.texts.iter().map(|line| &*line.text).collect();
            let title = lines.join(" ");
            Svg { geometry, scheme: look.scheme(1), title, canvas: None }.still(&shades)
        }
        Format::Json => json::error(code, message),
    }
}
