//! How a team is spread over hosts. Every member works out the same answer, with no messages.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::Peer;
use crate::boot::Placement;
use crate::group::Group;
use crate::sys::hardware::Locality;

/// Where the processes of our own job run.
pub struct HostMap {
    pub placement: Placement,
    /// Where on our host a peer runs.
    pub(super) locate: Box<dyn Fn(Peer) -> Locality>,
    /// That of the whole job, which `MPI_COMM_WORLD` shares with its duplicates.
    whole: OnceCell<Option<Rc<HostTable>>>,
}

pub enum Spread {
    OneHost,
    /// No two members are known to share a host. A team of several jobs is always so, since a process knows the
    /// placement of its own job alone.
    Apart,
    Clustered(Box<Hosts>),
}

pub struct Hosts {
    table: Rc<HostTable>,
    pub ours: usize,
}

/// The hosts are in the order of their lowest ranks, which lead them.
pub struct HostTable {
    /// The ranks, host by host.
    pub ranks: Vec<u32>,
    /// Where each host begins in `ranks`, and where the last one ends.
    pub starts: Vec<usize>,
    pub leaders: Vec<u32>,
    /// The largest power of two such that the ranks divide into runs of that length that each lie on one host.
    pub run: usize,
}

impl HostMap {
    pub fn new(placement: Placement, locate: impl Fn(Peer) -> Locality + 'static) -> Rc<Self> {
        Rc::new(Self { placement, locate: Box::new(locate), whole: OnceCell::new() })
    }
}

impl Spread {
    pub fn of(group: &Group, rank: usize, HostMap { placement, whole, .. }: &HostMap) -> Self {
        let is_whole = *group == Group::range(Peer(0), placement.size() as usize);
        if !is_whole && group.iter().any(|peer| peer.0 >= placement.size()) {
            return Self::Apart;
        }
        let host_of = |rank| placement.host_of(group.peer(rank).0);
        if placement.hosts() == 1 || (1..group.len()).all(|rank| host_of(rank) == host_of(0)) {
            return Self::OneHost;
        }
        let make = || HostTable::new(group.len(), host_of).map(Rc::new);
        let Some(table) = (if is_whole { whole.get_or_init(make).clone() } else { make() }) else { return Self::Apart };
        let ours = table.leaders.iter().position(|&leader| host_of(leader as usize) == host_of(rank));
        Self::Clustered(Box::new(Hosts { ours: ours.expect("every host has a leader"), table }))
    }
}

impl Deref for Hosts {
    type Target = HostTable;

    fn deref(&self) -> &HostTable {
        &self.table
    }
}

impl HostTable {
    /// `None` if no two ranks share a host.
    fn new(size: usize, host_of: impl Fn(usize) -> u32) -> Option<Self> {
        let (mut leader_of, mut leaders) = (FxHashMap::default(), Vec::new());
        let lead = |rank: usize| {
            *leader_of.entry(host_of(rank)).or_insert_with(|| {
                leaders.push(rank as u32);
                leaders.len() as u32 - 1
            })
        };
        let hosts: Vec<u32> = (0..size).map(lead).collect();
        (leaders.len() < size).then(|| {
            let mut ranks: Vec<u32> = (0..size as u32).collect();
            ranks.sort_by_key(|&rank| hosts[rank as usize]);
            let start = |host| ranks.partition_point(|&rank| hosts[rank as usize] < host);
            let starts = (0..=leaders.len() as u32).map(start).collect();
            let lengths = hosts.chunk_by(|a, b| a == b).fold(0, |bits, run| bits | run.len());
            Self { ranks, starts, leaders, run: 1 << lengths.trailing_zeros() }
        })
    }

    pub fn ranks_on(&self, host: usize) -> &[u32] {
        &self.ranks[self.starts[host]..self.starts[host + 1]]
    }

    /// The ranks of the run that holds this one.
    pub fn run_of(&self, rank: usize) -> Vec<u32> {
        (rank as u32 & !(self.run as u32 - 1)..).take(self.run).collect()
    }

    /// The leaders, with `root` in place of its host's, and its position among them.
    pub fn leaders_with(&self, root: usize) -> (Vec<u32>, usize) {
        let holds_root = |&host: &usize| self.ranks_on(host).binary_search(&(root as u32)).is_ok();
        let host = (0..self.leaders.len()).find(holds_root).expect("every rank has a host");
        let mut leaders = self.leaders.clone();
        leaders[host] = root as u32;
        (leaders, host)
    }
}
