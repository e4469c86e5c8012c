//! Reduce. Every algorithm follows `order`, so the result has the same bits whichever is chosen.

use std::ops::Range;

use super::hosts::Hosts;
use super::order::{Order, subtree};
use super::stage::{Batch, Stage};
use super::{Operands, Reduction, Round, select};
use crate::base::algorithms::Reduce;
use crate::base::{Result, mpi};

impl Round {
    /// In place, `send` is `receive`. Only the root's `receive` is significant.
    pub async fn reduce(&self, how: &Reduction, send: Operands, receive: Operands, root: i32) -> Result {
        let stage = self.stage();
        match self.across() {
            _ if root == mpi::PROC_NULL || how.bytes(if root == mpi::ROOT { receive } else { send }) == 0 => {}
            None => reduce(&stage, how, send, receive, root as usize).await?,
            Some(other) => Box::pin(between_sides(&stage, other, how, send, receive, root)).await?,
        }
        self.finish()
    }
}

async fn between_sides(
    stage: &Stage<'_>,
    other: Stage<'_>,
    how: &Reduction,
    send: Operands,
    receive: Operands,
    root: i32,
) -> Result {
    if root == mpi::ROOT {
        other.receive(0, &how.buffer(receive)).await;
        return Ok(());
    }
    let sum = how.temporary(stage, if stage.rank == 0 { send.count } else { 0 })?;
    reduce(stage, how, send, sum.operands, 0).await?;
    if stage.rank == 0 {
        other.send(root as usize, &how.buffer(sum.operands)).await;
    }
    Ok(())
}

pub(super) async fn reduce(stage: &Stage<'_>, how: &Reduction, send: Operands, out: Operands, root: usize) -> Result {
    // The tree itself keeps each subtree that lies on one host there.
    if let Some(hosts) = stage.hosts().filter(|_| how.may_reorder(stage.engine())) {
        return Box::pin(by_host(stage, hosts, how, send, out, root)).await;
    }
    match select::reduce(stage, how.bytes(send)) {
        Reduce::Flat if stage.rank == root => collect(stage, how, send, out).await,
        Reduce::Flat => {
            stage.send(root, &how.buffer(send)).await;
            Ok(())
        }
        Reduce::Tree => tree(stage, how, send, out, root).await,
        Reduce::Halving => Box::pin(halving(stage, how, send, out, root)).await,
    }
}

async fn by_host(
    stage: &Stage<'_>,
    hosts: &Hosts,
    how: &Reduction,
    send: Operands,
    out: Operands,
    root: usize,
) -> Result {
    let ((leaders, first), ours) = (hosts.leaders_with(root), hosts.ranks_on(hosts.ours));
    let leaders = stage.part(&leaders);
    let sum = how.temporary(stage, if leaders.is_some() { send.count } else { 0 })?;
    reduce(&stage.neighbours(ours), how, send, sum.operands, ours.binary_search(&(root as u32)).unwrap_or(0)).await?;
    match leaders {
        Some(leaders) => reduce(&leaders, how, sum.operands, out, first).await,
        None => Ok(()),
    }
}

/// Each subtree is reduced by its head, which then hands the result to the head of the next larger one.
async fn tree(stage: &Stage<'_>, how: &Reduction, send: Operands, out: Operands, root: usize) -> Result {
    let (order, rank) = (Order::of(stage.size), stage.rank);
    let slot = order.slot(rank);
    let twin = order.twin(rank).map(|twin| (twin, 1));
    let others = order.widths().map(|width| (order.head(subtree(slot ^ width, width), root), 2 * width));
    let (mut held, mut room) = (send, None);
    for (other, width) in twin.into_iter().chain(others) {
        if order.head(subtree(slot, width), root) != rank {
            stage.send(other, &how.buffer(held)).await;
            return Ok(());
        }
        if rank != root && room.is_none() {
            room = Some(how.temporary(stage, send.count)?);
        }
        let sum = room.as_ref().map_or(out, |room| room.operands);
        how.absorb(stage, other, held, sum).await?;
        held = sum;
    }
    how.copy(held, out);
    Ok(())
}

