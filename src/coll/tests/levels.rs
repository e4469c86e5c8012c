//! Short collectives on a large host: their results, and what crosses between its caches and sockets.

use std::rc::Rc;

use super::reducing::{Case, FLOAT};
use super::{Job, PLACEMENTS, buffer};
use crate::base::{Result, Settings, Status};
use crate::coll::{Attempt, Blocks, Call, Collective, Form, Operands, Team};
use crate::progress::sim::Cluster;
use crate::sys::hardware::Locality;
use crate::sys::tuning::{CALLS_BEFORE_LEVELS, SLOT_AREAS, STAGING_BYTES};
use crate::transport::sim::Conditions;

/// Two sockets of 64 cores, with 8 cores to a cache.
const EPYC: fn(u32) -> Locality = |rank| [rank / 64, rank / 8];
/// Ranks that are dealt round the sockets, and caches that cut across the tree of a reduction.
const LOCALITIES: [fn(u32) -> Locality; 4] =
    [EPYC, |_| [0, 0], |rank| [rank % 2, rank % 6], |rank| [rank / 20, rank / 5]];

const SUM: Case = Case { count: 3, ..FLOAT };
const CALLS: [Call; 5] = [Call::Barrier, Call::Bcast, Call::Reduce, Call::Allreduce, Call::Allgather];

/// Makes one short call, and checks what it gives. Odd ranks begin with attempts, so the two ways meet.
async fn check(coll: &Collective, root: usize) {
    let (rank, size, how) = (coll.rank(), coll.size(), SUM.reduction());
    let (mut own, mut sum, mut all) = (SUM.input(rank), SUM.input(root), vec![0u64; size]);
    // SAFETY: both last until the collective has ended.
    let [send, out] =
        [&mut own, &mut sum].map(|values| unsafe { how.operands(values.as_mut_ptr().cast(), 3).unwrap() });
    let (out, root) = (if coll.call == Call::Reduce && rank != root { Operands::NONE } else { out }, root as i32);
    let (whole, first, blocks) = (buffer(&mut own), buffer(&mut own[..1]), Blocks::Even(buffer(&mut all), 8));
    let attempt = || match coll.call {
        _ if rank % 2 == 0 => Attempt::Declined,
        Call::Barrier => coll.try_barrier(),
        Call::Bcast => coll.try_bcast(&whole, root),
        Call::Allgather => coll.try_allgather(Some(&first), &blocks),
        call => coll.try_reduce(&how, send, out, (call == Call::Reduce).then_some(root)),
    };
    let mut outcome = attempt();
    while let Attempt::Awaits(member, flow, len) = outcome {
        let is_posted = coll.team.engine.watch(coll.watch(member, flow, len)).await;
        outcome = if is_posted { attempt() } else { Attempt::Declined };
    }
    let result: Result = match coll.call {
        _ if outcome == Attempt::Done => Ok(()),
        Call::Barrier => coll.barrier().await,
        Call::Bcast => coll.bcast(&whole, root).await,
        Call::Allgather => coll.allgather(Some(&first), &blocks).await,
        Call::Reduce => coll.reduce(&how, send, out, root).await,
        _ => coll.allreduce(&how, send, out).await,
    };
    result.unwrap();
    match coll.call {
        Call::Bcast => assert_eq!(own, SUM.input(root as usize)),
        Call::Allgather => assert!(all.iter().enumerate().all(|(rank, &value)| value == SUM.input(rank)[0])),
        Call::Reduce | Call::Allreduce if out != Operands::NONE => assert_eq!(sum, SUM.expected(0..size)),
        _ => {}
    }
}

async fn call(team: &Rc<Team>, call: Call, root: usize) {
    check(&team.begin(call, Form::Nonblocking), root).await;
}

/// A job whose ranks have made the calls after which they go by levels.
struct Warm(Cluster, Vec<Rc<Team>>);

impl Warm {
    fn new(job: &Job) -> Self {
        let (cluster, teams) = job.cluster();
        let warm = Self(cluster, teams);
        warm.run(async |team| {
            for _ in 0..CALLS_BEFORE_LEVELS {
                call(team, Call::Barrier, 0).await;
            }
        });
        warm
    }

    fn run(&self, program: impl AsyncFn(&Rc<Team>) + 'static) {
        let program = Rc::new(program);
        let results = self.0.run(|rank| {
            let (team, program) = (self.1[rank].clone(), program.clone());
            async move { program(&team).await }
        });
        assert!(results.iter().all(Option::is_some), "{} ranks hang", self.1.len());
    }

    /// The messages that the ranks receive in making every call. It is the second time, since a first send has a request too.
    fn messages(&self) -> u64 {
        let completions = || self.0.engines.iter().map(|engine| engine.completions()).sum::<u64>();
        self.run(every_call);
        let before = completions();
        self.run(every_call);
        completions() - before - self.1.len() as u64
    }
}

async fn every_call(team: &Rc<Team>) {
    let size = team.local.len();
    for (root, which) in [0, size / 3, size - 1].into_iter().flat_map(|root| CALLS.map(|call| (root, call))) {
        call(team, which, root).await;
    }
}

fn on_one_host(size: usize, locality: fn(u32) -> Locality) -> Job {
    Job { settings: Settings::default(), locality, shares_memory: true, ..Job::new(size) }
}

#[test]
fn messages_in_place_of_slots_give_the_same_results() {
    for size in (2..=20).chain([33, 47, 100]) {
        for locality in LOCALITIES.into_iter().take(if size > 16 { usize::MAX } else { 1 }) {
            Warm::new(&Job { locality, ..Job::new(size) }).run(every_call);
        }
    }
}

