//! Joining the job and leaving it, which a process does once, however many sessions it has.

use std::cell::RefCell;
use std::rc::Rc;

use super::{RUNTIME, Runtime};
use crate::base::{Handle, Peer, Result, kind, mpi};
use crate::boot::{Boot, abort_status};
use crate::comm::{Comm, Directory, Process};
use crate::engine::BufferPool;
use crate::sys::process::{exit_now, flush_streams};
use crate::transport::Transport;
use crate::transport::shm::Shm;

impl Runtime {
    /// Joins the job and connects the engine, unless that is done.
    pub(super) fn join(&self) -> Result {
        if self.process.get().is_some() {
            return Ok(());
        }
        self.engine.lock.favour_holder();
        let mut boot = self.boot.borrow_mut();
        let boot = match &mut *boot {
            Some(boot) => boot,
            absent => absent.insert(Boot::join()?),
        };
        for warning in self.settings_report.clone()?.iter().filter(|_| boot.rank == 0) {
            eprintln!("ferry: warning: {warning}");
        }
        let settings = self.engine.settings.borrow().clone();
        let hosts = boot.placement.hosts();
        let memory = super::network::host_memory(boot, &settings)?;
        let neighbours = boot.placement.ranks_on(boot.placement.host_of(boot.rank)).into_iter().map(Peer).collect();
        let shm = Shm::new(memory, neighbours, Peer(boot.rank), boot.crowded, &settings)?;
        self.engine.connect(Transport::new(Some(shm), None), boot.crowded);
        if settings.background {
            RUNTIME.0.engine.start_helper()?;
        }
        let directory = Directory::new(boot.job, boot.size, boot.placement.clone());
        self.process.get_or_init(|| Process::new(self.engine.clone(), Peer(boot.rank), directory));
        self.start_diagnosis(boot.rank, boot.size);
        self.join_network(boot, hosts)
    }

    /// Calls are safe from any thread at every level. The level decides only where callbacks may run.
    pub fn provide(&self, thread_level: i32) {
        self.engine.thread_multiple.update(|multiple| multiple || thread_level == mpi::THREAD_MULTIPLE);
    }

    /// Waits for the buffered sends of a session, or of the world model, whose own buffer is given.
    pub(super) fn flush_buffers(&self, session: Handle<kind::Session>, own: &RefCell<Option<Rc<BufferPool>>>) {
        let comms = self.comms_of(session);
        for pool in comms.iter().map(|comm| &comm.buffer).chain([own]).filter_map(|pool| pool.borrow().clone()) {
            self.engine.wait(pool.start_flush(&self.engine));
        }
    }

    /// Ends a session or the world model, so that a later call on one of its communicators fails.
    pub(super) fn retire(&self, session: Handle<kind::Session>) {
        for comm in self.comms_of(session).iter().filter(|comm| !comm.handle.get().is_predefined()) {
            self.comms.remove(&mut comm.handle.get()).expect("it was just listed");
        }
        self.users.update(|users| users - 1);
    }

    fn comms_of(&self, session: Handle<kind::Session>) -> Vec<Rc<Comm>> {
        let handles = self.comms.live().into_iter().chain([mpi::COMM_WORLD, mpi::COMM_SELF]);
        handles.filter_map(|handle| self.comms.get(handle).ok()).filter(|comm| comm.session == session).collect()
    }

    /// Tells the launcher that this process may exit.
    pub(super) fn leave(&self) -> Result {
        if self.has_left.replace(true) {
            Ok(())
        } else {
            self.ports.take();
            self.engine.close_link();
            self.boot.borrow_mut().as_mut().map_or(Ok(()), Boot::finalize)
        }
    }

    /// Says why, after what the program has printed, and ends the job.
    pub fn abort(&self, code: i32, reason: impl std::fmt::Display) -> ! {
        flush_streams();
        let mut boot = self.boot.borrow_mut();
        let rank = boot.as_ref().map(|boot| format!("rank {}: ", boot.rank)).unwrap_or_default();
        // In one write, so that the lines of several ranks do not mix.
        let line = format!("ferry: {rank}{}: {reason}\n", self.call.get().name);
        let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
        match boot.as_mut().filter(|_| !self.has_left.get()) {
            Some(boot) => boot.abort(code),
            None => exit_now(abort_status(code)),
        }
    }
}
