//! Draws the README's animation and the gallery in `docs/`.
//!
//! Run it from the checkout with `cargo run --example gallery`.

use std::{error::Error, fmt::Write, fs};

use quadlife::{Calendar, Format, Options, render};

const THEMES: &str = "light dimmed halloween winter ocean sunset rose violet ember mono quad \
    solarized nord dracula gruvbox catppuccin";

const OTHERS: [(&str, &str); 8] = [
    ("two", "game=two"),
    ("classic", "game=classic"),
    ("immunity", "game=immunity&max_immunity=4"),
    ("no-decay", "decay=false"),
    ("highlife", "rule=B36/S23&edges=wrap"),
    ("palette", "palette=eee-gold-tomato-crimson-indigo&labels=false"),
    ("background", "theme=ember&dark=true&background=2b1608"),
    ("transparent", "background=transparent"),
];

fn draw(name: &str, query: &str, format: Format) -> Result<(), Box<dyn Error>> {
    let image = render("demo", &Calendar::demo(), &Options::from_query(query)?, format);
    Ok(fs::write(format!("docs/images/{name}"), image)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    fs::create_dir_all("docs/images")?;
    draw("demo.gif", "delay=300&frames=80", Format::Gif)?;
    draw("demo-dark.gif", "delay=300&frames=80&dark", Format::Gif)?;

    let mut page = String::from(
        "# Gallery\n\n`cargo run --example gallery` writes this page and its images, from the demo graph.\n\n\
         ## Themes\n\n`theme=dark` is the dark form of `light`. `dimmed` is always dark.\n\n\
         | `theme` | Light | With `dark=true` |\n|---|---|---|\n",
    );
    for theme in THEMES.split_whitespace() {
        write!(page, "| `{theme}` |")?;
        for form in ["light", "dark"] {
            if (theme, form) == ("dimmed", "light") {
                page += " |";
                continue;
            }
            let name = format!("{theme}-{form}.png");
            draw(&name, &format!("theme={theme}&dark={}", form == "dark"), Format::Png)?;
            write!(page, " ![{theme}, {form}](images/{name}) |")?;
        }
        page += "\n";
    }
    page += "\n## Games and colours\n\nThese are SVGs, which follow the reader's light or dark scheme.\n";
    for (name, query) in OTHERS {
        draw(&format!("{name}.svg"), &format!("{query}&delay=400&frames=30"), Format::Svg)?;
        write!(page, "\n`{query}`\n\n![{name}](images/{name}.svg)\n")?;
    }
    Ok(fs::write("docs/gallery.md", page)?)
}
