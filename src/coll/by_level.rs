//! Short collectives on one host. The bytes go up through the groups of `levels` and down again, in `slots`.
//!
//! The members of the top group all read one another, so a few ranks need one step, and on an oversubscribed host one
//! turn on a core each. A group reduces only whole subtrees of `order`, so the bits are those of any other algorithm.
#![allow(unsafe_code)]

use std::ops::Range;

use smallvec::SmallVec;

use super::levels::{Level, Levels, Member};
use super::subgroup::{Batch, Subgroup};
use super::{Blocks, Operands, Reduction};
use crate::base::Result;
use crate::datatype::Buffer;
use crate::transport::shm::Flow;

pub async fn barrier(group: &Subgroup<'_>, levels: &Levels) {
    arrive(group, levels, None).await;
    release(group, levels, &Buffer::EMPTY).await;
}

/// The first half of a barrier. It returns on `root`, or else in the top group, once all have arrived.
pub async fn arrive(group: &Subgroup<'_>, levels: &Levels, root: Option<usize>) {
    climb(group, levels, root, Buffer::EMPTY, |_| Buffer::EMPTY, |_, _| Buffer::EMPTY).await;
}

/// The bytes spread from group to group, starting with the root's.
pub async fn bcast(group: &Subgroup<'_>, levels: &Levels, buffer: &Buffer, root: usize) {
    let place = levels.places[root] as usize;
    let nearest = levels.ours.iter().enumerate().find_map(|(index, level)| Some((index, level.member_for(place)?)));
    let (source, member) = nearest.unwrap_or((levels.ours.len() - 1, 0));
    if group.rank != root {
        group.read(&levels.ours[source].members[member], Flow::Down, buffer).await;
    }
    pass_on(group, levels, buffer, (group.rank != root).then_some(source)).await;
}

/// With no root, it is an allreduce. The operation has a plain kernel, and only a rank that gets the result uses `out`.
pub async fn reduce(
    group: &Subgroup<'_>,
    levels: &Levels,
    how: &Reduction,
    send: Operands,
    out: Operands,
    root: Option<usize>,
) -> Result {
    let len = how.bytes(send);
    // SAFETY: every message is awaited before `_lease` is dropped.
    let (_lease, scratch) = unsafe { group.engine().spare.lease(levels.scratch * len)? };
    let part = |partials: &Range<usize>| scratch.slice(partials.start * len, partials.len() * len);
    let is_wanted = root.is_none_or(|root| root == group.rank);
    let combine = |level: &Level, held: &Buffer| {
        let result = if level.is_top && is_wanted { how.buffer(out) } else { part(&level.partials) };
        let posted = |place: usize| scratch.slice(place * len, len).contiguous().expect("a lease is").cast_const();
        // SAFETY: the members' partial results have been copied to their places in the scratch space.
        unsafe { level.reduce(how, send, held, posted, &scratch, &result) };
        result
    };
    let whole = climb(group, levels, root, how.buffer(send), |member| part(&member.partials), combine).await;
    match (root, whole) {
        (None, _) => release(group, levels, &how.buffer(out)).await,
        (Some(root), Some(whole)) if !is_wanted => Box::pin(group.send(root, &whole)).await,
        (Some(_), None) if is_wanted => Box::pin(group.receive(levels.representative, &how.buffer(out))).await,
        _ => {}
    }
    Ok(())
}

pub async fn allgather(group: &Subgroup<'_>, levels: &Levels, send: Option<&Buffer>, blocks: &Blocks) -> Result {
    if let Some(send) = send {
        group.copy(send, &blocks.get(group.rank));
    }
    let own = send.cloned().unwrap_or_else(|| blocks.get(group.rank));
    match blocks {
        Blocks::Even(whole, len) if levels.is_in_order => {
            gather_everywhere(group, levels, own, |span| whole.slice(span.start * len, span.len() * len)).await;
            Ok(())
        }
        _ => Box::pin(allgather_packed(group, levels, own, blocks)).await,
    }
}

