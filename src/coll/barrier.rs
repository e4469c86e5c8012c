//! Barrier.

use super::bcast::{self, Tree};
use super::hosts::Hosts;
use super::subgroup::Subgroup;
use super::{Collective, by_level, select};
use crate::base::Result;
use crate::base::algorithms::Barrier;
use crate::datatype::Buffer;

impl Collective {
    pub async fn barrier(&self) -> Result {
        let (_phase, group) = (self.enter_phase(0), self.subgroup());
        match group.levels() {
            Some(levels) => by_level::barrier(&group, levels).await,
            None if self.is_inter() => Box::pin(between_sides(&group)).await,
            None => match group.hosts() {
                Some(hosts) => Box::pin(by_host(&group, hosts)).await,
                None => barrier(&group).await,
            },
        }
        self.finish()
    }
}

#[inline]
pub(super) async fn barrier(group: &Subgroup<'_>) {
    let nothing = Buffer::EMPTY;
    match select::barrier(group, 0) {
        Barrier::Dissemination => {
            for distance in group.doublings() {
                group.exchange(group.after(distance), &nothing, group.before(distance), &nothing).await;
            }
        }
        Barrier::Flat => Box::pin(gather_and_release(group, group.size, async {})).await,
    }
}

async fn by_host(group: &Subgroup<'_>, hosts: &Hosts) {
    let (host, leaders) = (group.neighbours(hosts.ranks_on(hosts.ours)), group.part(&hosts.leaders));
    let between = async { barrier(&leaders.expect("we lead our host")).await };
    let Some(levels) = host.levels() else {
        return gather_and_release(&host, select::barrier_radix(&host), between).await;
    };
    by_level::arrive(&host, levels, Some(0)).await;
    if host.rank == 0 {
        between.await;
    }
    by_level::bcast(&host, levels, &Buffer::EMPTY, 0).await;
}

async fn between_sides(group: &Subgroup<'_>) {
    let (other, nothing) = (group.coll.across().expect("there are two sides"), Buffer::EMPTY);
    gather_and_release(group, select::barrier_radix(group), other.exchange(0, &nothing, 0, &nothing)).await;
}

/// The first member runs `between` once all have arrived, and before any leaves.
async fn gather_and_release(group: &Subgroup<'_>, radix: usize, between: impl Future<Output = ()>) {
    let (tree, nothing) = (Tree::new(group, 0, radix), Buffer::EMPTY);
    for child in tree.children() {
        group.receive(child, &nothing).await;
    }
    match tree.parent() {
        Some(parent) => group.send(parent, &nothing).await,
        None => between.await,
    }
    bcast::down(group, &nothing, tree).await;
}
