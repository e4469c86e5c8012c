//! How packets lie in a stream of bytes: each is a prefix of fixed size, and a payload.

use bytemuck::{Pod, Zeroable};

use crate::wire::{Header, Kind};

pub const PREFIX: usize = size_of::<Prefix>();
pub const MAX_PAYLOAD: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    /// A packet with a payload of this length.
    Packet(Header, usize),
    /// The payload goes straight into the exposed buffer of a receive.
    Write { receive: u32, offset: usize, len: u32 },
    /// The sender has finalised, and may exit from now on.
    Goodbye,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Prefix {
    form: u32,
    len: u32,
    header: [u8; size_of::<Header>()],
}

impl Frame {
    #[inline]
    pub fn encode(self) -> [u8; PREFIX] {
        let (form, len, header) = match self {
            Self::Packet(header, len) => (0, len as u32, header),
            Self::Write { receive, offset, len } => (1, len, Header::data(receive, offset)),
            Self::Goodbye => (2, 0, Header::default()),
        };
        bytemuck::cast(Prefix { form, len, header: bytemuck::cast(header) })
    }

    #[inline]
    pub fn decode(bytes: &[u8; PREFIX]) -> Option<Self> {
        let Prefix { form, len, header } = bytemuck::cast(*bytes);
        let header = Header::decode(&header, len as usize)?;
        match form {
            0 if len as usize <= MAX_PAYLOAD => Some(Self::Packet(header, len as usize)),
            1 if header.kind == Kind::Data && len > 0 => {
                Some(Self::Write { receive: header.request, offset: header.data_offset(), len })
            }
            2 => Some(Self::Goodbye),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_decoded_is_bounded_and_survives_encoding(
            form in 0..4u32, len in prop_oneof![0..48u32, any::<u32>()], mut header: [u8; 24], kind in 0..16u32,
        ) {
            header[16..20].copy_from_slice(&kind.to_ne_bytes());
            if let Some(frame) = Frame::decode(&bytemuck::cast(Prefix { form, len, header })) {
                prop_assert!(!matches!(frame, Frame::Packet(_, len) if len > MAX_PAYLOAD));
                prop_assert_eq!(Frame::decode(&frame.encode()), Some(frame));
            }
        }
    }
}
