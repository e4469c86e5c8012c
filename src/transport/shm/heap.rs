//! Memory that the other ranks of the host can map. A block is named by its offset in the host's file.
//!
//! An offset is never used twice, so a peer's old mapping is merely useless and never needs to be recalled.

use std::collections::BTreeMap;
use std::ops::Range;

use rustix::fs::{FallocateFlags, fallocate};

use super::segment::Segment;
use crate::sys::mapping::Mapping;

/// Blocks start on a multiple of this, which is a multiple of every page size.
pub const GRAIN: u64 = 64 << 10;
/// How many of its peers' buffers a rank keeps mapped.
const VIEWS: usize = 32;

pub struct Heap {
    segment: &'static Segment,
    unused: Range<u64>,
    /// Our blocks, by address.
    blocks: BTreeMap<usize, View>,
    /// Peers' buffers, the latest used first.
    views: Vec<View>,
}

struct View {
    range: Range<u64>,
    mapping: Mapping,
}

impl Heap {
    pub fn new(segment: &'static Segment, rank: u16) -> Self {
        let start = segment.heap_of(rank);
        Self { segment, unused: start..start + segment.heap_share, blocks: BTreeMap::new(), views: Vec::new() }
    }

    /// The address and the offset of a new block of zeros.
    pub fn allocate(&mut self, len: usize) -> Option<(*mut u8, u64)> {
        // The kernel lends a sparse file any amount, so refuse what it would refuse to malloc.
        let system = rustix::system::sysinfo();
        let possible = (system.totalram + system.totalswap) * u64::from(system.mem_unit);
        let size = (len as u64).max(1).checked_next_multiple_of(GRAIN)?;
        if size > possible.min(self.unused.end - self.unused.start) {
            return None;
        }
        let offset = self.unused.start;
        let mapping = self.map(offset, size as usize)?;
        let address = mapping.address();
        self.unused.start += size;
        self.blocks.insert(address as usize, View { range: offset..offset + size, mapping });
        Some((address, offset))
    }

    /// Frees the block that starts at `address`, if there is one.
    pub fn free(&mut self, address: *mut u8) {
        let Some(View { range, .. }) = self.blocks.remove(&(address as usize)) else { return };
        let punch = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        // If this fails, the pages stay until the job ends.
        let _ = fallocate(&self.segment.file, punch, range.start, range.end - range.start);
    }

    /// The offset of these bytes, if they lie in one of our blocks.
    pub fn offset_of(&self, address: *const u8, len: usize) -> Option<u64> {
        let (start, block) = self.blocks.range(..=address as usize).next_back()?;
        let offset = block.range.start.checked_add((address as usize - start) as u64)?;
        (offset.checked_add(len as u64)? <= block.range.end).then_some(offset)
    }

    /// Maps a block of any rank.
    pub fn map(&self, offset: u64, len: usize) -> Option<Mapping> {
        Mapping::new(&self.segment.file, offset, len).ok()
    }

    /// An address for these bytes of any rank's block, good until the next call.
    pub fn view(&mut self, offset: u64, len: usize) -> Option<*mut u8> {
        // Mapping generously lets one view serve the buffers around this one.
        const AROUND: u64 = 64 << 20;
        let end = offset + len as u64;
        match self.views.iter().position(|view| view.range.start <= offset && end <= view.range.end) {
            Some(index) => self.views[..=index].rotate_right(1),
            None => {
                let range = offset / AROUND * AROUND..end.next_multiple_of(AROUND);
                let mapping = self.map(range.start, (range.end - range.start) as usize)?;
                self.views.truncate(VIEWS - 1);
                self.views.insert(0, View { range, mapping });
            }
        }
        let view = &self.views[0];
        Some(view.mapping.address().wrapping_add((offset - view.range.start) as usize))
    }
}
