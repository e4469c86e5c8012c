//! What diagnosis learns from the runtime.

use std::rc::Rc;

use super::{Phase, RUNTIME, Runtime};
use crate::base::fold::Remark;
use crate::base::{Peer, mpi};
use crate::comm::CONTEXTS_PER_TEAM;
use crate::diagnose::{Communicator, Host, Watch};
use crate::sys::process::flush_streams;
use crate::sys::stack;
use crate::wire::Context;

impl Runtime {
    pub(super) fn start_diagnosis(&self, rank: u32, size: u32) {
        self.engine.set_observer(Rc::new(Watch::new(self.engine.clone(), Box::new(Own(&RUNTIME.0)), rank, size)));
    }
}

struct Own(&'static Runtime);

impl Host for Own {
    /// A callback or another thread may have made a call since ours began, so the stack knows better.
    fn call(&self) -> String {
        let entry = stack::entry_point().map(|name| name.trim_start_matches('P').to_string());
        entry.filter(|name| name.starts_with("MPI_")).unwrap_or_else(|| self.0.call.get().name.into())
    }

    fn communicator(&self, context: Context) -> Option<Communicator> {
        let handles = [mpi::COMM_WORLD, mpi::COMM_SELF].into_iter().chain(self.0.comms.live());
        let mut comms = handles.filter_map(|handle| self.0.comms.get(handle).ok());
        let comm = comms.find(|comm| comm.team.context == context - context % CONTEXTS_PER_TEAM)?;
        Some(Communicator { name: comm.to_string(), rank: comm.rank, peers: comm.peers.clone() })
    }

    fn knows_other_jobs(&self) -> bool {
        self.0.process().directory.borrow().has_other_jobs()
    }

    /// In the world model, no rank leaves before all have called `MPI_Finalize`.
    fn may_ask(&self, rank: u32) -> bool {
        self.0.phase.get() == Phase::Running || self.0.engine.is_neighbour(Peer(rank))
    }

    fn is_leaving(&self) -> bool {
        self.0.is_leaving.get() || self.0.has_left.get()
    }

    fn answer_launcher(&self, remark: &dyn Fn() -> Remark) {
        let is_asked = self.0.boot.try_borrow_mut().is_ok_and(|mut boot| boot.as_mut().is_some_and(|it| it.is_asked()));
        if is_asked && !self.0.has_left.get() {
            let remark = remark();
            self.0.boot.borrow_mut().iter_mut().for_each(|boot| boot.tell_wait(&remark));
        }
    }

    /// In one write, so that the lines of several ranks do not mix.
    fn say(&self, text: &str) {
        flush_streams();
        let _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
    }

    fn abort(&self, reason: &str) -> ! {
        self.0.abort(mpi::ERR_OTHER, reason)
    }
}
