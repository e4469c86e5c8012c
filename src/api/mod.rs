//! One ABI-neutral function for each operation of the standard, and a file for each chapter.

pub mod errors;
pub mod p2p;
pub mod probe;
pub mod buffered;
pub mod request;
pub mod completion;
