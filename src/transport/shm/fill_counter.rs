//! Lets a reader copy a long payload while its writer is still writing the rest.

use crate::sys::copy;
use crate::sys::sync::{AtomicBool, AtomicU32, Ordering::*, yield_now};
use crate::sys::tuning::{FILL_SLEEP, FILL_SPINS, stretches_to_read};

/// It lies beside the header, where a short payload would.
#[derive(Default)]
#[repr(C)]
pub struct FillCounter {
    filled: AtomicU32,
    is_in_memory: AtomicBool,
}

impl FillCounter {
    pub(super) fn set(&self, filled: usize, is_in_memory: bool) {
        self.is_in_memory.store(is_in_memory, Relaxed);
        self.filled.store(filled as u32, Release);
    }

    /// Copies a written part out of the ring, in the way that is quickest from where it lies.
    ///
    /// # Safety
    /// As for [`copy::bytes`].
    #[allow(unsafe_code)]
    pub unsafe fn read(&self, from: *const u8, to: *mut u8, len: usize) {
        // SAFETY: the three copies have one contract.
        unsafe {
            match stretches_to_read(self.is_in_memory.load(Relaxed)) {
                4 => copy::interleaved::<4>(from, to, len),
                2 => copy::interleaved::<2>(from, to, len),
                _ => copy::bytes(from, to, len),
            }
        }
    }

    /// Waits until more than `done` bytes are there, and says how many. The writer waits for nothing meanwhile.
    pub fn wait_beyond(&self, done: usize) -> usize {
        let mut spins = 0..FILL_SPINS;
        loop {
            // Pairs with the store in `set`.
            let filled = self.filled.load(Acquire) as usize;
            if filled > done {
                return filled;
            }
            match spins.next() {
                _ if cfg!(loom) => yield_now(),
                Some(_) => std::hint::spin_loop(),
                None => std::thread::sleep(FILL_SLEEP),
            }
        }
    }
}
