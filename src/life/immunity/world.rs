//! The torus of ageing cells, and its step.

use std::fmt;

use oorandom::Rand32;

use super::{Cell, Change, Immunity, Listener, events::Outlets};
use crate::life::{Edges, Level, neighbours::survey};

type Procreation = Box<dyn FnMut(&Cell) -> bool + Send>;
type Observer = Box<dyn FnMut(&World) + Send>;

/// A named torus whose cells age, resist stress and recover. The
/// [module's page](super) has the rules.
///
/// It prints as a heading and rows of `o` (alive), `x` (degrading) and `.` (dead).
///
/// ```
/// use quadlife::life::immunity::World;
///
/// let mut world = World::new("pond", 4, 4).with_max_age(3);
/// for (x, y) in [(1, 1), (2, 1), (1, 2), (2, 2)] {
///     world.set_alive(x, y, true);
/// }
/// world.step();
/// assert_eq!(world.to_string(), "pond: age 1, 4 alive\n....\n.oo.\n.oo.\n....\n");
/// world.step();
/// world.step();
/// assert_eq!(world.population(), 0); // even a block grows old
/// ```
pub struct World {
    name: String,
    width: usize,
    height: usize,
    cells: Vec<Cell>,
    age: u64,
    max_age: u64,
    max_immunity: u8,
    recovery: bool,
    random: Rand32,
    procreation: Option<Procreation>,
    observer: Option<Observer>,
    outlets: Outlets,
}

impl World {
    /// An empty world with no immunity, no age limit, no recovery and seed 0,
    /// which is classic Life on a torus.
    ///
    /// # Panics
    /// If `width × height` cells cannot be addressed.
    pub fn new(name: impl Into<String>, width: usize, height: usize) -> Self {
        let cells = (0..width.saturating_mul(height)).map(|i| Cell::dead(i % width, i / width));
        Self {
            name: name.into(),
            width,
            height,
            cells: cells.collect(),
            age: 0,
            max_age: 0,
            max_immunity: 0,
            recovery: false,
            random: Rand32::new(0),
            procreation: None,
            observer: None,
            outlets: Outlets::default(),
        }
    }

    /// The age at which a live cell dies and a dead one may procreate. With 0, neither happens.
    #[must_use]
    pub fn with_max_age(self, max_age: u64) -> Self {
        Self { max_age, ..self }
    }

    /// The most immunity that a cell born from now on can draw.
    #[must_use]
    pub fn with_max_immunity(self, max_immunity: u8) -> Self {
        Self { max_immunity, ..self }
    }

    /// Seeds the draws. The same seed and calls give the same run on every machine.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { random: Rand32::new(seed), ..self }
    }

    /// Switches recovery on or off for the steps to come.
    pub fn set_recovery(&mut self, recovery: bool) {
        self.recovery = recovery;
    }

    /// Sets the function that each step asks whether a cell is born that has
    /// been dead for the maximum age or longer and lacks three neighbours.
    pub fn set_procreation(&mut self, procreate: impl FnMut(&Cell) -> bool + Send + 'static) {
        self.procreation = Some(Box::new(procreate));
    }

    /// Sets the function that runs at the end of each step.
    pub fn on_step(&mut self, observe: impl FnMut(&Self) + Send + 'static) {
        self.observer = Some(Box::new(observe));
    }

    /// Opens a channel that gets every birth and death from now on, and holds
    /// `capacity` of them (at least one). When it is full, new events are
    /// dropped and counted: the world never waits.
    pub fn listen(&mut self, capacity: usize) -> Listener {
        self.outlets.add(capacity)
    }

    /// The world's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of steps taken.
    pub fn age(&self) -> u64 {
        self.age
    }

    /// The number of live cells, degrading ones included.
    pub fn population(&self) -> usize {
        self.cells.iter().filter(|cell| cell.is_alive()).count()
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// A cell, or `None` outside the world.
    pub fn cell(&self, x: usize, y: usize) -> Option<&Cell> {
        self.index(x, y).map(|index| &self.cells[index])
    }

    /// Gives birth to a dead cell or kills a live one. Outside the world, or
    /// for a cell that is that way already, nothing happens.
    pub fn set_alive(&mut self, x: usize, y: usize, alive: bool) {
        if let Some(index) = self.index(x, y).filter(|&i| self.cells[i].is_alive() != alive) {
            self.apply(index, if alive { Change::SetAlive } else { Change::SetDead });
        }
    }

    /// Names a cell. Outside the world, nothing happens.
    pub fn set_name(&mut self, x: usize, y: usize, name: &str) {
        if let Some(index) = self.index(x, y) {
            self.cells[index].name = Some(name.into());
        }
    }

    /// Advances all cells at once.
    pub fn step(&mut self) {
        self.age += 1;
        let before: Vec<Level> = self.cells.iter().map(|cell| cell.is_alive().into()).collect();
        let mut index = 0;
        survey(&before, self.width, Edges::Wrap, |_, neighbours| {
            if let Some(change) = self.live_one_step(index, neighbours.alive()) {
                self.apply(index, change);
            }
            index += 1;
        });
        if let Some(mut observe) = self.observer.take() {
            observe(self);
            self.observer = Some(observe);
        }
    }

    fn live_one_step(&mut self, index: usize, neighbours: u8) -> Option<Change> {
        let cell = &mut self.cells[index];
        cell.age += 1;
        let old = self.max_age > 0 && cell.age >= self.max_age;
        match (cell.is_alive(), old) {
            (true, true) => Some(Change::DiedOfAge),
            (true, false) => cell.endure(neighbours, self.recovery),
            (false, _) if neighbours == 3 => Some(Change::Born),
            (false, true) => self.procreation.as_mut()?(cell).then_some(Change::Procreated),
            (false, false) => None,
        }
    }

    fn apply(&mut self, index: usize, change: Change) {
        let cell = &mut self.cells[index];
        if change.is_birth() {
            let mut draw = || self.random.rand_range(0..u32::from(self.max_immunity) + 1) as u8;
            cell.be_born(Immunity { under: draw(), over: draw() });
        } else {
            cell.die();
        }
        self.outlets.send(cell, change, self.age);
    }

    fn index(&self, x: usize, y: usize) -> Option<usize> {
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: age {}, {} alive", self.name, self.age, self.population())?;
        let mark = |cell: &Cell| match (cell.is_alive(), cell.is_degrading()) {
            (false, _) => '.',
            (true, false) => 'o',
            (true, true) => 'x',
        };
        let mut rows = self.cells.chunks(self.width.max(1));
        rows.try_for_each(|row| writeln!(f, "{}", row.iter().map(mark).collect::<String>()))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("name", &self.name)
            .field("size", &(self.width, self.height))
            .field("age", &self.age)
            .finish_non_exhaustive()
    }
}
