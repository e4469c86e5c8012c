//! Copying straight between our buffer and a peer's, with no ring between them.
#![allow(unsafe_code)]

use super::{Outlet, Shm};
use crate::sys::copy;
use crate::sys::cross_memory::{self, Direction};
use crate::sys::sync::Ordering::Relaxed;
use crate::wire::Place;

/// What can copy to or from a peer's buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// Our own loads and stores.
    Mapped,
    /// The kernel, which must pin each page.
    Kernel,
}

impl Shm {
    /// How peers find these bytes of ours.
    pub fn place(&self, address: *mut u8, len: usize) -> Place {
        Place { address: address as u64, shared: self.heap.offset_of(address, len).unwrap_or(0) }
    }

    pub fn reach(&self, peer: &mut Outlet, place: Place) -> Option<Reach> {
        if place.address == 0 {
            None
        } else if peer.is_own() || place.shared != 0 {
            Some(Reach::Mapped)
        } else {
            (self.single_copy && *peer.kernel_copies.get_or_insert_with(|| self.kernel_reaches(peer.to)))
                .then_some(Reach::Kernel)
        }
    }

    /// Has the kernel read the peer's cookie. That fails where it is forbidden, and where the peer is in another
    /// namespace, in which its pid means some other process to us.
    fn kernel_reaches(&self, rank: u16) -> bool {
        let control = self.segment.control(rank);
        let remote =
            control.address.load(Relaxed) as usize + (&raw const control.cookie as usize - self.segment.address());
        let (pid, mut cookie) = (control.pid.load(Relaxed) as i32, 0u64);
        // SAFETY: only `cookie` is written.
        let copied = unsafe { cross_memory::copy(Direction::Read, pid, (&raw mut cookie).cast(), remote, 8) };
        copied && cookie == control.cookie.load(Relaxed)
    }

    /// Copies `len` bytes at `offset` in our buffer `local` to or from the same bytes of the peer's, if it can.
    ///
    /// # Safety
    /// Both buffers hold those bytes, and belong to a send and a receive that have matched and not completed.
    pub unsafe fn copy(
        &mut self,
        direction: Direction,
        peer: &mut Outlet,
        place: Place,
        local: *mut u8,
        offset: usize,
        len: usize,
    ) -> bool {
        let local = local.wrapping_add(offset);
        let remote = match self.reach(peer, place) {
            None => return false,
            Some(Reach::Kernel) => {
                let pid = peer.control.pid.load(Relaxed) as i32;
                // SAFETY: the caller's promise.
                return unsafe { cross_memory::copy(direction, pid, local, place.address as usize + offset, len) };
            }
            Some(Reach::Mapped) if peer.is_own() => (place.address as usize + offset) as *mut u8,
            Some(Reach::Mapped) => match self.heap.view(place.shared + offset as u64, len) {
                Some(address) => address,
                None => return false,
            },
        };
        let (from, to) = if direction == Direction::Read { (remote, local) } else { (local, remote) };
        // SAFETY: the caller's promise.
        unsafe { copy::bytes(from, to, len) };
        true
    }
}
