//! Sessions. They share the process's one engine and its place in the job, which outlive them all.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Call, Runtime};
use crate::base::{Handle, Peer, Result, kind};
use crate::comm::{Errhandler, Info, Properties};
use crate::engine::BufferPool;
use crate::error;
use crate::group::Group;
use crate::sys;

pub const PROCESS_SETS: [&str; 2] = ["mpi://WORLD", "mpi://SELF"];

pub struct Session {
    pub properties: Rc<Properties>,
    /// For buffered sends on its communicators that have none of their own.
    pub buffer: RefCell<Option<Rc<BufferPool>>>,
}

impl Runtime {
    pub fn start_session(&self, errhandler: Rc<Errhandler>, info: Info) -> Result<Handle<kind::Session>> {
        self.join()?;
        // Another session may follow any, so only the exit shows that the process is done with its job.
        if self.leaves_at_exit.replace(Some(std::process::id())).is_none() {
            sys::process::at_exit(leave_at_exit);
        }
        let properties = Properties::new(errhandler);
        properties.info.replace(info);
        let session = self.sessions.insert(Rc::new(Session { properties, buffer: RefCell::default() }))?;
        self.users.update(|users| users + 1);
        Ok(session)
    }

    pub fn finalize_session(&self, handle: &mut Handle<kind::Session>) -> Result {
        let session = self.sessions.get(*handle)?;
        self.flush_buffers(*handle, &session.buffer);
        // Once the last has ended, the program may exit. Until then, what is unfinished may be another session's.
        self.engine.wait_until(|| self.users.get() > 1 || self.engine.is_settled());
        self.retire(*handle);
        self.sessions.remove(handle).map(drop)
    }

    pub fn process_set(&self, name: &str) -> Result<Group> {
        let process = self.process();
        match PROCESS_SETS.iter().position(|known| known.eq_ignore_ascii_case(name.trim())) {
            Some(0) => Ok(Group::range(Peer(0), process.directory.borrow().own_job().size as usize)),
            Some(_) => Ok(Group::range(process.me, 1)),
            None => Err(error!(ERR_ARG, "pset_name is {name:?}, but must be {}", PROCESS_SETS.join(" or "))),
        }
    }
}

extern "C" fn leave_at_exit() {
    let rt = Runtime::enter(const { &Call::named("exit") });
    // A forked child inherits this handler, but not the place in the job.
    if rt.users.get() == 0 && rt.leaves_at_exit.get() == Some(std::process::id()) {
        rt.leave().unwrap_or_else(|error| eprintln!("ferry: {error}"));
    }
}
