//! Threads of our own inside somebody else's program.
#![allow(unsafe_code)]

use std::io;
use std::mem::MaybeUninit;
use std::thread::{Builder, JoinHandle};

/// How the names of our threads begin.
const PREFIX: &str = "ferry-";

/// Starts a thread with all signals blocked but those of its own bad accesses, so that the program's handlers run only
/// on the program's threads.
pub fn spawn<T: Send + 'static>(name: &str, body: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each set is filled before it is read. A new thread inherits the mask of the one that starts it.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::sigdelset(all.as_mut_ptr(), libc::SIGSEGV);
        libc::sigdelset(all.as_mut_ptr(), libc::SIGBUS);
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
        let thread = Builder::new().name(name.into()).spawn(body);
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut());
        thread
    }
}

/// Asks for short turns on the core, so that this thread runs as soon as it wakes and not when the program's turn ends,
/// milliseconds later. Its share stays the same. Kernels before 6.12 take no notice.
pub fn prefer_short_turns() {
    const TURN_NANOSECONDS: u64 = 300_000;
    // SAFETY: all zero is a value of this structure, and the kernel is told its size.
    unsafe {
        let mut attributes: libc::sched_attr = std::mem::zeroed();
        if libc::syscall(libc::SYS_sched_getattr, 0, &raw mut attributes, size_of_val(&attributes), 0) == 0
            && attributes.sched_policy == libc::SCHED_OTHER as u32
        {
            attributes.sched_runtime = TURN_NANOSECONDS;
            libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0);
        }
    }
}

/// One of the program's threads, at one moment.
pub struct Glimpse {
    pub id: i32,
    pub is_first: bool,
    pub is_running: bool,
    /// It waits for another thread with no time limit, as in a join.
    pub is_parked: bool,
}

/// The kernel's number for this thread.
pub fn id() -> i32 {
    rustix::thread::gettid().as_raw_nonzero().get()
}

pub fn is_ours() -> bool {
    std::thread::current().name().is_some_and(|name| name.starts_with(PREFIX))
}

/// The threads that are not ours, if the kernel tells.
pub fn of_program() -> Option<Vec<Glimpse>> {
    let glimpse = |thread: std::fs::DirEntry| {
        let id: i32 = thread.file_name().to_str()?.parse().ok()?;
        let read = |file| std::fs::read_to_string(thread.path().join(file)).unwrap_or_default();
        // The first thread bears the program's name, whatever that is.
        let is_first = id as u32 == std::process::id();
        if !is_first && read("comm").starts_with(PREFIX) {
            return None;
        }
        // It holds "running", or the number of a system call and its arguments. A futex's fourth is its time limit.
        let call = read("syscall");
        let words: Vec<_> = call.split_whitespace().collect();
        let is_parked = matches!(words[..], [number, _, _, _, "0x0", ..] if number.parse() == Ok(libc::SYS_futex));
        Some(Glimpse { id, is_first, is_running: words == ["running"], is_parked })
    };
    Some(std::fs::read_dir("/proc/self/task").ok()?.flatten().filter_map(glimpse).collect())
}
