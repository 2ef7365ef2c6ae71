//! What has been released keeps working: URLs, commands, and what users have stored.
//!
//! Each `.txt` here has a case on each line, a tab, and what a release gave for it. Lines are only
//! ever added. A failing test writes what it got to a file, so to record a new case, add its line
//! and run the test with `QUADLIFE_UNDER_TEST` naming the released binary.

mod commands;
mod routes;
mod stored;

use std::fmt::Write;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::support::picture::{Gif, Picture};

fn cases(frozen: &str) -> impl Iterator<Item = &str> {
    frozen.lines().map(|line| line.split('\t').next().unwrap())
}

fn assert_unchanged(name: &str, frozen: &str, outcomes: &[String]) {
    let mut now = String::new();
    for (case, outcome) in cases(frozen).zip(outcomes) {
        writeln!(now, "{case}\t{outcome}").unwrap();
    }
    let record = format!("{}/{name}.txt", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&record, &now).unwrap();
    let changed: Vec<_> =
        frozen.lines().zip(now.lines()).filter(|(then, now)| then != now).collect();
    assert!(changed.is_empty() && !outcomes.is_empty(), "see {record}: {changed:#?}");
}

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn pixels(picture: &Picture) -> String {
    let mut bytes = Vec::with_capacity(4 * picture.width * picture.height);
    for y in 0..picture.height {
        for x in 0..picture.width {
            bytes.extend_from_slice(&picture.pixel(x, y).unwrap_or(u32::MAX).to_be_bytes());
        }
    }
    format!("{}x{} {}", picture.width, picture.height, digest(&bytes))
}

/// The last picture is drawn over all the others, so it vouches for them.
fn animation(gif: &Gif) -> String {
    let [first, last] = [gif.pictures.first(), gif.pictures.last()].map(|p| pixels(p.unwrap()));
    let (frames, delays) = (gif.pictures.len(), &gif.delays[..gif.pictures.len().min(2)]);
    format!("{frames} frames {delays:?} loops={} {first} {last}", gif.loops)
}

/// What a file shows, however it is encoded. JSON may gain fields.
fn content(bytes: &[u8]) -> String {
    match bytes {
        [b'G', b'I', b'F', ..] => animation(&Gif::decode(bytes)),
        [0x89, b'P', b'N', b'G', ..] => pixels(&Picture::from_png(bytes)),
        [b'{', ..] => {
            let json: Value = serde_json::from_slice(bytes).unwrap();
            let fields = ["user", "first", "levels", "total", "populations", "error"];
            digest(fields.map(|field| json[field].to_string()).join(" ").as_bytes())
        }
        [b'<', ..] => digest(as_released(&String::from_utf8_lossy(bytes)).as_bytes()),
        _ => digest(bytes),
    }
}

/// What a JSON answer says, or what an SVG draws, without the markup that holds it together.
fn parts(text: &str) -> String {
    if let Ok(json) = serde_json::from_str::<Value>(text) {
        let fields = ["counts", "board", "scores"].map(|field| json[field].to_string());
        return format!("{} {}", content(text.as_bytes()), digest(fields.join(" ").as_bytes()));
    }
    let is_drawn = |part: &&str| {
        let starts = ["<path ", "<text ", "<title>", r#"<rect class="l"#, r#"<rect class="faint"#];
        starts.iter().any(|start| part.starts_with(start)) || part.contains("{fill:")
    };
    let marked = as_released(text).replace('<', "\n<");
    let drawn: String = marked.lines().filter(is_drawn).collect();
    let timing = text.split_once("animation:").and_then(|(_, rest)| rest.split_once(" infinite"));
    format!("{} {}", digest(drawn.as_bytes()), timing.unwrap_or_default().0)
}

/// An SVG without the empty path that keeps it sharp in Chromium, which draws nothing.
fn as_released(svg: &str) -> String {
    svg.replace(r#"<path vector-effect="non-scaling-stroke"/>"#, "")
}
