//! Whether a layout's runs go upwards, as those of a file's view must. It takes no longer for a larger repeat count.

use super::layout::{Layout, Shape};

/// Runs of which none begins below the one before.
#[derive(Clone, Copy, Debug)]
pub struct Ascent {
    /// Runs that touch may count apart.
    pub runs: usize,
    pub overlaps: bool,
    /// Where the first and the last run begin, and where the highest ends.
    first: isize,
    last: isize,
    end: isize,
}

impl Layout {
    /// There is none if a run begins below the one before it.
    pub fn ascent(&self) -> Option<Ascent> {
        let ascent = match self.shape.as_deref() {
            None => Ascent { runs: 1, overlaps: false, first: 0, last: 0, end: self.size as isize },
            Some(&Shape::Repeat { count, stride, ref item }) => {
                let item = item.ascent()?;
                let (pair, last) = (item.then(item.shift(stride))?, item.shift((count - 1) as isize * stride));
                Ascent { runs: item.runs * count, overlaps: pair.overlaps, first: item.first, ..last }
            }
            Some(Shape::Indexed { displacements, item }) => {
                let item = item.ascent()?;
                let mut items = displacements.iter().map(|&at| item.shift(at));
                items.next().and_then(|first| items.try_fold(first, Ascent::then))?
            }
            Some(Shape::List(parts)) => {
                parts[1..].iter().try_fold(parts[0].1.ascent()?, |before, (_, part)| before.then(part.ascent()?))?
            }
        };
        Some(ascent.shift(self.at))
    }
}

impl Ascent {
    fn shift(self, by: isize) -> Self {
        let [first, last, end] = [self.first, self.last, self.end].map(|at| at.wrapping_add(by));
        Self { first, last, end, ..self }
    }

    fn then(self, next: Self) -> Option<Self> {
        (next.first >= self.last).then_some(Self {
            runs: self.runs + next.runs,
            overlaps: self.overlaps || next.overlaps || next.first < self.end,
            first: self.first,
            last: next.last,
            end: self.end.max(next.end),
        })
    }
}
