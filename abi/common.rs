// What every library has. It is included by each, because a symbol is exported by the crate that defines it.

include!(concat!(env!("OUT_DIR"), "/constants.rs"));
include!(concat!(env!("OUT_DIR"), "/shims.rs"));

/// Addresses that no real status has.
static mut IGNORED: [c_int; 4] = [0; 4];

#[unsafe(no_mangle)]
static mut MPI_F_STATUS_IGNORE: *mut c_int = (&raw mut IGNORED).cast();
#[unsafe(no_mangle)]
static mut MPI_F_STATUSES_IGNORE: *mut c_int = (&raw mut IGNORED).cast::<c_int>().wrapping_add(1);
#[unsafe(no_mangle)]
static mut MPI_F08_STATUS_IGNORE: *mut c_int = (&raw mut IGNORED).cast::<c_int>().wrapping_add(2);
#[unsafe(no_mangle)]
static mut MPI_F08_STATUSES_IGNORE: *mut c_int = (&raw mut IGNORED).cast::<c_int>().wrapping_add(3);

/// The loader runs this. The hook is that of our own copy of the standard library, so a Rust program keeps its own.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = ffi::explain_panics;
