//! The words that guard one rank's part of a window. All zero is their initial state.
//!
//! Origins that have mapped them use them directly, and the rank's service uses them for all the others. So there is
//! one lock and one way to be atomic, whichever path each origin takes.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::*};

/// The spins after which the holder of the guard is taken to have lost its core.
const SPINS_BEFORE_YIELD: u32 = 200;

#[repr(C)]
pub struct Control {
    pub lock: TicketLock,
    pub guard: Guard,
}

/// The lock of `MPI_Win_lock`. It serves requests in order, so neither mode starves the other.
#[repr(C, align(128))]
pub struct TicketLock {
    /// Both hold a count for each mode.
    requests: AtomicU64,
    releases: AtomicU64,
    /// How many threads watch `releases`, and so must be woken.
    pub watchers: AtomicU32,
    /// The service holds tickets for origins that cannot watch, and so must be told of a release.
    pub has_queue: AtomicBool,
}

/// What a request adds to the counts. The exclusive count is the low half, which a carry can then never disturb.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
pub enum LockMode {
    Exclusive = 1,
    Shared = 1 << 32,
}

#[derive(Clone, Copy)]
pub struct Ticket {
    mode: LockMode,
    earlier: u64,
}

/// All orderings are sequential: a waiter says so and then looks at `releases`, and a holder does the reverse.
impl TicketLock {
    #[inline]
    pub fn request(&self, mode: LockMode) -> Ticket {
        Ticket { mode, earlier: self.requests.fetch_add(mode as u64, SeqCst) }
    }

    #[inline]
    pub fn is_granted(&self, ticket: Ticket) -> bool {
        let releases = self.releases.load(SeqCst);
        match ticket.mode {
            LockMode::Exclusive => releases == ticket.earlier,
            LockMode::Shared => releases as u32 == ticket.earlier as u32,
        }
    }

    #[inline]
    pub fn release(&self, mode: LockMode) {
        self.releases.fetch_add(mode as u64, SeqCst);
    }
}

/// Makes accumulation atomic. It costs one locked instruction, as an atomic addition would, yet serves every type
/// and alignment and lets long arrays use vector instructions. Its holder never waits for anything.
#[repr(C, align(128))]
pub struct Guard(AtomicBool);

pub struct Held<'a>(&'a AtomicBool);

impl Drop for Held<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(false, Release);
    }
}

impl Guard {
    #[inline(always)]
    pub fn hold(&self) -> Held<'_> {
        // Pairs with the store of the last holder.
        while self.0.swap(true, Acquire) {
            self.wait();
        }
        Held(&self.0)
    }

    #[cold]
    fn wait(&self) {
        let mut spins = 0;
        while self.0.load(Relaxed) {
            if spins < SPINS_BEFORE_YIELD {
                spins += 1;
                std::hint::spin_loop();
            } else {
                std::thread::yield_now();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::LockMode::*;
    use super::*;

    #[test]
    fn the_lock_serves_in_order_while_its_counts_wrap() {
        for start in [0, u64::from(u32::MAX), u64::MAX - 1, u64::MAX << 32] {
            let (requests, releases) = (start.into(), start.into());
            let lock = TicketLock { requests, releases, watchers: 0.into(), has_queue: false.into() };
            let tickets = [Shared, Shared, Exclusive, Exclusive, Shared, Shared].map(|mode| lock.request(mode));
            for (released, holders) in [2, 1, 1, 1, 2, 1].into_iter().enumerate() {
                let granted = tickets[released..].iter().map(|&ticket| lock.is_granted(ticket));
                assert!(granted.enumerate().all(|(place, is_granted)| is_granted == (place < holders)));
                lock.release(tickets[released].mode);
            }
        }
    }
}
