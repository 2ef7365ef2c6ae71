//! SVG, animated by CSS alone.
//!
//! The generations lie one below the other on a film strip, which a single
//! animation pulls past the canvas in steps. Without the animation, the strip
//! rests on generation 0. Each colour of a generation is one invisible path
//! with a marker, the cell, on every vertex: a cell costs about two bytes.

use std::{fmt::Write, time::Duration};

use askama::filters::{Html, escape};

use super::MOST_BYTES;
use crate::{
    art::{
        calendar::WEEKDAYS,
        picture::{
            Background, CELL, Colours, Layout, MONTH_BASELINE, MONTH_SIZE, MONTHS, Notice, PITCH,
            RADIUS, Scheme, WEEKDAY_LABELS, WEEKDAY_SIZE,
        },
    },
    life::Level,
};

/// Rows of the strip from one generation to the next.
const STRIDE: usize = 10;

/// `write!` to a `String`, which cannot fail.
macro_rules! put {
    ($($arguments:tt)*) => {{ let _ = write!($($arguments)*); }};
}

fn fills(svg: &mut String, colours: &Colours) {
    match colours.background {
        Background::Solid(colour) => put!(svg, ".page{{fill:#{colour}}}"),
        Background::Transparent => put!(svg, ".page{{fill:none}}"),
    }
    put!(svg, "text{{fill:#{}}}", colours.labels);
    for (level, colour) in colours.levels.iter().enumerate() {
        put!(svg, ".l{level}{{fill:#{colour}}}");
    }
}

fn escaped(text: &str) -> impl std::fmt::Display {
    let Ok(escaped) = escape(text, Html);
    escaped
}

/// Everything up to and including the background.
fn open(width: usize, height: usize, title: &str, scheme: &Scheme) -> String {
    let mut svg = String::from(r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" "#);
    put!(svg, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#);
    put!(svg, "<title>{}</title><style>", escaped(title));
    svg += r#"text{font-family:-apple-system,BlinkMacSystemFont,"Segoe UI","Noto Sans",Helvetica,Arial,sans-serif}"#;
    fills(&mut svg, &scheme.colours);
    if let Some(dark) = &scheme.when_dark {
        svg += "@media(prefers-color-scheme:dark){";
        fills(&mut svg, dark);
        svg += "}";
    }
    put!(svg, r#"</style><rect class="page" width="{width}" height="{height}"/>"#);
    svg
}

fn text(svg: &mut String, x: usize, baseline: usize, size: usize, text: &str) {
    put!(svg, r#"<text x="{x}" y="{baseline}" font-size="{size}">{}</text>"#, escaped(text));
}

fn cell(svg: &mut String, x: usize, y: usize, level: u8) {
    put!(
        svg,
        r#"<rect class="l{level}" x="{x}" y="{y}" width="{CELL}" height="{CELL}" rx="{RADIUS}"/>"#
    );
}

/// A path with a vertex at each cell, in reading order.
fn path(svg: &mut String, level: Level, mut cells: impl Iterator<Item = (usize, usize)>) {
    let Some(mut last) = cells.next() else { return };
    put!(svg, r#"<path class="m{}" d="M{} {}"#, level.get(), last.0, last.1);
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

/// The animation of `frames`, each the grid row by row and how long it shows.
/// Only the first may show for longer than the others.
pub(crate) fn animation(
    layout: &Layout,
    frames: impl Iterator<Item = (Vec<Level>, Duration)>,
    title: &str,
    scheme: &Scheme,
) -> Vec<u8> {
    let (width, height) = (layout.width(), layout.height());
    let mut svg = open(width, height, title, scheme);
    for &(column, month) in &layout.months {
        text(&mut svg, layout.x(column), MONTH_BASELINE, MONTH_SIZE, MONTHS[month]);
    }
    for (_, name, baseline) in WEEKDAY_LABELS.into_iter().filter(|_| layout.labels) {
        text(&mut svg, 0, baseline, WEEKDAY_SIZE, name);
    }
    for level in 0..5 {
        put!(
            svg,
            r#"<marker id="m{level}" viewBox="0 0 {PITCH} {PITCH}" markerWidth="1" markerHeight="1" overflow="visible">"#
        );
        cell(&mut svg, 0, 0, level);
        put!(svg, "</marker><style>.m{level}{{marker:url(#m{level})}}</style>");
    }
    // The inner `svg` hides the rest of the strip when the image is given extra room.
    put!(svg, r#"<svg width="{width}" height="{height}"><g fill="none" "#);
    put!(svg, r#"transform="translate({} {}) scale({PITCH})">"#, layout.x(0), layout.y(0));
    let grid = || (0..WEEKDAYS).flat_map(|y| (0..layout.weeks).map(move |x| (x, y)));
    path(&mut svg, Level::DEAD, grid().filter(|&(x, y)| layout.has_day(x, y)));
    svg += r#"<g id="strip">"#;
    let mut holds = Vec::new();
    for (generation, (cells, hold)) in frames.enumerate() {
        let before = svg.len();
        for &level in &Level::ALL[1..] {
            let cells = grid().zip(&cells).filter(|&(_, &cell)| cell == level);
            path(&mut svg, level, cells.map(|((x, y), _)| (x, y + generation * STRIDE)));
        }
        if svg.len() > MOST_BYTES - 1000 {
            svg.truncate(before);
            break;
        }
        holds.push(hold.as_millis());
    }
    svg += "</g></g></svg>";
    if let [first, step, ..] = holds[..] {
        let (total, steps) = (holds.iter().sum::<u128>(), holds.len());
        let start = (first - step) as f64 * 100.0 / total as f64;
        put!(svg, "<style>#strip{{animation:play {total}ms steps({steps}) infinite}}");
        put!(svg, "@keyframes play{{0%,{start:.5}%{{transform:translateY(0)}}");
        put!(svg, "to{{transform:translateY(-{}px)}}}}", steps * STRIDE);
        svg += "@media(prefers-reduced-motion:reduce){#strip{animation:none}}</style>";
    }
    (svg + "</svg>\n").into_bytes()
}

pub(crate) fn notice(notice: &Notice, scheme: &Scheme) -> Vec<u8> {
    let lines: Vec<&str> = notice.lines.iter().map(|line| line.0.as_str()).collect();
    let mut svg = open(Notice::WIDTH, Notice::HEIGHT, &lines.join(" "), scheme);
    for (x, y, level) in Notice::GLIDER {
        cell(&mut svg, x, y, level);
    }
    for (line, size, baseline) in &notice.lines {
        text(&mut svg, Notice::TEXT_LEFT, *baseline, *size, line);
    }
    (svg + "</svg>\n").into_bytes()
}
