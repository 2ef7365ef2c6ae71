//! Telling people what their picture leaves out.

use super::{
    calendar::Graphs, drawing::scene, format::Format, options::Options, picture::unprintable,
    scene::Scene, spelling::named,
};

/// A sentence on each place where a picture does not show what it was given.
pub(crate) fn warnings(graphs: &Graphs, options: &Options, format: Format) -> Vec<String> {
    let people = graphs.people(&options.span);
    let unspelt = options.scene.wording(&people).left_unspelt(&options.scene.message);
    let mut unprinted = Vec::new();
    // An SVG is set in its reader's fonts.
    if matches!(format, Format::Gif | Format::Png) {
        let Scene { caption, contestants, .. } = scene(&people, options);
        unprinted.extend(caption.iter().chain(&contestants).flat_map(|text| unprintable(text)));
    }
    let places = [
        (unspelt, "The message leaves out what cells cannot spell"),
        (unprinted, "Only an SVG can show these characters, so they are romanised or left out"),
    ];
    let sentence = |(mut characters, what): (Vec<char>, &str)| {
        characters.sort_unstable();
        characters.dedup();
        let names: Vec<String> = characters.into_iter().map(named).collect();
        (!names.is_empty()).then(|| format!("{what}: {}", names.join(", ")))
    };
    let misspelt = options.scene.message.unknown_placeholder().map(|word| {
        format!("The message spells {word} as it stands: only {{name}} and {{total}} are filled in")
    });
    let unused = (options.look.dot_palette.is_some() && !options.scene.dots)
        .then(|| "dot_palette has no effect without dots or style=fireflies".into());
    places.into_iter().filter_map(sentence).chain(misspelt).chain(unused).collect()
}
