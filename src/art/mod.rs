//! From calendars to the bytes of a picture. Nothing here knows of the network.

pub(crate) mod animation;
pub(crate) mod calendar;
pub(crate) mod format;
pub(crate) mod options;
pub(crate) mod picture;
pub(crate) mod render;
mod repeat;
