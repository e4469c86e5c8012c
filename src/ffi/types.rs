//! The C types of the standard ABI, from which cbindgen writes those of `mpi.h`.
//!
//! The other ABIs share them, but for MPICH's handles: statuses and callbacks only ever appear behind a pointer.

#![allow(non_camel_case_types, non_snake_case)]

use std::ffi::c_int;

pub type MPI_Aint = isize;
pub type MPI_Offset = i64;
pub type MPI_Count = i64;
pub type MPI_Fint = c_int;

#[repr(C)]
pub struct MPI_Status {
    pub MPI_SOURCE: c_int,
    pub MPI_TAG: c_int,
    pub MPI_ERROR: c_int,
    pub MPI_internal: [c_int; 5],
}
pub type MPI_F08_status = MPI_Status;

pub struct MPI_ABI_Comm;
pub type MPI_Comm = *mut MPI_ABI_Comm;
pub struct MPI_ABI_Datatype;
pub type MPI_Datatype = *mut MPI_ABI_Datatype;
pub struct MPI_ABI_Errhandler;
pub type MPI_Errhandler = *mut MPI_ABI_Errhandler;
pub struct MPI_ABI_File;
pub type MPI_File = *mut MPI_ABI_File;
pub struct MPI_ABI_Group;
pub type MPI_Group = *mut MPI_ABI_Group;
pub struct MPI_ABI_Info;
pub type MPI_Info = *mut MPI_ABI_Info;
pub struct MPI_ABI_Message;
pub type MPI_Message = *mut MPI_ABI_Message;
pub struct MPI_ABI_Op;
pub type MPI_Op = *mut MPI_ABI_Op;
pub struct MPI_ABI_Request;
pub type MPI_Request = *mut MPI_ABI_Request;
pub struct MPI_ABI_Session;
pub type MPI_Session = *mut MPI_ABI_Session;
pub struct MPI_ABI_Win;
pub type MPI_Win = *mut MPI_ABI_Win;

pub struct MPI_ABI_T_enum;
pub type MPI_T_enum = *mut MPI_ABI_T_enum;
pub struct MPI_ABI_T_cvar_handle;
pub type MPI_T_cvar_handle = *mut MPI_ABI_T_cvar_handle;
pub struct MPI_ABI_T_pvar_handle;
pub type MPI_T_pvar_handle = *mut MPI_ABI_T_pvar_handle;
pub struct MPI_ABI_T_pvar_session;
pub type MPI_T_pvar_session = *mut MPI_ABI_T_pvar_session;
pub struct MPI_ABI_T_event_instance;
pub type MPI_T_event_instance = *mut MPI_ABI_T_event_instance;
pub struct MPI_ABI_T_event_registration;
pub type MPI_T_event_registration = *mut MPI_ABI_T_event_registration;

pub use declared_by_hand::*;

/// Rust has no way to say what these are: C enumerations, and function types that are not pointers.
/// cbindgen:ignore
mod declared_by_hand {
    pub type MPI_T_cb_safety = super::c_int;
    pub type MPI_T_source_order = super::c_int;

    pub struct MPI_User_function;
    pub struct MPI_User_function_c;
    pub struct MPI_Comm_copy_attr_function;
    pub struct MPI_Type_copy_attr_function;
    pub struct MPI_Win_copy_attr_function;
    pub struct MPI_Copy_function;
    pub struct MPI_Comm_delete_attr_function;
    pub struct MPI_Type_delete_attr_function;
    pub struct MPI_Win_delete_attr_function;
    pub struct MPI_Delete_function;
    pub struct MPI_Comm_errhandler_function;
    pub struct MPI_File_errhandler_function;
    pub struct MPI_Session_errhandler_function;
    pub struct MPI_Win_errhandler_function;
    pub struct MPI_Grequest_query_function;
    pub struct MPI_Grequest_free_function;
    pub struct MPI_Grequest_cancel_function;
    pub struct MPI_Datarep_conversion_function;
    pub struct MPI_Datarep_conversion_function_c;
    pub struct MPI_Datarep_extent_function;
    pub struct MPI_T_event_cb_function;
    pub struct MPI_T_event_free_cb_function;
    pub struct MPI_T_event_dropped_cb_function;
}