async fn allgather_packed(group: &Subgroup<'_>, levels: &Levels, own: Buffer, blocks: &Blocks) -> Result {
    let (ranks, mut starts) =
        (levels.ranks.iter().map(|&rank| rank as usize), SmallVec::<[usize; 32]>::from_elem(0, 1));
    ranks.clone().for_each(|rank| starts.push(starts[starts.len() - 1] + blocks.get(rank).len()));
    // SAFETY: every message is awaited before `_lease` is dropped.
    let (_lease, packed) = unsafe { group.engine().spare.lease(starts[group.size])? };
    // A member may send less than its block, and the rest must not then be what the lease last held.
    blocks.pack(ranks.clone(), &packed);
    let part = |span: Range<usize>| packed.slice(starts[span.start], starts[span.end] - starts[span.start]);
    gather_everywhere(group, levels, own, part).await;
    blocks.unpack(ranks, &packed);
    Ok(())
}

/// `part` gives the blocks of the ranks at some places.
async fn gather_everywhere(group: &Subgroup<'_>, levels: &Levels, own: Buffer, part: impl Fn(Range<usize>) -> Buffer) {
    climb(group, levels, None, own, |member| part(member.span.clone()), |level, _| part(level.span())).await;
    release(group, levels, &part(0..group.size)).await;
}

/// Takes what we hold up through the groups that we lead. Each member's bytes go to its `place`, and `join` makes the
/// group's from those and ours. Gives the bytes of all in the top group, but with a root only to its member there.
async fn climb(
    group: &Subgroup<'_>,
    levels: &Levels,
    root: Option<usize>,
    mut held: Buffer,
    place: impl Fn(&Member) -> Buffer,
    join: impl Fn(&Level, &Buffer) -> Buffer,
) -> Option<Buffer> {
    for level in &levels.ours {
        let mut sends = Batch::default();
        let reader = match level.is_top {
            true => root.and_then(|root| level.member_for(levels.places[root] as usize)),
            false => Some(0),
        };
        match reader {
            None => group.post(Flow::Up, &held, level.others(), &mut sends),
            Some(reader) if reader == level.own => {}
            Some(reader) => {
                group.post(Flow::Up, &held, level.members[reader..=reader].iter(), &mut sends);
                group.wake(level.members[reader..=reader].iter());
                sends.wait(group).await;
                return None;
            }
        }
        for member in level.others() {
            group.read(member, Flow::Up, &place(member)).await;
        }
        // Only who has seen every post wakes the others, or each would be woken once for each post. If that takes a message
        // and this is a nonblocking call, it falls to our next call or to the progress thread.
        if reader.is_none() {
            group.wake(level.others());
            group.prepare_post(Flow::Up);
            sends.wait(group).await;
        }
        held = join(level, &held);
    }
    Some(held)
}

/// Brings the bytes that the members of the top group hold down to everyone.
async fn release(group: &Subgroup<'_>, levels: &Levels, buffer: &Buffer) {
    if let [Level { is_top: true, .. }] = levels.ours[..] {
        return;
    }
    let (last, level) = (levels.ours.len() - 1, &levels.ours[levels.ours.len() - 1]);
    if !level.is_top {
        group.read(&level.members[0], Flow::Down, buffer).await;
    }
    pass_on(group, levels, buffer, Some(last)).await;
}

/// Shows the bytes to all our groups, but for the one in which they came to us.
async fn pass_on(group: &Subgroup<'_>, levels: &Levels, buffer: &Buffer, source: Option<usize>) {
    if levels.ours.len() > usize::from(source.is_some()) {
        let others = levels.ours.iter().enumerate().filter(|&(index, _)| Some(index) != source);
        let (readers, mut sends) = (others.flat_map(|(_, level)| level.others()), Batch::default());
        group.post(Flow::Down, buffer, readers.clone(), &mut sends);
        group.wake(readers);
        sends.wait(group).await;
    }
}
