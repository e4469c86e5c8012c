//! Communicators and what hangs on them.

mod errhandler;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

pub use errhandler::Errhandler;

use crate::base::{Handle, kind};
use crate::coll::Team;
use crate::engine::BufferPool;
use crate::group::Group;
use crate::wire::Context;

pub struct Comm {
    /// Of its point-to-point messages.
    pub context: Context,
    /// Ours, in the local group.
    pub rank: i32,
    /// Whom a source or a destination names: the remote group of an intercommunicator, and otherwise the only one.
    pub peers: Group,
    pub team: Rc<Team>,
    pub handle: Cell<Handle<kind::Comm>>,
    pub name: RefCell<String>,
    pub errhandler: RefCell<Rc<Errhandler>>,
    /// The session that it derives from, or null in the world model.
    pub session: Handle<kind::Session>,
    /// For buffered sends.
    pub buffer: RefCell<Option<Rc<BufferPool>>>,
}

impl Comm {
    /// Point-to-point messages take the context after the team's.
    pub fn new(team: Team, errhandler: Rc<Errhandler>, session: Handle<kind::Session>) -> Self {
        Self {
            context: team.context + 1,
            rank: team.rank as i32,
            peers: team.remote.as_ref().unwrap_or(&team.local).clone(),
            team: Rc::new(team),
            handle: Cell::new(Handle::NULL),
            name: RefCell::default(),
            errhandler: RefCell::new(errhandler),
            session,
            buffer: RefCell::default(),
        }
    }
}

impl fmt::Display for Comm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.name.borrow().as_str() {
            "" => write!(out, "a communicator of {} ranks", self.team.local.len()),
            name => out.write_str(name),
        }
    }
}
