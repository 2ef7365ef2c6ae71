//! Finished files.

use jiff::{ToSpan, civil::date};
use proptest::prelude::*;
use quadlife::{Format, Options, render};

use crate::support::{
    picture::{Gif, Picture},
    seeded,
    year::Year,
};

fn draw(year: &Year, query: &str, format: Format) -> Vec<u8> {
    render("ada", &year.calendar(), &Options::from_query(query).unwrap(), format)
}

#[test]
fn a_gif_ends_at_the_last_generation_that_fits_in_4_5_mb() {
    let query = "rule=B1357/S1357&decay=false&replay=false&frames=1000";
    let bytes = draw(&Year::of("ada"), query, Format::Gif);
    assert!((4_480_000..=4_500_000).contains(&bytes.len()), "{}", bytes.len());
    let mut decoder = gif::Decoder::new(&bytes[..]).unwrap();
    let frames = std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(drop)).count();
    assert!((100..1000).contains(&frames));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn changed_cell_frames_add_up_to_the_full_picture(
        (start, days, seed) in (0..400i32, 365..=371usize, any::<u64>()),
        look in "scale=[1-3]&(labels=0|labels=1|labels=0&background=transparent)&dark=[01]",
        play in "game=(quad|two|classic|immunity)&edges=(dead|wrap)",
        frames in 2..12usize,
    ) {
        let year = Year::random(date(2020, 1, 1) + start.days(), days, seed);
        let query = format!("{look}&{play}&replay=false&frames={frames}");
        let gif = Gif::decode(&draw(&year, &query, Format::Gif));
        prop_assert!(gif.ended && gif.pictures.len() == frames);
        for generation in [frames / 2, frames - 1] {
            let whole = draw(&year, &format!("{query}&generation={generation}"), Format::Png);
            prop_assert!(gif.pictures[generation] == Picture::from_png(&whole));
        }
    }
}

#[test]
fn a_colour_nested_without_end_is_an_error_and_no_stack_overflow() {
    let nested = format!("{}r{}", "(".repeat(100_000), ")".repeat(100_000));
    assert!(Options::from_query(&format!("background=rgb(from red calc{nested} g b)")).is_err());
    assert_eq!(
        Options::from_query("background=rgb(1 2 3)"),
        Options::from_query("background=010203")
    );
}
