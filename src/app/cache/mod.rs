//! The caches of calendars, images and frames, and the work that fills them once for a crowd.

mod cached_calendar;
mod calendars;
mod error_images;
mod first_years;
mod flights;
mod frames;
mod images;
mod payload;
mod redis;
mod witnesses;

pub(crate) use cached_calendar::CalendarKey;
pub(crate) use calendars::{Calendars, Demand, Found};
pub(crate) use error_images::ErrorImages;
pub(crate) use first_years::FirstYears;
pub(crate) use frames::{Frames, PictureId, Stage};
pub(crate) use images::Images;
pub(crate) use payload::Payload;
pub(crate) use redis::RedisStore;
