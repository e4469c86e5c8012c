//! Threads of our own inside somebody else's program.
#![allow(unsafe_code)]

use std::io;
use std::mem::MaybeUninit;
use std::thread::{Builder, JoinHandle};

/// Starts a thread with all signals blocked, so that the program's handlers run only on the program's threads.
pub fn spawn<T: Send + 'static>(name: &str, body: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each set is filled before it is read. A new thread inherits the mask of the one that starts it.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
        let thread = Builder::new().name(name.into()).spawn(body);
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut());
        thread
    }
}

/// Whether the process has more than one thread that is not ours. In doubt, it has.
pub fn program_has_several() -> bool {
    let Ok(threads) = std::fs::read_dir("/proc/self/task") else { return true };
    // The first thread bears the program's name, whatever that is.
    let others = threads.flatten().filter(|thread| thread.file_name() != *std::process::id().to_string());
    others
        .map(|thread| std::fs::read(thread.path().join("comm")))
        .any(|name| !name.is_ok_and(|it| it.starts_with(b"ferry-")))
}
