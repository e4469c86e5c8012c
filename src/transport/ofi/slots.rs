//! The buffers through which packets are sent and received, each with a context for the provider.

use super::bindings::{FI_RECV, FI_SEND, fi_context2};
use super::endpoint::{Context, Endpoint, Region};
use crate::base::Result;

/// The longest message that the common providers send without a rendezvous of their own.
pub const SLOT: usize = 16 << 10;

#[repr(C, align(64))]
struct Slot {
    context: fi_context2,
    bytes: [u8; SLOT],
}

/// They last as long as the process, since the provider holds on to some.
pub struct Slots {
    first: *mut Slot,
    count: usize,
    pub region: Option<Region>,
}

impl Slots {
    pub fn new(endpoint: &Endpoint, count: usize) -> Result<Self> {
        let first = Box::leak(Box::<[Slot]>::new_uninit_slice(count)).as_mut_ptr().cast::<Slot>();
        let region = endpoint.register_local(first.cast(), count * size_of::<Slot>(), FI_SEND | FI_RECV)?;
        Ok(Self { first, count, region })
    }

    pub fn context(&self, index: usize) -> Context {
        self.first.wrapping_add(index).cast()
    }

    pub fn bytes(&self, index: usize) -> *mut u8 {
        self.context(index).cast::<u8>().wrapping_add(std::mem::offset_of!(Slot, bytes))
    }

    /// A failure may come without a context.
    pub fn index_of(&self, context: Context) -> Option<usize> {
        Some(context.addr().checked_sub(self.first.addr())? / size_of::<Slot>()).filter(|&index| index < self.count)
    }
}
