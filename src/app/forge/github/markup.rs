//! Picking elements out of HTML. No tree is built, so the time is linear whatever the markup.

use std::convert::Infallible;

use html5gum::{
    Span, Tokenizer,
    emitters::callback::{CallbackEmitter, CallbackEvent},
};

pub(super) struct Element<const N: usize> {
    pub name: String,
    /// In the order in which they were asked for.
    pub attributes: [Option<String>; N],
    /// Its text, up to its end tag or the next element that is picked.
    pub text: String,
}

/// The elements that `wanted` picks by their name and these attributes.
pub(super) fn elements<const N: usize>(
    html: &str,
    attributes: [&str; N],
    wanted: impl Fn(&Element<N>) -> bool,
) -> Vec<Element<N>> {
    let empty =
        || Element { name: String::new(), attributes: [const { None }; N], text: String::new() };
    let (mut picked, mut tag) = (Vec::<Element<N>>::new(), empty());
    // Which of `attributes` is being read, and whether the last pick is still open.
    let (mut attribute, mut is_open) = (None, false);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = Element { name: String::from_utf8_lossy(name).into(), ..empty() }
            }
            CallbackEvent::AttributeName { name } => {
                // Of two with one name, the first counts.
                let index = attributes.iter().position(|wanted| wanted.as_bytes() == name);
                attribute = index.filter(|&index| tag.attributes[index].is_none());
                if let Some(index) = attribute {
                    tag.attributes[index] = Some(String::new());
                }
            }
            CallbackEvent::AttributeValue { value } => {
                if let Some(index) = attribute {
                    tag.attributes[index] = Some(String::from_utf8_lossy(value).into());
                }
            }
            CallbackEvent::CloseStartTag { self_closing } if wanted(&tag) => {
                picked.push(std::mem::replace(&mut tag, empty()));
                is_open = !self_closing;
            }
            CallbackEvent::String { value } => {
                if let Some(element) = picked.last_mut().filter(|_| is_open) {
                    element.text += &String::from_utf8_lossy(value);
                }
            }
            CallbackEvent::EndTag { name } => {
                is_open &= picked.last().is_some_and(|element| element.name.as_bytes() != name);
            }
            _ => {}
        }
        None::<Infallible>
    });
    // So that what looks like a tag inside a script is none.
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(html, emitter).finish();
    picked
}
