//! A Game of Life engine, and the service that plays contribution graphs with it.
//!
//! - [`life`]: classic, two-colour and quad life under any Life-like rule, on a
//!   board, a torus or an endless plane; and the [immunity world](life::immunity).
//! - [`pattern`]: reading and writing pattern files.
//! - [`render()`]: a contribution [`Calendar`] as a GIF, SVG, PNG or JSON.
//!
//! ```
//! use quadlife::{life::Game, pattern::Pattern};
//!
//! let r_pentomino = Pattern::parse(b"x = 3, y = 3\nb2o$2o$bo!")?;
//! let mut plane = r_pentomino.to_plane(Game::CLASSIC);
//! for _ in 0..100 {
//!     plane.step();
//! }
//! assert_eq!(plane.population(), 121);
//! # Ok::<(), quadlife::pattern::PatternError>(())
//! ```

pub mod life;
pub mod pattern;

mod animation;
mod calendar;
mod cli;
mod encode;
mod forge;
mod options;
mod picture;
mod render;
mod server;
mod service;
mod settings;
mod text;

pub use calendar::{Calendar, CalendarError};
/// The binary's entry point, which is no part of the library's API.
#[doc(hidden)]
pub use cli::main;
#[cfg(fuzzing)]
pub use forge::fuzz_answers;
pub use options::{OptionError, Options};
pub use render::{Format, render};
