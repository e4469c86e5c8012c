//! Reading and writing a status. It holds a number of packed bytes, which a datatype turns into items or elements.

use std::rc::Rc;

use crate::base::{Result, Status};
use crate::datatype::Datatype;
use crate::ensure;
use crate::runtime::Runtime;

pub fn get_count(_: &Runtime, status: Status, datatype: &Rc<Datatype>) -> Result<Option<usize>> {
    Ok(status.bytes.is_multiple_of(datatype.size()).then(|| status.bytes / datatype.size().max(1)))
}

pub fn get_elements(_: &Runtime, status: Status, datatype: &Rc<Datatype>) -> Result<Option<usize>> {
    let end = datatype.signature().at_bytes(if datatype.size() == 0 { 0 } else { status.bytes });
    Ok((end.bytes == status.bytes).then_some(end.elements))
}

pub fn set_elements(_: &Runtime, status: &mut Status, datatype: &Rc<Datatype>, count: usize) -> Result {
    ensure!(count == 0 || datatype.size() > 0, ERR_COUNT, "count is {count}, but {datatype} has no elements");
    let bytes = datatype.signature().at_elements(count).bytes;
    ensure!(isize::try_from(bytes).is_ok(), ERR_COUNT, "count is {count}, but the elements must take under 2^63 bytes");
    status.bytes = bytes;
    Ok(())
}

pub fn test_cancelled(_: &Runtime, status: Status) -> Result<bool> {
    Ok(status.cancelled)
}

pub fn set_cancelled(_: &Runtime, status: &mut Status, cancelled: bool) -> Result {
    status.cancelled = cancelled;
    Ok(())
}

pub fn get_source(_: &Runtime, status: Status) -> Result<i32> {
    Ok(status.source)
}

pub fn set_source(_: &Runtime, status: &mut Status, source: i32) -> Result {
    status.source = source;
    Ok(())
}

pub fn get_tag(_: &Runtime, status: Status) -> Result<i32> {
    Ok(status.tag)
}

pub fn set_tag(_: &Runtime, status: &mut Status, tag: i32) -> Result {
    status.tag = tag;
    Ok(())
}

pub fn get_error(_: &Runtime, field: i32) -> Result<i32> {
    Ok(field)
}

pub fn set_error(_: &Runtime, field: &mut i32, code: i32) -> Result {
    *field = code;
    Ok(())
}
