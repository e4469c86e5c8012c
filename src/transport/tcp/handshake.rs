//! How the two ends of a new connection prove to each other that they hold the key of the one that listens.
//!
//! The caller sends a hello, the listener a challenge, the caller its proof, and the listener a welcome. Each proof
//! covers a fresh number from the other end and both names, so it serves on no other connection. No socket is used here.

use bytemuck::{Pod, Zeroable, bytes_of};

use crate::boot::secrecy::{Key, derive, is_derived};

pub type Nonce = [u8; 16];

/// Its last byte is the version of everything that follows on a connection.
const MAGIC: &[u8; 8] = b"ferry\0\0\x01";
const SIGNATURE: usize = 32;
const HELLO: usize = MAGIC.len() + 2 * size_of::<Name>() + size_of::<Nonce>();
const WELCOME: u8 = 1;

/// A process, as every other knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Name {
    pub job: u64,
    pub job_size: u32,
    pub rank: u32,
}

/// A process, and the key that admits callers to it.
#[derive(Clone, Copy)]
pub struct Identity {
    pub name: Name,
    pub key: Key,
}

impl Identity {
    pub fn sign(&self, purpose: &str, parts: &[&[u8]]) -> [u8; SIGNATURE] {
        derive(&self.key, purpose, parts)
    }

    fn verify(&self, purpose: &str, parts: &[&[u8]], signature: &[u8]) -> Option<()> {
        is_derived(signature, &self.key, purpose, parts).then_some(())
    }
}

/// What an end waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Hello,
    Challenge,
    Proof,
    Welcome,
    Done,
}

pub struct Handshake {
    pub stage: Stage,
    /// The other end, once it has given its name.
    pub peer: Option<Name>,
    listener: Identity,
    /// The hello, and then the listener's nonce.
    transcript: Vec<u8>,
}

impl Handshake {
    /// The caller's end, and its first message.
    pub fn call(caller: Name, listener: Identity, nonce: Nonce) -> (Self, Vec<u8>) {
        let hello = [MAGIC, bytes_of(&listener.name), bytes_of(&caller), &nonce].concat();
        // Signing it lets the listener tell strangers from slow peers at once.
        let message = [&hello[..], &listener.sign("hello", &[&hello])].concat();
        (Self { stage: Stage::Challenge, peer: Some(listener.name), listener, transcript: hello }, message)
    }

    pub fn answer(listener: Identity, nonce: Nonce) -> Self {
        Self { stage: Stage::Hello, peer: None, listener, transcript: nonce.into() }
    }

    /// The length of the next message.
    pub fn wanted(&self) -> usize {
        match self.stage {
            Stage::Hello => HELLO + SIGNATURE,
            Stage::Challenge => size_of::<Nonce>() + SIGNATURE,
            Stage::Proof => SIGNATURE,
            Stage::Welcome => 1,
            Stage::Done => 0,
        }
    }

    /// Takes a message of the wanted length, and gives the reply, unless the message is wrong.
    pub fn step(&mut self, message: &[u8]) -> Option<Vec<u8>> {
        let (listener, transcript) = (&self.listener, &mut self.transcript);
        let (next, reply) = match self.stage {
            Stage::Hello => {
                let (hello, signature) = message.split_at(HELLO);
                listener.verify("hello", &[hello], signature)?;
                let caller = hello.strip_prefix(MAGIC)?.strip_prefix(bytes_of(&listener.name))?;
                let caller: Name = bytemuck::pod_read_unaligned(&caller[..size_of::<Name>()]);
                self.peer = Some((caller.rank < caller.job_size).then_some(caller)?);
                transcript.splice(..0, hello.iter().copied());
                (Stage::Proof, [&transcript[HELLO..], &listener.sign("listener", &[transcript])].concat())
            }
            Stage::Challenge => {
                let (nonce, signature) = message.split_at(size_of::<Nonce>());
                transcript.extend(nonce);
                listener.verify("listener", &[transcript], signature)?;
                (Stage::Welcome, listener.sign("caller", &[transcript]).into())
            }
            Stage::Proof => listener.verify("caller", &[transcript], message).map(|()| (Stage::Done, vec![WELCOME]))?,
            Stage::Welcome if message == [WELCOME] => (Stage::Done, Vec::new()),
            Stage::Welcome | Stage::Done => return None,
        };
        self.stage = next;
        Some(reply)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const CALLER: Name = Name { job: 7, job_size: 4, rank: 1 };
    const LISTENER: Identity = Identity { name: Name { job: 9, job_size: 4, rank: 2 }, key: [5; 32] };

    /// The four messages, if the handshake succeeds though `tamper` has seen each.
    fn run(called: Identity, nonce: Nonce, mut tamper: impl FnMut(usize, &mut Vec<u8>)) -> Option<Vec<Vec<u8>>> {
        let (caller, mut message) = Handshake::call(CALLER, called, [1; 16]);
        let (mut ends, mut messages) = ([Handshake::answer(LISTENER, nonce), caller], Vec::new());
        for turn in 0..4 {
            tamper(turn, &mut message);
            assert_eq!(message.len(), ends[turn % 2].wanted());
            messages.push(message.clone());
            message = ends[turn % 2].step(&message)?;
        }
        assert_eq!((ends[0].stage, ends[1].stage, ends[0].peer), (Stage::Done, Stage::Done, Some(CALLER)));
        Some(messages)
    }

    #[test]
    fn it_needs_the_key_and_the_name_and_never_shows_the_key() {
        let wire = run(LISTENER, [2; 16], |_, _| ()).unwrap().concat();
        assert!(!wire.windows(8).any(|window| window == &LISTENER.key[..8]));
        assert_eq!(run(Identity { key: [6; 32], ..LISTENER }, [2; 16], |_, _| ()), None);
        assert_eq!(run(Identity { name: CALLER, ..LISTENER }, [2; 16], |_, _| ()), None);
    }

    #[test]
    fn a_recorded_call_does_not_work_again() {
        let recorded = run(LISTENER, [2; 16], |_, _| ()).unwrap();
        let mut listener = Handshake::answer(LISTENER, [3; 16]);
        assert!(listener.step(&recorded[0]).is_some() && listener.step(&recorded[2]).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_changed_byte_ends_it(turn in 0..4usize, at: usize, change in 1..=255u8) {
            let tamper = |now, message: &mut Vec<u8>| {
                let at = at % message.len();
                message[at] ^= if now == turn { change } else { 0 };
            };
            prop_assert_eq!(run(LISTENER, [2; 16], tamper), None);
        }
    }
}
