//! Copies that `memcpy` does not do well, and a clock cheap enough to time a copy with.
#![allow(unsafe_code)]

use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128, _rdtsc};

const LINE: usize = 64;

/// Copies at most 32 bytes without a call, as two moves that may overlap.
///
/// # Safety
/// As for `ptr::copy_nonoverlapping`.
#[inline(always)]
pub unsafe fn short(from: *const u8, to: *mut u8, len: usize) {
    let ends = |width: usize| {
        // SAFETY: the caller's promise, and `width <= len`.
        [0, len - width].into_iter().for_each(|at| unsafe { to.add(at).copy_from_nonoverlapping(from.add(at), width) })
    };
    debug_assert!(len <= 32);
    match len {
        8..=16 => ends(8),
        4..8 => ends(4),
        17.. => ends(16),
        2..4 => ends(2),
        1 => ends(1),
        0 => {}
    }
}

/// Copies with stores that go to memory without fetching the lines that they replace. Another core sees them in order
/// only after [`finish_streaming`].
///
/// # Safety
/// As for `ptr::copy_nonoverlapping`.
#[inline]
pub unsafe fn streaming(from: *const u8, to: *mut u8, len: usize) {
    let head = to.align_offset(LINE).min(len);
    let tail = len - (len - head) % LINE;
    // SAFETY: the caller's promise; the stores in the loop are aligned.
    unsafe {
        to.copy_from_nonoverlapping(from, head);
        for at in (head..tail).step_by(LINE) {
            let (from, to) = (from.add(at).cast::<__m128i>(), to.add(at).cast::<__m128i>());
            let line = [0, 1, 2, 3].map(|part| _mm_loadu_si128(from.add(part)));
            (0..4).for_each(|part| _mm_stream_si128(to.add(part), line[part]));
        }
        to.add(tail).copy_from_nonoverlapping(from.add(tail), len - tail);
    }
}

#[inline]
pub fn finish_streaming() {
    // SAFETY: every x86-64 CPU has the instruction.
    unsafe { _mm_sfence() };
}

/// The time, in a unit of the CPU's own.
#[inline]
pub fn ticks() -> u64 {
    // SAFETY: as above.
    unsafe { _rdtsc() }
}
