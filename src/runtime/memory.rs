//! The memory of `MPI_Alloc_mem`. Peers on this host can map it, and so reach it without the kernel or a message.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc};

use rustc_hash::FxHashMap;

use super::Runtime;
use crate::base::Result;
use crate::error;
use crate::transport::shm::{GRAIN, Heap};

/// Enough for any vector instruction, and keeps two blocks off one cache line.
const LEAST_ALIGNMENT: usize = 64;
/// A block of the heap costs a mapping, so short ones are cut from one of this length.
const SHEET: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Blocks {
    live: FxHashMap<*mut u8, Source>,
    /// Cuttings that are not in use, by their length, which is a power of two.
    spare: FxHashMap<usize, Vec<*mut u8>>,
}

enum Source {
    Heap,
    Cutting(usize),
    /// The heap is missing or full, or cannot give the alignment.
    Private(Layout),
}

impl Runtime {
    /// `alignment` is a power of two.
    pub fn allocate(&self, size: usize, alignment: usize) -> Result<*mut u8> {
        let mut blocks = self.blocks.borrow_mut();
        let layout = Layout::from_size_align(size.max(1), alignment.max(LEAST_ALIGNMENT)).ok();
        let block = layout.and_then(|layout| {
            // SAFETY: the size is not 0.
            let private = || Some((unsafe { alloc(layout) }, Source::Private(layout))).filter(|it| !it.0.is_null());
            self.engine.heap().and_then(|mut heap| blocks.share(&mut heap, layout)).or_else(private)
        });
        let (address, source) = block.ok_or_else(|| error!(ERR_NO_MEM, "there is no memory for {size} bytes"))?;
        blocks.live.insert(address, source);
        Ok(address)
    }

    pub fn deallocate(&self, address: *mut u8) -> Result {
        let mut blocks = self.blocks.borrow_mut();
        match blocks.live.remove_entry(&address) {
            Some((block, Source::Heap)) => self.engine.heap().into_iter().for_each(|mut heap| heap.free(block)),
            Some((block, Source::Cutting(len))) => blocks.spare.entry(len).or_default().push(block),
            // SAFETY: `allocate` made this block with this layout, and it has not been freed.
            Some((block, Source::Private(layout))) => unsafe { dealloc(block, layout) },
            None if address.is_null() => {}
            None => return Err(error!(ERR_BASE, "base is {address:p}, which is not a live block from MPI_Alloc_mem")),
        }
        Ok(())
    }
}

impl Blocks {
    fn share(&mut self, heap: &mut Heap, layout: Layout) -> Option<(*mut u8, Source)> {
        if layout.align() > rustix::param::page_size() {
            return None;
        } else if layout.size() >= GRAIN as usize {
            return Some((heap.allocate(layout.size())?.0, Source::Heap));
        }
        let len = layout.pad_to_align().size().next_power_of_two();
        let spare = self.spare.entry(len).or_default();
        if spare.is_empty() {
            let (sheet, _) = heap.allocate(SHEET)?;
            spare.extend((0..SHEET).step_by(len).rev().map(|at| sheet.wrapping_add(at)));
        }
        Some((spare.pop()?, Source::Cutting(len)))
    }
}
