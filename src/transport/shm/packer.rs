//! Writing long payloads into a ring by whichever kind of store is quicker for this peer.
//!
//! Between cores that share a cache, ordinary stores win by about two to one. Between cores that do not, each of them
//! must first take its line back from the reader, and stores that go straight to memory win by more than that. No file
//! tells which holds, least of all in a virtual machine, whose cores move. So the writer times its copies, and now and
//! then tries the other kind.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use crate::datatype::Buffer;
use crate::sys::copy;

/// Shorter payloads cannot be timed, and do not repay a trip through memory.
pub const LONG_PAYLOAD: usize = 4 << 10;
/// Of each so many payloads, the last few go the way that is thought to be slower.
const ROUND: u32 = 192;
const TRIALS: u32 = 3;
/// The ticks per KiB that streaming must save the writer, because it makes the reader fetch from memory.
const READER_PENALTY: u64 = 160;

#[derive(Default)]
pub struct Packer {
    streaming: bool,
    count: u32,
    /// The ticks per KiB of the last few ordinary copies, and of the last few streaming ones.
    costs: [[u32; TRIALS as usize]; 2],
}

impl Packer {
    /// # Safety
    /// `to` has room for the buffer's bytes.
    #[inline(never)]
    pub unsafe fn pack(&mut self, buffer: &Buffer, to: *mut u8) {
        let len = buffer.len();
        self.count = (self.count + 1) % ROUND;
        let streaming = self.streaming != (self.count >= ROUND - TRIALS);
        let start = copy::ticks();
        // SAFETY: the caller's promise.
        unsafe { if streaming { pack_streaming(buffer, to) } else { buffer.pack(0, to, len) } };
        let cost = copy::ticks().wrapping_sub(start) / (len as u64 >> 10);
        self.costs[usize::from(streaming)][(self.count % TRIALS) as usize] = cost as u32;
        if self.count == ROUND - 1 {
            // The least of each, since an interrupt or a page fault only ever adds.
            let [ordinary, streamed] = self.costs.map(|costs| u64::from(costs.into_iter().min().unwrap_or(0)));
            self.streaming = ordinary > streamed + READER_PENALTY;
        }
    }
}

unsafe fn pack_streaming(buffer: &Buffer, to: *mut u8) {
    let len = buffer.len();
    // SAFETY: the caller's promise. `stage` has room for each part, and is written before it is read.
    unsafe {
        match buffer.contiguous() {
            Some(address) => copy::streaming(address, to, len),
            None => {
                let mut stage = MaybeUninit::<[u8; LONG_PAYLOAD]>::uninit();
                for at in (0..len).step_by(LONG_PAYLOAD) {
                    let part = LONG_PAYLOAD.min(len - at);
                    buffer.pack(at, stage.as_mut_ptr().cast(), part);
                    copy::streaming(stage.as_ptr().cast(), to.add(at), part);
                }
            }
        }
    }
    copy::finish_streaming();
}
