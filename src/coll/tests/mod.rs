//! The collectives in the simulator, against plain models.
#![allow(unsafe_code)]

mod cost;
mod levels;
mod moving;
mod reducing;
mod scale;

use std::rc::Rc;

use bytemuck::Pod;

use super::{Call, Collective, Form, HostMap, Team};
use crate::base::settings::{Bytes, TABLE};
use crate::base::{Peer, Settings, mpi};
use crate::boot::Placement;
use crate::datatype::Buffer;
use crate::group::Group;
use crate::progress::sim::Cluster;
use crate::sys::hardware::Locality;
use crate::transport::sim::Conditions;

#[derive(Clone)]
struct Job {
    size: usize,
    settings: Settings,
    conditions: Conditions,
    oversubscribed: bool,
    host: fn(u32) -> u32,
    locality: fn(u32) -> Locality,
    /// The ranks have real shared memory in place of the simulated network.
    shares_memory: bool,
    /// The rank at which the second side of an intercommunicator begins.
    split: Option<usize>,
}

/// Cyclic, three to a host, four to a host, and uneven.
const PLACEMENTS: [fn(u32) -> u32; 4] =
    [|rank| rank % 3, |rank| rank / 3, |rank| rank / 4, |rank| (rank / 2 + 1).ilog2()];

impl Job {
    /// At every third size no send completes before its receive is posted.
    fn new(size: usize) -> Self {
        let settings = Settings { eager_limit: Bytes(if size % 3 == 2 { 0 } else { 512 }), ..Settings::default() };
        Self {
            size,
            settings,
            conditions: Conditions::rough(size as u64),
            oversubscribed: false,
            host: |_| 0,
            locality: |_| [0, 0],
            shares_memory: false,
            split: None,
        }
    }

    fn with(mut self, setting: &str, value: impl std::fmt::Debug) -> Self {
        let row = TABLE.iter().find(|row| row.name() == format!("FERRY_{}", setting.to_uppercase())).unwrap();
        row.set(&mut self.settings, &format!("{value:?}")).unwrap();
        self
    }

    /// A job of each size from 1 to 33 for each algorithm, and some that leave the choice to the table.
    fn sweep(setting: &str, algorithms: &[impl std::fmt::Debug]) -> Vec<Self> {
        let forced =
            algorithms.iter().flat_map(|algorithm| (1..=33).map(move |size| Self::new(size).with(setting, algorithm)));
        let spread =
            PLACEMENTS.into_iter().flat_map(|host| [4, 7, 12, 22].map(|size| Self { host, ..Self::new(size) }));
        forced.chain(spread).chain([3, 9].map(|size| Self { oversubscribed: true, ..Self::new(size) })).collect()
    }

    fn cluster(&self) -> (Cluster, Vec<Rc<Team>>) {
        let cluster = match self.shares_memory {
            true => Cluster::on_one_host(self.size, &self.settings),
            false => Cluster::new(self.size, self.conditions, &self.settings, self.oversubscribed),
        };
        let (placement, locality) =
            (Placement::from_hosts(&Vec::from_iter((0..self.size as u32).map(self.host))), self.locality);
        let hosts = HostMap::new(placement, move |peer| locality(peer.0));
        let split = self.split.unwrap_or(self.size);
        let sides = [Group::range(Peer(0), split), Group::range(Peer(split as u32), self.size - split)];
        let team = |rank: usize| {
            let side = usize::from(rank >= split);
            let (engine, remote) = (cluster.engines[rank].clone(), self.split.map(|_| sides[1 - side].clone()));
            Rc::new(Team::new(engine, 8, sides[side].clone(), remote, rank - side * split, hosts.clone()))
        };
        let teams = (0..self.size).map(team).collect();
        (cluster, teams)
    }

    /// Runs the program on every rank under one tag, so a stray message of one collective spoils the next.
    fn run(&self, program: impl AsyncFn(&Collective) + 'static) -> Cluster {
        let ((cluster, teams), program) = (self.cluster(), Rc::new(program));
        let results = cluster.run(|rank| {
            let (coll, program) = (teams[rank].begin(Call::Internal, Form::Nonblocking), program.clone());
            async move { program(&coll).await }
        });
        assert!(results.iter().all(Option::is_some), "{} ranks hang with {:?}", self.size, self.settings);
        cluster
    }
}

fn buffer<T: Pod>(values: &mut [T]) -> Buffer {
    // SAFETY: each test keeps its values until the collective has ended.
    unsafe { Buffer::of_mut(values) }
}

fn roots(coll: &Collective) -> [usize; 2] {
    [coll.size() / 3, coll.size() - 1]
}

/// The root that a member of an intercommunicator names, when the last rank of the lower side is the root.
fn last_of_lower_side(coll: &Collective) -> i32 {
    match &coll.team.remote {
        Some(remote) if remote.peer(0) < coll.team.local.peer(0) => remote.len() as i32 - 1,
        _ if coll.rank() == coll.size() - 1 => mpi::ROOT,
        _ => mpi::PROC_NULL,
    }
}

fn scramble(one: u64, other: u64) -> u64 {
    (one.rotate_left(23) ^ other.wrapping_add(1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
