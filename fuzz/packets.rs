//! All that a rank decodes from a network. What is accepted must encode to itself, and a stranger must prove nothing.
#![no_main]

use ferry_mpi::transport::ofi::prefix::Prover;
use ferry_mpi::transport::tcp::frame::{Frame, MAX_PAYLOAD};
use ferry_mpi::transport::tcp::handshake::Handshake;
use ferry_mpi::transport::tcp::{Card, Identity, Name};

const US: Identity = Identity { name: Name { job: 9, job_size: 4, rank: 2 }, key: [5; 32] };

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(frame) = bytes.first_chunk().and_then(Frame::decode) {
        assert!(!matches!(frame, Frame::Packet(_, len) if len > MAX_PAYLOAD));
        assert_eq!(Frame::decode(&frame.encode()), Some(frame));
    }
    assert!(Card::decode(bytes).is_none_or(|card| Card::decode(&card.encode()) == Some(card)));
    assert!(Prover::of(&US).decode(bytes).is_none());
    for mut end in [Handshake::answer(US, [1; 16]), Handshake::call(US.name, US, [1; 16]).0] {
        assert!(bytes.get(..end.wanted()).is_none_or(|message| end.step(message).is_none()));
    }
});
