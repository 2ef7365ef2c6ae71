//! The immunity world: Life on a torus for things that fail slowly.
//!
//! Where classic Life kills a cell at once, here it is *degrading* for as long
//! as its immunity lasts, and may recover. Cells also age.
//!
//! - At birth a cell draws two immunities from 0 to the maximum: one against
//!   under-population (fewer than two neighbours) and one against
//!   over-population (more than three).
//! - Each step under a stress takes one from that immunity, and the cell dies
//!   in the step that leaves it at 0.
//! - With recovery on, each healthy step gives one of each back, up to what
//!   the cell was born with.
//! - A live cell dies in the step that brings it to the maximum age.
//! - A dead cell is born with three neighbours or, once it has been dead for
//!   the maximum age, when the procreation function says so.
//!
//! ```
//! use quadlife::life::immunity::{Change, World};
//!
//! let mut world = World::new("rack", 8, 8).with_max_immunity(5).with_seed(1);
//! world.set_alive(3, 3, true);
//! world.set_name(3, 3, "db-1");
//! let events = world.listen(16);
//!
//! while world.population() > 0 {
//!     world.step();
//! }
//! let death = events.try_recv().expect("a lone cell dies");
//! assert_eq!(death.name.as_deref(), Some("db-1"));
//! assert_eq!(death.change, Change::DiedOfUnderpopulation);
//! ```

mod cell;
mod change;
mod events;
mod world;

pub use cell::{Cell, Immunity};
pub use change::Change;
pub use events::{Event, Listener};
pub use world::World;
