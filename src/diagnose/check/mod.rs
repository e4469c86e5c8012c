//! The checking mode. It starts the program's sends and receives itself, and looks at each again when it completes.
//!
//! No standard-mode send is buffered, so a program that relies on that meets the deadlock proof at any size.

mod buffers;
mod collective;
mod signature;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use collective::Part;

use super::Host;
use super::describe::{is_users, message};
use crate::base::fold::Remark;
use crate::base::{Peer, Status};
use crate::datatype::{Buffer, Datatype};
use crate::engine::{Engine, Mode, RequestId};
use crate::sys::stack::Site;
use crate::wire::Envelope;
use buffers::{Use, Uses, digest};
use signature::Types;

/// C++ has names that would not fit a packet.
const LONGEST_PLACE: usize = 200;

pub struct Checker {
    engine: Rc<Engine>,
    host: Box<dyn Host>,
    rank: u32,
    /// Such as `MPI_Isend at ring.c:12 in main`, by site and call.
    origins: RefCell<FxHashMap<(Site, &'static str), Rc<str>>>,
    operations: RefCell<FxHashMap<RequestId, Operation>>,
    uses: RefCell<Uses>,
    /// Each mistake is reported once, however often the program makes it.
    reported: RefCell<FxHashSet<String>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Manner {
    Standard,
    Synchronous,
    Ready,
}

struct Operation {
    origin: Rc<str>,
    buffer: Buffer,
    kind: Kind,
}

enum Kind {
    /// With the digest of its buffer, if the program runs before it completes.
    Send(Option<u64>),
    Receive {
        datatype: Rc<Datatype>,
        posted_at: u64,
    },
}

#[derive(Serialize, Deserialize)]
struct Label<'a> {
    origin: &'a str,
    manner: Manner,
    types: Types,
}

impl Checker {
    pub fn new(engine: Rc<Engine>, host: Box<dyn Host>, rank: u32) -> Self {
        let (origins, operations, uses, reported) = Default::default();
        Self { engine, host, rank, origins, operations, uses, reported }
    }

    pub fn start_send(
        &self,
        to: Peer,
        envelope: Envelope,
        buffer: &Buffer,
        datatype: &Datatype,
        manner: Manner,
        is_blocking: bool,
    ) -> RequestId {
        let origin = self.origin();
        let label = Label { origin: &origin, manner, types: Types::of(datatype, buffer.len()) };
        let label = postcard::to_stdvec(&label).expect("a label is plain data");
        let mode = if manner == Manner::Synchronous { Mode::Synchronous } else { Mode::Unbuffered };
        let kind = Kind::Send((!is_blocking).then(|| digest(buffer)));
        let id = self.engine.start_labelled(to, envelope, buffer, mode, &label);
        self.enter(id, Operation { origin, buffer: buffer.clone(), kind })
    }

    pub fn start_receive(
        &self,
        from: Option<Peer>,
        pattern: Envelope,
        buffer: &Buffer,
        datatype: &Rc<Datatype>,
    ) -> RequestId {
        let origin = self.origin();
        // A ready send that has come too early may still lie in the transport.
        self.engine.progress();
        let kind = Kind::Receive { datatype: datatype.clone(), posted_at: self.engine.labels_matched() };
        let id = self.engine.start_receive(from, pattern, buffer.clone());
        self.enter(id, Operation { origin, buffer: buffer.clone(), kind })
    }

    /// The program has learnt that a request is complete.
    pub fn conclude(&self, id: RequestId, status: &Status) {
        let Some(Operation { origin, buffer, kind }) = self.strike(id) else { return };
        match kind {
            Kind::Send(Some(before)) if digest(&buffer) != before => {
                self.error(format!(
                    "the send buffer of {origin} was written before {} completed the send",
                    self.origin()
                ));
            }
            Kind::Send(_) => {}
            Kind::Receive { datatype, posted_at } => {
                let Some(found) = self.engine.take_label(id, posted_at) else { return };
                let Ok(label) = postcard::from_bytes::<Label>(&found.bytes) else { return };
                let sender = || format!("{} on rank {}", label.origin, status.source);
                if label.manner == Manner::Ready && found.was_early {
                    self.error(format!("{} was called before its receive, {origin}, was posted", sender()));
                }
                if let Some((sent, wanted)) = label.types.conflict(&Types::of(&datatype, status.bytes)) {
                    self.error(format!("the types differ: {origin} receives {wanted} where {} sends {sent}", sender()));
                }
            }
        }
    }

    /// The program has freed a request, and so learns in some other way when its buffer is free.
    pub fn forget(&self, id: RequestId) {
        self.strike(id);
    }

    pub fn report_unfinished(&self, id: RequestId) {
        let origin = self.strike(id).map_or("a nonblocking call".into(), |operation| operation.origin);
        self.error(format!("the request of {origin} was never completed before {}", self.origin()));
    }

    /// Once all ranks have settled, which withdraws the messages that nobody will receive.
    pub fn report_unreceived(&self) {
        let mut messages = Vec::new();
        for (from, envelope, label) in self.engine.take_withdrawn() {
            let origin =
                postcard::from_bytes::<Label>(&label.bytes).map(|label| format!(", sent by {},", label.origin));
            messages.push((from, envelope, origin.unwrap_or_default()));
        }
        self.engine.each_unreceived(|from, envelope| messages.push((from, envelope, String::new())));
        for (from, Envelope { context, source, tag }, origin) in
            messages.into_iter().filter(|it| is_users(it.1.context))
        {
            let text = message(Some(from), tag, self.host.communicator(context).as_ref()).text;
            let text = text.replace(Remark::PARTNER, &format!("rank {source}"));
            self.error(format!("a message from {text}{origin} was never received before {}", self.origin()));
        }
    }

    pub fn warn(&self, text: &str) {
        self.host.say(&format!("ferry: warning: {text}\n"));
    }

    fn error(&self, text: String) {
        if self.reported.borrow_mut().insert(text.clone()) {
            self.host.say(&format!("ferry: rank {}: error: {text}\n", self.rank));
            self.host.fail_at_exit();
        }
    }

    /// The present call. A site's line is looked up at once, since that can be done only while it is on the stack.
    fn origin(&self) -> Rc<str> {
        let (site, call) = (self.host.site(), self.host.last_call());
        let name = || format!("{call} at {:.LONGEST_PLACE$}", site.locate()).into();
        self.origins.borrow_mut().entry((site, call)).or_insert_with(name).clone()
    }

    fn enter(&self, id: RequestId, operation: Operation) -> RequestId {
        let ours = Use::new(&operation.buffer, matches!(operation.kind, Kind::Receive { .. }));
        if let Some(rival) = self.uses.borrow_mut().enter(id, ours) {
            let name = |operation: &Operation| {
                let which = if matches!(operation.kind, Kind::Send(_)) { "send" } else { "receive" };
                format!("the {which} buffer of {}", operation.origin)
            };
            let theirs = name(&self.operations.borrow()[&rival]);
            self.error(format!("{} overlaps {theirs}, which is still pending", name(&operation)));
        }
        self.operations.borrow_mut().insert(id, operation);
        id
    }

    fn strike(&self, id: RequestId) -> Option<Operation> {
        self.uses.borrow_mut().strike(id);
        self.operations.borrow_mut().remove(&id)
    }
}
