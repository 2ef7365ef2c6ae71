//! The texts that people paste: HTML, Markdown, a URL, and a workflow.

use askama::Template;

use super::embed::{Embed, Reader, with_query};
use crate::{app::forge::Subject, art::format::Format};

const ALT: &str = "My contribution graph, playing the Game of Life";
/// The CSS pixels across a profile's README.
const COLUMN: usize = 830;

/// Each reader's image, as a link to the live game.
pub(super) fn picture(embed: &Embed) -> String {
    let absolute = |reader| format!("{}{}", embed.origin, embed.image(reader));
    let picture = picture_of(&absolute(Reader::Light), &absolute(Reader::Dark), embed);
    let indented: String = picture.lines().map(|line| format!("  {line}\n")).collect();
    format!("<a href=\"{}\">\n{indented}</a>", attribute(&link(embed)))
}

fn picture_of(light: &str, dark: &str, embed: &Embed) -> String {
    let image = format!(r#"<img alt="{ALT}" width="{}" src="{}">"#, width(embed), attribute(light));
    if light == dark {
        return image;
    }
    let source =
        format!(r#"<source media="(prefers-color-scheme: dark)" srcset="{}">"#, attribute(dark));
    format!("<picture>\n  {source}\n  {image}\n</picture>")
}

/// Our URLs hold no other character that HTML minds.
fn attribute(url: &str) -> String {
    url.replace('&', "&amp;")
}

/// A picture fills the column, unless that would make it far larger than it was drawn.
fn width(embed: &Embed) -> String {
    let zoom = if embed.options.look.canvas.is_some() { 1.0 } else { 2.25 };
    match (embed.size.0 as f32 * zoom) as usize {
        COLUMN.. => "100%".into(),
        narrower => narrower.to_string(),
    }
}

fn link(embed: &Embed) -> String {
    with_query(&format!("{}{}", embed.origin, embed.path), &embed.options.query())
}

fn follows_its_reader(embed: &Embed) -> bool {
    embed.format == Format::Svg && embed.options.look.is_dark().is_none()
}

/// What this reader sees. Only an SVG can change for other readers.
pub(super) fn single_url(embed: &Embed, reader: Reader) -> String {
    let mut options = embed.options_for(reader);
    if follows_its_reader(embed) {
        options.look.dark = None;
    }
    format!("{}{}", embed.origin, embed.finite_url(embed.format, options))
}

pub(super) fn single_url_hint(embed: &Embed, reader: Reader) -> &'static str {
    if follows_its_reader(embed) {
        "This follows dark mode, except in Safari."
    } else if embed.options.look.is_dark().unwrap_or(reader.is_dark()) {
        "This stays dark for light readers too."
    } else {
        "This stays light for dark readers too."
    }
}

pub(super) fn markdown(embed: &Embed, reader: Reader) -> String {
    format!("[![{ALT}]({})]({})", single_url(embed, reader), link(embed))
}

/// A GitHub workflow that draws both readers' images into the repository every day.
#[derive(Template)]
#[template(path = "workflow.yml", escape = "none")]
pub(super) struct Workflow<'a> {
    /// The action's, as `owner/name`.
    pub repository: Option<&'a str>,
    pub subject: &'a Subject,
    pub embed: &'a Embed,
}

impl Workflow<'_> {
    const VERSION: &'static str = concat!("v", env!("CARGO_PKG_VERSION_MAJOR"));

    pub fn yaml(&self) -> String {
        self.to_string()
    }

    /// The README's lines for the workflow's files.
    pub fn readme(&self) -> String {
        picture_of(&self.file(Reader::Light), &self.file(Reader::Dark), self.embed)
    }

    /// Without one, the action draws the repository's owner.
    fn user(&self) -> Option<String> {
        self.subject.account().map(ToString::to_string)
    }

    fn file(&self, reader: Reader) -> String {
        let name = if reader.is_dark() { "dark" } else { "light" };
        format!("quadlife/{name}.{}", self.embed.format.extension())
    }

    /// The query is percent-encoded, so it cannot hold one of the workflow's `${{ expressions }}`.
    fn output(&self, reader: Reader) -> String {
        let mut options = self.embed.options_for(reader);
        (options.delivery.camo, options.source.cachebust) = (None, false);
        with_query(&self.file(reader), &options.query())
    }
}
