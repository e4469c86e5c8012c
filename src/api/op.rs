//! Reduction operations, and applying one locally.
#![allow(unsafe_code)]

use std::rc::Rc;

use crate::base::args::UserFn;
use crate::base::{Handle, Result, kind};
use crate::datatype::{Buffer, Datatype};
use crate::ensure;
use crate::op::Op;
use crate::runtime::Runtime;

pub fn create(rt: &Runtime, function: UserFn, commutative: bool) -> Result<Handle<kind::Op>> {
    rt.ops.insert(Rc::new(Op::user(function, commutative)))
}

pub fn free(rt: &Runtime, op: &mut Handle<kind::Op>) -> Result {
    rt.ops.remove(op).map(drop)
}

pub fn commutative(_: &Runtime, op: &Rc<Op>) -> Result<bool> {
    Ok(op.is_commutative())
}

/// # Safety
/// Each buffer holds `count` items.
pub unsafe fn reduce_local(
    rt: &Runtime,
    inbuf: *mut u8,
    inoutbuf: *mut u8,
    count: usize,
    datatype: &Rc<Datatype>,
    op: &Rc<Op>,
) -> Result {
    // SAFETY: the caller's promise.
    let (input, _) = unsafe { (Buffer::new(inbuf, count, datatype)?, Buffer::new(inoutbuf, count, datatype)?) };
    ensure!(inbuf != inoutbuf || input.is_empty(), ERR_BUFFER, "inbuf and inoutbuf are the same, but must not overlap");
    let Some(function) = op.function() else {
        // SAFETY: the caller's promise.
        unsafe { (op.kernel(datatype)?.apply)(inbuf, inoutbuf, inoutbuf, count) };
        return Ok(());
    };
    // The function's count may be an `int`.
    const MOST: usize = i32::MAX as usize;
    for first in (0..count).step_by(MOST) {
        let (at, handle) = (datatype.extent().wrapping_mul(first as isize), datatype.handle.get());
        let (input, inout) = (inbuf.wrapping_offset(at), inoutbuf.wrapping_offset(at));
        rt.engine.unlocked(|| function(input, inout, MOST.min(count - first), handle));
    }
    Ok(())
}
