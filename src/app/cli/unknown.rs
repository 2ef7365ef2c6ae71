//! Naming the parameter or flag that someone probably meant.

use std::ffi::OsString;

use crate::{art::options::PARAMETERS, text::quoted};

/// Words in other tools' names, such as snk's `color_dots`, and our parameter for the same thing.
const SYNONYMS: [(&str, &str); 6] = [
    ("background", "background"),
    ("color", "palette"),
    ("colour", "palette"),
    ("duration", "delay"),
    ("speed", "delay"),
    ("size", "scale"),
];

fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let name = name.to_ascii_lowercase();
    if let Some((_, ours)) = SYNONYMS.iter().find(|(word, _)| name.contains(word)) {
        return ours;
    }
    // The first measure knows swapped letters, and the second a name that was cut short.
    let likeness = |known: &str| {
        strsim::normalized_damerau_levenshtein(&name, known) + strsim::jaro_winkler(&name, known)
    };
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

/// The action makes an annotation of a line that starts like this one.
pub(super) fn warn_of_parameter(name: &str) {
    let nearest = nearest(name, PARAMETERS.iter().map(|parameter| parameter.name));
    eprintln!(
        "warning: {} is not a parameter, and is left out. The nearest is {nearest}.",
        quoted(name)
    );
}

/// A login may start with a hyphen, so clap would take an unknown flag for one.
pub(super) fn check_flags(command: &clap::Command, arguments: &[OsString]) -> Result<(), String> {
    let known = || command.get_arguments().filter_map(clap::Arg::get_long).chain(["help"]);
    for argument in arguments.iter().take_while(|argument| *argument != "--") {
        let argument = argument.to_string_lossy();
        let flag = argument.split('=').next().unwrap_or_default();
        if let Some(name) = flag.strip_prefix("--")
            && !known().any(|known| known == name)
        {
            let nearest = nearest(name, known());
            return Err(format!("{} is not a flag. The nearest is --{nearest}.\n", quoted(flag)));
        }
    }
    Ok(())
}
