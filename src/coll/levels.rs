//! The nested groups into which the ranks of a host fall: those that share a last-level cache, a socket, the host.
//!
//! The first member of a group leads it, and stands for all its ranks in the next larger one. A group that would have too
//! many members is split, which adds a level. Every rank works out the same groups, and keeps those that it is a member of.
#![allow(unsafe_code)]

use std::ops::Range;

use super::order::Order;
use super::{Operands, Reduction};
use crate::datatype::Buffer;
use crate::sys::hardware::Locality;

/// In place of a neighbour's number.
const OURSELVES: usize = usize::MAX;

pub struct Levels {
    /// From the bottom up. We lead all but the last.
    pub ours: Vec<Level>,
    /// The ranks, so that those behind any member are next to one another.
    pub ranks: Vec<u32>,
    /// The inverse of `ranks`.
    pub places: Vec<u32>,
    pub is_in_order: bool,
    /// The member of the top group that stands for us.
    pub representative: usize,
    /// The most partial results that any member passes up in a reduction, and that any reads.
    pub most_posted: usize,
    pub most_read: usize,
    /// How many partial results a reduction must have room for here.
    pub scratch: usize,
}

pub struct Level {
    pub members: Vec<Member>,
    /// Our place among them.
    pub own: usize,
    pub is_top: bool,
    /// How to combine the members' partial results into the group's, by their places in a reduction's scratch space.
    pub steps: Vec<Step>,
    /// Where the group's then lie.
    pub partials: Range<usize>,
}

pub struct Member {
    pub rank: usize,
    /// Its number among our neighbours.
    pub neighbour: usize,
    /// The ranks that it stands for, as places in `Levels::ranks`.
    pub span: Range<usize>,
    /// Where its partial results go. It has one for each largest subtree of `order` that lies within its ranks.
    pub partials: Range<usize>,
}

/// With no `right`, it is a copy.
pub struct Step {
    left: Partial,
    right: Option<Partial>,
    to: usize,
}

/// Where a partial result lies: among those that we have brought to a group, in another member's post, or in the scratch space.
#[derive(Clone, Copy)]
enum Partial {
    Own(usize),
    Posted(usize),
    Scratch(usize),
}

/// A member while the groups are formed. Its subtrees are ranges of ranks, in ascending order.
struct Unit {
    span: Range<usize>,
    subtrees: Vec<Range<usize>>,
}

impl Levels {
    /// `localities` has each rank's. A group has at most `fan_in` members, and `number` gives each of our neighbours one.
    pub fn new(localities: &[Locality], rank: usize, fan_in: usize, mut number: impl FnMut(usize) -> usize) -> Self {
        let size = localities.len();
        let first_with = |own: &[u32]| localities.iter().position(|other| other.starts_with(own));
        let mut ranks: Vec<u32> = (0..size as u32).collect();
        ranks.sort_by_cached_key(|&rank| [1, 2].map(|parts| first_with(&localities[rank as usize][..parts])));
        let mut places = vec![0; size];
        (0..).zip(&ranks).for_each(|(place, &rank)| places[rank as usize] = place);
        let alone = |(place, &rank): (usize, &u32)| Unit {
            span: place..place + 1,
            subtrees: std::iter::once(rank as usize..rank as usize + 1).collect(),
        };
        let mut units: Vec<_> = ranks.iter().enumerate().map(alone).collect();
        let mut levels = Self {
            ours: Vec::new(),
            ranks: ranks.clone(),
            places,
            is_in_order: ranks.is_sorted(),
            representative: rank,
            most_posted: 1,
            most_read: 1,
            scratch: 0,
        };
        for parts in [2, 1, 0] {
            let shared = |unit: &Unit| &localities[ranks[unit.span.start] as usize][..parts];
            while units.windows(2).any(|pair| shared(&pair[0]) == shared(&pair[1])) {
                let groups = units.chunk_by(|a, b| shared(a) == shared(b)).flat_map(|alike| alike.chunks(fan_in));
                units = groups.map(|group| levels.join(group, rank, &mut number)).collect();
            }
        }
        levels
    }

