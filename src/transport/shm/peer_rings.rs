//! Which senders have a rank's per-peer rings. A sender claims a free one after a few packets, and the reader recalls
//! those that are idle while other senders are busy in its inbox.
//!
//! A sender changes rings by a marker in the inbox, which keeps its packets in order: the reader starts on a ring only at
//! the marker that names it, and empties the ring before it passes the marker that leaves it.
#![allow(unsafe_code)]

use std::cmp::Reverse;

use super::ring::{Reader, Writer};
use super::{Doorbell, Shm, ShmEndpoint};
use crate::sys::sync::Ordering::*;
use crate::sys::tuning::{BUSIER_FACTOR, MOST_RECALLS, PACKETS_BEFORE_PEER_RING};
use crate::wire::{Envelope, Header, Kind};

/// In place of the sender, this makes a packet a marker. Its source is the sender, and its `request` the ring's number. Its
/// tag is the length of the ring if the sender is moving there, and 0 if it is leaving.
const MARKER: u16 = u16::MAX;

/// The sender of a per-peer ring, as the reader knows it.
pub struct Tenant {
    rank: u16,
    ring: u32,
    /// How many packets the ring had carried at the last review.
    carried: u32,
    recalls: u32,
}

impl Shm {
    /// Acts on the marker that is next in the inbox.
    #[cold]
    pub(super) fn follow_marker(&mut self, sender: u16, ring: u32, len: usize) {
        if len > 0 {
            // SAFETY: only we read our rings, and the last reader of this one has been removed below.
            let reader = unsafe { Reader::new(self.segment.ring(self.rank, ring as usize, len), true) };
            self.tenants.push(Tenant { rank: sender, ring, carried: reader.carried(), recalls: 0 });
            self.readers.push(reader);
        } else {
            let index = self.tenants.iter().position(|tenant| tenant.ring == ring).expect("the sender has moved there");
            if self.readers[1 + index].has_packet() {
                self.turn = 1 + index;
                return;
            }
            self.tenants.swap_remove(index);
            self.readers.swap_remove(1 + index);
            self.own_info().peer_rings_taken.fetch_and(!(1 << ring), Release);
        }
        self.consume();
    }

    /// Compares the traffic since the last review, and recalls a ring for each sender in the inbox that has been much busier.
    #[cold]
    pub(super) fn review_rings(&mut self) {
        let mut waiting: Vec<u32> = self.inbox_counts.iter_mut().map(std::mem::take).collect();
        waiting.retain(|&count| count >= PACKETS_BEFORE_PEER_RING);
        waiting.sort_unstable_by_key(|&count| Reverse(count));
        let is_full = self.tenants.len() == self.segment.peer_rings;
        let mut idle = Vec::new();
        for (tenant, reader) in self.tenants.iter_mut().zip(&self.readers[1..]) {
            let count = reader.carried().wrapping_sub(std::mem::replace(&mut tenant.carried, reader.carried()));
            if count > 0 {
                tenant.recalls = 0;
            }
            // One that does not answer is computing or gone, and more recalls would only fill its inbox.
            idle.extend((is_full && tenant.recalls < MOST_RECALLS).then_some((count, tenant)));
        }
        idle.sort_unstable_by_key(|(count, tenant)| (*count, tenant.recalls));
        for ((count, tenant), busier) in idle.into_iter().zip(waiting) {
            let mut inbox = Writer::shared(self.segment.inbox(tenant.rank));
            if count < busier / BUSIER_FACTOR
                && inbox.try_write(self.rank, &Header::control(Kind::Recall, 0), 0, |_, _| ()).is_some()
            {
                Doorbell::ring_all([&self.segment.info(tenant.rank).doorbell], false);
                tenant.recalls += 1;
            }
        }
    }
}

impl ShmEndpoint {
    /// Counts a packet for the inbox, and after every few moves to a per-peer ring if one is free.
    #[inline(never)]
    pub(super) fn approach_peer_ring(&mut self) {
        if self.until_peer_ring > 1 {
            self.until_peer_ring -= 1;
            return;
        }
        self.until_peer_ring = PACKETS_BEFORE_PEER_RING;
        // Bit 0 stands for the inbox.
        let first_free =
            |taken: u32| Some((taken | 1).trailing_ones()).filter(|&ring| ring as usize <= self.segment.peer_rings);
        // Pairs with the reader's release of a ring that it has emptied.
        let taken =
            self.info.peer_rings_taken.fetch_update(Acquire, Relaxed, |taken| Some(taken | 1 << first_free(taken)?));
        let Some(ring) = taken.ok().and_then(first_free) else { return };
        let len = self.segment.peer_ring_bytes();
        if write_marker(&mut self.writer, self.from, ring, len) {
            self.review_stall(true);
            // SAFETY: the claim has given this ring to us alone, and it is empty.
            self.writer = unsafe { Writer::alone(self.segment.ring(self.to, ring as usize, len)) };
            (self.peer_ring, self.until_peer_ring) = (Some(ring), 0);
        } else {
            self.info.peer_rings_taken.fetch_and(!(1 << ring), Release);
        }
    }

    /// Goes back to the inbox, if that has room.
    pub fn give_back_ring(&mut self) {
        let mut inbox = Writer::shared(self.segment.inbox(self.to));
        if self.peer_ring.take_if(|&mut ring| write_marker(&mut inbox, self.from, ring, 0)).is_some() {
            self.review_stall(true);
            (self.writer, self.until_peer_ring) = (inbox, PACKETS_BEFORE_PEER_RING);
        }
    }
}

fn write_marker(inbox: &mut Writer, from: u16, ring: u32, len: usize) -> bool {
    let envelope = Envelope { context: 0, source: from.into(), tag: len as i32 };
    inbox.try_write(MARKER, &Header { envelope, request: ring, ..Header::default() }, 0, |_, _| ()).is_some()
}
