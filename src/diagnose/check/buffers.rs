//! The memory that pending operations use, and what it holds.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};

use crate::datatype::Buffer;
use crate::engine::RequestId;

pub struct Use {
    /// In ascending order.
    runs: Vec<Range<usize>>,
    is_written: bool,
}

#[derive(Default)]
pub struct Uses {
    /// Those that read and those that write, so that very many sends from one buffer never look at each other.
    by_kind: [Shelf; 2],
    keys: FxHashMap<RequestId, (bool, Key)>,
    count: u64,
}

/// The first address, and a serial number.
type Key = (usize, u64);

#[derive(Default)]
struct Shelf {
    uses: BTreeMap<Key, (RequestId, Use)>,
    /// No use spans more bytes.
    longest: usize,
}

impl Use {
    pub fn new(buffer: &Buffer, is_written: bool) -> Self {
        let runs = buffer.runs().map(|(address, len)| address.addr()..address.addr() + len);
        let mut runs: Vec<_> = runs.filter(|run| !run.is_empty()).collect();
        runs.sort_unstable_by_key(|run| run.start);
        Self { runs, is_written }
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (&self.runs[..], &other.runs[..]);
        while let ([one, our_rest @ ..], [another, their_rest @ ..]) = (ours, theirs) {
            if one.end <= another.start {
                ours = our_rest;
            } else if another.end <= one.start {
                theirs = their_rest;
            } else {
                return true;
            }
        }
        false
    }
}

impl Uses {
    /// Gives a pending operation that it clashes with, if there is one.
    pub fn enter(&mut self, id: RequestId, ours: Use) -> Option<RequestId> {
        let (start, end) = (ours.runs.first()?.start, ours.runs.iter().map(|run| run.end).max()?);
        let shelves = self.by_kind.iter().skip(usize::from(!ours.is_written));
        let mut near = shelves.flat_map(|shelf| shelf.uses.range((start.saturating_sub(shelf.longest), 0)..(end, 0)));
        let rival = near.find(|(_, (_, theirs))| ours.overlaps(theirs)).map(|(_, (id, _))| *id);
        self.count += 1;
        self.keys.insert(id, (ours.is_written, (start, self.count)));
        let shelf = &mut self.by_kind[usize::from(ours.is_written)];
        shelf.longest = if shelf.uses.is_empty() { end - start } else { shelf.longest.max(end - start) };
        shelf.uses.insert((start, self.count), (id, ours));
        rival
    }

    pub fn strike(&mut self, id: RequestId) {
        if let Some((is_written, key)) = self.keys.remove(&id) {
            self.by_kind[usize::from(is_written)].uses.remove(&key);
        }
    }
}

/// A hash of the packed bytes.
pub fn digest(buffer: &Buffer) -> u64 {
    const PIECE: usize = 4096;
    let (mut hasher, mut piece) = (FxHasher::default(), [0; PIECE]);
    for offset in (0..buffer.len()).step_by(PIECE) {
        let len = PIECE.min(buffer.len() - offset);
        // SAFETY: the range lies within the buffer and fits the piece.
        unsafe { buffer.pack(offset, piece.as_mut_ptr(), len) };
        hasher.write(&piece[..len]);
    }
    hasher.finish()
}
