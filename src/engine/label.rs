//! Labels: a few bytes that go ahead of a message, and that its receive can read. Only the checking mode sends any.
//!
//! A labelled message is never `Eager`, so its sender's request names it, and a short message's path never looks here.

use rustc_hash::FxHashMap;

use super::request::{Transit, Work};
use super::{Engine, Mode, RequestId};
use crate::base::Peer;
use crate::datatype::Buffer;
use crate::wire::{Envelope, Header, Kind};

pub struct Label {
    pub bytes: Vec<u8>,
    /// The message arrived before its receive was posted.
    pub was_early: bool,
    /// How many labelled messages had matched before it.
    number: u64,
}

/// A sender, and its request.
type Send = (Peer, u32);

#[derive(Default)]
pub(super) struct Labels {
    unmatched: FxHashMap<Send, Label>,
    matched: FxHashMap<RequestId, Label>,
    matches: u64,
    withdrawn: Vec<(Peer, Envelope, Label)>,
}

impl Engine {
    /// `mode` is not [`Mode::Standard`], and the label fits a packet.
    pub fn start_labelled(&self, to: Peer, envelope: Envelope, buffer: &Buffer, mode: Mode, label: &[u8]) -> RequestId {
        let mut state = self.state();
        let transit = Transit { peer: Some(to), envelope, buffer: buffer.clone(), remaining: buffer.len() };
        let id = state.create(Work::Send(transit, mode), true);
        state.send_bytes(to, Header::control(Kind::Label, id.0), label);
        state.launch(to, id, mode);
        id
    }

    /// How many labelled messages have matched.
    pub fn labels_matched(&self) -> u64 {
        self.state().labels.matches
    }

    /// The label of a receive that was posted when so many had matched. An older one is an earlier request's.
    pub fn take_label(&self, id: RequestId, posted_at: u64) -> Option<Label> {
        self.state().labels.matched.remove(&id).filter(|label| label.number >= posted_at)
    }

    /// The labelled messages that their senders have withdrawn since the last call.
    pub fn take_withdrawn(&self) -> Vec<(Peer, Envelope, Label)> {
        std::mem::take(&mut self.state().labels.withdrawn)
    }
}

impl Labels {
    pub fn arrive(&mut self, send: Send, bytes: &[u8]) {
        self.unmatched.insert(send, Label { bytes: bytes.into(), was_early: false, number: 0 });
    }

    pub fn mark_early(&mut self, send: Send) {
        self.unmatched.get_mut(&send).into_iter().for_each(|label| label.was_early = true);
    }

    #[inline(never)]
    pub fn pass(&mut self, send: Send, receive: RequestId) {
        if let Some(label) = self.unmatched.remove(&send) {
            self.matched.insert(receive, Label { number: self.matches, ..label });
            self.matches += 1;
        }
    }

    /// Another request of the sender has taken the message over.
    pub fn redirect(&mut self, send: Send, request: u32) {
        if let Some(label) = self.unmatched.remove(&send) {
            self.unmatched.insert((send.0, request), label);
        }
    }

    pub fn withdraw(&mut self, send: Send, envelope: Envelope) {
        self.withdrawn.extend(self.unmatched.remove(&send).map(|label| (send.0, envelope, label)));
    }
}
