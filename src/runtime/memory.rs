//! The memory of `MPI_Alloc_mem`. Peers on this host can map a large block, and so copy it without the kernel.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc};

use super::Runtime;
use crate::base::Result;
use crate::{ensure, error};

const LEAST_SHARED: usize = 64 << 10;
/// Enough for any vector instruction, and keeps two blocks off one cache line.
const LEAST_ALIGNMENT: usize = 64;

impl Runtime {
    /// `alignment` is a power of two.
    pub fn allocate(&self, size: usize, alignment: usize) -> Result<*mut u8> {
        if size >= LEAST_SHARED
            && alignment <= rustix::param::page_size()
            && let Some((address, _)) = self.engine.heap().and_then(|mut heap| heap.allocate(size))
        {
            return Ok(address);
        }
        let no_memory = || error!(ERR_NO_MEM, "there is no memory for {size} bytes");
        let layout = Layout::from_size_align(size.max(1), alignment.max(LEAST_ALIGNMENT)).map_err(|_| no_memory())?;
        // SAFETY: the size is not 0.
        let address = unsafe { alloc(layout) };
        if address.is_null() {
            return Err(no_memory());
        }
        self.private_blocks.borrow_mut().insert(address, layout);
        Ok(address)
    }

    pub fn deallocate(&self, address: *mut u8) -> Result {
        if let Some((block, layout)) = self.private_blocks.borrow_mut().remove_entry(&address) {
            // SAFETY: `allocate` made this block with this layout, and it has not been freed.
            unsafe { dealloc(block, layout) };
            return Ok(());
        }
        let is_freed = address.is_null() || self.engine.heap().is_some_and(|mut heap| heap.free(address));
        ensure!(is_freed, ERR_BASE, "base is {address:p}, which is not a live block from MPI_Alloc_mem");
        Ok(())
    }
}
