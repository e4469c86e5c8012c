//! Giving the core away for a moment, which is how ranks that share one take turns.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::Engine;
use crate::sys::cpus;

/// Two yields this long, one soon after the other, gave the core to something that computes. A sleeper is run as soon
/// as it is woken and a yielder is not, so for a while we sleep in place of yielding.
const LONG_YIELD: Duration = Duration::from_millis(1);
const WITHOUT_YIELDS: Duration = Duration::from_millis(20);
/// How long we remember a long yield.
const WARINESS: Duration = Duration::from_millis(200);
/// After a context switch the clock's pages cost a tenth of a turn, so few waits read it before their first yield.
const WAITS_PER_TIMING: u32 = 8;
const BETWEEN_HOMINGS: Duration = Duration::from_millis(10);

#[derive(Default)]
pub(super) struct Yielding {
    waits: Cell<u32>,
    /// The end of the last long yield, or of the pause that it began, while we remember it.
    resume: Cell<Option<Instant>>,
    last_homing: Cell<Option<Instant>>,
}

impl Engine {
    /// Makes the first yield of a wait without a look at the clock, unless one is due.
    #[inline(always)]
    pub(super) fn try_untimed_yield(&self) -> bool {
        let Yielding { waits, resume, .. } = &self.yielding;
        waits.update(|waits| waits.wrapping_add(1));
        let is_untimed = resume.get().is_none() && !waits.get().is_multiple_of(WAITS_PER_TIMING);
        if is_untimed {
            self.unlocked(rustix::thread::sched_yield);
        }
        is_untimed
    }

    /// Yields, unless that has lately cost too much.
    #[inline(never)]
    pub(super) fn try_yield(&self, now: Instant) -> bool {
        let Yielding { resume, last_homing, .. } = &self.yielding;
        let last = resume.get().filter(|&resume| now < resume + WARINESS);
        resume.set(last);
        if last.is_some_and(|resume| now < resume) {
            return false;
        }
        // While no one computes for long, an even share of ranks is an even share of work.
        let is_due = last.is_none() && last_homing.get().is_none_or(|then| now > then + BETWEEN_HOMINGS);
        let home = (is_due && self.is_crowded()).then(|| {
            last_homing.set(Some(now));
            self.state().transport.shm.as_ref()?.home()
        });
        self.unlocked(|| home.flatten().map_or_else(rustix::thread::sched_yield, cpus::move_to));
        let after = Instant::now();
        if after - now > LONG_YIELD {
            let is_second = last.is_some_and(|resume| now < resume + LONG_YIELD);
            resume.set(Some(if is_second { after + WITHOUT_YIELDS } else { after }));
        }
        true
    }
}
