//! How a process finds its job: its rank, the memory of its host, and a store through which ranks swap addresses.
//!
//! A process that a launcher started either joins that launcher's job or fails. It never runs alone by mistake.

mod alone;
mod foreign;
pub mod line;
pub mod own;
mod placement;
mod pmi;

use std::os::fd::OwnedFd;

pub use placement::Placement;

use crate::base::{Error, Result};
use crate::error;

/// This process's membership of a job.
pub struct Boot {
    /// Random, and the same on every rank.
    pub job: u64,
    pub rank: u32,
    pub size: u32,
    /// Which of the job's programs this is, if a launcher started it.
    pub app_number: Option<u32>,
    pub universe_size: u32,
    pub placement: Placement,
    /// This host has more ranks than usable CPUs. All its ranks agree.
    pub crowded: bool,
    secret: Secret,
    memory: OwnedFd,
    launcher: Box<dyn Launcher>,
}

/// Known to the ranks of a job and to nobody else.
pub type Secret = [u8; 32];

/// What every kind of launcher does for a rank.
trait Launcher: Send {
    fn put(&mut self, key: &str, value: &[u8]) -> Result;
    fn fence(&mut self) -> Result;
    fn get(&mut self, rank: u32, key: &str) -> Result<Vec<u8>>;
    /// Asks for the job to be ended. It may return before that happens.
    fn abort(&mut self, code: i32);
    fn finalize(&mut self) -> Result;
}

impl Boot {
    /// Under our own `mpiexec` this waits for no other rank. Under another launcher it waits for them all.
    pub fn join() -> Result<Self> {
        let joined = match own::Ticket::from_environment()? {
            Some(ticket) => own::join(&ticket)?,
            None => foreign::join()?,
        };
        joined.map_or_else(alone::start, Ok)
    }

    /// Offers a value to the other ranks, who can get it after the next fence.
    /// A rank puts a key once. Keys are short, and made of letters, digits and `-_.`.
    pub fn put(&mut self, key: &str, value: &[u8]) -> Result {
        self.launcher.put(key, value)
    }

    /// Waits until every rank of the job has called it.
    pub fn fence(&mut self) -> Result {
        self.launcher.fence()
    }

    /// What `rank` put before a fence. It costs a round trip to the launcher.
    pub fn get(&mut self, rank: u32, key: &str) -> Result<Vec<u8>> {
        self.launcher.get(rank, key)
    }

    /// A file in memory, empty at first, that the job's ranks on this host have in common.
    pub fn host_memory(&mut self) -> Result<OwnedFd> {
        self.memory.try_clone().map_err(failed("open the host's shared memory"))
    }

    pub fn secret(&self) -> Result<Secret> {
        Ok(self.secret)
    }

    /// Ends the whole job. `code` becomes the launcher's exit status.
    pub fn abort(&mut self, code: i32) -> ! {
        crate::sys::process::flush_streams();
        self.launcher.abort(code);
        crate::sys::process::exit_now(abort_status(code))
    }

    /// Tells the launcher that this process may now exit without harm to the others.
    pub fn finalize(&mut self) -> Result {
        self.launcher.finalize()
    }
}

/// An exit status has eight bits, and a failure must not wrap round to success.
pub fn abort_status(code: i32) -> i32 {
    if code != 0 && code & 0xff == 0 { 1 } else { code & 0xff }
}

/// Bytes from the kernel's generator.
pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(failed("get random bytes"))?;
    Ok(bytes)
}

/// Makes a system's error ours: `.map_err(failed("reach the launcher"))`.
pub fn failed<E: std::fmt::Display>(action: impl std::fmt::Display) -> impl FnOnce(E) -> Error {
    move |cause| error!(ERR_OTHER, "could not {action}: {cause}")
}

fn missing(rank: u32, key: &str) -> Error {
    error!(ERR_OTHER, "rank {rank} has not given its `{key}` to the launcher")
}
