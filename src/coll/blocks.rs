//! A buffer that holds a block for each member.

use crate::datatype::Buffer;

#[derive(Clone, Debug)]
pub enum Blocks {
    /// Consecutive blocks, each of this many packed bytes.
    Even(Buffer, usize),
    /// The same block for every member.
    Same(Buffer),
    Listed(Vec<Buffer>),
}

impl Blocks {
    /// Stands for an argument that is not significant on this member.
    pub const NONE: Self = Self::Same(Buffer::EMPTY);

    /// Consecutive blocks of these lengths.
    pub fn cut(whole: &Buffer, lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut end = 0;
        let next = |len| {
            end += len;
            whole.slice(end - len, len)
        };
        Self::Listed(lengths.into_iter().map(next).collect())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Buffer {
        match self {
            Self::Even(whole, len) => whole.slice(index * len, *len),
            Self::Same(block) => block.clone(),
            Self::Listed(blocks) => blocks[index].clone(),
        }
    }

    /// The packed bytes of the first `count` blocks.
    #[inline]
    pub(super) fn total(&self, count: usize) -> usize {
        match self {
            Self::Even(_, len) => count * len,
            Self::Same(block) => count * block.len(),
            Self::Listed(blocks) => blocks[..count].iter().map(Buffer::len).sum(),
        }
    }

    /// Copies these blocks into `packed`, one after another.
    pub(super) fn pack(&self, indices: impl Iterator<Item = usize>, packed: &Buffer) {
        self.pair_with(indices, packed, |block, piece| piece.copy_from(block));
    }

    pub(super) fn unpack(&self, indices: impl Iterator<Item = usize>, packed: &Buffer) {
        self.pair_with(indices, packed, Buffer::copy_from);
    }

    fn pair_with(&self, indices: impl Iterator<Item = usize>, packed: &Buffer, copy: impl Fn(&Buffer, &Buffer)) {
        let mut offset = 0;
        for block in indices.map(|index| self.get(index)) {
            copy(&block, &packed.slice(offset, block.len()));
            offset += block.len();
        }
    }
}
