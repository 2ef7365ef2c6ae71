//! GIF's LZW, over runs instead of pixels.
//!
//! LZW looks for the longest table entry that the coming pixels spell, one
//! pixel at a time. Within a run, the entries it passes are always some entry
//! followed by 1, 2, 3… pixels of the run's ink. So for each entry and ink, the
//! table keeps that *chain* of codes in order, and a run of `n` pixels is one
//! look-up: the chain's `n`th code. If the chain is shorter, its last code is
//! written, the chain grows by one, and the rest of the run starts from nothing.
//!
//! The codes are those of the per-pixel algorithm. Only the moment to clear a
//! full table is a choice, which [`Pace`] makes.

use std::cell::RefCell;

use crate::picture::Run;

const CODES: usize = 4096;

/// A slice of `Table::links`, with room up to the next power of two.
#[derive(Clone, Copy, Default)]
struct Chain {
    start: u16,
    length: u16,
}

#[derive(Default)]
struct Table {
    /// Indexed by `code << depth | ink`. The clear code stands for the empty string.
    chains: Vec<Chain>,
    /// Doubling leaves at most four links for each code, so `u16` reaches them all.
    links: Vec<u16>,
    depth: u32,
    next_code: usize,
}

impl Table {
    fn reset(&mut self, depth: u32) {
        let inks = 1 << depth;
        (self.depth, self.next_code) = (depth, inks + 2);
        self.chains.resize(self.chains.len().max(CODES << depth), Chain::default());
        self.chains[..self.next_code << depth].fill(Chain::default());
        self.links.clear();
        for ink in 0..inks {
            self.chains[inks << depth | ink] = Chain { start: ink as u16, length: 1 };
            self.links.push(ink as u16);
        }
    }

    /// The code of `base` followed by `pixels` of the chain's ink.
    fn follow(&self, base: usize, chain: Chain, pixels: usize) -> usize {
        pixels
            .checked_sub(1)
            .map_or(base, |link| self.links[usize::from(chain.start) + link].into())
    }

    /// Gives the next code to one more pixel at the end of a chain.
    fn extend(&mut self, slot: usize) {
        let chain = &mut self.chains[slot];
        let (start, length) = (usize::from(chain.start), usize::from(chain.length));
        if length == 0 || length.is_power_of_two() {
            let moved = self.links.len();
            self.links.extend_from_within(start..start + length);
            self.links.resize(moved + (2 * length).max(1), 0);
            chain.start = moved as u16;
        }
        self.links[usize::from(chain.start) + length] = self.next_code as u16;
        chain.length += 1;
        self.chains[self.next_code << self.depth..][..1 << self.depth].fill(Chain::default());
        self.next_code += 1;
    }
}

/// Pixels per code since the table was cleared, and lately. A full table is
/// kept for as long as it does half as well as it has on average.
struct Pace {
    start: usize,
    position: usize,
    codes: usize,
    /// A decaying sum over about `RECENT` codes.
    recent: usize,
}

impl Pace {
    const RECENT: usize = 32;

    fn from(start: usize) -> Self {
        Self { start, position: start, codes: 0, recent: 0 }
    }

    /// Notes a code that ends at this pixel.
    fn record(&mut self, position: usize) {
        self.recent = self.recent - self.recent / Self::RECENT + (position - self.position);
        (self.position, self.codes) = (position, self.codes + 1);
    }

    fn has_dropped(&self) -> bool {
        self.recent * self.codes * 2 < (self.position - self.start) * Self::RECENT
    }
}

struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl Bits {
    /// Writes a code as wide as the table's newest, which is what the decoder expects.
    fn write(&mut self, code: usize, table: &Table) {
        self.pending |= (code as u64) << self.count;
        self.count += (table.next_code - 1).ilog2() + 1;
        if self.count >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.count -= 32;
        }
    }
}

/// A frame's image data: the minimum code size, then the codes.
pub(super) fn compress(runs: &[Run]) -> Vec<u8> {
    thread_local! {
        // One table a thread, so that a viewer holds none between ticks.
        static TABLE: RefCell<Table> = RefCell::default();
    }
    let depth = runs.iter().fold(3, |inks, run| inks | run.ink.0).ilog2() + 1;
    let clear = 1 << depth;
    let mut bits = Bits { bytes: Vec::with_capacity(runs.len() + 16), pending: 0, count: 0 };
    bits.bytes.push(depth as u8);
    TABLE.with_borrow_mut(|table| {
        table.reset(depth);
        bits.write(clear, table);
        let (mut matched, mut position, mut pace) = (clear, 0, Pace::from(0));
        for run in runs {
            let mut pixels = run.length as usize;
            position += pixels;
            loop {
                let slot = matched << depth | usize::from(run.ink.0);
                let chain = table.chains[slot];
                let known = usize::from(chain.length);
                if pixels <= known {
                    matched = table.follow(matched, chain, pixels);
                    break;
                }
                bits.write(table.follow(matched, chain, known), table);
                pace.record(position - pixels + known);
                if table.next_code < CODES {
                    table.extend(slot);
                } else if pace.has_dropped() {
                    bits.write(clear, table);
                    table.reset(depth);
                    pace = Pace::from(pace.position);
                }
                (matched, pixels) = (clear, pixels - known);
            }
        }
        bits.write(matched, table);
        // The decoder makes an entry for that last code too, which can widen the end code.
        table.next_code = (table.next_code + 1).min(CODES);
        bits.write(clear + 1, table);
    });
    bits.bytes.extend(&bits.pending.to_le_bytes()[..bits.count.div_ceil(8) as usize]);
    bits.bytes
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use weezl::{BitOrder, decode::Decoder};

    use super::*;
    use crate::picture::{Ink, Raster};

    /// Checks the codes with weezl, which insists on the end code. Gives their size.
    fn round_trip(runs: impl IntoIterator<Item = (u8, usize)>) -> usize {
        let mut raster = Raster::new(0, 0);
        runs.into_iter().for_each(|(ink, length)| raster.push(Ink(ink), length));
        let data = compress(&raster.runs);
        let decoded = Decoder::new(BitOrder::Lsb, data[0]).decode(&data[1..]).unwrap();
        assert!(decoded == raster.pixels(), "the pixels differ");
        data.len()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_independent_decoder_reads_any_runs(
            runs in (2..=16u8, 2..300usize).prop_flat_map(|(inks, longest)| {
                prop::collection::vec((0..inks, 1..longest), 1..3000)
            }),
        ) {
            round_trip(runs);
        }
    }

    #[test]
    fn data_may_end_at_every_change_of_code_width_and_around_a_full_table() {
        let mut random = oorandom::Rand32::new(1);
        let noise: Vec<_> = (0..10_000).map(|_| (random.rand_range(0..16) as u8, 1)).collect();
        let sizes: Vec<_> =
            (1..noise.len()).map(|end| round_trip(noise[..end].iter().copied())).collect();
        // Filling the table takes under 5,700 bytes.
        assert!(sizes.last() > Some(&5700));
    }

    #[test]
    fn a_full_table_is_cleared_once_it_stops_paying() {
        let stripes = (0..100_000).map(|stripe| (stripe as u8 % 2, 1));
        // The table that one long run leaves would spend 12 bits on each stripe.
        assert!(round_trip([(3, 9_000_000)].into_iter().chain(stripes)) < 8000);
    }

    #[test]
    fn one_run_can_fill_the_table() {
        assert!(round_trip([(3, 9_000_000), (1, 1), (3, 5000)]) > 5700);
    }
}