    /// The unit that a group is in the next larger one. The group is kept if `rank` is a member.
    fn join(&mut self, group: &[Unit], rank: usize, number: &mut impl FnMut(usize) -> usize) -> Unit {
        let head = |unit: &Unit| self.ranks[unit.span.start] as usize;
        let own = group.iter().position(|unit| head(unit) == rank);
        let span = group[0].span.start..group[group.len() - 1].span.end;
        let (mut members, mut operands) = (Vec::new(), Vec::new());
        for unit in group {
            let start = self.scratch + operands.len();
            for (index, subtree) in unit.subtrees.iter().cloned().enumerate() {
                let partial = if head(unit) == rank { Partial::Own(index) } else { Partial::Posted(start + index) };
                operands.push(Operand { subtree, partial, place: start + index });
            }
            let neighbour = if own.is_none() || head(unit) == rank { OURSELVES } else { number(head(unit)) };
            let partials = start..start + unit.subtrees.len();
            members.push(Member { rank: head(unit), neighbour, span: unit.span.clone(), partials });
        }
        let (read, is_top) = (operands.len(), span.len() == self.ranks.len());
        let (mut steps, results) = combine(Order::of(self.ranks.len()), operands);
        (self.most_posted, self.most_read) = (self.most_posted.max(results.len()), self.most_read.max(read));
        if let Some(member) = members.iter().find(|member| member.span.contains(&(self.places[rank] as usize))) {
            self.representative = member.rank;
        }
        if let Some(own) = own.filter(|_| group.len() > 1) {
            let partials = self.scratch + read..self.scratch + read + results.len();
            let copy = |(result, to): (&Operand, usize)| Step { left: result.partial, right: None, to };
            steps.extend(results.iter().zip(partials.clone()).map(copy).filter(|_| !is_top));
            self.scratch = partials.end;
            self.ours.push(Level { members, own, is_top, steps, partials });
        }
        Unit { span, subtrees: results.into_iter().map(|result| result.subtree).collect() }
    }
}

/// The partial result of a subtree, and the place in the scratch space that it may overwrite.
struct Operand {
    subtree: Range<usize>,
    partial: Partial,
    place: usize,
}

/// The steps that join all sibling subtrees, and what is left, in ascending order.
fn combine(order: Order, mut operands: Vec<Operand>) -> (Vec<Step>, Vec<Operand>) {
    let (mut steps, mut stack) = (Vec::new(), Vec::<Operand>::new());
    operands.sort_by_key(|operand| operand.subtree.start);
    for mut right in operands {
        while let Some(left) = stack.pop_if(|left| order.are_siblings(&left.subtree, &right.subtree)) {
            steps.push(Step { left: left.partial, right: Some(right.partial), to: left.place });
            let subtree = left.subtree.start..right.subtree.end;
            right = Operand { subtree, partial: Partial::Scratch(left.place), place: left.place };
        }
        stack.push(right);
    }
    (steps, stack)
}

impl Level {
    /// Combines the partial results that we hold with those that the other members have posted, by their places. The top
    /// group's result goes to `out`, and any other's to its places in the scratch space.
    ///
    /// # Safety
    /// Each partial result is like `send`, in a reduction that has a plain kernel. The scratch space has room for
    /// `Levels::scratch` of them, unless this is a top group with one step.
    #[inline(always)]
    pub unsafe fn reduce(
        &self,
        how: &Reduction,
        send: Operands,
        held: &Buffer,
        posted: impl Fn(usize) -> *const u8,
        scratch: &Buffer,
        out: &Buffer,
    ) {
        let (kernel, len) = how.plain_kernel(send).expect("the reduction has one");
        assert!(out.len() >= len);
        out.announce_store(len);
        let address = |buffer: &Buffer| buffer.contiguous().expect("plain operands are contiguous");
        let (held, scratch, out) = (address(held), address(scratch), address(out));
        for (index, &Step { left, right, to }) in self.steps.iter().enumerate() {
            let at = |partial| match partial {
                Partial::Own(index) => held.wrapping_add(index * len).cast_const(),
                Partial::Posted(place) => posted(place),
                Partial::Scratch(place) => scratch.wrapping_add(place * len),
            };
            let to = if self.is_top && index + 1 == self.steps.len() { out } else { scratch.wrapping_add(to * len) };
            // SAFETY: the steps name only partial results and places that `Levels::new` has counted.
            unsafe {
                match right {
                    Some(right) => (kernel.apply)(at(left), at(right), to, send.count),
                    None => to.copy_from(at(left), len),
                }
            }
        }
    }

    /// The member that stands for the rank at this place, if one does.
    #[inline]
    pub fn member_for(&self, place: usize) -> Option<usize> {
        self.members.iter().position(|member| member.span.contains(&place))
    }

    #[inline]
    pub fn others(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter().filter(|member| member.neighbour != OURSELVES)
    }

    /// The places of all the ranks that its members stand for.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.members[0].span.start..self.members[self.members.len() - 1].span.end
    }
}
