//! Where in the program the present call was made. Finding the place is cheap, and naming it is not.
#![allow(unsafe_code)]

use std::backtrace::Backtrace;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ops::Range;
use std::sync::LazyLock;

/// The return address of the innermost call from the program into this library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site(usize);

unsafe extern "C" {
    fn _Unwind_Backtrace(visit: extern "C" fn(*mut c_void, *mut c_void) -> c_int, data: *mut c_void) -> c_int;
    fn _Unwind_GetIP(frame: *mut c_void) -> usize;
    fn _Unwind_FindEnclosingFunction(address: *mut c_void) -> *mut c_void;
}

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
    pub fn here() -> Self {
        Self(boundary()[1])
    }

    /// Such as `solver+0x11a9`, which is the same in every process of the program.
    pub fn offset(self) -> String {
        let offset = |(path, start, _): (String, usize, _)| format!("{}+{:#x}", file_name(&path), self.0 - start);
        ask_loader(self.0).map_or("an unknown place".into(), offset)
    }

    /// Such as `ring.c:12 in main`, or without debug information `main+0x4f`. It must be on this thread's stack.
    pub fn locate(self) -> String {
        let frames = if self == Self::default() { Vec::new() } else { frames() };
        frames.iter().find(|frame| frame.address == self.0).map_or_else(|| self.offset(), Frame::name)
    }
}

/// The exported function of ours that this thread is in.
pub fn entry_point() -> Option<String> {
    ask_loader(boundary()[0])?.2
}

/// From a signal handler of ours: the program's frames, innermost first, if the signal came inside one of our calls.
pub fn interrupted_callers() -> Option<Vec<String>> {
    let (frames, is_own) = (frames(), |frame: &Frame| OWN_CODE.contains(&frame.address));
    let handler = frames.iter().take_while(|frame| is_own(frame)).count();
    let entry = frames.iter().rposition(is_own).filter(|&entry| entry > handler)?;
    Some(frames[entry + 1..].iter().filter(|frame| frame.address != 0).map(Frame::name).collect())
}

/// The addresses in the last frame of ours, and in the one that called it.
fn boundary() -> [usize; 2] {
    extern "C" fn visit(frame: *mut c_void, found: *mut c_void) -> c_int {
        // SAFETY: the unwinder describes one frame, and `found` is the pair below.
        let (address, found) = unsafe { (_Unwind_GetIP(frame), &mut *found.cast::<[usize; 2]>()) };
        let is_outside = !OWN_CODE.contains(&address);
        found[usize::from(is_outside)] = address;
        is_outside.into()
    }
    let mut found = [0; 2];
    // SAFETY: `visit` is all that uses the pointer.
    unsafe { _Unwind_Backtrace(visit, (&raw mut found).cast()) };
    found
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

struct Frame {
    address: usize,
    function: Option<String>,
    line: Option<String>,
}

impl Frame {
    fn name(&self) -> String {
        // SAFETY: it only looks the address up.
        let start = unsafe { _Unwind_FindEnclosingFunction(self.address as *mut _) }.addr();
        match (&self.function, &self.line) {
            (Some(function), Some(line)) => format!("{line} in {function}"),
            (Some(function), None) if start != 0 => format!("{function}+{:#x}", self.address - start),
            _ => Site(self.address).offset(),
        }
    }
}

/// This thread's frames, innermost first. The standard library gives them only as text.
fn frames() -> Vec<Frame> {
    let mut frames = Vec::<Frame>::new();
    for text in format!("{:#}", Backtrace::force_capture()).lines().map(str::trim) {
        if let (Some(place), Some(frame)) = (text.strip_prefix("at "), frames.last_mut()) {
            frame.line = Some(file_name(place).split(':').take(2).collect::<Vec<_>>().join(":"));
        } else if let Some((address, function)) = text.split_once("0x").and_then(|(_, rest)| rest.split_once(" - ")) {
            let function = (function != "<unknown>").then(|| function.into());
            frames.push(Frame { address: usize::from_str_radix(address, 16).unwrap_or(0), function, line: None });
        }
    }
    frames
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
