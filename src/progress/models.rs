//! Loom runs the doorbell as senders ring it, against a receiver that sleeps for as long as `Backoff` says.
//!
//! A model has no clock. So a long sleep ends only by a wake-up, and a short one is taken to outlast any store buffer.

use std::rc::Rc;

use loom::{sync::Mutex, thread};

use super::wait_policy::Backoff;
use crate::sys::sync::{AtomicU32, Ordering::*};
use crate::sys::tuning::FIRST_SLEEP;
use crate::transport::shm::Doorbell;

/// Sends two packets, so that the second meets a receiver that has been woken and is falling asleep again.
fn send_to_sleeper(must_fence: bool) {
    // The sender holds the mutex for as long as a packet's stamp may be in its store buffer.
    let shared = Rc::new((Doorbell::default(), AtomicU32::new(0), Mutex::new(())));
    let theirs = shared.clone();
    thread::spawn(move || {
        let (doorbell, stamp, store_buffer) = &*theirs;
        for number in 1..=2 {
            let _unflushed = store_buffer.lock();
            stamp.store(number, Release);
            Doorbell::ring_all([doorbell], must_fence);
        }
    });
    let ((doorbell, stamp, store_buffer), mut backoff) = (&*shared, Backoff::default());
    loop {
        let announcement = doorbell.announce();
        if stamp.load(Acquire) == 2 {
            return;
        }
        match backoff.next(announcement) {
            // Where senders fence, no sleep is short.
            FIRST_SLEEP if !must_fence => drop(store_buffer.lock()),
            length => doorbell.sleep(announcement, length),
        }
    }
}

#[test]
fn a_sender_that_does_not_fence_is_missed_only_by_a_short_sleep() {
    loom::model(|| send_to_sleeper(false));
}

#[test]
fn a_sender_that_fences_is_never_missed() {
    loom::model(|| send_to_sleeper(true));
}
