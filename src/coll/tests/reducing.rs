//! Reductions. The model is the tree written out, and the user's operation is not even associative, so that any
//! other order of operands shows.

use std::rc::Rc;

use super::{Job, PLACEMENTS, last_of_lower_side, roots, scramble};
use crate::base::algorithms::*;
use crate::base::mpi;
use crate::coll::{Collective, Operands, Reduction};
use crate::datatype::Datatype;
use crate::op::Op;

#[derive(Clone, Copy)]
pub struct Case {
    pub combine: fn(u64, u64) -> u64,
    pub operand: fn(usize, usize) -> u64,
    pub is_predefined: bool,
    pub count: usize,
}

const USER: Case =
    Case { combine: scramble, operand: |rank, index| (rank << 20 | index) as u64, is_predefined: false, count: 5 };

/// Long enough to be reduced on receive, with magnitudes that make every grouping round differently.
pub const FLOAT: Case = Case {
    combine: |left, right| (f64::from_bits(left) + f64::from_bits(right)).to_bits(),
    operand: |rank, index| scramble(scramble(rank as u64, index as u64), 0) & !(0x7f0 << 52) | 0x400 << 52,
    is_predefined: true,
    count: 261,
};

/// Composes affine maps: associative, as a scan needs, and not commutative.
const AFFINE: Case = Case {
    combine: |left, right| {
        let [a, b, c, d] = [left >> 32, left, right >> 32, right].map(|half| half as u32);
        u64::from(a.wrapping_mul(c)) << 32 | u64::from(b.wrapping_mul(c).wrapping_add(d))
    },
    operand: |rank, index| scramble(rank as u64, index as u64) | 1 << 32,
    ..USER
};

impl Case {
    pub fn reduction(self) -> Reduction {
        let function = move |input: *const u8, inout: *mut u8, count, _| {
            for index in 0..count {
                // SAFETY: both are arrays of `count` aligned words.
                let (left, right) = unsafe { (*input.cast::<u64>().add(index), &mut *inout.cast::<u64>().add(index)) };
                *right = (self.combine)(left, *right);
            }
        };
        let op = if self.is_predefined { Op::of(mpi::SUM) } else { Rc::new(Op::user(Box::new(function), false)) };
        Reduction::new(op, Datatype::of(mpi::DOUBLE)).unwrap()
    }

    pub fn input(self, rank: usize) -> Vec<u64> {
        (0..self.count).map(|index| (self.operand)(rank, index)).collect()
    }

    pub fn expected(self, ranks: std::ops::Range<usize>) -> Vec<u64> {
        let pairs = ranks.len() - (1 << ranks.len().ilog2());
        let join = |values: &[u64]| values.chunks(2).map(|pair| (self.combine)(pair[0], pair[1])).collect::<Vec<_>>();
        let item = |index| {
            let leaves: Vec<_> = ranks.clone().map(|rank| (self.operand)(rank, index)).collect();
            let mut level = [&join(&leaves[..2 * pairs]), &leaves[2 * pairs..]].concat();
            while level.len() > 1 {
                level = join(&level);
            }
            level[0]
        };
        (0..self.count).map(item).collect()
    }

    /// Gives what a collective leaves in the first `count` items of the receive buffer.
    async fn result(
        self,
        rank: usize,
        count: usize,
        in_place: bool,
        collective: impl AsyncFn(&Reduction, Operands, Operands) -> crate::base::Result,
    ) -> Vec<u64> {
        let (how, mut input, mut output) = (self.reduction(), self.input(rank), vec![0u64; count]);
        let (send, receive) = (input.as_mut_ptr(), if in_place { input.as_mut_ptr() } else { output.as_mut_ptr() });
        // SAFETY: both vectors outlive the collective.
        let (send, receive) = unsafe { (how.operands(send.cast(), self.count), how.operands(receive.cast(), count)) };
        collective(&how, send.unwrap(), receive.unwrap()).await.unwrap();
        assert!(in_place || input == self.input(rank), "the send buffer is only read");
        if in_place { input[..count].into() } else { output }
    }
}

/// Runs a check with each case, in place in one of them.
fn for_each_case(jobs: Vec<Job>, check: impl AsyncFn(&Collective, Case, bool, &[u64]) + Copy + 'static) {
    for job in jobs {
        let (cases, size) = ([USER, FLOAT].map(|case| (case, case.expected(0..job.size))), job.size);
        job.run(async move |coll| {
            for (case, expected) in cases.iter().filter(|(case, _)| !case.is_predefined || size < 14 || size == 22) {
                check(coll, *case, case.is_predefined == (size % 2 == 0), expected).await;
            }
        });
    }
}

async fn check_allreduce(coll: &Collective, case: Case, in_place: bool, expected: &[u64]) {
    let allreduce = async |how: &Reduction, send, receive| coll.allreduce(how, send, receive).await;
    assert_eq!(case.result(coll.rank(), case.count, in_place, allreduce).await, expected);
}

