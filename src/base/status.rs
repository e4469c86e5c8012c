//! What a completed operation reports.

use super::mpi;

/// `MPI_Status` without its error field, which only the calls that complete several requests write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub source: i32,
    pub tag: i32,
    pub bytes: usize,
    pub cancelled: bool,
}

impl Status {
    /// The status of a null or inactive request, and of an operation that receives nothing.
    pub const EMPTY: Self = Self { source: mpi::ANY_SOURCE, tag: mpi::ANY_TAG, bytes: 0, cancelled: false };
    /// The status of a receive from `MPI_PROC_NULL`.
    pub const PROC_NULL: Self = Self { source: mpi::PROC_NULL, ..Self::EMPTY };
    pub const CANCELLED: Self = Self { cancelled: true, ..Self::EMPTY };
}
