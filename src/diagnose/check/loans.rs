//! The buffers that calls borrow from the program, for any kind of operation.
//!
//! Until the program learns that an operation is complete, it must not write a buffer that the operation reads, and no
//! other call may use one that it writes.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::mem::MaybeUninit;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::overlap::{Key, Use, Uses};
use super::{Checker, Origin};
use crate::datatype::Buffer;

/// One buffer argument.
#[derive(Clone)]
pub struct Loan {
    pub pieces: SmallVec<[Buffer; 1]>,
    pub is_written: bool,
}

/// That whose completion ends a loan. The numbers are the indices of handles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Borrower {
    Request(u32),
    /// The epoch of a window, at one of its ranks.
    Target(u32, i32),
    /// The split collective of a file.
    File(u32),
}

#[derive(Default)]
pub(super) struct Ledger {
    /// By a number that is never used again.
    open: FxHashMap<u64, Entry>,
    count: u64,
    /// A loan with two borrowers ends with either, and the other's number then names nothing.
    borrowers: BTreeMap<Borrower, SmallVec<[u64; 2]>>,
    uses: Uses,
    /// What each start of a persistent request borrows.
    plans: FxHashMap<Borrower, Vec<Loan>>,
}

struct Entry {
    loan: Loan,
    origin: Origin,
    key: Key,
    /// Of a buffer that is only read.
    digest: Option<u64>,
}

impl Checker {
    /// The present call borrows these until one of `borrowers` completes. With none, it is until the call returns.
    pub fn lend(&self, loans: &[Loan], borrowers: &[Borrower]) {
        let ledger = &mut *self.ledger.borrow_mut();
        if borrowers.is_empty() && ledger.open.is_empty() && loans.len() < 2 {
            return;
        }
        let uses: SmallVec<[_; 2]> = loans.iter().map(|loan| Use::new(&loan.pieces, loan.is_written)).collect();
        if let ([one, other], [ours, theirs]) = (loans, &uses[..])
            && (one.is_written || other.is_written)
            && ours.overlaps(theirs)
        {
            self.error(format!("the {} buffer of {} overlaps its {} buffer", other.noun(), self.origin(), one.noun()));
        }
        for (loan, ours) in loans.iter().zip(&uses) {
            if let Some(Entry { loan: theirs, origin, .. }) = ledger.uses.rival(ours).map(|it| &ledger.open[&it]) {
                self.error(format!(
                    "the {} buffer of {} overlaps the {} buffer of {origin}, which is still pending",
                    loan.noun(),
                    self.origin(),
                    theirs.noun()
                ));
            }
        }
        for (loan, ours) in loans.iter().zip(uses).filter(|_| !borrowers.is_empty()) {
            ledger.count += 1;
            let (number, digest) = (ledger.count, (!loan.is_written).then(|| loan.digest()));
            let key = ledger.uses.enter(number, ours);
            ledger.open.insert(number, Entry { loan: loan.clone(), origin: self.origin(), key, digest });
            borrowers.iter().for_each(|&borrower| ledger.borrowers.entry(borrower).or_default().push(number));
        }
    }

    /// A persistent request will borrow these whenever it is started.
    pub fn plan(&self, loans: Vec<Loan>, request: Borrower) {
        self.ledger.borrow_mut().plans.insert(request, loans);
    }

    pub fn restart(&self, request: Borrower) {
        let loans = self.ledger.borrow().plans.get(&request).cloned();
        loans.inspect(|loans| self.lend(loans, &[request]));
    }

    /// The present call completes these borrowers' operations.
    pub fn settle(&self, borrowers: RangeInclusive<Borrower>) {
        for Entry { loan, origin, digest, .. } in self.ledger.borrow_mut().close(borrowers) {
            if digest.is_some_and(|before| before != loan.digest()) {
                self.error(format!("the send buffer of {origin} was written before {} completed it", self.origin()));
            }
        }
    }

    /// The program has freed a request, and so learns in some other way when its buffers are free.
    pub fn forget(&self, request: Borrower) {
        let mut ledger = self.ledger.borrow_mut();
        ledger.plans.remove(&request);
        ledger.close(request..=request);
    }

    pub fn report_unfinished(&self, request: Borrower) {
        let entry = self.ledger.borrow_mut().close(request..=request).pop();
        let origin = entry.map_or("a nonblocking call".into(), |entry| entry.origin);
        self.error(format!("the request of {origin} was never completed before {}", self.origin()));
    }
}

impl Ledger {
    fn close(&mut self, borrowers: RangeInclusive<Borrower>) -> SmallVec<[Entry; 2]> {
        let numbers = self.borrowers.extract_if(borrowers, |_, _| true).flat_map(|(_, numbers)| numbers);
        numbers.filter_map(|number| self.open.remove(&number)).inspect(|entry| self.uses.strike(entry.key)).collect()
    }
}

impl Loan {
    /// It only records where a request was made.
    pub fn nothing() -> Self {
        Self::written(&Buffer::EMPTY)
    }

    pub fn read(buffer: &Buffer) -> Self {
        Self { pieces: [buffer.clone()].into(), is_written: false }
    }

    pub fn written(buffer: &Buffer) -> Self {
        Self { is_written: true, ..Self::read(buffer) }
    }

    fn noun(&self) -> &'static str {
        if self.is_written { "receive" } else { "send" }
    }

    /// A hash of the packed bytes.
    fn digest(&self) -> u64 {
        const CHUNK: usize = 4096;
        let (mut hasher, mut chunk) = (FxHasher::default(), MaybeUninit::<[u8; CHUNK]>::uninit());
        for buffer in &self.pieces {
            for offset in (0..buffer.len()).step_by(CHUNK) {
                let (to, len) = (chunk.as_mut_ptr().cast(), CHUNK.min(buffer.len() - offset));
                // SAFETY: the range lies within the buffer and fits the chunk, which packing fills that far.
                hasher.write(unsafe {
                    let pack = || (buffer.pack(offset, to, len), to).1;
                    std::slice::from_raw_parts(buffer.contiguous().map_or_else(pack, |start| start.add(offset)), len)
                });
            }
        }
        hasher.finish()
    }
}
