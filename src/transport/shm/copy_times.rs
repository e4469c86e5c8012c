//! Chooses by timing how long messages come from one peer: through a ring, or by CMA from both ends.
//!
//! A ring takes two copies and CMA one, but the kernel must pin each page, and it reads from the other core's cache unless
//! the buffer has not changed. Which wins depends on the two cores, the kernel and the program.

use std::time::Duration;

use crate::sys::tuning::{CMA_WORTH, COPY_CLASSES, TRIAL_RATIO};

/// By the length of the message.
#[derive(Default)]
pub struct CopyTimes([Times; COPY_CLASSES.len() + 1]);

/// All are in nanoseconds for a byte, and 0 until they are known.
#[derive(Default)]
struct Times {
    /// What the receiver takes to empty the ring.
    ring: f32,
    cma: f32,
    /// What the winner has taken since the loser was last tried.
    spent: f32,
    /// A trial is two messages, since the first finds the caches as the other way has left them.
    is_trying: bool,
}

impl CopyTimes {
    /// Decides for a message. The loser is tried so seldom that it costs a small share of the time, however slow it is.
    pub fn prefers_cma(&mut self, message: usize) -> bool {
        let times = self.of(message);
        let ring = times.ring * CMA_WORTH;
        let cma = if times.cma == 0.0 { ring } else { times.cma };
        let (best, loss) = (ring.min(cma), (ring - cma).abs());
        times.spent += best;
        let is_due = times.spent > TRIAL_RATIO * loss.max(best / 4.0);
        if is_due {
            times.spent = 0.0;
        }
        (cma < ring) != (std::mem::replace(&mut times.is_trying, is_due) || is_due)
    }

    pub fn note_ring(&mut self, message: usize, bytes: usize, time: Duration) {
        update(&mut self.of(message).ring, bytes, time);
    }

    pub fn note_cma(&mut self, message: usize, bytes: usize, time: Duration) {
        update(&mut self.of(message).cma, bytes, time);
    }

    fn of(&mut self, message: usize) -> &mut Times {
        &mut self.0[COPY_CLASSES.partition_point(|&longest| longest < message)]
    }
}

/// An interrupt can make a copy look slow, but nothing makes it look quick. So the figure rises only step by step.
fn update(figure: &mut f32, bytes: usize, time: Duration) {
    let seen = time.as_nanos() as f32 / bytes as f32;
    *figure = if *figure == 0.0 { seen } else { (*figure + seen.min(*figure * 1.5)) / 2.0 };
}

#[cfg(test)]
mod tests {
    use super::*;

    const MESSAGE: usize = 1 << 20;

    /// The mean time of the next thousand messages, where CMA takes this long and a ring 100.
    fn mean_time(times: &mut CopyTimes, cma: u64) -> f32 {
        let one = |_| {
            if times.prefers_cma(MESSAGE) {
                times.note_cma(MESSAGE, MESSAGE, Duration::from_micros(cma));
                return cma as f32;
            }
            times.note_ring(MESSAGE, MESSAGE, Duration::from_micros(100).div_f32(CMA_WORTH));
            100.0
        };
        (0..1000).map(one).sum::<f32>() / 1000.0
    }

    #[test]
    fn the_quicker_way_is_taken_and_followed_when_it_changes() {
        let mut times = CopyTimes::default();
        for cma in [300, 50, 1000, 120, 80] {
            (0..8).for_each(|_| _ = mean_time(&mut times, cma));
            let mean = mean_time(&mut times, cma);
            assert!(mean <= 1.03 * cma.min(100) as f32, "with CMA at {cma}, a message takes {mean}");
        }
        assert!(!times.prefers_cma(MESSAGE / 8), "shorter messages have their own times");
    }
}
