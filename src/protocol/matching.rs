//! The two queues of matching. Each is a list in order of arrival, searched from the front. A search that goes deep
//! builds a hash index over the list, so no search is linear, and programs with short queues never pay for hashing.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::mpi::{ANY_SOURCE, ANY_TAG};
use crate::sys::tuning::LINEAR_MATCHES;
use crate::wire::Envelope;

const END: u32 = u32::MAX;

/// What a queue holds. Very many may have one envelope, so cancelling finds one by its name.
pub trait Named {
    type Name: Copy + Eq + Hash;

    /// No two in a queue have the same. One that cannot be withdrawn needs none.
    fn name(&self) -> Option<Self::Name>;
}

/// Receives that wait for a message, under their patterns.
pub struct Posted<T: Named>(List<T>);

/// Messages that wait for a receive, under their envelopes.
pub struct Arrived<T: Named>(List<T>);

impl<T: Named> Posted<T> {
    #[inline(always)]
    pub fn push(&mut self, pattern: Envelope, receive: T) {
        self.0.push(pattern, receive);
    }

    pub fn count(&self) -> usize {
        self.0.live
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.live == 0
    }

    /// Removes the earliest receive that accepts the message.
    #[inline(always)]
    pub fn take(&mut self, message: &Envelope) -> Option<T> {
        let position = self.position(message)?;
        Some(self.0.remove(position).1)
    }

    /// Whether any receive accepts the message.
    #[inline(always)]
    pub fn accepts(&mut self, message: &Envelope) -> bool {
        !self.is_empty() && self.position(message).is_some()
    }

    #[inline(always)]
    fn position(&mut self, message: &Envelope) -> Option<usize> {
        self.0.find(|pattern| pattern.accepts(message), |list| list.first_pattern_for(message))
    }

    /// Removes a receive, if it is still there.
    pub fn withdraw(&mut self, name: T::Name) -> Option<T> {
        self.0.withdraw(name)
    }
}

impl<T: Named> Arrived<T> {
    pub fn push(&mut self, envelope: Envelope, message: T) {
        self.0.push(envelope, message);
    }

    pub fn count(&self) -> usize {
        self.0.live
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.live == 0
    }

    /// The earliest message that the pattern accepts.
    pub fn peek(&mut self, pattern: &Envelope) -> Option<&(Envelope, T)> {
        let position = self.position(pattern)?;
        self.0.entries[position].as_ref()
    }

    pub fn take(&mut self, pattern: &Envelope) -> Option<(Envelope, T)> {
        let position = self.position(pattern)?;
        Some(self.0.remove(position))
    }

    /// Removes a message, if it is still there.
    pub fn withdraw(&mut self, name: T::Name) -> Option<T> {
        self.0.withdraw(name)
    }

    /// Changes a message, and perhaps its name, if it is still there.
    pub fn update(&mut self, name: T::Name, change: impl FnOnce(&mut T)) -> bool {
        let Some(position) = self.0.identify(name) else { return false };
        let (_, message) = self.0.entries[position].as_mut().expect("the position was just found");
        change(message);
        self.0.indexes.get_or_insert_default().by_name.extend(message.name().map(|name| (name, position as u32)));
        true
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Envelope, T)> {
        self.0.entries.iter().flatten()
    }

    fn position(&mut self, pattern: &Envelope) -> Option<usize> {
        let wildcards = usize::from(pattern.source == ANY_SOURCE) | usize::from(pattern.tag == ANY_TAG) << 1;
        self.0.find(|message| pattern.accepts(message), |list| list.first_indexed(wildcards, pattern))
    }
}

/// An envelope with its source (bit 0), its tag (bit 1), both or neither made a wildcard.
fn widen(envelope: &Envelope, wildcards: usize) -> Envelope {
    let source = if wildcards & 1 == 0 { envelope.source } else { ANY_SOURCE };
    let tag = if wildcards & 2 == 0 { envelope.tag } else { ANY_TAG };
    Envelope { context: envelope.context, source, tag }
}

struct List<T: Named> {
    /// While there are indexes, a removed entry leaves a gap, so that positions stay valid and give the order.
    entries: Vec<Option<(Envelope, T)>>,
    /// No entry lies before this position.
    first: usize,
    live: usize,
    indexes: Option<Box<Indexes<T::Name>>>,
}

