//! The processes of a collective, and the context that keeps its messages apart.

use std::rc::Rc;

use crate::engine::Engine;
use crate::group::Group;
use crate::wire::Context;

pub struct Team {
    pub engine: Rc<Engine>,
    pub context: Context,
    pub local: Group,
    /// The other side of an intercommunicator.
    pub remote: Option<Group>,
    /// Ours, in `local`.
    pub rank: usize,
}
