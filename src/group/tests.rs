//! The group operations against plain vectors.

use proptest::prelude::*;

use super::*;
use crate::base::mpi;

fn members() -> impl Strategy<Value = Vec<Peer>> {
    let any = prop::sample::subsequence((0..12).map(Peer).collect::<Vec<_>>(), 0..=12).prop_shuffle();
    let spaced = (0..6u32, 1..4usize, prop::bool::ANY).prop_map(|(first, stride, reversed)| {
        let peers = (first..12).step_by(stride).map(Peer);
        if reversed { peers.rev().collect() } else { peers.collect() }
    });
    prop_oneof![any, spaced]
}

fn listed(group: Group) -> Vec<Peer> {
    group.iter().collect()
}

proptest! {
    #[test]
    fn the_algebra_keeps_the_standards_order(left in members(), right in members()) {
        let [first, second] = [&left, &right].map(|peers| Group::from_iter(peers.iter().copied()));
        for peer in (0..13).map(Peer) {
            prop_assert_eq!(first.rank_of(peer), left.iter().position(|&member| member == peer));
        }
        let (both, only): (Vec<_>, Vec<_>) = left.iter().partition(|peer| right.contains(peer));
        let similar = if only.is_empty() && both.len() == right.len() { mpi::SIMILAR } else { mpi::UNEQUAL };
        prop_assert_eq!(first.compare(&second), if left == right { mpi::IDENT } else { similar });
        prop_assert_eq!(listed(second.union(&first)), [&right[..], &only].concat());
        prop_assert_eq!(listed(first.intersection(&second)), both);
        prop_assert_eq!(listed(first.difference(&second)), only);
    }

    #[test]
    fn a_range_is_the_list_of_its_ranks(peers in members(), first in -1..13, last in -1..13, stride in -4..5) {
        let group = Group::from_iter(peers.iter().copied());
        let ranks: Vec<i32> = (0..15).map(|step| first + step * stride).filter(|rank| (rank - last) * stride <= 0).collect();
        let chosen: Option<Vec<Peer>> = ranks.iter().map(|&rank| peers.get(rank as usize).copied()).collect();
        let chosen = chosen.filter(|chosen| stride != 0 && !chosen.is_empty());
        let others = chosen.as_ref().map(|chosen| peers.iter().copied().filter(|peer| !chosen.contains(peer)).collect());
        prop_assert_eq!(group.range_incl(&[[first, last, stride]]).ok().map(listed), chosen);
        prop_assert_eq!(group.range_excl(&[[first, last, stride]]).ok().map(listed), others);
    }
}

#[test]
fn evenly_spaced_members_need_no_table() {
    let odd = Group::range(Peer(0), 1000).range_incl(&[[999, 0, -2]]).unwrap();
    assert!(matches!(odd.members, Members::Strided { first: 999, stride: -2, len: 500 }));
}
