//! The end of this process, and its environment.
#![allow(unsafe_code)]

/// Writes out what C's streams hold.
pub fn flush_streams() {
    // SAFETY: a null stream means all of them.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Exits without running the program's exit handlers, which may call MPI.
pub fn exit_now(status: i32) -> ! {
    // SAFETY: _exit has no precondition.
    unsafe { libc::_exit(status) }
}

/// Sets a variable for the programs that this process will start.
pub fn export(name: &str, value: &str) {
    // SAFETY: this races only with a thread that reads the environment during MPI's initialisation, which every MPI
    // library may change.
    unsafe { std::env::set_var(name, value) };
}
