//! The Game of Life: its games, and the universes they are played in. No I/O.
//!
//! A [`Game`] says what becomes of one cell. A universe holds the cells:
//!
//! | Universe | Shape | Cost of a step |
//! |---|---|---|
//! | [`Board`] | a rectangle with dead edges, or a torus | its area |
//! | [`Plane`] | no edges | its live cells |
//! | [`immunity::World`] | a torus whose cells age and resist | its area |
//!
//! With one colour, a plane or a large board steps many cells at once, and spends no time
//! where nothing moves or where all repeats every second generation.
//!
//! Everywhere, `x` grows to the right and `y` downwards. For a single step of
//! a grid you already have, there is [`next_generation`].
//!
//! ```
//! use quadlife::life::{Board, Edges, Game};
//!
//! let mut board = Board::new(40, 20, Game::QUAD.with_decay(true)).with_edges(Edges::Wrap);
//! board.fill_random(0.3, 7);
//! for _ in 0..100 {
//!     board.step();
//! }
//! assert_eq!(board.generation(), 100);
//! println!("{} cells live:\n{board}", board.population());
//! ```

mod board;
mod cell_list;
mod game;
pub mod immunity;
mod level;
mod neighbours;
mod plane;
mod rule;
mod tiles;
mod topology;

pub use board::{Board, next_generation};
pub use game::Game;
pub use level::Level;
pub use neighbours::Edges;
pub use plane::Plane;
pub use rule::{Rule, RuleError};
pub(crate) use topology::{Axis, Topology};
