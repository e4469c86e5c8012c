//! The calls whose answer is a fact about the ABI.

use super::Abi;
use crate::base::Result;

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