/// They catch up with the list when they are used.
struct Indexes<Name> {
    /// Each over the envelopes widened so.
    by_wildcards: [Index; 4],
    /// The last position to have had each name, among the first `named`.
    by_name: FxHashMap<Name, u32>,
    named: usize,
}

/// Chains the positions that have the same key.
#[derive(Default)]
struct Index {
    /// The first and the last of each chain.
    ends: FxHashMap<Envelope, (u32, u32)>,
    next: Vec<u32>,
}

impl<T: Named> List<T> {
    #[inline(always)]
    fn push(&mut self, envelope: Envelope, value: T) {
        self.entries.push(Some((envelope, value)));
        self.live += 1;
    }

    #[inline(always)]
    fn find(
        &mut self,
        fits: impl Fn(&Envelope) -> bool,
        deep: impl FnOnce(&mut Self) -> Option<usize>,
    ) -> Option<usize> {
        for (position, entry) in (self.first..).zip(&self.entries[self.first..]) {
            if entry.as_ref().is_some_and(|(envelope, _)| fits(envelope)) {
                return Some(position);
            } else if position == self.first + LINEAR_MATCHES {
                return deep(self);
            }
        }
        None
    }

    #[inline(never)]
    fn first_pattern_for(&mut self, message: &Envelope) -> Option<usize> {
        (0..4).filter_map(|wildcards| self.first_indexed(0, &widen(message, wildcards))).min()
    }

    /// The first entry whose envelope, widened by `wildcards`, is `key`.
    fn first_indexed(&mut self, wildcards: usize, key: &Envelope) -> Option<usize> {
        let index = &mut self.indexes.get_or_insert_default().by_wildcards[wildcards];
        for (position, entry) in self.entries.iter().enumerate().skip(index.next.len()) {
            index.next.push(END);
            if let Some((envelope, _)) = entry {
                let (head, tail) = index.ends.entry(widen(envelope, wildcards)).or_insert((END, END));
                *(if *head == END { head } else { &mut index.next[*tail as usize] }) = position as u32;
                *tail = position as u32;
            }
        }
        let (head, _) = index.ends.get_mut(key)?;
        while self.entries.get(*head as usize)?.is_none() {
            *head = index.next[*head as usize];
        }
        Some(*head as usize)
    }

    fn withdraw(&mut self, name: T::Name) -> Option<T> {
        let position = self.identify(name)?;
        Some(self.remove(position).1)
    }

    fn identify(&mut self, name: T::Name) -> Option<usize> {
        let name_at = |position: usize| self.entries[position].as_ref()?.1.name();
        let Indexes { by_name, named, .. } = &mut **self.indexes.get_or_insert_default();
        by_name.extend((*named..self.entries.len()).filter_map(|position| Some((name_at(position)?, position as u32))));
        *named = self.entries.len();
        by_name.get(&name).map(|&position| position as usize).filter(|&position| name_at(position) == Some(name))
    }

    #[inline(always)]
    fn remove(&mut self, mut position: usize) -> (Envelope, T) {
        let entry = self.entries[position].take().expect("the position was just found");
        self.live -= 1;
        // Moving up the few entries that the search has passed leaves no gap for the next one to pass too.
        while position > self.first && self.indexes.is_none() {
            self.entries.swap(position, position - 1);
            position -= 1;
        }
        if self.live == 0 {
            self.entries.clear();
            self.first = 0;
        } else {
            self.first += usize::from(position == self.first);
        }
        if self.indexes.is_some() || self.first > 256 + self.live {
            self.tidy();
        }
        entry
    }

    #[inline(never)]
    fn tidy(&mut self) {
        while self.entries.get(self.first).is_some_and(Option::is_none) {
            self.first += 1;
        }
        // Closing gaps moves entries, so the indexes must be built anew: a long list does it seldom.
        if self.live < LINEAR_MATCHES / 2 || self.entries.len() > 8 * self.live || self.indexes.is_none() {
            self.entries.retain(Option::is_some);
            (self.first, self.indexes) = (0, None);
        }
    }
}

impl<Name> Default for Indexes<Name> {
    fn default() -> Self {
        Self { by_wildcards: Default::default(), by_name: FxHashMap::default(), named: 0 }
    }
}

