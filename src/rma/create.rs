//! Making a window: each member sets up its memory and describes it to the others. If one fails, all do.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};

use super::epoch::{Epoch, TargetEpoch};
use super::memory::{Allocation, Exposure};
use super::service::Service;
use super::tally::Tally;
use super::{Target, Window};
use crate::base::{Error, Handle, RefCell, Result, mpi};
use crate::coll::Team;
use crate::comm::{Comm, Properties};
use crate::ensure;
use crate::sys::mapping::Mapping;
use crate::sys::tuning::MOST_COUNTING_MEMBERS;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(i32)]
pub enum Flavor {
    Create = mpi::WIN_FLAVOR_CREATE,
    Allocate = mpi::WIN_FLAVOR_ALLOCATE,
    Shared = mpi::WIN_FLAVOR_SHARED,
    Dynamic = mpi::WIN_FLAVOR_DYNAMIC,
}

/// What the program asks of this member.
pub struct WindowSpec {
    pub flavor: Flavor,
    /// The program's memory, for `MPI_Win_create`.
    pub base: *mut u8,
    pub size: usize,
    pub displacement_unit: usize,
    /// Of memory that we allocate. It is a power of two.
    pub alignment: usize,
    /// The members' memories in a shared window need not follow one another.
    pub may_be_apart: bool,
}

/// What a member tells the others.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct MemberInfo {
    pub address: u64,
    pub size: u64,
    pub unit: u64,
    /// Where these lie in its host's heap, or 0 if they are not to be mapped.
    pub memory: u64,
    pub control: u64,
    /// The window takes the context that rank 0 gives.
    context: u64,
    /// The class of the error that it met, or 0.
    failure: i64,
}

/// This member's memory, and what keeps it.
#[derive(Default)]
struct Memory {
    base: *mut u8,
    block: Option<Allocation>,
    mapping: Option<Rc<Mapping>>,
    /// Where rank 0's begins, if all follow one another.
    start_of_all: Option<*mut u8>,
}

impl Window {
    /// Collective over an intracommunicator.
    ///
    /// # Safety
    /// The memory that the program gives stays valid until the window is closed.
    pub unsafe fn new(comm: &Comm, spec: &WindowSpec, properties: Rc<Properties>) -> Result<Self> {
        ensure!(!comm.is_inter(), ERR_COMM, "{comm} is an intercommunicator, but a window needs an intracommunicator");
        let (parent, engine) = (&comm.team, &comm.team.engine);
        let prepared = prepare(parent, spec);
        let mut ours = match &prepared {
            Ok((_, exposure)) => describe(parent, spec, exposure),
            Err(error) => MemberInfo { failure: error.class().into(), ..MemberInfo::default() },
        };
        ours.context = if parent.rank == 0 { comm.process.allocate_context() } else { 0 };
        let parts = engine.block_on(parent.internal().allgather_value(ours))?;
        let (memory, exposure) = prepared?;
        if let Some(rank) = parts.iter().position(|part| part.failure != 0) {
            let class = parts[rank].failure as i32;
            return Err(Error::new(class, format_args!("rank {rank} cannot make its part of the window")));
        }

        let team = Rc::new(comm.process.team(parts[0].context, parent.local.clone().in_session(comm.session), None));
        let targets: Box<[_]> = (0..parts.len()).map(|rank| target(&team, spec, &parts, rank)).collect();
        if let Some(mut next) = memory.start_of_all {
            for target in &targets {
                target.memory.set(Some(next));
                next = next.wrapping_add(target.part.size as usize);
            }
        }
        targets[team.rank].memory.set(Some(exposure.base));
        targets[team.rank].control.set(Some(exposure.control()));

        let exposure = Rc::new(exposure);
        let is_mapped_by_all = is_mappable(spec, &ours) && targets.iter().all(|target| target.is_near);
        let needs_service = targets.len() > 1 && !is_mapped_by_all;
        let service = needs_service.then(|| Service::spawn(team.clone(), exposure.clone())).transpose()?;
        let counts = parts.len() <= MOST_COUNTING_MEMBERS && spec.flavor == Flavor::Create;
        let tally = (counts && parts.iter().any(|part| !is_mappable(spec, part))).then(Tally::new).transpose()?;
        Ok(Self {
            team,
            handle: Cell::new(Handle::NULL),
            properties,
            flavor: spec.flavor,
            exposure,
            targets,
            epoch: Cell::new(Epoch::None),
            started: RefCell::default(),
            posted: RefCell::default(),
            busy: RefCell::default(),
            calls: Cell::new(0),
            service,
            tally,
            mappings: RefCell::new(memory.mapping.into_iter().collect()),
            _block: memory.block,
        })
    }
}

