//! The two state machines, in virtual time. They drive real engines on the simulated network, where a tick is 50 µs.
#![allow(unsafe_code)]

use std::time::{Duration, Instant};

use super::sim::Cluster;
use super::thread_policy::{ThreadState, Tick};
use super::wait_policy::{Backoff, Step, WaitState};
use crate::base::{Peer, Settings};
use crate::datatype::Scratch;
use crate::protocol::{Mode, RequestId};
use crate::sys::tuning::*;
use crate::transport::shm::Doorbell;
use crate::transport::sim::Conditions;
use crate::wire::Envelope;

const TICK: Duration = Duration::from_micros(50);
const LONG: usize = 100_000;

fn pair(is_oversubscribed: bool) -> Cluster {
    Cluster::new(2, Conditions::steady(), &Settings::default(), is_oversubscribed)
}

/// The steps of rank 0's wait for a message that rank 1 sends after `delay`. Each step takes a tick.
fn steps_of_wait(cluster: &Cluster, delay: Duration) -> Vec<Step> {
    let ([waiter, sender], start) = ([0, 1].map(|rank| &cluster.engines[rank]), Instant::now());
    let id = waiter.start_receive(Some(Peer(1)), Envelope::default(), crate::datatype::Buffer::EMPTY);
    let (mut state, mut steps) = (WaitState::Spinning, Vec::new());
    while !waiter.is_done(id) {
        let now = start + TICK * steps.len() as u32;
        if now == start + delay {
            sender.start_send(Peer(0), Envelope::default(), &crate::datatype::Buffer::EMPTY, Mode::Standard);
        }
        steps.push(waiter.policy.next(&mut state, Some(YIELDS_FOR_REQUEST), || now));
        cluster.tick();
    }
    steps
}

#[test]
fn a_waiter_sleeps_only_once_its_spin_time_is_over() {
    assert!(!steps_of_wait(&pair(false), Duration::ZERO).contains(&Step::Sleep));
    let steps = steps_of_wait(&pair(false), Duration::from_millis(5));
    let awake = steps.iter().position(|&step| step == Step::Sleep).unwrap();
    assert!((Duration::from_millis(1)..Duration::from_micros(1500)).contains(&(TICK * awake as u32)), "{steps:?}");
    assert!(steps[awake..].iter().all(|&step| step == Step::Sleep));
}

#[test]
fn an_oversubscribed_waiter_yields_a_few_times() {
    let steps = steps_of_wait(&pair(true), Duration::from_millis(1));
    assert_eq!(steps.iter().position(|&step| step == Step::Sleep), Some(1 + YIELDS_FOR_REQUEST as usize), "{steps:?}");
}

#[test]
fn after_two_long_yields_a_waiter_sleeps_instead_for_a_while() {
    let (cluster, start) = (pair(false), Instant::now());
    let (policy, [first, second]) = (&cluster.engines[0].policy, [2, 4].map(|yields| start + yields * LONG_YIELD));
    let step_at = |now| policy.next(&mut { WaitState::AFTER_SPIN }, Some(YIELDS_FOR_REQUEST), || now);
    policy.note_yield(start, first);
    assert!(matches!(step_at(first), Step::TimedYield { .. }));
    policy.note_yield(first, second);
    assert_eq!(step_at(second + TIME_WITHOUT_YIELDS / 2), Step::Sleep);
    assert!(matches!(step_at(second + TIME_WITHOUT_YIELDS), Step::TimedYield { .. }));
}

#[test]
fn a_sleep_that_a_sender_could_miss_is_short() {
    let (doorbell, mut backoff) = (Doorbell::default(), Backoff::default());
    let lengths: Vec<_> = (0..40).map(|_| backoff.next(doorbell.announce())).collect();
    assert_eq!((lengths[0], lengths[39]), (FIRST_SLEEP, LONGEST_SLEEP));
    // A ring that brings no work clears the announcement, and the next one is new.
    doorbell.ring();
    assert_eq!([(); 2].map(|()| backoff.next(doorbell.announce())), [FIRST_SLEEP, LONGEST_SLEEP]);
}

/// Rank 0 starts a long send, and its program then behaves as `program` says. Gives the thread's states, each with the
/// time at which it began, until the send is done and the thread is dormant.
fn states_of_thread(program: Tick) -> Vec<(Duration, ThreadState)> {
    let (cluster, memory) = (pair(false), Scratch::new(2 * LONG).unwrap());
    // SAFETY: no engine makes progress once the test has ended.
    let memory = unsafe { memory.buffer() };
    let [sender, receiver] = [0, 1].map(|rank| &cluster.engines[rank]);
    let send: RequestId = sender.start_send(Peer(1), Envelope::default(), &memory.slice(0, LONG), Mode::Standard);
    receiver.start_receive(Some(Peer(0)), Envelope::default(), memory.slice(LONG, LONG));
    let mut states = vec![(Duration::ZERO, ThreadState::Dormant.next(Tick { is_armed: true, ..Tick::default() }))];
    for now in (1..10_000).map(|ticks| TICK * ticks) {
        let (since, state) = *states.last().unwrap();
        cluster.network.borrow_mut().now += 1;
        while receiver.progress() {}
        let is_driven = program.has_polled || matches!(state, ThreadState::Working | ThreadState::Delegating { .. });
        while is_driven && sender.progress() {}
        let is_over = match state.tick() {
            None => return states,
            Some(_) if state == ThreadState::Working => sender.is_settled(),
            Some(tick) => now - since >= tick,
        };
        if is_over {
            let is_done = sender.is_done(send);
            let seen =
                Tick { is_armed: !is_done && program.has_polled, has_polled: is_done || program.has_polled, ..program };
            states.push((now, state.next(seen)));
        }
    }
    panic!("the send hangs, or the thread never rests: {states:?}");
}

#[test]
fn the_thread_takes_over_from_a_program_that_computes() {
    assert_eq!(states_of_thread(Tick::default())[1], (FIRST_TICK, ThreadState::Working));
}

#[test]
fn the_thread_leaves_the_work_to_a_program_that_polls() {
    let states = states_of_thread(Tick { has_polled: true, ..Tick::default() });
    assert!(states.iter().all(|(_, it)| !matches!(it, ThreadState::Working | ThreadState::Delegating { .. })));
}

#[test]
fn the_thread_delegates_to_a_program_that_keeps_the_lock() {
    let states = states_of_thread(Tick { is_lock_held: true, ..Tick::default() });
    assert!(matches!(states[1], (FIRST_TICK, ThreadState::Delegating { .. })), "{states:?}");
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "a cell is borrowed across a wait")]
fn no_cell_may_be_borrowed_while_the_lock_is_free() {
    let engine = &pair(false).engines[0];
    let _settings = engine.settings.borrow();
    engine.unlocked(|| ());
}

#[test]
fn a_quiet_network_is_left_alone_but_not_for_long() {
    let (cluster, start) = (pair(false), Instant::now());
    let (policy, mut polled) = (&cluster.engines[0].policy, Vec::new());
    for quiet_waits in 1..10_000 {
        let now = start + Duration::from_nanos(100) * quiet_waits;
        if policy.is_network_due(quiet_waits, || now) {
            policy.note_network_poll(now);
            polled.push(now);
        }
    }
    let gaps: Vec<_> = polled[QUIET_WAITS as usize..].windows(2).map(|pair| pair[1] - pair[0]).collect();
    let allowed = QUIET_NETWORK_PERIOD..QUIET_NETWORK_PERIOD + Duration::from_micros(1);
    assert!(gaps.len() > 10 && gaps.iter().all(|gap| allowed.contains(gap)), "{gaps:?}");
}
