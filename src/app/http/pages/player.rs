//! What `assets/player.js` needs to know, as JSON.

use serde_json::{Value, json};

use super::embed::{Embed, Reader};
use crate::art::{calendar::Graph, drawing, format::Format, options::Options, scene::Scene};

/// The generations that the scrubber spans at most. Real years settle sooner.
const FLAT_RECORDING: usize = 400;
/// A career's frames are many times as large.
const TALL_RECORDING: usize = 150;
/// A PNG's recording reaches one to two of these past its generation.
const STILL_LEAD: usize = 100;
const MOST_FRAMES: usize = 1000;

pub(super) fn settings(embed: &Embed, people: &[Graph], opens_on_the_loop: bool) -> String {
    let Options { play, generation, .. } = &embed.options;
    let is_still = embed.format == Format::Png;
    let contestants = if people.len() > 1 { people } else { &[] };
    let scene = drawing::scene(people, &embed.options);
    let sources = |reader| sources(embed, reader, &scene);
    let settings = json!({
        "light": sources(Reader::Light),
        "dark": sources(Reader::Dark),
        "contestants": contestants.iter().map(|person| &person.name).collect::<Vec<_>>(),
        "readableWidth": embed.readable_width,
        "longestFrameMs": play.delay.max(play.hold).as_millis() as u64,
        "finite": is_still || opens_on_the_loop || embed.options.finite() == Some(true),
        "still": is_still.then_some(generation),
    });
    settings.to_string()
}

fn sources(embed: &Embed, reader: Reader, scene: &Scene) -> Value {
    let mut options = embed.on_our_page(reader);
    if embed.format == Format::Png {
        play_as_a_still_does(&mut options, scene);
    }
    let finite_gif = |options: &Options| embed.finite_url(Format::Gif, options.clone());
    // Only a GIF says which generation it shows, so it stands in for the other formats.
    let readme =
        if embed.format == Format::Gif { embed.image(reader) } else { finite_gif(&options) };
    let round = if embed.format == Format::Png {
        &options
    } else {
        &first_round(&options, scene, embed.shape() == "flat")
    };

    let mut endless = options.clone();
    endless.delivery = Default::default();
    endless.delivery.camo = Some(false);

    let seats = options.look.contestants(scene.dots, options.look.is_dark() == Some(true));
    let colours = seats[..scene.contestants.len()].iter().map(|colour| format!("#{colour}"));
    json!({
        "stream": embed.url(Format::Gif, endless),
        "round": finite_gif(round),
        "readme": readme,
        "backdrop": format!("#{}", options.look.colours().background),
        "colours": colours.collect::<Vec<_>>(),
    })
}

/// The options of a finite GIF with the same frames as the stream's first round.
fn first_round(options: &Options, scene: &Scene, is_flat: bool) -> Options {
    let mut round = options.clone();
    round.delivery = Default::default();
    let longest = if is_flat { FLAT_RECORDING } else { TALL_RECORDING };
    let length = options.play.streamed_length(scene).unwrap_or(longest);
    if round.most_frames(scene) != length {
        round.delivery.frames = Some(length);
    }
    round
}

/// A still shows the game going on, unless it falls in a round that a sweep closes.
fn play_as_a_still_does(options: &mut Options, scene: &Scene) {
    if !options.is_still_in_round(scene) {
        let length = (options.generation / STILL_LEAD + 2) * STILL_LEAD;
        options.delivery.frames = Some(length.min(MOST_FRAMES));
        options.play.replay = false;
    }
}
