//! Moving a long message once it has matched. The receiver chooses how: in pieces through the transport, or straight
//! from buffer to buffer, where each end copies half. A straight copy that fails falls back to pieces.
#![allow(unsafe_code)]

use std::ops::Range;

use super::endpoint::Endpoint;
use super::request::Work;
use super::{RequestId, State};
use crate::base::Peer;
use crate::datatype::Buffer;
use crate::sys::cross_memory::Direction;
use crate::transport::Route;
use crate::transport::shm::Reach;
use crate::wire::{Ask, Header, Kind, Offer, Place};

/// Below this, a system call costs more than the second copy that it saves.
const KERNEL_COPY_MIN: usize = 32 << 10;

/// The pieces that one step of progress sends to a peer at most, so that reading gets its turn.
const PIECES_PER_STEP: usize = 4;

/// A range of a matched message that this end has to move.
pub(super) struct Transfer {
    ours: RequestId,
    theirs: u32,
    range: Range<usize>,
}

/// A transfer that goes through the transport.
pub(super) struct Stream(Transfer, Way);

#[derive(Clone, Copy)]
enum Way {
    /// In `Data` packets of this size.
    Pieces(usize),
    /// Written by the link into the buffer that the receiver has exposed.
    Into(Place),
}

/// A transfer for which we read the sender's buffer, or write the receiver's.
pub(super) struct DirectCopy(Transfer, Peer, Direction, Place);

impl State {
    /// Where a peer can find this buffer, if it can.
    pub(super) fn place_of(&mut self, peer: Peer, buffer: &Buffer) -> Place {
        let (endpoint, transport) = self.endpoint(peer);
        match (&endpoint.route, &transport.shm, buffer.contiguous()) {
            (Route::Shm(_), Some(shm), Some(address)) => shm.place(address, buffer.len()),
            (Route::Link(_), _, Some(_)) => Place::CONTIGUOUS,
            _ => Place::default(),
        }
    }

    /// A receive has matched an offer, and wants the first `len` bytes.
    #[inline(never)]
    pub(super) fn accept(&mut self, id: RequestId, peer: Peer, send: u32, offer: Offer, len: usize) {
        if len == 0 || len < offer.len as usize {
            self.report_taken(peer, send, offer.len as usize - len);
        }
        if len == 0 {
            return self.complete(id);
        }
        let request = &mut self.requests[id.0];
        let Work::Receive(transit, fold) = &mut request.work else { unreachable!("only receives match") };
        (transit.peer, transit.remaining, request.counted) = (Some(peer), len, true);
        self.unfinished += 1;
        let buffer = if fold.is_none() { transit.buffer.clone() } else { Buffer::EMPTY };
        let ours = if buffer.is_empty() { Place::default() } else { self.place_of(peer, &buffer) };
        let (asked, place) = match (&self.endpoint(peer).0.route, buffer.contiguous()) {
            (Route::Link(_), Some(address)) if ours.address != 0 && offer.place.address != 0 => {
                // SAFETY: the receive completes only when all these bytes are accounted for.
                (0..len, unsafe { self.transport.link().expose(peer, id.0, address, len) }.unwrap_or_default())
            }
            _ => self.plan(peer, offer.place, ours, len),
        };
        let rest = if asked.start == 0 { asked.end..len } else { 0..asked.start };
        if !asked.is_empty() {
            self.ask(peer, &Transfer { ours: id, theirs: send, range: asked }, place);
        }
        if !rest.is_empty() {
            let transfer = Transfer { ours: id, theirs: send, range: rest };
            self.copies.push_back(DirectCopy(transfer, peer, Direction::Read, offer.place));
        }
    }

    /// Which end of the message to ask the sender for, and where it should write it if not through the transport. We read
    /// the rest ourselves.
    fn plan(&mut self, peer: Peer, theirs: Place, ours: Place, len: usize) -> (Range<usize>, Place) {
        // Streaming needs both ends to run at once.
        let apart = self.crowded || self.in_background;
        let (endpoint, transport) = self.endpoint(peer);
        let (stream, pull) = ((0..len, Place::default()), (0..0, Place::default()));
        let (Route::Shm(outlet), Some(shm), 1..) = (&mut endpoint.route, &transport.shm, ours.address) else {
            return stream;
        };
        if theirs.shared == 0 && !outlet.is_own() && !(apart && len >= KERNEL_COPY_MIN) {
            return stream;
        }
        match shm.reach(outlet, theirs) {
            None => stream,
            Some(Reach::Mapped) if ours.shared != 0 && !apart && !outlet.is_own() => {
                // Each rank takes the same half whichever way a message goes, so a reused buffer stays in its cache.
                let middle = len / 2 / 64 * 64;
                (if outlet.is_lower() { middle..len } else { 0..middle }, ours)
            }
            Some(_) => pull,
        }
    }