fn prepare(team: &Rc<Team>, spec: &WindowSpec) -> Result<(Memory, Exposure)> {
    let engine = &team.engine;
    let mut others = team.local.iter().filter(|&peer| peer != team.local.peer(team.rank));
    let memory = match spec.flavor {
        Flavor::Create | Flavor::Dynamic => Memory { base: spec.base, ..Memory::default() },
        Flavor::Allocate => allocate(team, spec.size, spec.alignment)?,
        Flavor::Shared => {
            // If the members span several hosts, each finds one that is not local, so all fail here together.
            ensure!(
                others.all(|peer| engine.is_local(peer)),
                ERR_RMA_SHARED,
                "the processes cannot all share memory: take the communicator from MPI_Comm_split_type"
            );
            share(team, spec)?
        }
    };
    let extent = (spec.flavor != Flavor::Dynamic).then_some((memory.base, spec.size));
    Ok((memory, Exposure::new(engine, team.rank, extent, team.local.len())?))
}

fn allocate(team: &Team, size: usize, alignment: usize) -> Result<Memory> {
    if size == 0 {
        return Ok(Memory::default());
    }
    let (block, base) = Allocation::new(&team.engine, size, alignment)?;
    Ok(Memory { base, block: Some(block), ..Memory::default() })
}

/// Unless all may lie apart, the first member that wants memory allocates everyone's.
fn share(team: &Rc<Team>, spec: &WindowSpec) -> Result<Memory> {
    let (engine, coll) = (&team.engine, team.internal());
    let shareable = |size| {
        let memory = allocate(team, size, spec.alignment)?;
        let is_private = matches!(memory.block, Some(Allocation::Private { .. })) && team.local.len() > 1;
        ensure!(!is_private, ERR_NO_MEM, "the host's shared memory has no room for a window of {size} bytes");
        Ok(memory)
    };
    let wishes = engine.block_on(coll.allgather_value([spec.size, spec.may_be_apart.into()]))?;
    let owner = wishes.iter().position(|&[size, _]| size > 0);
    let Some(owner) = owner.filter(|_| wishes.iter().any(|&[_, may_be_apart]| may_be_apart == 0)) else {
        return shareable(spec.size);
    };
    let sum = |wishes: &[[usize; 2]]| wishes.iter().fold(0, |sum: usize, &[size, _]| sum.saturating_add(size));
    let total = sum(&wishes);
    let memory = if team.rank == owner { shareable(total) } else { Ok(Memory::default()) };
    let offset = memory.as_ref().map_or(0, |memory| offset_in_heap(team, memory.base, total));
    let offset = engine.block_on(coll.bcast_value(offset, owner as i32))?;
    let mut memory = memory?;
    if team.rank != owner {
        ensure!(offset != 0, ERR_NO_MEM, "rank {owner} has no shared memory for a window of {total} bytes");
        let (mapping, start) = super::map(team, offset, total)?;
        (memory.mapping, memory.base) = (Some(mapping), start);
    }
    let base = memory.base.wrapping_add(sum(&wishes[..team.rank]));
    Ok(Memory { base, start_of_all: Some(memory.base), ..memory })
}

fn describe(team: &Team, spec: &WindowSpec, exposure: &Exposure) -> MemberInfo {
    let control = offset_in_heap(team, std::ptr::from_ref(exposure.control()).cast(), size_of_val(exposure.control()));
    MemberInfo {
        address: exposure.base as u64,
        size: spec.size as u64,
        unit: spec.displacement_unit as u64,
        memory: offset_in_heap(team, exposure.base, spec.size),
        control: if team.engine.settings.borrow().map_windows { control } else { 0 },
        ..MemberInfo::default()
    }
}

fn offset_in_heap(team: &Team, address: *const u8, len: usize) -> u64 {
    team.engine.heap().and_then(|heap| heap.offset_of(address, len)).unwrap_or(0)
}

/// Chooses the path to a member. Any two members agree on whether they are near each other.
fn target(team: &Team, spec: &WindowSpec, parts: &[MemberInfo], rank: usize) -> Target {
    let (peer, part, is_own) = (team.local.peer(rank), parts[rank], rank == team.rank);
    let is_near = is_own || (parts[team.rank].control != 0 && part.control != 0 && team.engine.is_local(peer));
    let is_mapped = is_own || (is_near && is_mappable(spec, &part));
    let (control, memory, channel) = Default::default();
    Target { peer, part, is_near, is_mapped, control, memory, epoch: Cell::new(TargetEpoch::None), channel }
}

fn is_mappable(spec: &WindowSpec, part: &MemberInfo) -> bool {
    match spec.flavor {
        Flavor::Create | Flavor::Allocate => part.memory != 0 || part.size == 0,
        Flavor::Shared => true,
        Flavor::Dynamic => false,
    }
}
