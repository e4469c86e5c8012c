//! What a completed operation reports.

use super::mpi;

/// `MPI_Status` without its error field, which only the calls that complete several requests write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub source: i32,
    pub tag: i32,
    pub bytes: usize,
    pub cancelled: bool,
    /// It stands for no operation, and so its error field is written too, as `MPI_SUCCESS`.
    pub inactive: bool,
}

impl Status {
    /// The status of an operation that receives nothing.
    pub const EMPTY: Self = Self::new(mpi::ANY_SOURCE, mpi::ANY_TAG, 0);
    /// The status of a null or inactive request.
    pub const INACTIVE: Self = Self { inactive: true, ..Self::EMPTY };
    /// The status of a receive from `MPI_PROC_NULL`.
    pub const PROC_NULL: Self = Self { source: mpi::PROC_NULL, ..Self::EMPTY };
    pub const CANCELLED: Self = Self { cancelled: true, ..Self::EMPTY };

    #[inline(always)]
    pub const fn new(source: i32, tag: i32, bytes: usize) -> Self {
        Self { source, tag, bytes, cancelled: false, inactive: false }
    }
}
