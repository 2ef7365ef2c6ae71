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
mod game;
pub mod immunity;
mod neighbours;
mod plane;
mod rule;

pub use board::{Board, next_generation};
pub use game::{Game, Level};
pub use neighbours::Edges;
pub use plane::Plane;
pub use rule::{Rule, RuleError};
