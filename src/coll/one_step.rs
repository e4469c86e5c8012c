//! The straight line for a short collective whose members are all in one group of `levels`, and have slots.
//!
//! Each attempt does as much as it can with no future and no request, which would triple its cost, and is made again
//! once the post that it lacks has come. It makes the posts that `by_level` would, so that can take over at any point.
#![allow(unsafe_code)]

use std::ops::Range;

use super::levels::Levels;
use super::slots::Access;
use super::{Blocks, Collective, Operands, Reduction, select};
use crate::datatype::Buffer;
use crate::protocol::Watch;
use crate::sys::tuning::POLLS_BEFORE_TASK;
use crate::transport::shm::{Flow, Post, Slots};

/// What an attempt has come to.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    Done,
    /// It lacks this member's post, which should have so many bytes.
    Awaits(u32, Flow, u16),
    /// The collective's `async fn` is to do it.
    Declined,
}

impl Collective {
    /// Makes attempts on this thread until they end, and says whether they have done the collective.
    #[inline(always)]
    pub fn attempt(&self, attempt: impl Fn() -> Attempt) -> bool {
        loop {
            match attempt() {
                Attempt::Awaits(member, flow, len) if self.wait_for_post(member, flow, len) => {}
                outcome => return outcome == Attempt::Done,
            }
        }
    }

    /// As `attempt`, but it waits only for a moment, and gives the last outcome.
    #[inline(always)]
    pub fn attempt_briefly(&self, attempt: impl Fn() -> Attempt) -> Attempt {
        let mut polls = 0..POLLS_BEFORE_TASK;
        loop {
            match attempt() {
                Attempt::Awaits(member, flow, len) if self.poll_for_post(member, flow, len, &mut polls) => {}
                outcome => return outcome,
            }
        }
    }

    #[inline(never)]
    fn poll_for_post(&self, member: u32, flow: Flow, len: u16, polls: &mut Range<u32>) -> bool {
        let post = self.watch(member, flow, len).post;
        !self.team.engine.is_oversubscribed()
            && polls.any(|_| {
                std::hint::spin_loop();
                post.is_made()
            })
    }

    /// Out of line, so that an attempt that need not wait stays short.
    #[inline(never)]
    fn wait_for_post(&self, member: u32, flow: Flow, len: u16) -> bool {
        self.team.engine.wait_for_post(&self.watch(member, flow, len))
    }

    /// What an attempt that awaits a post must wait for. If that ends with no post, it has declined.
    #[inline(always)]
    pub fn watch(&self, member: u32, flow: Flow, len: u16) -> Watch {
        let slots = self.sequence().slots.get().expect("an attempt has begun");
        let (peer, envelope) = self.subgroup().incoming(member as usize);
        Watch { post: self.post_of(slots, member as usize, flow, len.into()), peer, envelope }
    }

    #[inline(always)]
    pub fn try_barrier(&self) -> Attempt {
        self.exchange(Some(&Buffer::EMPTY), 0, |_| true, |_, _| true)
    }

    #[inline(always)]
    pub fn try_bcast(&self, buffer: &Buffer, root: i32) -> Attempt {
        let (root, len) = (root as usize, buffer.len());
        let Some((slots, _)) = self.one_group(len).filter(|_| len > 0) else { return Attempt::Declined };
        if root == self.rank() {
            return self.post_only(slots, Flow::Down, buffer, 0..slots.neighbours());
        }
        self.begin_reading();
        let post = self.post_of(slots, root, Flow::Down, len);
        match post.length() {
            None => Attempt::Awaits(root as u32, Flow::Down, len as u16),
            Some(theirs) if theirs != len => Attempt::Declined,
            Some(_) => {
                self.read(slots, root, &post, buffer);
                self.end_phase();
                Attempt::Done
            }
        }
    }

    /// With no root, it is an allreduce.
    #[inline(always)]
    pub fn try_reduce(&self, how: &Reduction, send: Operands, out: Operands, root: Option<i32>) -> Attempt {
        let Some((_, len @ 1..)) = how.plain_kernel(send) else { return Attempt::Declined };
        let (own, fits) = (how.buffer(send), |levels: &Levels| select::reduces_by_level(levels, len));
        if let Some(root) = root.map(|root| root as usize).filter(|&root| root != self.rank()) {
            let Some((slots, _)) = self.one_group(len).filter(|(_, levels)| fits(levels)) else {
                return Attempt::Declined;
            };
            return self.post_only(slots, Flow::Up, &own, self.neighbour(root)..self.neighbour(root) + 1);
        }
        self.exchange(
            root.is_none().then_some(&own),
            len,
            fits,
            #[inline(always)]
            |slots, levels| {
                let level = &levels.ours[0];
                // SAFETY: every member has posted `len` bytes, and our phase is unfinished.
                let posted = |member| unsafe { self.post_of(slots, member, Flow::Up, len).bytes(len) };
                // SAFETY: the scratch space goes no further.
                let scratch =
                    (level.steps.len() > 1).then(|| unsafe { self.team.engine.spare.lease(levels.scratch * len) });
                let Ok(scratch) = scratch.transpose() else { return false };
                let scratch = scratch.as_ref().map_or(&Buffer::EMPTY, |(_, scratch)| scratch);
                // SAFETY: only a group with several steps uses the scratch space.
                unsafe { level.reduce(how, send, &own, posted, scratch, &how.buffer(out)) };
                true
            },
        )
    }

