//! Raising errors.

use crate::base::{Culprit, Error, mpi};
use crate::comm::Action;
use crate::runtime::Runtime;

/// Runs the error handler that a failed call is due, and gives the code that the call returns.
#[cold]
pub fn raise(rt: &Runtime, culprit: Option<Culprit>, error: Error) -> i32 {
    let handle = match error.culprit().or(culprit) {
        Some(Culprit::Comm(handle)) => handle,
        _ => mpi::COMM_WORLD,
    };
    let handler = rt.comms.get(handle).ok().map(|comm| comm.properties.errhandler());
    let class = error.class();
    match handler.as_ref().map(|handler| &handler.action) {
        Some(Action::Return) => {}
        Some(Action::Call { function, .. }) => rt.engine.unlocked(|| function(Culprit::Comm(handle), class)),
        _ => {
            let Some(boot) = &mut *rt.boot.borrow_mut() else {
                eprintln!("ferry: {}: {error}", rt.call.get().name);
                std::process::exit(1);
            };
            eprintln!("ferry: rank {}: {}: {error}", boot.rank, rt.call.get().name);
            boot.abort(class);
        }
    }
    class
}
