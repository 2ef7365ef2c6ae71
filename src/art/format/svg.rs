//! SVG, animated by CSS alone.
//!
//! The generations lie one below the other on a film strip, which a single
//! animation pulls past the canvas in steps. Without the animation, the strip
//! rests on generation 0. Each colour of a generation is one invisible path
//! with a marker, the cell, on every vertex: a cell costs about two bytes.
//! The empty cells, or with dots the whole graph, are drawn once, under the strip.
//! Nothing fades, because a fade costs the reader most of a core.

use std::{fmt::Write, time::Duration};

use askama::filters::{Html, escape};

use super::Animation;
use crate::art::{
    frame::{Frame, Shade},
    picture::{CELL, Colours, Dot, Fill, Geometry, Ink, PITCH, Picture, RADIUS, Rgb},
    spelling::is_unwritable,
};

/// `write!` to a `String`, which cannot fail.
macro_rules! put {
    ($($arguments:tt)*) => {{ let _ = write!($($arguments)*); }};
}

/// In a tab of its own, Chromium would paint the strip once at a low resolution and slide that
/// blurred copy. It never does so to a group with a non-scaling stroke, even one that draws nothing.
const KEEP_SHARP: &str = r#"<path vector-effect="non-scaling-stroke"/>"#;

/// A marker's name is one of these, and its shade's number.
const SQUARE: char = 'm';
const DOT: char = 'o';

/// All that decides an SVG, but for its frames.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Svg {
    /// At scale 1, or on a canvas.
    pub picture: Picture,
    /// What the colours change to for a reader who prefers dark.
    pub when_dark: Option<Colours>,
    pub title: String,
}

impl Svg {
    fn geometry(&self) -> &Geometry {
        &self.picture.geometry
    }

    /// A whole file of one frame.
    pub fn still(&self, shades: &[Shade]) -> Vec<u8> {
        let [start, end] = (&self).start_and_end(&[]);
        [start, self.cells(shades, 0).into(), end].concat()
    }

    /// Rows of the strip from one generation to the next: enough to keep the others out of sight.
    fn stride(&self) -> usize {
        (self.geometry().rows() + 3).max(self.geometry().height.div_ceil(PITCH) + 1)
    }