/// Combines `own` with what every other member sends us, starting with the nearest.
pub(super) async fn collect(stage: &Stage<'_>, how: &Reduction, own: Operands, out: Operands) -> Result {
    let (order, mut held) = (Order::of(stage.size), own);
    let slot = order.slot(stage.rank);
    if let Some(twin) = order.twin(stage.rank) {
        how.absorb(stage, twin, held, out).await?;
        held = out;
    }
    for slots in order.widths().map(|width| subtree(slot ^ width, width)) {
        let first = order.first(slots.start);
        if order.first(slots.end) == first + 1 {
            how.absorb(stage, first, held, out).await?;
        } else {
            let stack = how.temporary(stage, out.count * (slots.len().ilog2() as usize + 1))?;
            let level = |level| how.part(stack.operands, level * out.count..(level + 1) * out.count);
            evaluate(stage, how, slots, level).await?;
            let (left, right) = if first < stage.rank { (level(0), held) } else { (held, level(0)) };
            how.combine(stage.engine(), left, right, out).await;
        }
        held = out;
    }
    how.copy(held, out);
    Ok(())
}

/// Reduces what the members of a subtree send us into the bottom of a stack, as a binary counter carries.
async fn evaluate(
    stage: &Stage<'_>,
    how: &Reduction,
    slots: Range<usize>,
    level: impl Fn(usize) -> Operands,
) -> Result {
    let order = Order::of(stage.size);
    for (index, first) in slots.map(|slot| order.first(slot)).enumerate() {
        let top = index.count_ones() as usize;
        stage.receive(first, &how.buffer(level(top))).await;
        if let Some(twin) = order.twin(first) {
            how.absorb_with(stage, twin, false, level(top), level(top), None).await?;
        }
        for below in (top - index.trailing_ones() as usize..top).rev() {
            how.combine(stage.engine(), level(below), level(below + 1), level(below)).await;
        }
    }
    Ok(())
}

/// The halves are reduced apart and then gathered, so that no member handles much more than the vector's length.
async fn halving(stage: &Stage<'_>, how: &Reduction, send: Operands, out: Operands, root: usize) -> Result {
    let halves = Halves { order: Order::of(stage.size), root, count: send.count };
    let (slot, root_slot) = (halves.order.slot(stage.rank), halves.order.slot(root));
    let room = how.temporary(stage, if stage.rank == root { 0 } else { send.count })?;
    let sum = if stage.rank == root { out } else { room.operands };
    if !halves.scatter(stage, how, send, sum).await? {
        return Ok(());
    }
    for width in halves.order.widths().rev() {
        let share = |slot| how.buffer(how.part(sum, halves.share(slot, width)));
        if (slot ^ root_slot) & width != 0 {
            stage.send(halves.head(slot ^ width), &share(slot)).await;
            break;
        }
        stage.receive(halves.head(slot ^ width), &share(slot ^ width)).await;
    }
    Ok(())
}

/// Recursive halving: at each level of the tree, two slots split the items that they have left.
#[derive(Clone, Copy)]
pub(super) struct Halves {
    pub order: Order,
    /// It acts for its slot, as the first rank does for every other.
    pub root: usize,
    pub count: usize,
}

impl Halves {
    pub fn head(self, slot: usize) -> usize {
        self.order.head(slot..slot + 1, self.root)
    }

    /// The items that a slot keeps when it has met the one at this distance.
    pub fn share(self, slot: usize, distance: usize) -> Range<usize> {
        self.order.widths().take_while(|&width| width <= distance).fold(0..self.count, |items, width| {
            let middle = items.start + items.len() / 2;
            if slot & width == 0 { items.start..middle } else { middle..items.end }
        })
    }

    /// Leaves our slot's share of the result in `sum`, and says whether we act for our slot.
    pub async fn scatter(self, stage: &Stage<'_>, how: &Reduction, send: Operands, sum: Operands) -> Result<bool> {
        let (slot, mut held) = (self.order.slot(stage.rank), send);
        if let Some(twin) = self.order.twin(stage.rank) {
            if twin == self.head(slot) {
                stage.send(twin, &how.buffer(send)).await;
                return Ok(false);
            }
            how.absorb(stage, twin, send, sum).await?;
            held = sum;
        }
        for width in self.order.widths() {
            let (partner, ours, mut sends) = (self.head(slot ^ width), self.share(slot, width), Batch::default());
            sends.send(stage, partner, &how.buffer(how.part(held, self.share(slot ^ width, width))));
            how.absorb(stage, partner, how.part(held, ours.clone()), how.part(sum, ours)).await?;
            sends.wait(stage).await;
            held = sum;
        }
        how.copy(held, sum);
        Ok(true)
    }
}
