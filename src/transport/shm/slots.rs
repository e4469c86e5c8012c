//! Shared-memory slots for collectives: a rank shows a few bytes to any number of neighbours, with no packet.
//!
//! A rank has an area of slots for each sequence of collectives, and lists it under a key by which its neighbours find it.
//! The calls of a sequence are numbered alike on all members, and are called phases. Slots are used round and round, so
//! each member shows up to which phase the others may post. Whoever may not sends messages instead.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::doorbell::Doorbell;
use super::ring::Apart;
use crate::datatype::Buffer;
use crate::sys::copy;
use crate::sys::sync::{AtomicU32, AtomicU64, Handed, Ordering::*};
use crate::sys::tuning::{LONGEST_POLLED, SLOT_AREAS};

/// The bytes that fit beside a stamp.
const INLINE: usize = 48;
const DEPTH: usize = Slots::DEPTH as usize;

/// A context and a tag, which name one sequence of collectives.
pub type SlotKey = (u64, u32);

/// A member posts at most once in each direction in a phase.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Up,
    Down,
}

/// One rank's areas. All zero is a table whose areas are all free.
#[repr(C)]
pub struct SlotTable {
    entries: [Entry; SLOT_AREAS],
    areas: [SlotArea; SLOT_AREAS],
}

#[repr(C)]
#[cfg_attr(loom, derive(Default))]
struct Entry {
    /// Its owner, and the neighbours that have found it.
    users: AtomicU32,
    tag: AtomicU32,
    context: AtomicU64,
}

#[repr(C)]
#[cfg_attr(loom, derive(Default))]
struct SlotArea {
    /// The owner reads its neighbours' slots in the phases below this, and is done with all but the last `DEPTH` of them.
    open_until: Apart<AtomicU64>,
    slots: [[Slot; DEPTH]; 2],
    long: [[LongPost; DEPTH]; 2],
}

#[derive(Default)]
#[repr(C, align(128))]
struct Slot {
    /// The phase, its purpose and the length of the bytes: 44, 8 and 12 bits.
    stamp: AtomicU64,
    /// A copy of the area's, which spares readers a cache miss.
    open_until: Handed<u64>,
    inline: Handed<[u64; INLINE / 8]>,
}

const LEN_BITS: u32 = 12;

#[repr(C, align(128))]
struct LongPost(Handed<[u8; Slots::ROOM]>);

/// A use of some rank's area, which keeps it under its key.
pub struct AreaHold {
    entry: &'static Entry,
    area: &'static SlotArea,
}

impl SlotTable {
    /// Lists a free area under the key, unless fewer than `spare` others would be left. Only the owner calls this.
    pub fn claim(&'static self, (context, tag): SlotKey, spare: usize) -> Option<AreaHold> {
        // Pairs with `AreaHold::drop`: the last users have finished reading.
        let mut free = self.all().filter(|(entry, _)| entry.users.load(Acquire) == 0);
        let (entry, area) = free.next().filter(|_| free.count() >= spare)?;
        area.slots.iter().flatten().for_each(|slot| slot.stamp.store(0, Relaxed));
        area.open_until.0.store(0, Relaxed);
        entry.context.store(context, Relaxed);
        entry.tag.store(tag, Relaxed);
        entry.users.store(1, Release);
        Some(AreaHold { entry, area })
    }

    pub fn find(&'static self, key: SlotKey) -> Option<AreaHold> {
        let has_key = |entry: &Entry| (entry.context.load(Relaxed), entry.tag.load(Relaxed)) == key;
        // Pairs with the store in `claim`.
        let join = |entry: &Entry| entry.users.fetch_update(Acquire, Relaxed, |n| (n > 0).then_some(n + 1)).is_ok();
        let (entry, area) = self.all().find(|(entry, _)| has_key(entry) && join(entry))?;
        // The area may have been freed and claimed again between the two.
        Some(AreaHold { entry, area }).filter(|hold| has_key(hold.entry))
    }

    fn all(&self) -> impl Iterator<Item = (&Entry, &SlotArea)> {
        self.entries.iter().zip(&self.areas)
    }
}

impl Drop for AreaHold {
    fn drop(&mut self) {
        self.entry.users.fetch_sub(1, Release);
    }
}

/// One member's use of its own area and of those of its neighbours, which it knows by number.
pub struct Slots {
    own: AreaHold,
    neighbours: Box<[Neighbour]>,
    must_fence: bool,
    open_until: Cell<u64>,
}

struct Neighbour {
    hold: AreaHold,
    doorbell: &'static Doorbell,
    /// The latest that we have seen.
    open_until: Cell<u64>,
}

/// A post that a neighbour may make.
#[derive(Clone, Copy)]
pub struct Post {
    slot: &'static Slot,
    long: &'static LongPost,
    stamp: u64,
    /// The bytes of `long` that are fetched while we poll, so that they cross over together with the stamp.
    polled: usize,
}

/// The number of a collective in its sequence, and what it is for. A post for another purpose is never seen.
#[derive(Clone, Copy)]
pub struct Phase {
    pub number: u64,
    pub purpose: u8,
}

impl Phase {
    #[inline(always)]
    fn stamp(self) -> u64 {
        ((self.number + 1) << u8::BITS | u64::from(self.purpose)) << LEN_BITS
    }
}

impl SlotArea {
    #[inline(always)]
    fn place(&self, number: u64, flow: Flow) -> (&Slot, &LongPost) {
        let index = (number % Slots::DEPTH) as usize;
        (&self.slots[flow as usize][index], &self.long[flow as usize][index])
    }
}

impl Slots {
    /// The phases that a member may be ahead of a neighbour and still post.
    pub const DEPTH: u64 = if cfg!(loom) { 2 } else { 8 };
    /// The bytes that a post may have.
    pub const ROOM: usize = if cfg!(loom) { 64 } else { 2048 };

