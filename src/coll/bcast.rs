//! Broadcast. The root's buffer is never written.

use super::hosts::Hosts;
use super::stage::{Batch, Stage};
use super::{Blocks, Round, allgather, select};
use crate::base::algorithms::Bcast;
use crate::base::{Result, mpi};
use crate::datatype::Buffer;

impl Round {
    #[inline]
    pub async fn bcast(&self, buffer: &Buffer, root: i32) -> Result {
        let stage = self.stage();
        match self.across() {
            _ if buffer.is_empty() || root == mpi::PROC_NULL => {}
            None => bcast(&stage, buffer, root as usize).await,
            Some(other) => Box::pin(between_sides(&stage, other, buffer, root)).await,
        }
        self.finish()
    }
}

async fn between_sides(stage: &Stage<'_>, other: Stage<'_>, buffer: &Buffer, root: i32) {
    if root == mpi::ROOT {
        return other.send(0, buffer).await;
    }
    if stage.rank == 0 {
        other.receive(root as usize, buffer).await;
    }
    bcast(stage, buffer, 0).await;
}

#[inline]
pub(super) async fn bcast(stage: &Stage<'_>, buffer: &Buffer, root: usize) {
    if let Some(hosts) = stage.hosts() {
        return Box::pin(by_host(stage, hosts, buffer, root)).await;
    }
    let radix = match select::bcast(stage, buffer.len()) {
        Bcast::Flat => stage.size,
        Bcast::Tree => 2,
        Bcast::Ring => return Box::pin(ring(stage, buffer, root)).await,
    };
    down(stage, buffer, Tree::new(stage, root, radix)).await;
}

async fn by_host(stage: &Stage<'_>, hosts: &Hosts, buffer: &Buffer, root: usize) {
    let ((leaders, first), ours) = (hosts.leaders_with(root), hosts.ranks_on(hosts.ours));
    if let Some(leaders) = stage.part(&leaders) {
        bcast(&leaders, buffer, first).await;
    }
    bcast(&stage.neighbours(ours), buffer, ours.binary_search(&(root as u32)).unwrap_or(0)).await;
}

#[inline]
pub(super) async fn down(stage: &Stage<'_>, buffer: &Buffer, tree: Tree) {
    if let Some(parent) = tree.parent() {
        stage.receive(parent, buffer).await;
    }
    let mut sends = Batch::default();
    tree.children().for_each(|child| sends.send(stage, child, buffer));
    sends.wait(stage).await;
}

/// The root deals the buffer out to the others, who pass the pieces round. No one sends more than its length.
async fn ring(stage: &Stage<'_>, buffer: &Buffer, root: usize) {
    let members: Vec<_> = (0..stage.size).filter(|&rank| rank != root).map(|rank| stage.member(rank) as u32).collect();
    let (len, count) = (buffer.len(), members.len());
    let pieces = Blocks::cut(buffer, (0..count).map(|piece| len / count + usize::from(piece < len % count)));
    if let Some(others) = stage.part(&members) {
        stage.receive(root, &pieces.get(others.rank)).await;
        return allgather::ring(&others, &pieces).await;
    }
    let mut sends = Batch::default();
    (0..count).for_each(|piece| sends.send(stage, piece + usize::from(piece >= root), &pieces.get(piece)));
    sends.wait(stage).await;
}

/// Our place in a k-nomial tree. Counting from the root, each subtree is a run of members that begins with its head.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    root: usize,
    size: usize,
    radix: usize,
    /// How far we are after the root.
    pub place: usize,
    /// How many members our subtree would have if the size were a power of the radix.
    reach: usize,
}

impl Tree {
    #[inline]
    pub fn new(stage: &Stage, root: usize, radix: usize) -> Self {
        let (place, mut reach) = (stage.before(root), 1);
        while reach < stage.size && (place == 0 || (place >= reach * radix && place % (reach * radix) == 0)) {
            reach *= radix;
        }
        Self { root, size: stage.size, radix, place, reach }
    }

    /// How many members our subtree has.
    pub fn members(self) -> usize {
        self.reach.min(self.size - self.place)
    }

    #[inline]
    pub fn parent(self) -> Option<usize> {
        (self.place != 0).then(|| self.rank(self.place - self.place % (self.reach * self.radix)))
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = usize> {
        self.subtrees().map(move |(offset, _)| self.rank(self.place + offset))
    }

    /// How far after us each child is, and how many members its subtree has. The larger ones come first.
    #[inline]
    pub fn subtrees(self) -> impl Iterator<Item = (usize, usize)> {
        let (members, mut span, mut offset) = (self.members(), self.reach, self.reach);
        std::iter::from_fn(move || {
            offset += span;
            while offset >= members.min(span * self.radix) {
                if span == 1 {
                    return None;
                }
                span /= self.radix;
                offset = span;
            }
            Some((offset, span.min(members - offset)))
        })
    }

    #[inline]
    fn rank(self, place: usize) -> usize {
        self.root + place - if self.root + place >= self.size { self.size } else { 0 }
    }
}
