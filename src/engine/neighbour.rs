//! Reaching the memory of a peer on this host, with no message and no help from that peer.
#![allow(unsafe_code)]

use super::Engine;
use crate::base::Peer;
use crate::sys::cross_memory::Direction;
use crate::transport::Route;
use crate::transport::shm::Board;
use crate::wire::Place;

impl Engine {
    /// Whether a peer shares our heap.
    pub fn is_neighbour(&self, peer: Peer) -> bool {
        self.state().transport.shm.as_ref().is_some_and(|shm| shm.rank_of(peer).is_some())
    }

    pub fn reserve_board(&self, members: usize) -> Option<usize> {
        self.state().transport.shm.as_ref()?.reserve_board(members)
    }

    pub fn join_board(&self, members: impl Iterator<Item = Peer>, member: usize, number: usize) -> Board {
        self.state().transport.shm.as_ref().expect("a board is in shared memory").join_board(members, member, number)
    }

    /// Has the kernel copy `len` bytes between `local` and a peer's `address`, and says whether it could.
    ///
    /// # Safety
    /// Both processes hold those bytes, and those that the copy writes are the caller's to write.
    pub unsafe fn copy_with(&self, peer: Peer, direction: Direction, address: u64, local: *mut u8, len: usize) -> bool {
        let mut state = self.state();
        let (endpoint, transport) = state.endpoint(peer);
        let (Route::Shm(outlet), Some(shm)) = (&mut endpoint.route, &mut transport.shm) else { return false };
        // SAFETY: the caller's promise.
        unsafe { shm.copy(direction, outlet, Place { address, shared: 0 }, local, 0, len) }
    }
}
