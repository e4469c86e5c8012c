//! Joining the job, and starting and ending the world model.

use std::rc::Rc;

use super::{Phase, RUNTIME, Runtime};
use crate::base::{Handle, Peer, Result, mpi};
use crate::boot::Boot;
use crate::comm::{CONTEXTS_PER_TEAM, Comm, Directory, Process};
use crate::ensure;
use crate::group::Group;
use crate::transport::Transport;
use crate::transport::shm::Shm;

impl Runtime {
    pub fn init(&self, thread_level: i32) -> Result {
        ensure!(self.phase.get() == Phase::Before, ERR_OTHER, "MPI_Init can be called only once");
        let (rank, size) = self.join()?;
        self.engine.thread_multiple.set(thread_level == mpi::THREAD_MULTIPLE);
        let world = (mpi::COMM_WORLD, "MPI_COMM_WORLD", 0, Group::range(Peer(0), size));
        let alone = (mpi::COMM_SELF, "MPI_COMM_SELF", CONTEXTS_PER_TEAM, Group::range(Peer(rank as u32), 1));
        for (handle, name, context, local) in [world, alone] {
            let team = self.process().team(context, local, None);
            let comm = Comm::new(
                self.process().clone(),
                team,
                self.errhandlers.predefined(mpi::ERRORS_ARE_FATAL),
                Handle::NULL,
            );
            comm.handle.set(handle);
            comm.properties.name.replace(name.into());
            self.comms.predefine(handle, Some(Rc::new(comm)));
        }
        self.phase.set(Phase::Running);
        Ok(())
    }

    /// Joins the job and connects the engine. Returns our rank and the job's size.
    fn join(&self) -> Result<(usize, usize)> {
        self.engine.lock.favour_holder();
        let mut boot = Boot::join()?;
        for warning in self.settings_report.clone()?.iter().filter(|_| boot.rank == 0) {
            eprintln!("ferry: warning: {warning}");
        }
        let settings = self.engine.settings.borrow().clone();
        let neighbours = boot.placement.ranks_on(boot.placement.host_of(boot.rank)).into_iter().map(Peer).collect();
        let shm = Shm::new(boot.host_memory()?, neighbours, Peer(boot.rank), boot.crowded, &settings)?;
        self.engine.connect(Transport::new(Some(shm), None), boot.crowded);
        if settings.background {
            RUNTIME.0.engine.start_helper()?;
        }
        let place = (boot.rank as usize, boot.size as usize);
        let directory = Directory::new(boot.job, boot.size, boot.placement.clone());
        self.process.get_or_init(|| Process::new(self.engine.clone(), Peer(boot.rank), directory));
        self.boot.replace(Some(boot));
        Ok(place)
    }

    pub fn finalize(&self) -> Result {
        self.require_initialized()?;
        self.engine.wait_until(|| self.engine.is_settled());
        self.phase.set(Phase::Finalized);
        self.boot.borrow_mut().as_mut().map_or(Ok(()), Boot::finalize)?;
        self.engine.take_lost_error().map_or(Ok(()), Err)
    }
}
