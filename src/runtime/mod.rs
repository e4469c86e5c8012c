//! The only process-wide state: the engine, the handle tables, and where the process stands in its job.
#![allow(unsafe_code)]

mod request;
mod session;
mod start;

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::LazyLock;

pub use request::{Generalized, Operation, Persistent, Request, SENT};
pub use session::Session;

use crate::base::{Culprit, Handle, Objects, Result, Settings, kind, mpi};
use crate::boot::Boot;
use crate::comm::{Comm, Errhandlers, Info, Process, Properties};
use crate::datatype::{self, Datatype};
use crate::engine::{BufferPool, Engine, Message};
use crate::group::Group;
use crate::op::{self, Op};
use crate::{ensure, error};

pub struct Runtime {
    pub engine: Rc<Engine>,
    /// The call that holds the lock, or held it last.
    pub call: Cell<&'static Call>,
    pub comms: Objects<kind::Comm, Rc<Comm>>,
    pub datatypes: Objects<kind::Datatype, Rc<Datatype>>,
    /// Datatypes that the program freed while an operation was using them.
    pub retired_datatypes: RefCell<Vec<Handle<kind::Datatype>>>,
    pub fortran_datatypes: RefCell<FortranDatatypes>,
    pub ops: Objects<kind::Op, Rc<Op>>,
    pub groups: Objects<kind::Group, Group>,
    pub errhandlers: Errhandlers,
    pub infos: Objects<kind::Info, Info>,
    pub sessions: Objects<kind::Session, Rc<Session>>,
    /// Those of `MPI_FILE_NULL`: new files inherit its error handler.
    pub null_file: Rc<Properties>,
    pub requests: Objects<kind::Request, Request>,
    pub messages: Objects<kind::Message, (Message, Rc<Comm>)>,
    /// For buffered sends on communicators that have none of their own.
    pub buffer: RefCell<Option<Rc<BufferPool>>>,
    /// Present once the process has joined its job.
    pub boot: RefCell<Option<Boot>>,
    process: OnceCell<Rc<Process>>,
    pub phase: Cell<Phase>,
    /// What was wrong with the settings. It is reported on joining, when we know our rank.
    settings_report: Result<Vec<String>>,
}

/// The types selected so far, by the named type that each resembles, the precision and the range.
type FortranDatatypes = rustc_hash::FxHashMap<(Handle<kind::Datatype>, i32, i32), Handle<kind::Datatype>>;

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
        let errhandlers = Errhandlers::default();
        let runtime = Self {
            engine: Rc::new(Engine::new(settings)),
            call: Cell::new(&Call { name: "MPI" }),
            comms: Objects::default(),
            datatypes: Objects::default(),
            retired_datatypes: RefCell::default(),
            fortran_datatypes: RefCell::default(),
            ops: Objects::default(),
            groups: Objects::default(),
            null_file: Properties::new(errhandlers.predefined(mpi::ERRORS_RETURN)),
            errhandlers,
            infos: Objects::default(),
            sessions: Objects::default(),
            requests: Objects::default(),
            messages: Objects::default(),
            buffer: RefCell::default(),
            boot: RefCell::default(),
            process: OnceCell::new(),
            phase: Cell::new(Phase::Before),
            settings_report,
        };
        for (handle, datatype) in datatype::predefined() {
            runtime.datatypes.predefine(handle, Some(datatype));
        }
        for (handle, op) in op::predefined() {
            runtime.ops.predefine(handle, Some(op));
        }
        runtime.groups.predefine(mpi::GROUP_EMPTY, Some(Group::empty()));
        runtime
    }

    #[inline]
    pub fn require_initialized(&self) -> Result {
        let phase = self.phase.get();
        ensure!(phase != Phase::Before, ERR_OTHER, "MPI_Init has not been called");
        ensure!(phase != Phase::Finalized, ERR_OTHER, "MPI_Finalize has been called");
        Ok(())
    }

    /// For calls that need MPI to be initialised.
    pub fn process(&self) -> &Rc<Process> {
        self.process.get().expect("initialising joins the job")
    }

    /// What an argument of hints holds. It may be `MPI_INFO_NULL`.
    pub fn hints(&self, info: Handle<kind::Info>) -> Result<Info> {
        if info.is_null() { Ok(Info::default()) } else { self.infos.get(info) }
    }

    /// Gives a new communicator its handle.
    pub fn register(&self, comm: Comm) -> Result<Handle<kind::Comm>> {
        let comm = Rc::new(comm);
        comm.handle.set(self.comms.insert(comm.clone())?);
        Ok(comm.handle.get())
    }

    pub fn properties(&self, object: Culprit) -> Result<Rc<Properties>> {
        Ok(match object {
            Culprit::Comm(comm) => self.comms.borrow(comm)?.properties.clone(),
            Culprit::Session(session) => self.sessions.borrow(session)?.properties.clone(),
            Culprit::File(file) if file.is_null() => self.null_file.clone(),
            Culprit::File(_) => return Err(error!(ERR_FILE, "the file is not open")),
            Culprit::Win(_) => return Err(error!(ERR_WIN, "the window does not exist")),
        })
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
