//! Where in the program the present call was made. Finding the place is cheap, and naming it is not.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::LazyLock;

/// A return address in the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site(usize);

static OWN_CODE: LazyLock<Range<usize>> = LazyLock::new(|| {
    unsafe extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
        // SAFETY: the loader describes one object, and `found` is the range below.
        unsafe {
            let headers = std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
            for header in headers.iter().filter(|header| header.p_type == libc::PT_LOAD) {
                let start = ((*object).dlpi_addr + header.p_vaddr) as usize;
                let segment = start..start + header.p_memsz as usize;
                if segment.contains(&(visit as *const ()).addr()) {
                    *found.cast() = segment;
                }
            }
        }
        0
    }
    let mut found: Range<usize> = 0..0;
    // SAFETY: `visit` is all that uses the pointer.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) };
    found
});

impl Site {
    /// That of the innermost call from the program into this library.
    pub fn here() -> Self {
        Self(boundary()[1])
    }

    /// Such as `solver+0x11a9`, which is the same in every process of the program.
    pub fn offset(self) -> String {
        let offset = |(path, start, _): (String, usize, _)| format!("{}+{:#x}", file_name(&path), self.0 - start);
        ask_loader(self.0).map_or("an unknown place".into(), offset)
    }

    /// Such as `ring.c:12 in main`, or without debug information `main+0x4f`.
    pub fn locate(self) -> String {
        unsafe extern "C" {
            fn _Unwind_FindEnclosingFunction(address: *mut c_void) -> *mut c_void;
        }
        // SAFETY: it only looks the address up.
        let start = unsafe { _Unwind_FindEnclosingFunction(self.0 as *mut _) }.addr();
        let mut names = Vec::new();
        // Inlined functions come first.
        backtrace::resolve(self.0 as *mut _, |symbol| {
            let function = symbol.name().map(|name| demangle(name.as_bytes()).unwrap_or_else(|| format!("{name:#}")));
            let line = symbol.filename().and_then(|path| path.file_name()).zip(symbol.lineno());
            names.extend(function.and_then(|function| match line {
                Some((file, line)) => Some(format!("{}:{line} in {function}", file.display())),
                None => (start != 0).then(|| format!("{function}+{:#x}", self.0 - start)),
            }));
        });
        names.into_iter().next().unwrap_or_else(|| self.offset())
    }
}

/// The exported function of ours that this thread is in.
pub fn entry_point() -> Option<String> {
    ask_loader(boundary()[0])?.2
}

/// From a signal handler of ours: the sites that led to the interrupted call, innermost first, if it was one of ours.
pub fn interrupted_callers() -> Option<Vec<Site>> {
    const DEEPEST: usize = 256;
    let mut frames = Vec::new();
    walk(|address| (frames.push(address), frames.len() < DEEPEST).1);
    let is_own = |address: &usize| OWN_CODE.contains(address);
    let handler = frames.iter().take_while(|address| is_own(address)).count();
    let entry = frames.iter().rposition(is_own).filter(|&entry| entry > handler)?;
    Some(frames[entry + 1..].iter().filter(|&&address| address != 0).copied().map(Site).collect())
}

/// The addresses in the last frame of ours, and in the one that called it.
fn boundary() -> [usize; 2] {
    let mut found = [0; 2];
    walk(|address| {
        let is_own = OWN_CODE.contains(&address);
        found[usize::from(!is_own)] = address;
        is_own
    });
    found
}

/// Visits this thread's frames, innermost first, for as long as `visit` says.
fn walk(mut visit: impl FnMut(usize) -> bool) {
    // SAFETY: the unwinder of Linux needs no lock.
    unsafe { backtrace::trace_unsynchronized(|frame| visit(frame.ip().addr())) }
}

/// The file that holds an address, where that is loaded, and the exported symbol around the address.
fn ask_loader(address: usize) -> Option<(String, usize, Option<String>)> {
    // SAFETY: zero is a valid Dl_info, and dladdr fills it with strings that live while their object is loaded.
    unsafe {
        let mut found = std::mem::zeroed::<libc::Dl_info>();
        libc::dladdr(address as *const _, &mut found);
        let text = |at: *const c_char| (!at.is_null()).then(|| CStr::from_ptr(at).to_string_lossy().into_owned());
        Some((text(found.dli_fname)?, found.dli_fbase.addr(), text(found.dli_sname)))
    }
}

/// A C++ function's name without its parameters. A program that has such names has the library that reads them.
fn demangle(symbol: &[u8]) -> Option<String> {
    type Demangle = unsafe extern "C" fn(*const c_char, *mut c_char, *mut usize, *mut c_int) -> *mut c_char;
    let symbol = CString::new(symbol).ok().filter(|_| symbol.starts_with(b"_Z"))?;
    // SAFETY: that is the function's type in the Itanium ABI, and it gives null or a string from malloc.
    unsafe {
        let demangle: Option<Demangle> =
            std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, c"__cxa_demangle".as_ptr()));
        let text = std::ptr::NonNull::new(demangle?(symbol.as_ptr(), null_mut(), null_mut(), null_mut()))?.as_ptr();
        let name = CStr::from_ptr(text).to_string_lossy().into_owned();
        libc::free(text.cast());
        Some(name.rsplit_once('(').map_or(&*name, |(name, _)| name).into())
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
