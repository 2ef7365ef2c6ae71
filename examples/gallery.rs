//! Draws the README's animation and the gallery in `docs/`, with `quadlife render`.
//!
//! Run it from the checkout with `cargo run --example gallery`.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    process::{Command, ExitCode},
};

const THEMES: &str = "light dimmed halloween winter ocean sunset rose violet ember mono quad \
    solarized nord dracula gruvbox catppuccin";

/// Each section's heading, and its pictures' names and queries.
const SECTIONS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Lively",
        &[
            ("lively", "style=lively"),
            ("lively-sunset", "style=lively&theme=sunset&caption=true"),
            ("lively-density", "style=lively&theme=ocean&shade=density&labels=false"),
            (
                "lively-overlay",
                "style=lively&palette=transparent-ffd166-ff9a62-ef476f-9b5de5&labels=false",
            ),
        ],
    ),
    (
        "Boards",
        &[
            ("career", "style=lively&year=2021-2025&caption=true"),
            ("contest", "style=lively&vs=-/demo-2&vs=-/demo-3"),
            ("merged", "style=lively&with=-/demo-2&theme=winter&caption=true"),
            ("split", "style=lively&layout=split&theme=violet"),
            ("square", "style=lively&layout=square&theme=ember"),
            ("months", "style=lively&months=6&week_start=monday&theme=rose"),
        ],
    ),
    (
        "The original, and its games",
        &[
            ("original", "style=original"),
            ("two", "game=two"),
            ("classic", "game=classic"),
            ("immunity", "game=immunity&max_immunity=4"),
            ("no-decay", "decay=false"),
            ("highlife", "rule=B36/S23&edges=wrap"),
        ],
    ),
    (
        "Own colours",
        &[
            ("palette", "palette=eee-gold-tomato-crimson-indigo&labels=false"),
            ("background", "theme=ember&dark=true&background=2b1608"),
            ("transparent", "background=transparent"),
        ],
    ),
];
const CARD: &str = "canvas=1200x630&layout=split&caption=true&padding=16&theme=sunset&dark=true";

/// Writes an image, and gives the Markdown that shows it.
fn draw(name: &str, query: &str) -> Result<String, Box<dyn Error>> {
    let output = format!("docs/images/{name}");
    let arguments = ["render", "-/demo", "--output", &output, "--query", query];
    let ended = Command::new(env::current_exe()?).args(arguments).output()?;
    if !ended.status.success() {
        return Err(String::from_utf8_lossy(&ended.stderr).into());
    }
    Ok(format!("![{name}](images/{name})"))
}

fn gallery() -> Result<(), Box<dyn Error>> {
    draw("readme-light.svg", "style=lively&dark=false")?;
    draw("readme-dark.svg", "style=lively&dark=true")?;

    let mut page = String::from(
        "# Gallery\n\nEach picture is `/-/demo.svg` with the query above it. `cargo run --example gallery` writes this page.\n",
    );
    for (heading, pictures) in SECTIONS {
        write!(page, "\n## {heading}\n")?;
        for (name, query) in pictures {
            write!(page, "\n`{query}`\n\n{}\n", draw(&format!("{name}.svg"), query)?)?;
        }
    }
    write!(page, "\n## A card\n\nAs a PNG: `{CARD}`\n\n{}\n", draw("card.png", CARD)?)?;

    page += "\n## Themes\n\n`theme=dark` is the dark form of `light`. `dimmed` is dark unless `dark=false`.\n\n\
        | `theme` | Light | With `dark=true` |\n|---|---|---|\n";
    for theme in THEMES.split_whitespace() {
        write!(page, "| `{theme}` |")?;
        for (form, dark) in [("light", false), ("dark", true)] {
            if theme == "dimmed" && !dark {
                page += " |";
            } else {
                let query = format!("theme={theme}&dark={dark}");
                write!(page, " {} |", draw(&format!("{theme}-{form}.png"), &query)?)?;
            }
        }
        page += "\n";
    }
    Ok(fs::write("docs/gallery.md", page)?)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    // With arguments it is the command itself, so that no other binary has to be found.
    if env::args().len() > 1 {
        return Ok(quadlife::main());
    }
    gallery().map(|()| ExitCode::SUCCESS)
}
