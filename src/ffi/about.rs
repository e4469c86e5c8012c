//! The calls whose answer is a fact about the ABI.

use super::Abi;
use crate::base::{Handle, Result, kind};

pub fn version<A: Abi>() -> Result<(i32, i32)> {
    Ok((A::CONSTANTS.version, A::CONSTANTS.subversion))
}

pub fn abi_version<A: Abi>() -> Result<(i32, i32)> {
    Ok((A::CONSTANTS.abi_version, A::CONSTANTS.abi_subversion))
}

pub fn library_version<A: Abi>() -> Result<String> {
    Ok(A::LIBRARY_VERSION.to_owned())
}

/// The standard has the library ignore this call: it is there for a profiler to replace.
pub fn pcontrol<A: Abi>(_level: i32) -> Result {
    Ok(())
}

/// What `MPI_Abi_get_info` gives where the ABI is not the standard one.
pub fn no_info<A: Abi>() -> Result<Handle<kind::Info>> {
    Ok(Handle::NULL)
}

/// Buffers must be in host memory.
pub fn supports_gpu<A: Abi, T: Default>() -> T {
    T::default()
}

pub fn supports_gpu_type<A: Abi>(_gpu_type: i32) -> Result<bool> {
    Ok(false)
}
