//! Whether the members of a collective agree. Each tells the next what it was given, and compares the one before.
#![allow(unsafe_code)]

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Checker;
use super::signature::Types;
use crate::coll::{Call, Form, Tag};
use crate::comm::Comm;
use crate::datatype::{Buffer, Datatype};
use crate::engine::Mode;
use crate::wire::Envelope;

/// More than a summary can take.
const ROOM: usize = 2048;

/// The arguments on which all members must agree.
#[derive(Default)]
pub struct Part {
    pub root: Option<i32>,
    pub op: Option<String>,
    /// The counts and types that describe a block.
    pub blocks: Vec<(usize, Rc<Datatype>)>,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    origin: String,
    call: String,
    root: Option<i32>,
    op: Option<String>,
    blocks: Vec<(usize, Types)>,
}

impl Checker {
    /// Ends the job if they disagree, since the collective would hang or give a wrong result.
    pub fn compare(self: &Rc<Self>, comm: &Comm, call: Call, form: Form, Part { root, op, blocks }: Part) {
        if comm.is_inter() {
            return;
        }
        let block = |(count, datatype): &(usize, Rc<Datatype>)| {
            let bytes = count.saturating_mul(datatype.size());
            (bytes, Types::of(datatype, bytes))
        };
        let (origin, call) = (self.origin().to_string(), Tag { call, form, sequence: 0 }.to_string());
        let ours = Summary { origin, call, root, op, blocks: blocks.iter().map(block).collect() };
        let (mut outgoing, mut incoming) =
            (postcard::to_stdvec(&ours).expect("a summary is plain data"), vec![0; ROOM]);
        // SAFETY: the task below owns both vectors until the two requests have completed.
        let [sent, received] =
            [&mut outgoing, &mut incoming].map(|it| unsafe { Buffer::from_bytes(it.as_mut_ptr(), it.len()) });
        let (team, size) = (&comm.team, comm.size());
        let (before, after) = ((team.rank + size - 1) % size, (team.rank + 1) % size);
        let envelope =
            |source: usize| Envelope { context: team.context, source: source as i32, tag: Tag::CHECK.encode() };
        let send = self.engine.start_send(team.local.peer(after), envelope(team.rank), &sent, Mode::Standard);
        let receive = self.engine.start_receive(Some(team.local.peer(before)), envelope(before), received);
        let (checker, name, rank) = (self.clone(), comm.to_string(), team.rank);
        let task = self.engine.spawn_service(async move {
            let heard = checker.engine.pending(receive).await;
            if let (Ok(_), Ok(theirs)) = (heard, postcard::from_bytes::<Summary>(&incoming))
                && let Some((what, one, other)) = ours.conflict(&theirs)
            {
                checker.error(format!(
                    "a collective on {name} disagrees on {what}: rank {rank} has {one} in {}, and rank {before} has \
                     {other} in {}",
                    ours.origin, theirs.origin
                ));
                checker.host.abort("ending the job, since the collective cannot give a right result");
            }
            let outcome = checker.engine.pending(send).await;
            drop(outgoing);
            outcome
        });
        if form == Form::Blocking { drop(self.engine.wait(task)) } else { self.engine.detach(task) }
    }
}

impl Summary {
    /// What differs, and the two values.
    fn conflict(&self, other: &Self) -> Option<(&'static str, String, String)> {
        if self.call != other.call {
            return Some(("the call", self.call.clone(), other.call.clone()));
        }
        if let Some((one, another)) = self.root.zip(other.root).filter(|(one, another)| one != another) {
            return Some(("the root", format!("root {one}"), format!("root {another}")));
        }
        if let Some((one, another)) = self.op.clone().zip(other.op.clone()).filter(|(one, another)| one != another) {
            return Some(("the operation", one, another));
        }
        let mut pairs = self.blocks.iter().flat_map(|ours| other.blocks.iter().map(move |theirs| (ours, theirs)));
        pairs.find_map(|((our_bytes, ours), (their_bytes, theirs))| match ours.conflict(theirs) {
            Some((one, another)) => Some(("the type", one.into(), another.into())),
            None if our_bytes == their_bytes => None,
            None => Some(("the size", format!("{our_bytes} bytes"), format!("{their_bytes} bytes"))),
        })
    }
}
