//! Sessions. They share the process's one engine, which outlives them all.

use std::cell::RefCell;
use std::rc::Rc;

use crate::comm::Properties;
use crate::engine::BufferPool;

pub struct Session {
    pub properties: Rc<Properties>,
    /// For buffered sends on its communicators that have none of their own.
    pub buffer: RefCell<Option<Rc<BufferPool>>>,
}
