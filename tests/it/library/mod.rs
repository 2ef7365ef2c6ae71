//! The library, as a Rust programmer meets it.

mod calendars;
mod immunity;
mod life;
mod patterns;
mod rendering;