    #[inline(always)]
    pub fn try_allgather(&self, send: Option<&Buffer>, receive: &Blocks) -> Attempt {
        let &Blocks::Even(ref whole, len @ 1..) = receive else { return Attempt::Declined };
        let block = |member: usize| whole.slice(member * len, len);
        let own = send.cloned().unwrap_or_else(|| block(self.rank()));
        self.exchange(
            Some(&own),
            len,
            |_| own.len() == len && whole.len() <= Slots::ROOM,
            #[inline(always)]
            |slots, _| {
                for member in self.others() {
                    self.read(slots, member, &self.post_of(slots, member, Flow::Up, len), &block(member));
                }
                if send.is_some() {
                    block(self.rank()).copy_from(&own);
                }
                true
            },
        )
    }

    /// Posts our bytes if we have any, and once all the others have posted `len`, has `finish` use them. Both functions
    /// may decline.
    #[inline(always)]
    fn exchange(
        &self,
        own: Option<&Buffer>,
        len: usize,
        fits: impl FnOnce(&Levels) -> bool,
        finish: impl FnOnce(&Slots, &Levels) -> bool,
    ) -> Attempt {
        let Some((slots, levels)) = self.one_group(len).filter(|(_, levels)| fits(levels)) else {
            return Attempt::Declined;
        };
        match own {
            Some(own) if !self.try_post(slots, Flow::Up, own) => return Attempt::Declined,
            _ => self.begin_reading(),
        }
        for member in self.others() {
            let post = self.post_of(slots, member, Flow::Up, len);
            match post.length() {
                None => return Attempt::Awaits(member as u32, Flow::Up, len as u16),
                Some(theirs) if theirs != len => return Attempt::Declined,
                Some(_) => {}
            }
            // SAFETY: the post has been made, and our phase is unfinished.
            unsafe { slots.note_room(self.neighbour(member), &post) };
        }
        if own.is_some() {
            slots.wake(0..slots.neighbours());
            slots.prepare_post(self.number.get() + 1, Flow::Up);
        }
        if !finish(slots, levels) {
            return Attempt::Declined;
        }
        self.end_phase();
        Attempt::Done
    }

    #[inline(always)]
    fn post_only(&self, slots: &Slots, flow: Flow, bytes: &Buffer, readers: Range<usize>) -> Attempt {
        if !self.try_post(slots, flow, bytes) {
            return Attempt::Declined;
        }
        slots.wake(readers);
        self.end_phase();
        Attempt::Done
    }

    /// Posts, unless an earlier attempt has.
    #[inline(always)]
    fn try_post(&self, slots: &Slots, flow: Flow, bytes: &Buffer) -> bool {
        if self.access.get() == Access::None && self.has_room(slots) {
            // SAFETY: the phase has room, and we have made no post in it.
            unsafe { slots.post(self.phase(), flow, bytes) };
            self.begin_phase(Access::Posted);
        }
        self.access.get() == Access::Posted
    }

    #[inline(always)]
    fn begin_reading(&self) {
        if self.access.get() == Access::None {
            self.begin_phase(Access::Slots);
        }
    }

    #[inline(always)]
    fn read(&self, slots: &Slots, member: usize, post: &Post, into: &Buffer) {
        into.announce_store(into.len());
        // SAFETY: our phase is unfinished.
        unsafe { slots.read(self.neighbour(member), post, into) };
    }

    #[inline(always)]
    fn post_of(&self, slots: &Slots, member: usize, flow: Flow, len: usize) -> Post {
        slots.expect(self.neighbour(member), self.phase(), flow, len)
    }

    /// In one group, our neighbours are the other members in their order.
    #[inline(always)]
    fn neighbour(&self, member: usize) -> usize {
        member - usize::from(member > self.rank())
    }

    #[inline(always)]
    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.size() - 1).map(|neighbour| neighbour + usize::from(neighbour >= self.rank()))
    }
}
