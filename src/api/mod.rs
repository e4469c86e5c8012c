//! One ABI-neutral function for each operation of the standard, and a file for each chapter.

pub mod errors;
