//! What sends, receives and collectives do in the checking mode. Each call comes here by one branch at its start.
#![allow(unsafe_code, clippy::missing_safety_doc)]

use std::rc::Rc;

use super::collective_forms::Type;
use super::p2p::{Pattern, Send, culprit, receive_nothing, report};
use crate::base::args::{Array, Buf};
use crate::base::{Handle, Result, Status, kind};
use crate::coll::{Call, Form};
use crate::comm::Comm;
use crate::datatype::{Buffer, Datatype};
use crate::diagnose::{Manner, Part};
use crate::engine::{Completion, RequestId};
use crate::op::Op;
use crate::runtime::{Persistent, Runtime};

type Request = Result<Handle<kind::Request>>;
/// The buffer, the count, the type, the other rank, the tag and the communicator.
type Arguments<'a> = (*mut u8, usize, &'a Rc<Datatype>, i32, i32, &'a Rc<Comm>);

struct Sending(Send, Rc<Datatype>, Manner);
struct Receiving(Pattern, Buffer, Rc<Datatype>);

#[cold]
pub unsafe fn send(rt: &Runtime, arguments: Arguments, manner: Manner) -> Result {
    // SAFETY: as for the unchecked call.
    finish(rt, unsafe { Sending::new(arguments, manner)? }.post(rt, true)).result().map(drop)
}

#[cold]
pub unsafe fn isend(rt: &Runtime, arguments: Arguments, manner: Manner) -> Request {
    // SAFETY: as for the unchecked call.
    rt.nonblocking(unsafe { Sending::new(arguments, manner)? }.post(rt, false), culprit(arguments.5))
}

#[cold]
pub unsafe fn send_init(rt: &Runtime, arguments: Arguments, manner: Manner) -> Request {
    // SAFETY: as for the unchecked call.
    rt.persistent(unsafe { Sending::new(arguments, manner)? }, culprit(arguments.5))
}

#[cold]
pub unsafe fn recv(rt: &Runtime, arguments: Arguments, status: &mut Option<Status>) -> Result {
    // SAFETY: as for the unchecked call.
    report(finish(rt, unsafe { Receiving::new(arguments)? }.post(rt)), arguments.5, status)
}

#[cold]
pub unsafe fn irecv(rt: &Runtime, arguments: Arguments) -> Request {
    // SAFETY: as for the unchecked call.
    rt.nonblocking(unsafe { Receiving::new(arguments)? }.post(rt), culprit(arguments.5))
}

#[cold]
pub unsafe fn recv_init(rt: &Runtime, arguments: Arguments) -> Request {
    // SAFETY: as for the unchecked call.
    rt.persistent(unsafe { Receiving::new(arguments)? }, culprit(arguments.5))
}

#[cold]
pub unsafe fn sendrecv(rt: &Runtime, out: Arguments, back: Arguments, status: &mut Option<Status>) -> Result {
    // SAFETY: as for the unchecked call.
    let (send, receive) = unsafe { (Sending::new(out, Manner::Standard)?, Receiving::new(back)?) };
    let (sending, receiving) = (send.post(rt, true), receive.post(rt));
    let received = finish(rt, receiving);
    finish(rt, sending).result()?;
    report(received, back.5, status)
}

fn finish(rt: &Runtime, id: RequestId) -> Completion {
    let completion = rt.engine.wait(id);
    rt.checker().conclude(id, &completion.status);
    completion
}

impl Sending {
    unsafe fn new((buf, count, datatype, dest, tag, comm): Arguments, manner: Manner) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(Self(unsafe { Send::new(buf, count, datatype, dest, tag, comm)? }, datatype.clone(), manner))
    }

    fn post(&self, rt: &Runtime, is_blocking: bool) -> RequestId {
        let Self(Send { to: Some(to), envelope, buffer }, datatype, manner) = self else { return RequestId::DONE };
        rt.checker().start_send(*to, *envelope, buffer, datatype, *manner, is_blocking)
    }
}

impl Receiving {
    unsafe fn new((buf, count, datatype, source, tag, comm): Arguments) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(Self(Pattern::new(source, tag, comm)?, unsafe { Buffer::new(buf, count, datatype)? }, datatype.clone()))
    }

    fn post(&self, rt: &Runtime) -> RequestId {
        let Self(pattern, buffer, datatype) = self;
        if pattern.is_proc_null() {
            return receive_nothing(&rt.engine);
        }
        rt.checker().start_receive(pattern.from, pattern.envelope, buffer, datatype)
    }
}

impl Persistent for Sending {
    fn start(self: Rc<Self>, rt: &Runtime) -> Result<RequestId> {
        Ok(self.post(rt, false))
    }
}

impl Persistent for Receiving {
    fn start(self: Rc<Self>, rt: &Runtime) -> Result<RequestId> {
        Ok(self.post(rt))
    }
}

/// A collective's argument, as far as the comparison cares.
pub enum Value {
    Integer(i32),
    Count(usize),
    Type(Rc<Datatype>),
    Op(String),
    InPlace,
    Other,
}

pub trait Argument {
    fn value(&self, _: &Runtime) -> Value {
        Value::Other
    }
}

macro_rules! arguments {
    ($($type:ty => |$it:ident, $rt:pat_param| $value:expr;)*) => {
        $(impl Argument for $type {
            fn value(&self, $rt: &Runtime) -> Value {
                let $it = self;
                $value
            }
        })*
    };
}

arguments! {
    i32 => |it, _| Value::Integer(*it);
    usize => |it, _| Value::Count(*it);
    Rc<Datatype> => |it, _| Value::Type(it.clone());
    Type => |it, rt| rt.datatypes.get(*it).value(rt);
    Rc<Op> => |it, _| Value::Op(it.to_string());
    Buf => |it, _| if *it == Buf::InPlace { Value::InPlace } else { Value::Other };
}

impl Argument for *mut u8 {}
impl<T> Argument for &dyn Array<T> {}

impl<T: Argument> Argument for Result<T> {
    fn value(&self, rt: &Runtime) -> Value {
        self.as_ref().map_or(Value::Other, |value| value.value(rt))
    }
}

/// Compares a collective's arguments, given by the standard's names, with those of the other members.
#[cold]
pub fn collective(rt: &Runtime, comm: &Comm, call: Call, form: Form, arguments: &[(&str, Value)]) {
    let get = |wanted| arguments.iter().find(|(name, _)| *name == wanted).map_or(&Value::Other, |(_, value)| value);
    let block = |buf, count, datatype| match (get(buf), get(count), get(datatype)) {
        (Value::InPlace, ..) => None,
        (_, Value::Count(count), Value::Type(datatype)) => Some((*count, datatype.clone())),
        _ => None,
    };
    let root = if let Value::Integer(root) = get("root") { Some(*root) } else { None };
    let op = if let Value::Op(op) = get("op") { Some(op.clone()) } else { None };
    let (send, receive) = (block("sendbuf", "sendcount", "sendtype"), block("recvbuf", "recvcount", "recvtype"));
    let is_root = root == Some(comm.rank);
    let blocks = match call {
        Call::Gather => [send, receive.filter(|_| is_root)],
        Call::Scatter => [send.filter(|_| is_root), receive],
        Call::Allgather | Call::Alltoall => [send, receive],
        _ => [block("buffer", "count", "datatype"), None],
    };
    rt.checker().compare(comm, call, form, Part { root, op, blocks: blocks.into_iter().flatten().collect() });
}