impl<T: Named> Default for List<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), first: 0, live: 0, indexes: None }
    }
}

impl<T: Named> Default for Posted<T> {
    fn default() -> Self {
        Self(List::default())
    }
}

impl<T: Named> Default for Arrived<T> {
    fn default() -> Self {
        Self(List::default())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;

    thread_local!(static NAMINGS: Cell<usize> = const { Cell::new(0) });

    impl Named for usize {
        type Name = Self;

        fn name(&self) -> Option<Self> {
            NAMINGS.set(NAMINGS.get() + 1);
            Some(*self)
        }
    }

    fn steps() -> impl Strategy<Value = Vec<(u8, Envelope, usize)>> {
        let envelope = (0..2u64, 0..3, 0..4).prop_map(|(context, source, tag)| Envelope { context, source, tag });
        prop::collection::vec((0..10u8, envelope, prop_oneof![3 => Just(0), 1 => 0..4usize]), 0..600)
    }

    fn take_first(list: &mut Vec<(Envelope, usize)>, fits: impl Fn(&(Envelope, usize)) -> bool) -> Option<usize> {
        Some(list.remove(list.iter().position(fits)?).1)
    }

    proptest! {
        #[test]
        fn posted_receives_match_as_one_list_would(steps in steps(), pushes in 3..8u8) {
            let (mut queue, mut model) = (Posted::default(), Vec::new());
            for (number, (choice, envelope, wildcards)) in steps.into_iter().enumerate() {
                let pattern = widen(&envelope, wildcards);
                if choice < pushes && number < 400 {
                    queue.push(pattern, number);
                    model.push((pattern, number));
                } else if choice == 9 {
                    let name = number.saturating_sub(number * wildcards / 4 + envelope.tag as usize);
                    prop_assert_eq!(queue.withdraw(name), take_first(&mut model, |entry| entry.1 == name));
                } else {
                    prop_assert_eq!(queue.take(&envelope), take_first(&mut model, |entry| entry.0.accepts(&envelope)));
                }
            }
        }

        #[test]
        fn arrived_messages_match_as_one_list_would(steps in steps(), pushes in 3..8u8) {
            let (mut queue, mut model) = (Arrived::default(), Vec::new());
            for (number, (choice, envelope, wildcards)) in steps.into_iter().enumerate() {
                let pattern = widen(&envelope, wildcards);
                if choice < pushes && number < 400 {
                    queue.push(envelope, number);
                    model.push((envelope, number));
                } else if choice == 8 && !model.is_empty() {
                    let place = number % model.len();
                    let old = std::mem::replace(&mut model[place].1, number);
                    prop_assert!(queue.update(old, |message| *message = number));
                    prop_assert_eq!(queue.withdraw(old), None);
                    if wildcards != 0 {
                        prop_assert_eq!(queue.withdraw(number), Some(model.remove(place).1));
                    }
                } else {
                    let expected = take_first(&mut model, |entry| pattern.accepts(&entry.0));
                    prop_assert_eq!(queue.peek(&pattern).map(|entry| entry.1), expected);
                    prop_assert_eq!(queue.take(&pattern).map(|entry| entry.1), expected);
                }
            }
        }
    }

    #[test]
    fn withdrawing_in_any_order_looks_at_each_entry_a_few_times() {
        for (count, stride) in [(1_000, 1), (10_000, 1), (10_000, 9_999), (10_000, 4_999)] {
            let mut queue = Posted::default();
            (0..count).for_each(|number| queue.push(Envelope { context: 0, source: 0, tag: 0 }, number));
            NAMINGS.set(0);
            for name in (1..=count).map(|step| step * stride % count) {
                assert_eq!(queue.withdraw(name), Some(name));
            }
            assert!(NAMINGS.get() <= 3 * count, "{} looks for {count} entries", NAMINGS.get());
        }
    }

    #[test]
    fn an_old_entry_at_the_front_does_not_make_the_list_grow() {
        let mut queue = Posted::default();
        let envelope = |tag| Envelope { context: 0, source: 0, tag };
        queue.push(envelope(0), 0);
        for number in 1..10_000 {
            queue.push(envelope(1), number);
            assert_eq!(queue.take(&envelope(1)), Some(number));
            assert!(queue.0.entries.len() < 300);
        }
    }
}
