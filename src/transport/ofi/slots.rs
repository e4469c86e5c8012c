//! The buffers through which packets are sent and received, each with a context for the provider.

use bytemuck::{Pod, Zeroable};

use super::bindings::{FI_RECV, FI_SEND, fi_context2};
use super::endpoint::{Context, Endpoint, Region};
use crate::base::{Peer, Result};
use crate::transport::Packet;
use crate::wire::Header;

/// The longest message that the common providers send without a rendezvous of their own.
pub const SLOT: usize = 16 << 10;
pub const PREFIX: usize = size_of::<Prefix>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Prefix {
    /// The receiver's, which only its job can work out.
    pub password: u64,
    pub from: u32,
    /// Counts the pair's packets, since a provider may complete them in any order.
    pub sequence: u32,
    pub header: [u8; size_of::<Header>()],
}

/// The packet in a message and its number, unless the message is a stranger's. The packet borrows from it.
pub fn decode(message: &[u8], password: u64, job_size: u32) -> Option<(Packet, u32)> {
    let (prefix, payload) = message.split_first_chunk::<PREFIX>()?;
    let prefix: Prefix = bytemuck::pod_read_unaligned(prefix);
    let header = Header::decode(&prefix.header, payload.len())?;
    let packet = Packet { from: Peer(prefix.from), header, payload: payload.as_ptr(), len: payload.len() };
    (prefix.password == password && prefix.from < job_size).then_some((packet, prefix.sequence))
}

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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_message_is_taken_only_from_our_job(password in 0..2u64, from in 0..8u32, len in 0..2 * PREFIX) {
            let prefix = Prefix { password, from, sequence: 5, header: bytemuck::cast(Header::default()) };
            let message = [bytemuck::bytes_of(&prefix), &[0; PREFIX]].concat();
            let found = decode(&message[..len], 1, 4).map(|(packet, sequence)| (packet.from, packet.len, sequence));
            prop_assert_eq!(found, (password == 1 && from < 4 && len >= PREFIX).then(|| (Peer(from), len - PREFIX, 5)));
        }
    }
}
