//! Ferry with the standard ABI of MPI-5.0.

#![allow(unsafe_code)]

use ferry_mpi::ffi::prelude::*;

include!("../../common.rs");

/// The ABI of the C entry points.
enum A {}

impl Abi for A {
    type Handle = *mut c_void;
    type File = *mut c_void;

    const CONSTANTS: &ffi::Constants = CONSTANTS;
    const HANDLES: &ffi::Handles = HANDLES;
    const FORTRAN_HANDLES: &ffi::Handles = FORTRAN_HANDLES;
    const LIBRARY_VERSION: &str = concat!("Ferry ", env!("CARGO_PKG_VERSION"), ", with the standard ABI of MPI-5.0");

    #[inline(always)]
    fn sentinel(which: Sentinel) -> usize {
        match which {
            Sentinel::Bottom | Sentinel::StatusIgnore | Sentinel::StatusesIgnore | Sentinel::ErrcodesIgnore => 0,
            Sentinel::InPlace | Sentinel::PvarAllHandles | Sentinel::DupFn => 1,
            Sentinel::BufferAutomatic => 2,
            Sentinel::Unweighted => 10,
            Sentinel::WeightsEmpty => 11,
        }
    }
}
