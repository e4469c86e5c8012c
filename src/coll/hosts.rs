//! How a team is spread over hosts. Every member works out the same answer, with no messages.

use rustc_hash::FxHashMap;

use crate::boot::Placement;
use crate::group::Group;

pub enum Spread {
    OneHost,
    /// No two members are known to share a host. A team of several jobs is always so, since a process knows the
    /// placement of its own job alone.
    Apart,
    Clustered(Box<Hosts>),
}

/// The hosts are in the order of their lowest ranks, which lead them.
pub struct Hosts {
    /// The ranks, host by host.
    pub ranks: Vec<u32>,
    /// Where each host begins in `ranks`, and where the last one ends.
    pub starts: Vec<usize>,
    pub leaders: Vec<u32>,
    pub ours: usize,
    /// The largest power of two such that the ranks divide into runs of that length that each lie on one host.
    pub run: usize,
}

impl Spread {
    pub fn of(group: &Group, rank: usize, placement: &Placement) -> Self {
        if group.iter().any(|peer| peer.0 >= placement.size()) {
            return Self::Apart;
        }
        let host_of = |rank| placement.host_of(group.peer(rank).0);
        if placement.hosts() == 1 || (1..group.len()).all(|rank| host_of(rank) == host_of(0)) {
            return Self::OneHost;
        }
        let (mut leader_of, mut leaders) = (FxHashMap::default(), Vec::new());
        let mut lead = |rank: usize| {
            *leader_of.entry(host_of(rank)).or_insert_with(|| {
                leaders.push(rank as u32);
                leaders.len() - 1
            })
        };
        let hosts: Vec<usize> = (0..group.len()).map(&mut lead).collect();
        if leaders.len() == group.len() {
            return Self::Apart;
        }
        let mut ranks: Vec<u32> = (0..group.len() as u32).collect();
        ranks.sort_by_key(|&rank| hosts[rank as usize]);
        let starts =
            (0..=leaders.len()).map(|host| ranks.partition_point(|&rank| hosts[rank as usize] < host)).collect();
        let lengths = hosts.chunk_by(|a, b| a == b).fold(0, |bits, run| bits | run.len());
        Self::Clustered(Box::new(Hosts {
            ranks,
            starts,
            leaders,
            ours: hosts[rank],
            run: 1 << lengths.trailing_zeros(),
        }))
    }
}

impl Hosts {
    pub fn ranks_on(&self, host: usize) -> &[u32] {
        &self.ranks[self.starts[host]..self.starts[host + 1]]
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
