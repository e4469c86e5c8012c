//! Reading and writing files: a module for each direction, kind of position and company, with its three forms.
//!
//! The unsafe functions take a buffer that must stay valid until the access completes.
#![allow(unsafe_code, clippy::missing_safety_doc)]

use std::rc::Rc;

use super::checked;
use crate::base::{Culprit, Handle, Result, Status, kind};
use crate::datatype::Datatype;
use crate::diagnose::{Borrower, Loan};
use crate::io::{Access, Company, Direction, File, Position, Transfer};
use crate::runtime::Runtime;

type Type = Result<Rc<Datatype>>;

macro_rules! accesses {
    ($($name:ident: $direction:ident, $position:ident $(($offset:ident))?, $company:ident;)*) => {$(
        pub mod $name {
            use super::*;

            unsafe fn prepare(
                file: &Rc<File>, $($offset: i64,)? address: *mut u8, count: Result<usize>, datatype: Type,
            ) -> Result<Transfer> {
                // SAFETY: the module's contract.
                let access = unsafe { Access::new(address, count, datatype) };
                file.prepare(Direction::$direction, access, Position::$position $(($offset))?, Company::$company)
            }

            /// The buffer that it borrows, in the checking mode.
            unsafe fn loans(rt: &Runtime, address: *mut u8, count: &Result<usize>, datatype: &Type) -> Option<Vec<Loan>> {
                let (count, is_written) = (*count.as_ref().ok()?, Direction::$direction == Direction::Read);
                // SAFETY: the module's contract.
                rt.is_checking().then(|| vec![unsafe { checked::loan(address, count, datatype.as_ref().ok(), is_written) }])
            }

            pub unsafe fn blocking(
                rt: &Runtime, file: &Rc<File>, $($offset: i64,)? address: *mut u8, count: Result<usize>, datatype: Type,
                status: &mut Option<Status>,
            ) -> Result {
                // SAFETY: the module's contract.
                let transfer = unsafe {
                    loans(rt, address, &count, &datatype).inspect(|loans| rt.checker().lend(loans, &[]));
                    prepare(file, $($offset,)? address, count, datatype)
                };
                report(transfer.and_then(Transfer::finish), status)
            }

            pub unsafe fn nonblocking(
                rt: &Runtime, file: &Rc<File>, $($offset: i64,)? address: *mut u8, count: Result<usize>, datatype: Type,
            ) -> Result<Handle<kind::Request>> {
                let (loans, transfer) =
                    // SAFETY: the module's contract.
                    unsafe { (loans(rt, address, &count, &datatype), prepare(file, $($offset,)? address, count, datatype)?) };
                checked::lend_any(rt, rt.nonblocking(transfer.start()?, Culprit::File(file.handle.get())), loans)
            }

            pub unsafe fn begin(
                rt: &Runtime, file: &Rc<File>, $($offset: i64,)? address: *mut u8, count: Result<usize>, datatype: Type,
            ) -> Result {
                // SAFETY: the module's contract.
                let loans = unsafe { loans(rt, address, &count, &datatype) };
                // SAFETY: the module's contract.
                file.begin_split(|| unsafe { prepare(file, $($offset,)? address, count, datatype) })?;
                loans.inspect(|loans| rt.checker().lend(loans, &[Borrower::File(file.handle.get().index())]));
                Ok(())
            }
        }
    )*};
}

accesses! {
    read: Read, Individual, Independent;
    read_all: Read, Individual, Collective;
    read_at: Read, Explicit(offset), Independent;
    read_at_all: Read, Explicit(offset), Collective;
    read_shared: Read, Shared, Independent;
    read_ordered: Read, Shared, Collective;
    write: Write, Individual, Independent;
    write_all: Write, Individual, Collective;
    write_at: Write, Explicit(offset), Independent;
    write_at_all: Write, Explicit(offset), Collective;
    write_shared: Write, Shared, Independent;
    write_ordered: Write, Shared, Collective;
}

/// Ends any split collective.
pub fn end(rt: &Runtime, file: &Rc<File>, _: *mut u8, status: &mut Option<Status>) -> Result {
    if rt.is_checking() {
        checked::settle(rt, Borrower::File(file.handle.get().index()));
    }
    report(file.end_split(), status)
}

/// A failed access reports no data.
fn report(outcome: Result<Status>, status: &mut Option<Status>) -> Result {
    *status = Some(*outcome.as_ref().unwrap_or(&Status::EMPTY));
    outcome.map(drop)
}
