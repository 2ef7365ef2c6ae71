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

use std::{cell::RefCell, hint::select_unpredictable};

use crate::art::picture::Run;

const CODES: usize = 4096;
/// A chain's room starts at this, and grows by this factor.
const GROWTH: u16 = 4;

/// A slice of `Table::links`. Aligned, so that it is read and written as one word.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Chain {
    start: u16,
    length: u16,
}

/// For inks below `INKS`, a power of two. The clear code is `INKS`, and stands for the empty string.
struct Table<const INKS: usize> {
    /// By code and ink.
    chains: Box<[[Chain; INKS]; CODES]>,
    /// Growing leaves under six links for each code, so `u16` reaches them all.
    links: Box<[u16; 1 << 16]>,
    next_link: u16,
    next_code: usize,
}

fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("it has N items"))
}

impl<const INKS: usize> Table<INKS> {
    const EMPTY: [Chain; INKS] = [Chain { start: 0, length: 0 }; INKS];

    fn new() -> Self {
        Self { chains: boxed(Self::EMPTY), links: boxed(0), next_link: 0, next_code: 0 }
    }

    fn reset(&mut self) {
        (self.next_link, self.next_code) = (INKS as u16 * GROWTH, INKS + 2);
        self.chains[..INKS].fill(Self::EMPTY);
        for ink in 0..INKS {
            self.chains[INKS][ink] = Chain { start: ink as u16 * GROWTH, length: 1 };
            self.links[ink * usize::from(GROWTH)] = ink as u16;
        }
    }

    /// The code of `base` followed by `pixels` of the chain's ink.
    fn follow(&self, base: usize, chain: Chain, pixels: u16) -> usize {
        let link = self.links[usize::from((chain.start + pixels).wrapping_sub(1))];
        select_unpredictable(pixels == 0, base, link.into())
    }

    /// Gives the next code to one more pixel at the end of a chain.
    fn extend(&mut self, base: usize, ink: usize) {
        let Chain { mut start, length } = self.chains[base][ink];
        if matches!(length, 4 | 16 | 64 | 256 | 1024) {
            self.links.copy_within(
                usize::from(start)..usize::from(start + length),
                self.next_link.into(),
            );
            (start, self.next_link) = (self.next_link, self.next_link + length * GROWTH);
        }
        start = select_unpredictable(length == 0, self.next_link, start);
        self.next_link += GROWTH * u16::from(length == 0);
        self.links[usize::from(start + length)] = self.next_code as u16;
        self.chains[base][ink] = Chain { start, length: length + 1 };
        self.chains[self.next_code] = Self::EMPTY;
        self.next_code += 1;
    }

    fn compress(&mut self, runs: &[Run]) -> Vec<u8> {
        let mut bits =
            Bits { bytes: Vec::with_capacity(2 * runs.len() + 16), pending: 0, count: 0 };
        bits.bytes.push(INKS.ilog2() as u8);
        self.reset();
        bits.write(INKS, self.next_code);
        let (mut matched, mut position, mut pace) = (INKS, 0, Pace::from(0));
        for run in runs {
            let (ink, mut pixels) = (usize::from(run.ink.0), run.length as usize);
            position += pixels;
            loop {
                let chain = self.chains[matched][ink];
                if pixels <= chain.length.into() {
                    matched = self.follow(matched, chain, pixels as u16);
                    break;
                }
                bits.write(self.follow(matched, chain, chain.length), self.next_code);
                pixels -= usize::from(chain.length);
                pace.record(position - pixels);
                if self.next_code < CODES {
                    self.extend(matched, ink);
                } else if pace.has_dropped() {
                    bits.write(INKS, self.next_code);
                    self.reset();
                    pace = Pace::from(pace.position);
                }
                matched = INKS;
            }
        }
        bits.write(matched, self.next_code);
        // The decoder makes an entry for that last code too, which can widen the end code.
        bits.write(INKS + 1, (self.next_code + 1).min(CODES));
        bits.bytes.extend((bits.count > 0).then_some(bits.pending as u8));
        bits.bytes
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
    pending: u32,
    count: u32,
}

impl Bits {
    /// Writes a code as wide as the table's newest, which is what the decoder expects.
    #[inline]
    fn write(&mut self, code: usize, next_code: usize) {
        self.pending |= (code as u32) << self.count;
        self.count += (next_code - 1).ilog2() + 1;
        // Writing too much and taking some back is quicker than a branch.
        let whole = self.bytes.len() + self.count as usize / 8;
        self.bytes.extend(self.pending.to_le_bytes());
        self.bytes.truncate(whole);
        (self.pending, self.count) = (self.pending >> (self.count & !7), self.count % 8);
    }
}

/// A frame's image data: the minimum code size, then the codes.
pub(super) fn compress(runs: &[Run]) -> Vec<u8> {
    // Tables belong to threads, so that a viewer holds none between ticks.
    thread_local! {
        static FOR_4: RefCell<Table<4>> = RefCell::new(Table::new());
        static FOR_8: RefCell<Table<8>> = RefCell::new(Table::new());
        static FOR_16: RefCell<Table<16>> = RefCell::new(Table::new());
        static FOR_32: RefCell<Table<32>> = RefCell::new(Table::new());
        static FOR_64: RefCell<Table<64>> = RefCell::new(Table::new());
    }
    match runs.iter().fold(0, |inks, run| inks | run.ink.0) {
        0..4 => FOR_4.with_borrow_mut(|table| table.compress(runs)),
        4..8 => FOR_8.with_borrow_mut(|table| table.compress(runs)),
        8..16 => FOR_16.with_borrow_mut(|table| table.compress(runs)),
        16..32 => FOR_32.with_borrow_mut(|table| table.compress(runs)),
        _ => FOR_64.with_borrow_mut(|table| table.compress(runs)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use weezl::{BitOrder, decode::Decoder};

    use super::*;
    use crate::art::picture::{Ink, Raster};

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
            runs in (2..=32u8, 2..300usize).prop_flat_map(|(inks, longest)| {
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
