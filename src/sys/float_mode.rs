//! A thread's floating-point mode: the rounding direction, and whether tiny numbers are flushed to zero.
#![allow(unsafe_code)]

use std::arch::asm;

#[derive(Clone, Copy, Default)]
pub struct FloatMode {
    sse: u32,
    x87: u16,
}

impl FloatMode {
    #[inline]
    pub fn current() -> Self {
        let mut mode = Self::default();
        // SAFETY: the two instructions only store to the two fields.
        unsafe { asm!("stmxcsr [{}]", "fnstcw [{}]", in(reg) &mut mode.sse, in(reg) &mut mode.x87, options(nostack)) };
        mode
    }

    /// Gives this thread the mode.
    pub fn adopt(self) {
        // SAFETY: both words were read from the CPU, and the only arithmetic that follows is on users' data.
        unsafe { asm!("ldmxcsr [{}]", "fldcw [{}]", in(reg) &self.sse, in(reg) &self.x87, options(nostack)) };
    }
}
