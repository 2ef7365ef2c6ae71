//! What the graph looks like: where each cell and label is, and in what colour.

mod colour;
mod layout;
mod notice;
mod paint;
mod raster;
mod text;
mod theme;

pub(crate) use colour::{Background, Colours, Rgb, Scheme};
pub(crate) use layout::{
    CELL, Layout, MONTH_BASELINE, MONTH_SIZE, MONTHS, PITCH, RADIUS, WEEKDAY_LABELS, WEEKDAY_SIZE,
};
pub(crate) use notice::Notice;
pub(crate) use raster::{Ink, Raster, Run};
pub(crate) use theme::Theme;
