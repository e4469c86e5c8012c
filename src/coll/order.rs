//! The one order in which reductions combine their operands: a balanced tree over the ranks, fixed by their number.
//!
//! It is a perfect binary tree over a power of two of *slots*. Each of the first slots is a pair of ranks, and each of
//! the others is one rank. Six ranks give `((0 + 1) + (2 + 3)) + (4 + 5)`. When the ranks divide into runs of a power
//! of two, each run is a subtree, and the tree above the runs is the one for that many ranks.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Order {
    pub slots: usize,
    pairs: usize,
}

impl Order {
    #[inline]
    pub fn of(size: usize) -> Self {
        let slots = 1 << size.ilog2();
        Self { slots, pairs: size - slots }
    }

    #[inline]
    pub fn slot(self, rank: usize) -> usize {
        rank - (rank / 2 + rank % 2).min(self.pairs)
    }

    /// The first rank of a slot.
    #[inline]
    pub fn first(self, slot: usize) -> usize {
        slot + slot.min(self.pairs)
    }

    /// The other rank of this rank's slot.
    #[inline]
    pub fn twin(self, rank: usize) -> Option<usize> {
        (rank < 2 * self.pairs).then_some(rank ^ 1)
    }

    /// The rank that acts for some slots: the root if it is in them, and otherwise their first.
    #[inline]
    pub fn head(self, slots: Range<usize>, root: usize) -> usize {
        if slots.contains(&self.slot(root)) { root } else { self.first(slots.start) }
    }

    /// The widths of the subtrees that are joined at each level, from the bottom up.
    #[inline]
    pub fn widths(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.slots.ilog2()).map(|level| 1 << level)
    }
}

/// The subtree of this width that holds a slot.
#[inline]
pub fn subtree(slot: usize, width: usize) -> Range<usize> {
    let start = slot & !(width - 1);
    start..start + width
}
