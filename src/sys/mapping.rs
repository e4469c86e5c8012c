//! A shared mapping of part of a file.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::AsFd;
use std::ptr;

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap, munmap};

pub struct Mapping {
    address: *mut u8,
    len: usize,
}

impl Mapping {
    pub fn new(file: impl AsFd, offset: u64, len: usize) -> io::Result<Self> {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the kernel chooses the address, so no memory of ours is replaced.
        let address = unsafe { mmap(ptr::null_mut(), len, access, MapFlags::SHARED, file, offset)? };
        Ok(Self { address: address.cast(), len })
    }

    pub fn address(&self) -> *mut u8 {
        self.address
    }
}

/// Has the kernel map these pages now, if it is new enough to know how.
pub fn populate(start: *mut u8, len: usize) {
    // SAFETY: this advice changes no byte.
    let _ = unsafe { madvise(start.cast(), len, Advice::LinuxPopulateWrite) };
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the range is the one that `new` mapped.
        let _ = unsafe { munmap(self.address.cast(), self.len) };
    }
}
