//! One-sided communication.
//!
//! An origin reaches each target by one of two paths, fixed when the window is made. If it can map the target's memory,
//! an operation is its own loads and stores, and is complete when the call returns. Otherwise it sends a request to
//! the target's service, a task that runs whenever the target's engine makes progress.
#![allow(unsafe_code)]

mod access;
mod channel;
mod control;
mod create;
mod epoch;
mod lock;
mod memory;
mod protocol;
mod service;
mod tally;
mod update;

use std::cell::Cell;
use std::rc::Rc;

pub use access::Remote;
pub use channel::FlushScope;
pub use create::{Flavor, WindowSpec};
pub use lock::LockMode;
pub use update::Accumulation;

use crate::base::{Error, Handle, Peer, RefCell, Result, kind, mpi};
use crate::coll::Team;
use crate::comm::Properties;
use crate::protocol::RequestId;
use crate::sys::mapping::Mapping;
use crate::transport::shm::OnFork;
use crate::{ensure, error};
use channel::RmaChannel;
use control::Control;
use create::MemberInfo;
use epoch::{Epoch, TargetEpoch};
use memory::{Allocation, Exposure};
use protocol::Opcode;
use tally::Tally;

pub struct Window {
    pub team: Rc<Team>,
    pub handle: Cell<Handle<kind::Win>>,
    pub properties: Rc<Properties>,
    pub flavor: Flavor,
    pub exposure: Rc<Exposure>,
    targets: Box<[Target]>,
    epoch: Cell<Epoch>,
    /// The targets of `MPI_Win_start`.
    started: RefCell<Vec<usize>>,
    /// While the epoch of `MPI_Win_post` is open, a receive for each origin that is yet to complete.
    posted: RefCell<Option<Vec<RequestId>>>,
    /// The targets whose channels are not idle.
    busy: RefCell<Vec<usize>>,
    /// Counts the calls with which a program can poll.
    calls: Cell<u32>,
    /// Absent if every origin maps our memory.
    service: Option<RequestId>,
    /// Present if fences count requests.
    tally: Option<Box<Tally>>,
    mappings: RefCell<Vec<Rc<Mapping>>>,
    /// The memory that we allocated for the window.
    _block: Option<Allocation>,
}

/// One member, as this origin sees it.
struct Target {
    peer: Peer,
    part: MemberInfo,
    /// We can map its `Control`.
    is_near: bool,
    /// We can map its memory too.
    is_mapped: bool,
    /// Where they lie here. Each is mapped when it is first needed.
    control: Cell<Option<*const Control>>,
    memory: Cell<Option<*mut u8>>,
    epoch: Cell<TargetEpoch>,
    channel: RmaChannel,
}

impl Window {
    /// The size, the displacement unit and our address of a member's memory. The size is 0 if we cannot address it.
    pub fn shared_query(&self, rank: i32) -> Result<(usize, isize, *mut u8)> {
        ensure!(!self.is_dynamic(), ERR_RMA_FLAVOR, "a dynamic window has no memory to share");
        let is_addressable = |target: &Target| target.is_mapped || self.flavor == Flavor::Shared;
        let rank = match self.target(rank)? {
            Some((rank, _)) => rank,
            None => self.targets.iter().position(|target| target.part.size > 0).unwrap_or(0),
        };
        let target = &self.targets[rank];
        let (size, base) =
            if is_addressable(target) { (target.part.size, self.memory(rank)?) } else { Default::default() };
        Ok((size as usize, target.part.unit as isize, base))
    }

    /// Returns when no member will access this rank's memory again. No epoch may be open.
    pub fn close(&self) -> Result {
        let engine = &self.team.engine;
        let drained = self.drain_all(FlushScope::Remote);
        engine.block_on(self.team.internal().barrier())?;
        if let Some(service) = self.service {
            self.command(self.team.rank, Opcode::Stop);
            engine.wait(service).result()?;
            self.drain(self.team.rank, FlushScope::Local)?;
        }
        drained
    }

    #[inline(always)]
    fn is_dynamic(&self) -> bool {
        self.flavor == Flavor::Dynamic
    }

    /// The member that a rank names, unless it is `MPI_PROC_NULL`.
    #[inline(always)]
    fn target(&self, rank: i32) -> Result<Option<(usize, &Target)>> {
        #[cold]
        fn beyond(rank: i32, size: usize) -> Error {
            error!(ERR_RANK, "the target rank is {rank}, but the window has ranks 0 to {}", size - 1)
        }
        match self.targets.get(rank as usize) {
            Some(target) => Ok(Some((rank as usize, target))),
            None if rank == mpi::PROC_NULL => Ok(None),
            None => Err(beyond(rank, self.targets.len())),
        }
    }

    /// Where a member's memory lies here. It must be in the host's heap, or be ours.
    #[inline(always)]
    fn memory(&self, rank: usize) -> Result<*mut u8> {
        let Target { memory, part, .. } = &self.targets[rank];
        let address = memory.get().map_or_else(|| self.map(part.memory, part.size as usize), Ok)?;
        memory.set(Some(address));
        Ok(address)
    }

    /// A member's control words, if we can map them.
    #[inline(always)]
    fn control(&self, rank: usize) -> Result<Option<&Control>> {
        let Target { control, part, is_near, .. } = &self.targets[rank];
        if control.get().is_none() && *is_near {
            let members = self.targets.len();
            control.set(Some(Control::at(self.map(part.control, Control::bytes(members))?, members)));
        }
        // SAFETY: its owner initialised it before describing it, and it stays mapped as long as the window lasts.
        Ok(control.get().map(|control| unsafe { &*control }))
    }

    /// Maps bytes of the host's heap for as long as the window lasts.
    #[cold]
    fn map(&self, offset: u64, len: usize) -> Result<*mut u8> {
        if len == 0 {
            return Ok(std::ptr::null_mut());
        }
        let (mapping, address) = map(&self.team, offset, len)?;
        self.mappings.borrow_mut().push(mapping);
        Ok(address)
    }
}

/// A mapping of bytes of the host's heap, and the address of the first.
fn map(team: &Team, offset: u64, len: usize) -> Result<(Rc<Mapping>, *mut u8)> {
    let mapped = team.engine.heap().and_then(|mut heap| heap.map(offset, len, OnFork::Share));
    mapped.ok_or_else(|| error!(ERR_NO_MEM, "cannot map {len} bytes of a window: see `ulimit -v`"))
}
