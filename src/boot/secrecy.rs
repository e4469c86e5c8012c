//! Keys, and how they cross a network that others may watch. Nothing here stops someone who can alter packets.

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

use super::failed;
use crate::base::Result;
use crate::error;

pub type Key = [u8; 32];

/// Bytes from the kernel's generator.
pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(failed("get random bytes"))?;
    Ok(bytes)
}

/// A key for one purpose, which tells nothing of the secret.
pub fn derive(secret: &[u8], purpose: &str, parts: &[&[u8]]) -> Key {
    mac(secret, purpose, parts).finalize().into_bytes().into()
}

/// Whether `derive` gives `key`, in a time that does not tell how nearly it does.
pub fn is_derived(key: &[u8], secret: &[u8], purpose: &str, parts: &[&[u8]]) -> bool {
    mac(secret, purpose, parts).verify_slice(key).is_ok()
}

fn mac(secret: &[u8], purpose: &str, parts: &[&[u8]]) -> Hmac<Sha256> {
    let mac = Hmac::new_from_slice(secret).expect("a key may have any length");
    parts.iter().fold(mac.chain_update(purpose).chain_update([0]), Mac::chain_update)
}

/// One end of a Diffie-Hellman exchange, for two processes that have no key in common yet.
pub struct Exchange {
    private: Key,
    /// For the other end, and for anyone else who cares to read it.
    pub public: Key,
}

impl Exchange {
    pub fn new() -> Result<Self> {
        let private = random()?;
        Ok(Self { private, public: x25519(private, X25519_BASEPOINT_BYTES) })
    }

    /// The key that the owner of `theirs` gets too.
    pub fn agree(&self, theirs: &[u8]) -> Result<Key> {
        let theirs = theirs.try_into().map_err(|_| error!(ERR_OTHER, "a public key has arrived damaged"))?;
        Ok(derive(&x25519(self.private, theirs), "exchange", &[]))
    }
}

/// Hides the bytes from anyone who lacks the key.
pub fn seal(key: &Key, mut bytes: Vec<u8>) -> Vec<u8> {
    let nonce = random::<12>().expect("the generator has made the key");
    ChaCha20::new(key.into(), &nonce.into()).apply_keystream(&mut bytes);
    bytes.extend(nonce);
    bytes
}

/// With another key, or from damaged bytes, it gives noise.
pub fn unseal(key: &Key, sealed: &[u8]) -> Vec<u8> {
    let Some((bytes, nonce)) = sealed.split_last_chunk::<12>() else { return Vec::new() };
    let mut bytes = bytes.to_vec();
    ChaCha20::new(key.into(), nonce.into()).apply_keystream(&mut bytes);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_two_ends_of_an_exchange_get_its_key() {
        let [one, other, watcher] = [(); 3].map(|()| Exchange::new().unwrap());
        let key = one.agree(&other.public).unwrap();
        assert_eq!(other.agree(&one.public).unwrap(), key);
        assert_ne!(watcher.agree(&one.public).unwrap(), key);
        assert!(one.agree(&other.public[1..]).is_err());
    }

    #[test]
    fn only_the_key_opens_a_seal_and_no_two_seals_are_alike() {
        let (plain, key) = ([7; 100], [1; 32]);
        let sealed = seal(&key, plain.into());
        assert_eq!(unseal(&key, &sealed), plain);
        assert_ne!(unseal(&[2; 32], &sealed), plain);
        assert_ne!(sealed[..100], seal(&key, plain.into())[..100]);
        assert!(!sealed.windows(8).any(|window| window == &plain[..8]));
    }
}
