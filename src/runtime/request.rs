//! What a request handle stands for. Every chapter's requests are these, so the calls that complete them are written once.
//!
//! There is one table of requests, the protocol's, and a handle is an index into it. The handle of a nonblocking call
//! names the operation's own request. That of a persistent or generalized one names an inactive request, which refers
//! to the active one.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use super::Runtime;
use crate::base::args::{CancelFn, FreeFn, QueryFn};
use crate::base::{Error, ErrorObject, Handle, Result, Status, kind};
use crate::comm::Comm;
use crate::observe::{BufferUse, Event, Owner};
use crate::protocol::{Completion, Hold, RequestId};

pub type RequestHandle = Handle<kind::Request>;

/// The handle of every operation that finished as it started. It has no request.
pub const FINISHED: RequestHandle = Handle::new(1);

/// What the protocol keeps with a handle: the parent for a nonblocking call's, and otherwise a [`Prepared`] or a
/// [`Generalized`].
///
/// The parent is the object whose error handler hears of the request's failure. It is an [`ErrorObject`], or a
/// communicator, which the request keeps since the program may free that first.
#[derive(Clone)]
pub struct RequestObject(Rc<dyn Any>);

/// An operation that can be started again and again. `Any` lets a chapter find its own type behind a handle.
pub trait Persistent: Any {
    fn start(self: Rc<Self>, rt: &Runtime) -> Result<RequestId>;
}

struct Prepared {
    operation: Rc<dyn Persistent>,
    parent: RequestObject,
}

/// A user's callbacks.
pub struct Generalized {
    pub query: QueryFn,
    pub free: FreeFn,
    pub cancel: CancelFn,
    /// The program has freed the handle, and `MPI_Grequest_complete` is still to come.
    pub is_freed: Cell<bool>,
}

impl Runtime {
    /// The handle of an operation that has started.
    #[inline(always)]
    pub fn nonblocking(&self, id: RequestId, parent: impl Into<RequestObject>) -> Result<RequestHandle> {
        if id == RequestId::DONE { Ok(FINISHED) } else { self.hand_out(id, Some(id), parent.into()) }
    }

    /// The handle of an inactive persistent operation.
    pub fn persistent(&self, operation: Rc<dyn Persistent>, parent: impl Into<RequestObject>) -> Result<RequestHandle> {
        self.hand_out_inactive(None, Rc::new(Prepared { operation, parent: parent.into() }))
    }

    pub fn generalized(&self, callbacks: Generalized) -> Result<RequestHandle> {
        let active = self.engine.protocol().create_manual();
        self.hand_out_inactive(Some(active), Rc::new(callbacks))
    }

    fn hand_out_inactive(&self, active: Option<RequestId>, object: Rc<dyn Any>) -> Result<RequestHandle> {
        let id = self.engine.protocol().create_inactive();
        self.hand_out(id, active, RequestObject(object))
    }

    #[inline(always)]
    fn hand_out(&self, id: RequestId, active: Option<RequestId>, object: RequestObject) -> Result<RequestHandle> {
        let handle = Handle::of_slot(id.0)?;
        *self.engine.protocol().hold(id).expect("it has just been made") = Some(Hold { active, object: object.0 });
        Ok(handle)
    }

    #[inline(always)]
    fn with_hold<T>(&self, handle: RequestHandle, body: impl FnOnce(&mut Option<Hold>) -> Option<T>) -> Result<T> {
        self.engine.protocol().hold(RequestId(handle.slot())).and_then(body).ok_or_else(|| handle.unknown())
    }

    /// The request of the operation that is under way, unless the handle is null or inactive.
    #[inline(always)]
    pub fn active_request(&self, handle: RequestHandle) -> Result<Option<RequestId>> {
        match handle {
            Handle::NULL => Ok(None),
            FINISHED => Ok(Some(RequestId::DONE)),
            _ => self.with_hold(handle, |hold| Some(hold.as_ref()?.active)),
        }
    }

    /// The active request of a handle that is not null, and what the handle stands for.
    pub fn request(&self, handle: RequestHandle) -> Result<(Option<RequestId>, RequestObject)> {
        if handle == FINISHED {
            return Ok((Some(RequestId::DONE), RequestObject(Rc::new(()))));
        }
        self.with_hold(handle, |hold| hold.clone().map(|hold| (hold.active, RequestObject(hold.object))))
    }

