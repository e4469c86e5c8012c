//! The selection table against the simulator's cost model, and what crosses between hosts.

use std::fmt::Debug;

use super::{Job, PLACEMENTS, buffer};
use crate::base::algorithms::*;
use crate::base::{Settings, mpi};
use crate::coll::{Blocks, Collective, Operands, Reduction};
use crate::datatype::{Buffer, Datatype};
use crate::op::Op;
use crate::transport::sim::Conditions;

fn steady(size: usize) -> Job {
    Job { settings: Settings::default(), conditions: Conditions::steady(), ..Job::new(size) }
}

/// The table's choice takes at most half as long again as the best algorithm.
fn check_choice(
    setting: &str,
    algorithms: &[impl Debug],
    lengths: [usize; 2],
    program: impl AsyncFn(&Collective, usize) + Copy + 'static,
) {
    for bytes in lengths {
        let ticks = |job: Job| job.run(async move |coll| program(coll, bytes).await).network.borrow().now;
        let forced: Vec<_> = algorithms.iter().map(|algorithm| ticks(steady(32).with(setting, algorithm))).collect();
        let (chosen, best) = (ticks(steady(32)), forced.iter().min().unwrap());
        assert!(
            2 * chosen <= 3 * best,
            "{setting} of {bytes} bytes takes {chosen} ticks; {algorithms:?} take {forced:?}"
        );
    }
}

#[test]
fn the_table_chooses_well_for_short_and_long_messages() {
    check_choice("bcast", Bcast::ALL, [8, 1 << 20], async |coll: &Collective, bytes| {
        coll.bcast(&buffer(&mut vec![0u8; bytes]), 0).await.unwrap();
    });
    check_choice("allreduce", Allreduce::ALL, [8, 256 << 10], async |coll: &Collective, bytes| {
        coll.allreduce_slice(&mut vec![0u64; bytes / 8], mpi::BOR).await.unwrap();
    });
    check_choice("allgather", Allgather::ALL, [8, 32 << 10], async |coll: &Collective, bytes| {
        coll.allgather(None, &Blocks::Even(buffer(&mut vec![0u8; 32 * bytes]), bytes)).await.unwrap();
    });
    check_choice("alltoall", Alltoall::ALL, [8, 4 << 10], async |coll: &Collective, bytes| {
        let mut vectors = [vec![0u8; 32 * bytes], vec![0u8; 32 * bytes]];
        let [send, receive] = vectors.each_mut().map(|vector| Blocks::Even(buffer(vector), bytes));
        coll.alltoall(Some(&send), &receive).await.unwrap();
    });
}

fn crossings(job: Job, program: impl AsyncFn(&Collective) + 'static) -> usize {
    let cluster = job.run(program);
    let traffic = &cluster.network.borrow().traffic;
    let crossing = traffic.iter().filter(|((from, to), _)| (job.host)(from.0) != (job.host)(to.0));
    crossing.map(|(_, traffic)| traffic.packets).sum()
}

#[test]
fn only_one_rank_of_each_host_talks_to_the_others() {
    // Four hosts exchange eight messages in two steps.
    let (blocked, cyclic) = (Job { host: PLACEMENTS[2], ..steady(16) }, Job { host: |rank| rank % 4, ..steady(16) });
    let sum = async |coll: &Collective| assert_eq!(coll.allreduce_value(1.0, mpi::SUM).await.unwrap(), 16.0);
    assert_eq!(crossings(blocked, sum), 8);
    assert_eq!(crossings(cyclic.clone().with("reproducible", false), sum), 8);
    assert_eq!(crossings(cyclic.clone(), sum), 12 + 3);
    assert_eq!(crossings(cyclic.clone(), async |coll| coll.barrier().await.unwrap()), 8);
    assert_eq!(crossings(cyclic.clone(), async |coll| assert_eq!(coll.bcast_value(7, 5).await.unwrap(), 7)), 3);
    assert_eq!(crossings(cyclic, async |coll| assert_eq!(coll.allgather_value(7).await.unwrap(), [7; 16])), 8);
}

/// A rank's inbox has one cache line that all its senders write.
#[test]
fn no_short_collective_on_a_large_host_has_everyone_send_to_one_rank() {
    let cluster = steady(128).run(async |coll| {
        coll.barrier().await.unwrap();
        assert_eq!(coll.bcast_value(coll.rank(), 5).await.unwrap(), 5);
        assert_eq!(coll.allreduce_value(1, mpi::SUM).await.unwrap(), 128);
        assert_eq!(coll.allgather_value(7).await.unwrap(), [7; 128]);
        assert_eq!(coll.alltoall_value(&[7; 128]).await.unwrap(), [7; 128]);
        let (mut own, mut all) = ([7u8], [0u8; 128]);
        coll.gather(Some(&buffer(&mut own)), &Blocks::Even(buffer(&mut all), 1), 0).await.unwrap();
    });
    let mut senders = [0; 128];
    cluster.network.borrow().traffic.keys().for_each(|(_, to)| senders[to.index()] += 1);
    assert!(senders.iter().all(|&count| count <= 2 * 128u32.ilog2()), "the ranks hear from {senders:?} others");
}

/// A nonblocking call copies its future to the heap, so the rare algorithms are boxed apart from it.
#[test]
fn the_futures_of_short_collectives_are_small() {
    let (_cluster, teams) = Job::new(1).cluster();
    let (coll, nothing) = (teams[0].internal(), Operands::NONE);
    let how = Reduction::new(Op::of(mpi::SUM), Datatype::of(mpi::INT)).unwrap();
    let barrier = size_of_val(&coll.barrier());
    let bcast = size_of_val(&coll.bcast(&Buffer::EMPTY, 0));
    let allreduce = size_of_val(&coll.allreduce(&how, nothing, nothing));
    assert!(barrier <= 640 && bcast <= 512 && allreduce <= 1024, "they have {barrier}, {bcast} and {allreduce} bytes");
}
