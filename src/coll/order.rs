//! The one order in which reductions combine their operands: a balanced tree over the ranks, fixed by their number.
//!
//! It is a perfect binary tree over a power of two of *leaves*. Each of the first leaves is a pair of ranks, and each of
//! the others is one rank. Six ranks give `((0 + 1) + (2 + 3)) + (4 + 5)`. When the ranks divide into runs of a power
//! of two, each run is a subtree, and the tree above the runs is the one for that many ranks.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Order {
    pub leaves: usize,
    pairs: usize,
}

impl Order {
    #[inline]
    pub fn of(size: usize) -> Self {
        let leaves = 1 << size.ilog2();
        Self { leaves, pairs: size - leaves }
    }

    #[inline]
    pub fn leaf(self, rank: usize) -> usize {
        rank - (rank / 2 + rank % 2).min(self.pairs)
    }

    /// The first rank of a leaf.
    #[inline]
    pub fn first(self, leaf: usize) -> usize {
        leaf + leaf.min(self.pairs)
    }

    /// The other rank of this rank's leaf, if that is a pair.
    #[inline]
    pub fn partner(self, rank: usize) -> Option<usize> {
        (rank < 2 * self.pairs).then_some(rank ^ 1)
    }

    /// The rank that acts for some leaves: the root if it is in them, and otherwise their first.
    #[inline]
    pub fn head(self, leaves: Range<usize>, root: usize) -> usize {
        if leaves.contains(&self.leaf(root)) { root } else { self.first(leaves.start) }
    }

    /// Whether two subtrees, given as ranges of ranks, are the halves of a larger one.
    pub fn are_siblings(self, left: &Range<usize>, right: &Range<usize>) -> bool {
        let (start, end) = (self.leaf(left.start), self.leaf(right.end - 1) + 1);
        left.end == right.start
            && (self.first(start), self.first(end)) == (left.start, right.end)
            && (end - start).is_power_of_two()
            && start.is_multiple_of(end - start)
    }

    /// The widths of the subtrees that are joined at each level, from the bottom up.
    #[inline]
    pub fn widths(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.leaves.ilog2()).map(|level| 1 << level)
    }
}

/// The subtree of this width that holds a leaf.
#[inline]
pub fn subtree(leaf: usize, width: usize) -> Range<usize> {
    let start = leaf & !(width - 1);
    start..start + width
}