    /// `must_fence` is as for [`Doorbell::ring_all`].
    pub fn new(own: AreaHold, neighbours: Vec<(AreaHold, &'static Doorbell)>, must_fence: bool) -> Self {
        let neighbour = |(hold, doorbell)| Neighbour { hold, doorbell, open_until: Cell::new(0) };
        Self { own, neighbours: neighbours.into_iter().map(neighbour).collect(), must_fence, open_until: Cell::new(0) }
    }

    #[inline(always)]
    pub fn neighbours(&self) -> usize {
        self.neighbours.len()
    }

    /// Lets our neighbours post in the `DEPTH` phases from this one.
    ///
    /// # Safety
    /// We read no post of an earlier phase any more.
    #[inline(always)]
    pub unsafe fn open_from(&self, number: u64) {
        self.open_until.set(number + Self::DEPTH);
        self.own.area.open_until.0.store(number + Self::DEPTH, Release);
    }

    /// Whether our neighbours may post in this phase.
    #[inline(always)]
    pub fn is_open(&self, number: u64) -> bool {
        number < self.open_until.get()
    }

    /// Whether every neighbour lets us post in this phase, as far as we have seen.
    #[inline(always)]
    pub fn has_room(&self, number: u64) -> bool {
        self.neighbours.iter().all(|neighbour| number < neighbour.open_until.get())
    }

    /// As `has_room`, after a look at those that did not. Each look is a cache miss.
    pub fn find_room(&self, number: u64) -> bool {
        for neighbour in self.neighbours.iter().filter(|neighbour| number >= neighbour.open_until.get()) {
            // Pairs with the store in `open_from`.
            neighbour.open_until.set(neighbour.hold.area.open_until.0.load(Acquire));
        }
        self.has_room(number)
    }

    /// # Safety
    /// The phase has room, and this is our only post in it and in this direction.
    #[inline(always)]
    pub unsafe fn post(&self, phase: Phase, flow: Flow, bytes: &Buffer) {
        let ((slot, long), len) = (self.own.area.place(phase.number, flow), bytes.len());
        assert!(len <= Self::ROOM);
        // SAFETY: the bytes fit, and no neighbour still reads what was posted here before.
        unsafe {
            bytes.pack_few(if len <= INLINE { slot.inline.to_write().cast() } else { long.0.to_write().cast() }, len);
            slot.open_until.to_write().write(self.open_until.get());
        }
        slot.stamp.store(phase.stamp() | len as u64, Release);
    }

    /// Takes back the cache line of our post in a coming phase.
    #[inline(always)]
    pub fn prepare_post(&self, number: u64, flow: Flow) {
        copy::prefetch_to_write(self.own.area.place(number, flow).0);
    }

    /// Wakes a neighbour that may have fallen asleep waiting for a post.
    #[inline(always)]
    pub fn wake(&self, neighbours: impl Iterator<Item = usize>) {
        Doorbell::ring_all(neighbours.map(|number| self.neighbours[number].doorbell), self.must_fence);
    }

    /// A neighbour's post, which should have `len` bytes.
    #[inline(always)]
    pub fn expect(&self, neighbour: usize, phase: Phase, flow: Flow, len: usize) -> Post {
        let (slot, long) = self.neighbours[neighbour].hold.area.place(phase.number, flow);
        let polled = if (INLINE + 1..=LONGEST_POLLED).contains(&len) { len } else { 0 };
        Post { slot, long, stamp: phase.stamp(), polled }
    }

    /// Copies as much of the neighbour's post as fits, if it has been made, and says how long it is.
    ///
    /// # Safety
    /// Its phase is not before the one that we last opened from.
    #[inline(always)]
    pub unsafe fn read(&self, neighbour: usize, post: &Post, into: &Buffer) -> Option<usize> {
        let len = post.length()?;
        // SAFETY: the post has been made, and its phase is open.
        unsafe {
            into.unpack_few(post.bytes(len), len.min(into.len()));
            self.note_room(neighbour, post);
        }
        Some(len)
    }

    /// Learns from a neighbour's post how far it lets us post.
    ///
    /// # Safety
    /// As for [`Post::bytes`].
    #[inline(always)]
    pub unsafe fn note_room(&self, neighbour: usize, post: &Post) {
        // SAFETY: the post is whole, and is not written again while its phase is open.
        self.neighbours[neighbour].open_until.update(|seen| seen.max(unsafe { *post.slot.open_until.to_read() }));
    }
}

impl Post {
    #[inline(always)]
    pub fn is_made(&self) -> bool {
        copy::prefetch_lines(std::ptr::from_ref(self.long).cast(), self.polled);
        self.length().is_some()
    }

    /// # Safety
    /// It has been made with `len` bytes, and its phase is not before the one that we last opened from.
    #[inline(always)]
    pub unsafe fn bytes(&self, len: usize) -> *const u8 {
        if len <= INLINE { self.slot.inline.to_read().cast() } else { self.long.0.to_read().cast() }
    }

    /// Its length, if it has been made.
    #[inline(always)]
    pub fn length(&self) -> Option<usize> {
        // Pairs with the store in `Slots::post`.
        let difference = self.slot.stamp.load(Acquire) ^ self.stamp;
        (difference < 1 << LEN_BITS).then_some(difference as usize)
    }
}

#[cfg(loom)]
impl Default for SlotTable {
    fn default() -> Self {
        Self { entries: Default::default(), areas: Default::default() }
    }
}

#[cfg(loom)]
impl Default for LongPost {
    fn default() -> Self {
        Self(Handed::new([0; Slots::ROOM]))
    }
}
