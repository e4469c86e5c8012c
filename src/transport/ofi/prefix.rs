//! What precedes each payload. libfabric makes its own connections and takes anyone's, so every message bears a proof.
//!
//! The proof is a keyed hash of the rest of the prefix, which holds the message's number. It shows nothing of the key,
//! and serves for no other message.

use bytemuck::{Pod, Zeroable, bytes_of};
use siphasher::sip::SipHasher24;

use crate::base::Peer;
use crate::transport::Packet;
use crate::transport::tcp::Identity;
use crate::wire::Header;

pub const PREFIX: usize = size_of::<Prefix>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Prefix {
    proof: u64,
    /// Counts the pair's packets, since a provider may complete them in any order.
    sequence: u64,
    from: u32,
    len: u32,
    header: [u8; size_of::<Header>()],
}

/// Makes and checks the prefixes of the messages for one receiver.
pub struct Prover {
    key: [u8; 16],
    job_size: u32,
}

impl Prover {
    pub fn of(receiver: &Identity) -> Self {
        let key = bytemuck::pod_read_unaligned(&receiver.sign("fabric", &[bytes_of(&receiver.name)])[..16]);
        Self { key, job_size: receiver.name.job_size }
    }

    pub fn encode(&self, from: u32, sequence: u64, header: &Header, len: usize) -> [u8; PREFIX] {
        let prefix = Prefix { proof: 0, sequence, from, len: len as u32, header: bytemuck::cast(*header) };
        bytemuck::cast(Prefix { proof: self.prove(&prefix), ..prefix })
    }

    /// The packet in a message and its number, unless the message is a stranger's. The packet borrows from it.
    pub fn decode(&self, message: &[u8]) -> Option<(Packet, u64)> {
        let (prefix, payload) = message.split_first_chunk::<PREFIX>()?;
        let prefix: Prefix = bytemuck::pod_read_unaligned(prefix);
        let header = Header::decode(&prefix.header, payload.len())?;
        let packet = Packet::new(Peer(prefix.from), header, payload.as_ptr(), payload.len());
        let is_ours = prefix.proof == self.prove(&prefix) && prefix.from < self.job_size;
        (is_ours && prefix.len as usize == payload.len()).then_some((packet, prefix.sequence))
    }

    fn prove(&self, prefix: &Prefix) -> u64 {
        SipHasher24::new_with_key(&self.key).hash(&bytes_of(prefix)[size_of::<u64>()..])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::transport::tcp::Name;

    fn prover(key: u8, rank: u32) -> Prover {
        Prover::of(&Identity { name: Name { job: 7, job_size: 4, rank }, key: [key; 32] })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_message_is_taken_only_unchanged_and_with_its_receivers_key(
            from in 0..8u32, sequence: u64, payload: Vec<u8>, at in 0..PREFIX, change in 1..=255u8,
        ) {
            let prefix = prover(1, 2).encode(from, sequence, &Header::default(), payload.len());
            let mut message = [&prefix[..], &payload].concat();
            let found = prover(1, 2).decode(&message).map(|(packet, sequence)| (packet.from, packet.len, sequence));
            prop_assert_eq!(found, (from < 4).then_some((Peer(from), payload.len(), sequence)));
            prop_assert!(prover(0, 2).decode(&message).is_none() && prover(1, 3).decode(&message).is_none());
            prop_assert!(prover(1, 2).decode(&message[..message.len() - 1]).is_none());
            message[at] ^= change;
            prop_assert!(prover(1, 2).decode(&message).is_none());
        }
    }
}