    /// Everything up to and including the background.
    fn open(&self) -> String {
        let ([outer_width, outer_height], [x, y, width, height]) =
            (self.picture.size(), self.picture.view());
        let mut svg = String::from(r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" "#);
        put!(svg, r#"width="{outer_width}" height="{outer_height}" "#);
        put!(svg, r#"viewBox="{x} {y} {width} {height}">"#);
        put!(svg, "<title>{}</title><style>", escaped(&self.title));
        svg += r#"text{font-family:-apple-system,BlinkMacSystemFont,"Segoe UI","Noto Sans",Helvetica,Arial,sans-serif}"#;
        self.fills(&mut svg, &self.picture.colours);
        if let Some(dark) = &self.when_dark {
            svg += "@media(prefers-color-scheme:dark){";
            self.fills(&mut svg, dark);
            svg += "}";
        }
        svg += r#"</style><rect class="page" "#;
        if (x, y) != (0.0, 0.0) {
            put!(svg, r#"x="{x}" y="{y}" "#);
        }
        put!(svg, r#"width="{width}" height="{height}"/>"#);
        svg
    }

    fn fills(&self, svg: &mut String, colours: &Colours) {
        let fill =
            |colour: Option<Rgb>| colour.map_or("none".into(), |colour| format!("#{colour}"));
        put!(svg, ".page{{fill:{}}}", fill(colours.background.solid()));
        put!(svg, "text{{fill:#{}}}", colours.labels);
        if self.geometry().marks.iter().any(|mark| mark.fill == Fill::Faint) {
            put!(svg, ".faint{{fill:#{};fill-opacity:{}}}", colours.labels, Ink::FAINT);
        }
        for (shade, colour) in colours.shades() {
            put!(svg, ".l{}{{fill:{}}}", shade.index(), fill(colour));
        }
        for (place, colour) in colours.dots.iter().flatten().enumerate() {
            put!(svg, ".d{place}{{fill:#{colour}}}");
        }
    }

    fn backdrop(&self, svg: &mut String) {
        for text in &self.geometry().texts {
            let anchor = if text.ends_at_x { r#" text-anchor="end""# } else { "" };
            put!(
                svg,
                r#"<text x="{}" y="{}" font-size="{}"{anchor}>"#,
                text.x,
                text.baseline,
                text.size
            );
            put!(svg, "{}</text>", escaped(&text.text));
        }
        for mark in &self.geometry().marks {
            let class = match mark.fill {
                Fill::Shade(shade) => format!("l{}", shade.index()),
                Fill::Dot(colour) => format!("d{colour}"),
                Fill::Faint => "faint".into(),
            };
            rectangle(svg, &class, [mark.x, mark.y, mark.width, mark.height, mark.radius]);
        }
    }

    /// Everything before the first generation.
    fn start(&self) -> String {
        let Geometry { width, height, left, top, slots, .. } = self.geometry();
        let mut svg = self.open();
        self.backdrop(&mut svg);
        for (shade, _) in self.picture.colours.shades() {
            let mut square = String::new();
            rectangle(&mut square, &format!("l{}", shade.index()), [0, 0, CELL, CELL, RADIUS]);
            marker(&mut svg, SQUARE, shade, &square);
        }
        for shade in Shade::all(self.geometry().owners()) {
            if let (_, Some(dot)) = self.picture.square_and_dot(0, shade) {
                marker(&mut svg, DOT, shade, &circle(dot));
            }
        }
        // The inner `svg` hides the rest of the strip when the image is given extra room.
        put!(svg, r#"<svg width="{width}" height="{height}"><g fill="none" "#);
        put!(svg, r#"transform="translate({left} {top}) scale({PITCH})">"#);
        for square in Shade::all(1) {
            let is_under = |slot| self.picture.square_and_dot(slot, Shade::EMPTY).0 == square;
            let drawn = (0..slots.len()).filter(|&slot| slots[slot] && is_under(slot));
            self.path(&mut svg, (SQUARE, square), drawn, 0);
        }
        svg + r#"<g id="strip">"# + KEEP_SHARP
    }

    /// Only the first frame may stay for longer than the others.
    fn end(&self, durations: &[Duration]) -> String {
        let mut svg = String::from("</g></g></svg>");
        if let [first, step, ..] = *durations {
            let (total, steps) = (durations.iter().sum::<Duration>().as_millis(), durations.len());
            let start = (first - step).as_millis() as f64 * 100.0 / total as f64;
            put!(svg, "<style>#strip{{animation:play {total}ms steps({steps}) infinite}}");
            put!(svg, "@keyframes play{{0%,{start:.5}%{{transform:translateY(0)}}");
            put!(svg, "to{{transform:translateY(-{}px)}}}}", steps * self.stride());
            svg += "@media(prefers-reduced-motion:reduce){#strip{animation:none}}</style>";
        }
        svg + "</svg>\n"
    }

    /// The live cells of the frame at this place on the strip.
    fn cells(&self, shades: &[Shade], place: usize) -> String {
        let mut svg = String::new();
        let shape = if self.picture.graph.is_some() { DOT } else { SQUARE };
        for shade in Shade::all(self.geometry().owners()).skip(1) {
            let slots = (0..shades.len()).filter(|&slot| shades[slot] == shade);
            self.path(&mut svg, (shape, shade), slots, place * self.stride());
        }
        svg
    }

    /// A path with a vertex at each of these slots, moved down by some rows.
    fn path(
        &self,
        svg: &mut String,
        (shape, shade): (char, Shade),
        slots: impl Iterator<Item = usize>,
        down: usize,
    ) {
        let columns = self.geometry().columns;
        let mut cells = slots.map(|slot| (slot % columns, down + slot / columns));
        let Some(mut last) = cells.next() else { return };
        put!(svg, r#"<path class="{shape}{}" d="M{} {}"#, shade.index(), last.0, last.1);
        let (mut in_row, mut alone) = (false, true);
        for (x, y) in cells {
            let across = x as isize - last.0 as isize;
            match (y - last.1, in_row) {
                (0, true) => put!(svg, " {across}"),
                (0, false) => put!(svg, "h{across}"),
                (down, _) => put!(svg, "l{across} {down}"),
            }
            (in_row, alone, last) = (y == last.1, false, (x, y));
        }
        // Browsers disagree on the markers of a path that goes nowhere.
        svg.push_str(if alone { r#"h0"/>"# } else { r#""/>"# });
    }
}

impl Animation for &Svg {
    fn frame(&mut self, _: Option<&Frame>, frame: &Frame) -> Vec<u8> {
        self.cells(&frame.shades, frame.generation).into()
    }

    fn start_and_end(&self, durations: &[Duration]) -> [Vec<u8>; 2] {
        [self.start().into(), self.end(durations).into()]
    }
}

/// XML has no way to write most control characters, so they are left out.
fn escaped(text: &str) -> impl std::fmt::Display {
    let Ok(escaped) = escape(text.replace(is_unwritable, ""), Html);
    escaped
}

/// Defines a marker, and a class that puts it on every vertex of a path.
fn marker(svg: &mut String, shape: char, shade: Shade, content: &str) {
    let name = format!("{shape}{}", shade.index());
    put!(svg, r#"<marker id="{name}" viewBox="0 0 {PITCH} {PITCH}" "#);
    put!(svg, r#"markerWidth="1" markerHeight="1" overflow="visible">{content}</marker>"#);
    put!(svg, "<style>.{name}{{marker:url(#{name})}}</style>");
}

fn circle(dot: Dot) -> String {
    let (class, middle, radius) = (dot.colour, CELL / 2, dot.radius());
    format!(r#"<circle class="d{class}" cx="{middle}" cy="{middle}" r="{radius}"/>"#)
}

fn rectangle(svg: &mut String, class: &str, [x, y, width, height, radius]: [usize; 5]) {
    put!(
        svg,
        r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
    );
}
