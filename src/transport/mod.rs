//! Carries packets between peers, in order for each pair: through shared memory on this host, and a [`Link`] beyond.
//!
//! Nothing here blocks. A sender that finds no room is told so, and tries again later.

pub mod shm;

use crate::base::Peer;
use crate::datatype::Buffer;
use crate::wire::Header;
use shm::{Outlet, Shm};

/// A packet that still lies in the transport. Its payload is readable until [`Transport::consume`].
#[derive(Clone, Copy)]
pub struct Packet {
    pub from: Peer,
    pub header: Header,
    pub payload: *const u8,
    pub len: usize,
}

/// A way to the peers that share no memory with us.
pub trait Link {
    /// The longest payload of a packet.
    fn max_payload(&self) -> usize;
    /// If there is room, has `fill` write `len` bytes of payload, and sends the packet.
    fn try_send(&mut self, to: Peer, header: &Header, len: usize, fill: &mut dyn FnMut(*mut u8)) -> bool;
    /// The next packet that has arrived; the same one again until it is consumed.
    fn peek(&mut self) -> Option<Packet>;
    fn consume(&mut self);
}

/// How one peer is reached.
pub enum Route {
    Shm(Outlet),
    Link(Peer),
}

#[derive(Default)]
pub struct Transport {
    pub shm: Option<Shm>,
    pub link: Option<Box<dyn Link>>,
    /// Whether the link is looked at first, because the last packet came from it or because it is its turn.
    link_first: bool,
}

impl Transport {
    pub fn new(shm: Option<Shm>, link: Option<Box<dyn Link>>) -> Self {
        Self { shm, link, link_first: false }
    }

    pub fn route(&self, peer: Peer) -> Route {
        self.shm.as_ref().and_then(|shm| shm.outlet(peer)).map_or(Route::Link(peer), Route::Shm)
    }

    pub fn max_payload(&mut self, route: &Route) -> usize {
        match route {
            Route::Shm(_) => shm::MAX_PAYLOAD,
            Route::Link(_) => self.link().max_payload(),
        }
    }

    /// Sends a packet, if there is room.
    #[inline(always)]
    pub fn try_send(&mut self, route: &mut Route, header: &Header, payload: &Buffer) -> bool {
        match route {
            Route::Shm(outlet) => outlet.try_send(header, payload),
            Route::Link(peer) => self.try_send_on_link(*peer, *header, payload),
        }
    }

    #[inline(never)]
    #[allow(unsafe_code)]
    fn try_send_on_link(&mut self, peer: Peer, header: Header, payload: &Buffer) -> bool {
        // SAFETY: the link gives room for the length that it is told.
        self.link().try_send(peer, &header, payload.len(), &mut |to| unsafe { payload.pack(0, to, payload.len()) })
    }

    /// The next packet that has arrived; the same one again until it is consumed.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<Packet> {
        if self.link.is_some() {
            return self.peek_both();
        }
        self.shm.as_mut()?.peek()
    }

    #[inline(never)]
    fn peek_both(&mut self) -> Option<Packet> {
        for _ in 0..2 {
            let packet = if self.link_first { self.link().peek() } else { self.shm.as_mut().and_then(Shm::peek) };
            if packet.is_some() {
                return packet;
            }
            self.link_first = !self.link_first;
        }
        None
    }

    /// Gives the room of the packet that `peek` returned back to its sender.
    #[inline(always)]
    pub fn consume(&mut self) {
        match &mut self.shm {
            Some(shm) if !self.link_first => shm.consume(),
            _ => self.link().consume(),
        }
        // Taking turns keeps a flood on one side from starving the other.
        self.link_first = self.link.is_some() && !self.link_first;
    }

    fn link(&mut self) -> &mut dyn Link {
        self.link.as_deref_mut().expect("a job with remote peers has a link")
    }
}
