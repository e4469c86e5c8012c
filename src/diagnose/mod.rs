//! Explains a program's mistakes: deadlocks, reliance on buffering, and what `mpiexec --check` looks for.
//!
//! The ranks do it among themselves, by notes, so it works under any launcher and across hosts.

mod describe;
mod inquiry;
mod proof;
mod report;
mod watch;

pub use watch::Watch;

use crate::base::fold::Remark;
use crate::group::Group;
use crate::wire::Context;

/// What diagnosis asks of the process that it runs in.
pub trait Host {
    /// The call that this thread is in.
    fn call(&self) -> String;
    /// The communicator that owns a context, if the program still holds it.
    fn communicator(&self, context: Context) -> Option<Communicator>;
    /// Whether we know of processes outside our job.
    fn knows_other_jobs(&self) -> bool;
    /// Whether a rank can be sent a note. Beyond a link, that fails if the rank has left the job.
    fn may_ask(&self, rank: u32) -> bool;
    /// Whether we are taking leave of the other ranks, in `MPI_Finalize`.
    fn is_leaving(&self) -> bool;
    /// Tells the launcher what we are waiting for, if it has asked.
    fn answer_launcher(&self, remark: &dyn Fn() -> Remark);
    fn say(&self, text: &str);
    fn abort(&self, reason: &str) -> !;
}

pub struct Communicator {
    pub name: String,
    /// Ours.
    pub rank: i32,
    /// Whom a source or a destination names.
    pub peers: Group,
}