#[test]
fn so_do_several_hosts() {
    for host in PLACEMENTS.into_iter().chain([(|rank| rank / 24) as fn(u32) -> u32]) {
        Warm::new(&Job { host, locality: EPYC, ..Job::new(48) }).run(every_call);
    }
}

#[test]
fn with_slots_only_a_root_outside_the_top_group_gets_a_message() {
    for (size, locality) in [2, 3, 16, 17, 96, 128].into_iter().zip(LOCALITIES.into_iter().cycle()).chain([(256, EPYC)])
    {
        let messages = Warm::new(&on_one_host(size, locality)).messages();
        assert!(messages <= if size > 16 { 2 } else { 0 }, "{size} ranks receive {messages} messages");
    }
}

/// With no shared memory, each post that is read is a packet, which takes a tick. All its lines cross together.
#[test]
fn few_cache_lines_cross_each_level_and_the_critical_path_is_short() {
    // For each call: the posts that are read from another cache and from another socket, and the most in a row.
    let at_128 = [(30, 2, 5), (15, 1, 5), (15, 1, 3), (30, 2, 5), (30, 2, 5)];
    let at_256 = [(68, 12, 5), (31, 3, 5), (31, 3, 3), (68, 12, 5), (68, 12, 5)];
    for (size, expected) in [(128, at_128), (256, at_256)] {
        let conditions = Conditions { latency: 0, rate: usize::MAX, ..Conditions::steady() };
        let warm = Warm::new(&Job { settings: Settings::default(), conditions, locality: EPYC, ..Job::new(size) });
        let counts = CALLS.map(|which| {
            let began = warm.0.network.borrow().now;
            warm.0.network.borrow_mut().traffic.clear();
            // This root's bytes have the furthest to go.
            warm.run(async move |team| call(team, which, if which == Call::Bcast { 9 } else { 0 }).await);
            let network = warm.0.network.borrow();
            let crossing = |level: usize| {
                let pairs = network.traffic.iter().filter(|((from, to), _)| EPYC(from.0)[level] != EPYC(to.0)[level]);
                pairs.map(|(_, traffic)| traffic.packets).sum::<usize>()
            };
            (crossing(1), crossing(0), network.now - began - 1)
        });
        assert_eq!(counts, expected, "with {size} ranks");
    }
}

#[test]
fn any_number_may_be_pending() {
    for size in [2, 5, 40] {
        let warm = Warm::new(&on_one_host(size, EPYC));
        warm.run(async move |team| {
            let start = |number: usize| {
                let coll = team.begin(CALLS[number % 5], Form::Nonblocking);
                team.engine.pending(team.engine.spawn(async move {
                    check(&coll, number % size).await;
                    Ok(Status::EMPTY)
                }))
            };
            for pending in Vec::from_iter((0..60).map(start)).into_iter().rev() {
                pending.await.unwrap();
            }
        });
        assert!(warm.messages() <= 2);
    }
}

#[test]
fn a_root_does_not_wait_for_ranks_that_are_far_behind() {
    let warm = Warm::new(&on_one_host(20, EPYC));
    let broadcasts = async |team: &Rc<Team>| {
        for _ in 0..50 {
            call(team, Call::Bcast, 3).await;
        }
    };
    warm.run(async move |team| {
        if team.rank == 3 {
            broadcasts(team).await
        }
    });
    warm.run(async move |team| {
        if team.rank != 3 {
            broadcasts(team).await
        }
    });
}

#[test]
fn persistent_calls_have_slots_of_their_own_while_areas_last() {
    let warm = Warm::new(&on_one_host(3, EPYC));
    warm.run(async |team| {
        let calls: Vec<_> = (0..SLOT_AREAS + 3).map(|n| Rc::new(team.begin(CALLS[n % 5], Form::Persistent))).collect();
        for _ in 0..3 * CALLS_BEFORE_LEVELS {
            let start = |index: usize| {
                let coll = calls[(index + 7 * team.rank) % calls.len()].clone();
                coll.restart();
                team.engine.pending(team.engine.spawn(async move {
                    check(&coll, 1).await;
                    Ok(Status::EMPTY)
                }))
            };
            for pending in Vec::from_iter((0..calls.len()).map(start)) {
                pending.await.unwrap();
            }
        }
        let with_slots = calls.iter().filter(|coll| coll.sequence().slots.get().is_some()).count();
        assert!((1..SLOT_AREAS).contains(&with_slots), "{with_slots} have slots");
    });
}

#[test]
fn a_long_broadcast_is_copied_once_unless_the_root_has_another_under_way() {
    const LEN: usize = 2 * STAGING_BYTES + 13;
    let warm = Warm::new(&on_one_host(6, EPYC));
    let broadcast = |team: &Rc<Team>, seed: usize| {
        let coll = team.begin(Call::Bcast, Form::Nonblocking);
        team.engine.spawn(async move {
            let expected = Vec::from_iter((0..LEN).map(|at| ((at + seed) % 251) as u8));
            let mut bytes = if coll.rank() == 4 { expected.clone() } else { vec![0; LEN] };
            coll.bcast(&buffer(&mut bytes), 4).await?;
            assert!(bytes == expected);
            Ok(Status::EMPTY)
        })
    };
    let long_messages = || warm.0.engines[4].protocol().counts.rendezvous_sends;
    warm.run(async move |team| _ = team.engine.pending(broadcast(team, 0)).await.unwrap());
    assert_eq!(long_messages(), 0);
    warm.run(async move |team| {
        for id in [1, 2].map(|seed| broadcast(team, seed)) {
            team.engine.pending(id).await.unwrap();
        }
    });
    assert_eq!(long_messages(), 5);
}
