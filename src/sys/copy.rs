//! Copies that `memcpy` does not do well, and a clock cheap enough to time a copy with.
#![allow(unsafe_code)]

use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128, _rdtsc};

const LINE: usize = 64;
pub const SHORT: usize = 32;

/// `memmove`, around a trap. The C library copies long runs with `rep movsb`, which AMD's CPUs run twenty times slower
/// when the destination is a few bytes further into its page than the source, as a block from `malloc` is than a ring.
///
/// # Safety
/// As for `ptr::copy`.
#[inline]
pub unsafe fn bytes(from: *const u8, to: *mut u8, len: usize) {
    /// The C library uses vectors up to this length.
    const VECTORS: usize = 2048;
    #[inline(never)]
    unsafe fn in_parts(from: *const u8, to: *mut u8, len: usize) {
        // SAFETY: the caller's promise, and no part overwrites what a later one reads.
        (0..len).step_by(VECTORS).for_each(|at| unsafe { to.add(at).copy_from(from.add(at), VECTORS.min(len - at)) });
    }
    let ahead = to.addr().wrapping_sub(from.addr());
    // SAFETY: the caller's promise.
    unsafe {
        if len > VECTORS && !ahead.is_multiple_of(32) && ahead >= len {
            in_parts(from, to, len)
        } else {
            to.copy_from(from, len)
        }
    }
}

/// Copies at most [`SHORT`] bytes without a call, as two moves that may overlap.
///
/// # Safety
/// As for `ptr::copy_nonoverlapping`.
#[inline(always)]
pub unsafe fn short(from: *const u8, to: *mut u8, len: usize) {
    #[inline(always)]
    unsafe fn ends<const WIDTH: usize>(from: *const u8, to: *mut u8, len: usize) {
        // SAFETY: the caller's promise, and `WIDTH <= len`.
        unsafe {
            to.copy_from_nonoverlapping(from, WIDTH);
            to.add(len - WIDTH).copy_from_nonoverlapping(from.add(len - WIDTH), WIDTH);
        }
    }
    debug_assert!(len <= SHORT);
    // SAFETY: the caller's promise.
    unsafe {
        match len {
            8..=16 => ends::<8>(from, to, len),
            4..8 => ends::<4>(from, to, len),
            17.. => ends::<16>(from, to, len),
            2..4 => ends::<2>(from, to, len),
            1 => ends::<1>(from, to, len),
            0 => {}
        }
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
            for part in 0..4 {
                _mm_stream_si128(to.add(part), _mm_loadu_si128(from.add(part)));
            }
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

/// Starts to take a cache line that is about to be written from the core that has it.
#[inline(always)]
pub fn prefetch_to_write<T>(line: *const T) {
    // SAFETY: a prefetch never faults, and a CPU that lacks the instruction ignores it.
    unsafe { std::arch::asm!("prefetchw [{}]", in(reg) line, options(nostack, readonly, preserves_flags)) };
}
