//! This process itself: its streams, its environment, its code and its end.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::OnceLock;

/// Makes C's standard streams act on a launcher's pipes as they do on a terminal: a line goes out when it is whole,
/// and a prompt when the program reads.
pub fn buffer_by_line() {
    unsafe extern "C" {
        static stdin: *mut libc::FILE;
        static stdout: *mut libc::FILE;
        fn __fbufsize(stream: *mut libc::FILE) -> usize;
    }
    let kind = rustix::fs::fstat(std::io::stdout()).map(|status| rustix::fs::FileType::from_raw_mode(status.st_mode));
    // SAFETY: the streams are libc's own. With no new buffer, glibc only sets a flag, even on a stream in use.
    unsafe {
        for stream in [stdin, stdout] {
            // A buffer of one byte means that the program has turned buffering off.
            if kind == Ok(rustix::fs::FileType::Fifo) && __fbufsize(stream) != 1 {
                libc::setvbuf(stream, std::ptr::null_mut(), libc::_IOLBF, 0);
            }
        }
    }
}

/// The file that holds this code.
pub fn library_path() -> Option<PathBuf> {
    // SAFETY: zero is a valid Dl_info, and dladdr fills it with strings that live while we are loaded.
    unsafe {
        let mut found = std::mem::zeroed::<libc::Dl_info>();
        let known = libc::dladdr(library_path as *const _, &mut found) != 0 && !found.dli_fname.is_null();
        known.then(|| std::fs::canonicalize(OsStr::from_bytes(CStr::from_ptr(found.dli_fname).to_bytes())).ok())?
    }
}

pub fn is_under_valgrind() -> bool {
    std::env::var("LD_PRELOAD").is_ok_and(|libraries| libraries.contains("vgpreload_core"))
}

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

/// Has `handler` run when the program exits.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: atexit has no precondition. If our library is unloaded first, the handler runs then.
    unsafe { libc::atexit(handler) };
}

/// Turns this process's exit status into 1, once the rest of its exit handlers have run too.
pub fn fail_at_exit() {
    static PROCESS: OnceLock<u32> = OnceLock::new();
    extern "C" fn fail() {
        // A forked child inherits the handler.
        if PROCESS.get() == Some(&std::process::id()) {
            // SAFETY: glibc lets a handler call exit. It runs the remaining handlers, and the last status counts.
            unsafe { libc::exit(1) }
        }
    }
    if PROCESS.set(std::process::id()).is_ok() {
        at_exit(fail);
    }
}

/// Sets a variable for the programs that this process will start.
pub fn export(name: &str, value: &str) {
    // SAFETY: this races only with a thread that reads the environment during MPI's initialisation, which every MPI
    // library may change.
    unsafe { std::env::set_var(name, value) };
}

/// Reads a variable, and keeps it from the programs that this process will start.
pub fn take_variable(name: &str) -> Option<String> {
    // SAFETY: as for `export`.
    std::env::var(name).ok().inspect(|_| unsafe { std::env::remove_var(name) })
}