    /// Notes that a persistent operation has been started.
    pub fn activate(&self, handle: RequestHandle, id: RequestId) -> Result {
        self.with_hold(handle, |hold| hold.as_mut().map(|hold| hold.active = Some(id)))
    }

    /// Removes the handle's active request `id`, which is done. A nonblocking call's handle goes with it.
    #[inline(always)]
    pub fn take_request(&self, handle: &mut RequestHandle, id: RequestId) -> Result<(Completion, RequestObject)> {
        let object = if handle.slot() == id.0 {
            self.with_hold(std::mem::replace(handle, Handle::NULL), Option::take)?.object
        } else {
            self.with_hold(*handle, |hold| {
                hold.as_mut().and_then(|hold| hold.active.take().and(Some(hold.object.clone())))
            })?
        };
        Ok((self.engine.take(id), RequestObject(object)))
    }

    /// As `take_request`, in a straight line, for an operation that has succeeded and is not a user's.
    #[inline(always)]
    pub fn take_success(&self, handle: &mut RequestHandle, status: &mut Status) -> bool {
        let Some((outcome, hold)) = self.engine.protocol().take_success(RequestId(handle.slot())) else { return false };
        if hold.is_some() {
            *handle = Handle::NULL;
        }
        *status = outcome;
        true
    }

    /// Frees a handle. Its active request stays, and is the caller's to wait for or detach.
    pub fn free_request(&self, handle: &mut RequestHandle) -> Result {
        let (own, hold) = (RequestId(handle.slot()), self.with_hold(*handle, Option::take)?);
        if hold.active != Some(own) {
            self.engine.take(own);
        }
        *handle = Handle::NULL;
        Ok(())
    }

    /// The handles that the program has not freed, each with its active request.
    pub fn live_requests(&self) -> Vec<(RequestHandle, Option<RequestId>)> {
        let handle = |id: RequestId| Handle::of_slot(id.0).expect("it was handed out");
        self.engine.protocol().holds().map(|(id, hold)| (handle(id), hold.active)).collect()
    }

    /// Tells the tools which buffers a new request uses, until it or another owner completes.
    #[inline(always)]
    pub fn using(
        &self,
        handle: RequestHandle,
        other: Option<Owner>,
        buffers: impl FnOnce() -> Vec<BufferUse>,
    ) -> Result<RequestHandle> {
        if self.observers.watch_operations() { self.announce_buffers(handle, other, buffers()) } else { Ok(handle) }
    }

    #[cold]
    fn announce_buffers(
        &self,
        mut handle: RequestHandle,
        other: Option<Owner>,
        buffers: Vec<BufferUse>,
    ) -> Result<RequestHandle> {
        // One handle for many operations could not tell their buffers apart.
        if handle == FINISHED {
            let id = self.engine.protocol().create_inactive();
            handle = self.hand_out(id, Some(id), RequestObject(Rc::new(())))?;
        }
        let owner = Owner::Request(handle.index());
        self.observers.announce(match self.active_request(handle)? {
            Some(_) => Event::Using(buffers, [owner].into_iter().chain(other).collect()),
            None => Event::Prepared(buffers, owner),
        });
        Ok(handle)
    }
}

impl RequestObject {
    pub fn persistent(&self) -> Option<Rc<dyn Persistent>> {
        self.0.downcast_ref::<Prepared>().map(|prepared| prepared.operation.clone())
    }

    pub fn generalized(&self) -> Option<&Generalized> {
        self.0.downcast_ref()
    }

    pub fn comm(&self) -> Option<&Comm> {
        self.parent().0.downcast_ref()
    }

    /// Sends an error to the parent's handler.
    #[cold]
    pub fn raise_on(&self, error: Error) -> Error {
        let of_comm = self.comm().map(|comm| ErrorObject::Comm(comm.handle.get()));
        match of_comm.or(self.parent().0.downcast_ref().copied()) {
            Some(subject) => error.raise_on(subject),
            None => error,
        }
    }

    pub fn parent(&self) -> &Self {
        self.0.downcast_ref::<Prepared>().map_or(self, |prepared| &prepared.parent)
    }
}

impl From<Rc<Comm>> for RequestObject {
    #[inline(always)]
    fn from(comm: Rc<Comm>) -> Self {
        Self(comm)
    }
}

impl From<ErrorObject> for RequestObject {
    fn from(object: ErrorObject) -> Self {
        Self(Rc::new(object))
    }
}
