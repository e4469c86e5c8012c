//! Reading what a packet carries.
#![allow(unsafe_code)]

use bytemuck::AnyBitPattern;

use crate::base::{Peer, Status};
use crate::datatype::Buffer;
use crate::op::Kernel;
use crate::sys::{copy, cpus};
use crate::transport::Packet;
use crate::transport::shm::Gauge;
use crate::wire::{Kind, Offer};

/// Makes a receive combine each element that arrives with one of `other`, and store the result, in one pass.
/// Both buffers are contiguous, and may be the same.
#[derive(Clone, Copy)]
pub struct Fold {
    pub kernel: &'static Kernel,
    pub other: *const u8,
    /// Whether the arriving element is the left operand.
    pub arrival_first: bool,
}

impl Packet {
    /// Puts the first `len` bytes of the payload at `offset` in a receive's buffer.
    ///
    /// # Safety
    /// Both hold those bytes, and a fold's `other` is as long as the buffer.
    #[inline(always)]
    pub(super) unsafe fn store(&self, len: usize, buffer: &Buffer, offset: usize, fold: &Option<Box<Fold>>) {
        // SAFETY: the caller's promise.
        unsafe {
            match (fold, buffer.contiguous()) {
                (None, Some(to)) if len <= copy::SHORT => copy::short(self.payload, to.add(offset), len),
                _ => store_parts(self.payload, self.gauge, len, buffer, offset, fold),
            }
        }
    }

    /// The status of the message that this packet begins.
    #[inline(always)]
    pub(super) fn status(&self) -> Status {
        let bytes = if self.header.kind == Kind::Offer { self.body::<Offer>().len as usize } else { self.len };
        Status::new(self.header.envelope.source, self.header.envelope.tag, bytes)
    }

    /// The sender, and its request.
    pub(super) fn send(&self) -> (Peer, u32) {
        (self.from, self.header.request)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.gauge.inspect(|gauge| _ = gauge.wait_beyond(self.len - 1));
        // SAFETY: the payload is all there, and readable until the packet is consumed.
        unsafe { std::slice::from_raw_parts(self.payload, self.len) }
    }

    #[inline(always)]
    pub(super) fn body<T: AnyBitPattern>(&self) -> T {
        assert!(self.len == size_of::<T>());
        // SAFETY: the payload is readable and of that size, which is too short to come in parts.
        unsafe { self.payload.cast::<T>().read_unaligned() }
    }
}

/// Takes each part as soon as it is there. Parts end on powers of two, so none splits an element of a fold.
#[inline(never)]
unsafe fn store_parts(
    payload: *const u8,
    gauge: Option<&Gauge>,
    len: usize,
    buffer: &Buffer,
    offset: usize,
    fold: &Option<Box<Fold>>,
) {
    let mut done = 0;
    while done < len {
        let part = gauge.map_or(len, |gauge| gauge.wait_beyond(done).min(len)) - done;
        // SAFETY: the promise of `Packet::store`, and the gauge's that this part is written.
        unsafe {
            let (from, at) = (payload.add(done), offset + done);
            match (fold, buffer.contiguous()) {
                (Some(fold), Some(to)) => {
                    let other = fold.other.add(at);
                    let (left, right) = if fold.arrival_first { (from, other) } else { (other, from) };
                    (fold.kernel.apply)(left, right, to.add(at), part / fold.kernel.element);
                }
                (None, Some(to)) if gauge.is_some_and(Gauge::is_in_memory) => {
                    copy::interleaved::<4>(from, to.add(at), part);
                }
                (None, Some(to)) if gauge.is_some() && cpus::is_amd() => copy::interleaved::<2>(from, to.add(at), part),
                _ => buffer.unpack(at, from, part),
            }
        }
        done += part;
    }
}
