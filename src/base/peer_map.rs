//! A value for each peer that we deal with, in memory that grows with those and not with the job.

use rustc_hash::FxHashMap;

use super::Peer;

/// The peers below this are found without hashing, and so are all those of a job on one host.
const NEAR: usize = 1 << 9;

pub struct PeerMap<T> {
    near: Vec<Option<Box<T>>>,
    far: FxHashMap<Peer, Box<T>>,
}

impl<T> Default for PeerMap<T> {
    fn default() -> Self {
        Self { near: Vec::new(), far: FxHashMap::default() }
    }
}

impl<T> PeerMap<T> {
    #[inline(always)]
    pub fn get(&self, peer: Peer) -> Option<&T> {
        match self.near.get(peer.index()) {
            Some(slot) => slot.as_deref(),
            None => find_far(&self.far, peer),
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, peer: Peer) -> Option<&mut T> {
        match self.near.get_mut(peer.index()) {
            Some(slot) => slot.as_deref_mut(),
            None => find_far_mut(&mut self.far, peer),
        }
    }

    pub fn insert(&mut self, peer: Peer, value: T) {
        if peer.index() < NEAR {
            self.near.resize_with(self.near.len().max(peer.index() + 1), || None);
            self.near[peer.index()] = Some(Box::new(value));
        } else {
            self.far.insert(peer, Box::new(value));
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.near.iter().flatten().chain(self.far.values()).map(|value| &**value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.near.iter_mut().flatten().chain(self.far.values_mut()).map(|value| &mut **value)
    }
}

// Out of line, to keep the path of a short message short.

#[inline(never)]
fn find_far<T>(far: &FxHashMap<Peer, Box<T>>, peer: Peer) -> Option<&T> {
    far.get(&peer).map(|value| &**value)
}

#[inline(never)]
fn find_far_mut<T>(far: &mut FxHashMap<Peer, Box<T>>, peer: Peer) -> Option<&mut T> {
    far.get_mut(&peer).map(|value| &mut **value)
}