    fn ask(&mut self, peer: Peer, Transfer { ours, theirs, range }: &Transfer, place: Place) {
        let ask = Ask { offset: range.start as u64, len: range.len() as u64, place, receive: ours.0.into() };
        self.send_control(peer, Header::control(Kind::Ask, *theirs), &ask);
    }

    pub(super) fn report_taken(&mut self, peer: Peer, send: u32, bytes: usize) {
        self.send_control(peer, Header::control(Kind::Taken, send), &(bytes as u64));
    }

    /// The receiver of one of our sends has asked for a range.
    pub(super) fn answer(&mut self, peer: Peer, id: RequestId, ask: Ask) {
        let range = ask.offset as usize..(ask.offset + ask.len) as usize;
        assert!(range.end <= self.transit(id).buffer.len(), "a peer asks only for what was offered");
        let transfer = Transfer { ours: id, theirs: ask.receive as u32, range };
        if ask.place.address == 0 {
            self.start_stream(peer, transfer);
        } else if let (endpoint @ Endpoint { route: Route::Link(_), .. }, _) = self.endpoint(peer) {
            endpoint.streams.push_back(Stream(transfer, Way::Into(ask.place)));
            self.mark_busy(peer);
        } else {
            self.copies.push_back(DirectCopy(transfer, peer, Direction::Write, ask.place));
        }
    }

    fn start_stream(&mut self, peer: Peer, transfer: Transfer) {
        let (endpoint, transport) = self.endpoint(peer);
        let longest = transport.max_payload(&endpoint.route);
        let piece = match endpoint.route {
            // The receiver idles while the first piece is written and the sender while the last is read, so a shorter
            // message wants smaller pieces.
            Route::Shm(_) => (transfer.range.len() / 4).next_power_of_two().clamp(8 << 10, longest),
            // A power of two splits no element of a fold.
            Route::Link(_) => 1 << longest.ilog2(),
        };
        endpoint.streams.push_back(Stream(transfer, Way::Pieces(piece)));
        self.mark_busy(peer);
    }

    /// Sends some pieces of the peer's first stream, and says whether any found room.
    pub(super) fn send_pieces(&mut self, peer: Peer) -> bool {
        let Some(endpoint) = self.endpoints.get_mut(peer) else { return false };
        let Some(Stream(transfer, way)) = endpoint.streams.front_mut() else { return false };
        let Work::Send(transit, _) = &self.requests[transfer.ours.0].work else { unreachable!("only sends stream") };
        let (id, start) = (transfer.ours, transfer.range.start);
        for _ in 0..PIECES_PER_STEP {
            let (offset, left) = (transfer.range.start, transfer.range.len());
            let len = match *way {
                _ if left == 0 => 0,
                Way::Pieces(piece) => {
                    let (header, len) = (Header::data(transfer.theirs, offset), left.min(piece));
                    let payload = transit.buffer.slice(offset, len);
                    if self.transport.try_send(&mut endpoint.route, &header, &payload) { len } else { 0 }
                }
                // SAFETY: `answer` has checked the range, and the stream stays first until it is done.
                Way::Into(place) => unsafe {
                    let from = transit.buffer.contiguous().expect("it was offered as contiguous").add(offset);
                    self.transport.link().try_write(peer, transfer.theirs, place, offset, from, left)
                },
            };
            if len == 0 {
                break;
            }
            transfer.range.start += len;
        }
        let sent = transfer.range.start - start;
        if transfer.range.is_empty() {
            endpoint.streams.pop_front();
        }
        self.account(id, sent);
        sent > 0
    }

    /// Makes the next direct copy, if there is one.
    pub(super) fn copy_directly(&mut self) -> bool {
        let Some(DirectCopy(transfer, peer, direction, place)) = self.copies.pop_front() else { return false };
        let (Transfer { ours, theirs, .. }, offset, len) = (&transfer, transfer.range.start, transfer.range.len());
        let local = self.transit(*ours).buffer.contiguous();
        let (endpoint, transport) = self.endpoint(peer);
        let copied = match (&mut endpoint.route, &mut transport.shm, local) {
            // SAFETY: the two requests have matched, and neither completes until this range is accounted for.
            (Route::Shm(outlet), Some(shm), Some(local)) => unsafe {
                shm.copy(direction, outlet, place, local, offset, len)
            },
            _ => false,
        };
        match (copied, direction) {
            (false, Direction::Read) => self.ask(peer, &transfer, Place::default()),
            (false, Direction::Write) => self.start_stream(peer, transfer),
            (true, _) => {
                let kind = if direction == Direction::Read { Kind::Taken } else { Kind::Written };
                self.send_control(peer, Header::control(kind, *theirs), &(len as u64));
                self.account(*ours, len);
            }
        }
        true
    }
}
