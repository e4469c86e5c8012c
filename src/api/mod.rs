//! One ABI-neutral function for each operation of the standard, and a file for each chapter.

pub mod abi;
pub mod buffered;
pub mod collective;
mod collective_forms;
pub mod collective_reduce;
pub mod completion;
pub mod datatype;
pub mod datatype_create;
pub mod datatype_select;
pub mod errors;
pub mod environment;
pub mod info;
pub mod attribute;
pub mod comm;
pub mod split_type;
pub mod session;
pub mod group;
pub mod neighbor;
pub mod op;
pub mod p2p;
pub mod pack;
pub mod partitioned;
pub mod probe;
pub mod request;
pub mod rma;
pub mod status;
pub mod window;