async fn check_reduce(coll: &Collective, case: Case, in_place: bool, expected: &[u64]) {
    for root in roots(coll) {
        let reduce = async |how: &Reduction, send, receive| coll.reduce(how, send, receive, root as i32).await;
        let count = if coll.rank() == root { case.count } else { 0 };
        assert_eq!(case.result(coll.rank(), count, in_place && count > 0, reduce).await, expected[..count]);
    }
}

#[test]
fn allreduce_follows_the_tree() {
    let long = PLACEMENTS.map(|host| Job { host, ..Job::new(12).with("allreduce", Allreduce::Halving) });
    for_each_case(Job::sweep("allreduce", Allreduce::ALL).into_iter().chain(long).collect(), check_allreduce);
}

#[test]
fn reduce_follows_the_tree() {
    for_each_case(Job::sweep("reduce", Reduce::ALL), check_reduce);
}

#[test]
fn reduce_scatter_follows_the_tree() {
    for_each_case(
        Job::sweep("reduce_scatter", ReduceScatter::ALL),
        async |coll: &Collective, case: Case, in_place, expected: &[u64]| {
            let share = |rank: usize| case.count * rank / coll.size()..case.count * (rank + 1) / coll.size();
            let scatter = async |how: &Reduction, send, receive| coll.reduce_scatter(how, send, receive, &share).await;
            let ours = share(coll.rank());
            assert_eq!(case.result(coll.rank(), ours.len(), in_place, scatter).await, expected[ours]);
        },
    );
}

#[test]
fn the_tree_holds_at_4096_ranks() {
    let (case, size) = (Case { count: 1, ..USER }, 4096);
    for host in [|_| 0, |rank| rank / 24] as [fn(u32) -> u32; 2] {
        let (job, expected) = (Job { host, ..Job::new(size) }, case.expected(0..size));
        job.run(async move |coll| {
            check_allreduce(coll, case, false, &expected).await;
            assert_eq!(coll.bcast_value(coll.rank(), 1234).await.unwrap(), 1234);
        });
    }
}

#[test]
fn scans_combine_in_the_order_of_the_ranks() {
    for size in 1..=33 {
        Job::new(size).run(async move |coll| {
            let (rank, case, in_place) = (coll.rank(), AFFINE, size % 2 == 0);
            let scan = async |how: &Reduction, send, receive| coll.scan(how, send, receive).await;
            assert_eq!(case.result(rank, case.count, in_place, scan).await, case.expected(0..rank + 1));
            let exscan = async |how: &Reduction, send, receive| coll.exscan(how, send, receive).await;
            let result = case.result(rank, case.count, in_place, exscan).await;
            assert!(rank == 0 || result == case.expected(0..rank));
        });
    }
}

#[test]
fn exact_operations_are_reduced_host_by_host() {
    for host in PLACEMENTS {
        Job { host, ..Job::new(14) }.run(async |coll| {
            assert_eq!(coll.allreduce_value(1u64 << coll.rank(), mpi::SUM).await.unwrap(), (1 << 14) - 1);
            let (how, mut value) =
                (Reduction::new(Op::of(mpi::SUM), Datatype::of(mpi::UINT64_T)).unwrap(), 1u64 << coll.rank());
            // SAFETY: the value outlives the collective.
            let operands = unsafe { how.operands((&raw mut value).cast(), 1).unwrap() };
            coll.reduce(&how, operands, operands, 7).await.unwrap();
            assert_eq!(value, if coll.rank() == 7 { (1 << 14) - 1 } else { 1 << coll.rank() });
        });
    }
}

#[test]
fn each_side_of_an_intercommunicator_gets_the_others_result() {
    for (size, split) in [(2, 1), (5, 2), (11, 7)] {
        Job { split: Some(split), ..Job::new(size) }.run(async move |coll| {
            let (me, case) = (coll.team.local.peer(coll.rank()).index(), USER);
            let expected = case.expected(if me < split { split..size } else { 0..split });
            let allreduce = async |how: &Reduction, send, receive| coll.allreduce(how, send, receive).await;
            assert_eq!(case.result(me, case.count, false, allreduce).await, expected);

            let root = last_of_lower_side(coll);
            let reduce = async |how: &Reduction, send, receive| coll.reduce(how, send, receive, root).await;
            assert_eq!(case.result(me, case.count, false, reduce).await == expected, root == mpi::ROOT);

            let share = |rank: usize| case.count * rank / coll.size()..case.count * (rank + 1) / coll.size();
            let scatter = async |how: &Reduction, send, receive| coll.reduce_scatter(how, send, receive, &share).await;
            assert_eq!(case.result(me, share(coll.rank()).len(), false, scatter).await, expected[share(coll.rank())]);
        });
    }
}
