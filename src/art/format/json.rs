//! JSON: facts about the graph, and how many cells live in each frame.

use serde::{Serialize, Serializer};

use crate::art::frame::Frame;

#[derive(Serialize)]
struct Answer<'a, Facts> {
    #[serde(flatten)]
    facts: &'a Facts,
    populations: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_object")]
    scores: Vec<(&'a String, Vec<usize>)>,
}

/// In the order of the contestants, which is that of their colours.
fn as_object<S: Serializer>(scores: &[(&String, Vec<usize>)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(scores.iter().map(|(name, alive)| (name, alive)))
}

/// `facts` is an object, whose fields come first.
pub(crate) fn answer(
    facts: &impl Serialize,
    contestants: &[String],
    frames: impl Iterator<Item = Frame>,
) -> Vec<u8> {
    let alive: Vec<Vec<usize>> = frames.map(|frame| frame.alive).collect();
    let score = |owner: usize| alive.iter().map(|by_owner| by_owner[owner]).collect();
    let answer = Answer {
        facts,
        populations: alive.iter().map(|by_owner| by_owner.iter().sum()).collect(),
        scores: contestants.iter().enumerate().map(|(owner, name)| (name, score(owner))).collect(),
    };
    serde_json::to_vec(&answer).expect("the answer has only strings for keys")
}

pub(crate) fn error(code: &str, message: &str) -> Vec<u8> {
    serde_json::json!({ "error": code, "message": message }).to_string().into_bytes()
}
