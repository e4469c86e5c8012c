//! The only process-wide state: the engine, the handle tables, and where the process stands in its job.
#![allow(unsafe_code)]

mod request;
mod start;

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::LazyLock;

pub use request::{Generalized, Operation, Persistent, Request, SENT};

use crate::base::{Objects, Result, Settings, kind};
use crate::boot::Boot;
use crate::comm::{Comm, Errhandler};
use crate::datatype::{self, Datatype};
use crate::engine::{BufferPool, Engine, Message};
use crate::ensure;
use crate::group::Group;
use crate::op::{self, Op};

pub struct Runtime {
    pub engine: Rc<Engine>,
    /// The call that holds the lock, or held it last.
    pub call: Cell<&'static Call>,
    pub comms: Objects<kind::Comm, Rc<Comm>>,
    pub datatypes: Objects<kind::Datatype, Rc<Datatype>>,
    pub ops: Objects<kind::Op, Rc<Op>>,
    pub groups: Objects<kind::Group, Group>,
    pub errhandlers: Objects<kind::Errhandler, Rc<Errhandler>>,
    pub requests: Objects<kind::Request, Request>,
    pub messages: Objects<kind::Message, (Message, Rc<Comm>)>,
    /// For buffered sends on communicators that have none of their own.
    pub buffer: RefCell<Option<Rc<BufferPool>>>,
    /// Present once the process has joined its job.
    pub boot: RefCell<Option<Boot>>,
    pub phase: Cell<Phase>,
    /// What was wrong with the settings. It is reported on joining, when we know our rank.
    settings_report: Result<Vec<String>>,
}

/// An entry point, as messages name it.
pub struct Call {
    pub name: &'static str,
}

/// Where the world model stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Before,
    Running,
    Finalized,
}

struct Shared(Runtime);

// SAFETY: a runtime is reached only through `Entered`, which holds the engine's lock. Taking the lock itself reads
// only the pointer to the engine, which never changes.
unsafe impl Sync for Shared {}
// SAFETY: as above.
unsafe impl Send for Shared {}

static RUNTIME: LazyLock<Shared> = LazyLock::new(|| Shared(Runtime::new()));

/// The runtime, while this thread holds the lock.
pub struct Entered(&'static Runtime);

impl Runtime {
    #[inline(always)]
    pub fn enter(call: &'static Call) -> Entered {
        let runtime = &RUNTIME.0;
        runtime.engine.lock.acquire();
        runtime.call.set(call);
        Entered(runtime)
    }

    fn new() -> Self {
        let (settings, settings_report) = match Settings::from_environment() {
            Ok((settings, warnings)) => (settings, Ok(warnings)),
            Err(error) => (Settings::default(), Err(error)),
        };
        let runtime = Self {
            engine: Rc::new(Engine::new(settings)),
            call: Cell::new(&Call { name: "MPI" }),
            comms: Objects::default(),
            datatypes: Objects::default(),
            ops: Objects::default(),
            groups: Objects::default(),
            errhandlers: Objects::default(),
            requests: Objects::default(),
            messages: Objects::default(),
            buffer: RefCell::default(),
            boot: RefCell::default(),
            phase: Cell::new(Phase::Before),
            settings_report,
        };
        for (handle, datatype) in datatype::predefined() {
            runtime.datatypes.predefine(handle, Some(datatype));
        }
        for (handle, op) in op::predefined() {
            runtime.ops.predefine(handle, Some(op));
        }
        runtime.groups.predefine(crate::base::mpi::GROUP_EMPTY, Some(Group::empty()));
        runtime
    }

    #[inline]
    pub fn require_initialized(&self) -> Result {
        let phase = self.phase.get();
        ensure!(phase != Phase::Before, ERR_OTHER, "MPI_Init has not been called");
        ensure!(phase != Phase::Finalized, ERR_OTHER, "MPI_Finalize has been called");
        Ok(())
    }
}

impl Deref for Entered {
    type Target = Runtime;

    #[inline(always)]
    fn deref(&self) -> &Runtime {
        self.0
    }
}

impl Drop for Entered {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.engine.leave();
    }
}
