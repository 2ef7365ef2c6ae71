//! What work costs on this machine, learnt from the work that has been done.

use std::{collections::HashMap, hash::Hash, time::Duration};

use cpu_time::ThreadTime;
use parking_lot::Mutex;

use super::digest;

/// What `work` gives, and the CPU time that it took. Other threads' time does not count.
pub(crate) fn cpu_time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = ThreadTime::now();
    (work(), started.elapsed())
}

/// The mean of about the last [`Mean::SAMPLES`] measurements.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mean {
    value: f64,
    samples: u8,
}

impl Mean {
    const SAMPLES: u8 = 16;

    pub fn add(&mut self, sample: f64) {
        self.samples = (self.samples + 1).min(Self::SAMPLES);
        self.value += (sample - self.value) / f64::from(self.samples);
    }

    pub fn get(self) -> Option<f64> {
        (self.samples > 0).then_some(self.value)
    }
}

/// How large a piece of work is. Pieces of one kind whose guesses lie between the same two powers
/// of two make a class, and each class learns how far off its guesses are.
#[derive(Clone, Copy)]
pub(crate) struct Workload {
    pub(super) class: u64,
    guess: Duration,
}

impl Workload {
    /// There must be few values of `kind`, since each is remembered for good.
    pub fn new(kind: impl Hash, guess: Duration) -> Self {
        let guess = guess.max(Duration::from_nanos(1));
        Self { class: digest((kind, guess.as_nanos().ilog2())), guess }
    }
}

/// For each class, the time measured over the time guessed.
#[derive(Default)]
pub(super) struct Costs(Mutex<HashMap<u64, Mean>>);

impl Costs {
    fn of(&self, workload: Workload) -> Mean {
        self.0.lock().get(&workload.class).copied().unwrap_or_default()
    }

    pub fn estimate(&self, workload: Workload) -> Duration {
        workload.guess.mul_f64(self.of(workload).get().unwrap_or(1.0))
    }

    pub fn is_well_known(&self, workload: Workload) -> bool {
        self.of(workload).samples == Mean::SAMPLES
    }

    pub fn learn(&self, workload: Workload, took: Duration) {
        self.0.lock().entry(workload.class).or_default().add(took.div_duration_f64(workload.guess));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_and_size_learns_how_far_off_its_guesses_are() {
        let (costs, ms) = (Costs::default(), Duration::from_millis);
        costs.learn(Workload::new("svg", ms(10)), ms(80));
        costs.learn(Workload::new("gif", ms(3000)), ms(100));
        let estimate = |kind, guess| costs.estimate(Workload::new(kind, ms(guess))).as_secs_f64();
        for (kind, guess, seconds) in [("svg", 12, 0.096), ("gif", 3000, 0.1), ("gif", 10, 0.01)] {
            assert!((estimate(kind, guess) - seconds).abs() < 1e-6, "{kind} of {guess}");
        }
    }
}
