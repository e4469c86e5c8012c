//! Finds the ranks that can never act again, from what each is waiting for.
//!
//! A rank of which nothing is known may do anything. So may every rank that such ranks could release, and so on.
//! What remains is stuck, provided that the records held at one moment and that no packet was on its way.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::describe::Description;

pub type Ranks = BTreeSet<u32>;
pub type Records = BTreeMap<u32, Record>;

/// An idle rank's account of itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// The account holds for as long as the engine's activity stays at this.
    pub activity: u64,
    /// The rank can act once all the clauses of any one of these are met. It has one for each waiting thread, and one
    /// for its tasks.
    pub ways: Vec<Vec<Clause>>,
    /// Another thread may yet call MPI.
    pub has_threads: bool,
    /// It has been idle for long enough to warn of, though it has threads.
    pub is_old: bool,
    pub description: Description,
}

/// Any one of these ranks could meet it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Clause {
    pub ranks: Ranks,
    /// So would buffering a send.
    pub is_bufferable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub stuck: Ranks,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// These ranks go on if their sends are buffered.
    Buffer(Ranks),
    Deadlock,
    /// A deadlock, unless other threads break it.
    Suspicion,
}

impl Record {
    /// The ranks that it waits for.
    pub fn awaited(&self) -> Ranks {
        self.ways.iter().flatten().flat_map(|clause| &clause.ranks).copied().collect()
    }

    fn can_act(&self, stuck: &Ranks, with_buffering: bool) -> bool {
        let is_met = |clause: &Clause| (with_buffering && clause.is_bufferable) || !clause.ranks.is_subset(stuck);
        self.ways.iter().any(|way| way.iter().all(is_met))
    }
}

pub fn judge(records: &Records) -> Option<Finding> {
    let among = |counts: fn(&Record) -> bool| {
        let candidates = records.iter().filter(|(_, record)| counts(record)).map(|(rank, _)| *rank).collect();
        shrink(candidates, |rank, stuck| !records[&rank].can_act(stuck, false))
    };
    let (certain, suspected) = (among(|it| !it.has_threads), among(|it| !it.has_threads || it.is_old));
    let (stuck, verdict) =
        if certain.is_empty() { (suspected, Verdict::Suspicion) } else { (certain, Verdict::Deadlock) };
    let senders: Ranks = core(records, &stuck).into_iter().filter(|rank| records[rank].can_act(&stuck, true)).collect();
    let verdict = if senders.is_empty() { verdict } else { Verdict::Buffer(senders) };
    (!stuck.is_empty()).then_some(Finding { stuck, verdict })
}

/// The stuck ranks without those that merely queue up behind the others.
pub fn core(records: &Records, stuck: &Ranks) -> Ranks {
    let mut waiters = BTreeMap::<u32, Vec<u32>>::new();
    for &rank in stuck {
        records[&rank].awaited().into_iter().for_each(|awaited| waiters.entry(awaited).or_default().push(rank));
    }
    shrink(stuck.clone(), |rank, core| waiters.get(&rank).is_some_and(|ranks| ranks.iter().any(|it| core.contains(it))))
}

/// The largest subset, all of whose members may stay in it.
fn shrink(mut ranks: Ranks, stays: impl Fn(u32, &Ranks) -> bool) -> Ranks {
    loop {
        let before: Vec<_> = ranks.iter().copied().collect();
        // Going both ways undoes a chain of neighbours in one turn.
        for &rank in before.iter().chain(before.iter().rev()) {
            if ranks.contains(&rank) && !stays(rank, &ranks) {
                ranks.remove(&rank);
            }
        }
        if ranks.len() == before.len() {
            return ranks;
        }
    }
}
