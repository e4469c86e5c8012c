//! Merges the output of ranks so that no line holds the text of two.
//!
//! An unfinished line waits a moment for its end and is then shown, since it may be a prompt. Its rank then owns the
//! screen, and the others wait for the line to end. If they wait too long, we end it for them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::message::{RankId, Stream};

const PROMPT_DELAY: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// An unfinished line this long is shown at once, and this much waiting text ends another rank's line.
const MOST_HELD: usize = 8 << 20;

#[derive(Default)]
pub struct Lines {
    /// Text that is ready to be written, in order.
    pub merged: Vec<(Stream, Vec<u8>)>,
    tag: Option<String>,
    /// Both streams go to one file or terminal.
    one_screen: bool,
    open: [Option<Open>; 2],
    held: BTreeMap<(RankId, Stream), Held>,
}

/// A line that has been shown in part.
#[derive(Clone, Copy)]
struct Open {
    owner: RankId,
    /// When others stop waiting for it.
    expires: Instant,
}

struct Held {
    bytes: Vec<u8>,
    /// When its unfinished line is to be shown, if at all.
    due: Option<Instant>,
    /// Nothing more will come.
    last: bool,
}

impl Lines {
    pub fn new(tag: Option<String>, one_screen: bool) -> Self {
        Self { tag, one_screen, ..Self::default() }
    }

    pub fn add(&mut self, rank: RankId, stream: Stream, bytes: &[u8], now: Instant) {
        let held = self.held.entry((rank, stream)).or_insert(Held { bytes: Vec::new(), due: None, last: false });
        held.bytes.extend(bytes);
        // Whole blocks come from a full buffer, which cuts a line anywhere. They hold no prompt.
        let fresh = held.due.filter(|_| !bytes.contains(&b'\n')).unwrap_or(now + PROMPT_DELAY);
        held.due = (!bytes.len().is_multiple_of(4096)).then_some(fresh);
        self.release_one((rank, stream), now);
    }

    /// The rank will write no more.
    pub fn close(&mut self, rank: RankId, now: Instant) {
        for stream in [Stream::Out, Stream::Error] {
            self.held.entry((rank, stream)).and_modify(|held| (held.due, held.last) = (Some(now), true));
            self.release_one((rank, stream), now);
        }
        self.open.iter_mut().flatten().filter(|open| open.owner == rank).for_each(|open| open.expires = now);
    }

    /// A line of our own, which waits for nobody.
    pub fn say(&mut self, text: &str) {
        let interrupted = self.open[self.screen(Stream::Error)].take().is_some();
        self.merged.push((Stream::Error, format!("{}{text}\n", if interrupted { "\n" } else { "" }).into()));
    }

    pub fn release(&mut self, now: Instant) {
        for key in self.held.keys().copied().collect::<Vec<_>>() {
            self.release_one(key, now);
        }
    }

    /// When [`Self::release`] will next have something to do.
    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        let deadlines = self.held.iter().filter_map(|(&(rank, stream), held)| {
            let due = if held.bytes.contains(&b'\n') { Some(now) } else { held.due };
            match self.open[self.screen(stream)] {
                Some(open) if open.owner != rank => due.map(|due| due.max(open.expires)),
                _ => due,
            }
        });
        deadlines.min()
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    fn screen(&self, stream: Stream) -> usize {
        usize::from(stream == Stream::Error && !self.one_screen)
    }

    fn release_one(&mut self, (rank, stream): (RankId, Stream), now: Instant) {
        let screen = self.screen(stream);
        let (Some(held), open) = (self.held.get_mut(&(rank, stream)), &mut self.open[screen]) else { return };
        let owns = open.is_some_and(|open| open.owner == rank);
        let whole = memchr::memrchr(b'\n', &held.bytes).map_or(0, |at| at + 1);
        let all =
            (owns && whole == 0) || held.due.is_some_and(|due| due <= now) || held.bytes.len() - whole > MOST_HELD;
        let length = if all { held.bytes.len() } else { whole };
        let blocked = !owns && open.is_some_and(|open| now < open.expires) && held.bytes.len() <= 2 * MOST_HELD;
        if length == 0 || blocked {
            return;
        }
        let mut text = if open.is_some() && !owns { vec![b'\n'] } else { Vec::new() };
        match &self.tag {
            None => text.extend(&held.bytes[..length]),
            Some(pattern) => {
                let name = if rank.job == 0 { rank.rank.to_string() } else { format!("{}.{}", rank.job, rank.rank) };
                let tag = pattern.replace("%r", &name);
                for (index, line) in held.bytes[..length].split_inclusive(|&byte| byte == b'\n').enumerate() {
                    text.extend(if index == 0 && owns { &[] } else { tag.as_bytes() });
                    text.extend(line);
                }
            }
        }
        let expires = if held.last { now } else { now + LONGEST_WAIT };
        *open = (length > whole).then_some(Open { owner: rank, expires });
        held.bytes.drain(..length);
        if held.bytes.is_empty() {
            self.held.remove(&(rank, stream));
        }
        self.merged.push((stream, text));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is a time in milliseconds, a rank and its text. Empty text closes the rank.
    fn merge(steps: &[(u64, u32, &str)]) -> String {
        let (mut lines, start) = (Lines::new(Some("%r:".into()), true), Instant::now());
        for &(time, rank, text) in steps {
            let (now, rank) = (start + Duration::from_millis(time), RankId { job: 0, rank });
            lines.release(now);
            if text.is_empty() {
                lines.close(rank, now)
            } else {
                lines.add(rank, Stream::Out, text.as_bytes(), now)
            }
            lines.release(now);
        }
        String::from_utf8(lines.merged.into_iter().flat_map(|(_, bytes)| bytes).collect()).unwrap()
    }

    #[test]
    fn halves_are_joined() {
        assert_eq!(merge(&[(0, 0, "a"), (1, 1, "b"), (2, 0, "c\nd\n"), (3, 1, "e\n")]), "0:ac\n0:d\n1:be\n");
    }

    #[test]
    fn a_prompt_is_shown_and_others_wait_for_its_end() {
        assert_eq!(merge(&[(0, 0, "n? "), (200, 1, "x\n")]), "0:n? ");
        assert_eq!(merge(&[(0, 0, "n? "), (200, 1, "x\n"), (900, 0, "ok\n")]), "0:n? ok\n1:x\n");
        assert_eq!(merge(&[(0, 0, "n? "), (200, 1, "x\n"), (9000, 0, "ok\n")]), "0:n? \n1:x\n0:ok\n");
    }

    #[test]
    fn a_full_buffer_is_no_prompt() {
        let block = "x".repeat(4096);
        assert_eq!(merge(&[(0, 0, &block), (200, 1, "a\n"), (9000, 0, "\n")]), format!("1:a\n0:{block}\n"));
    }

    #[test]
    fn last_words_need_no_newline() {
        assert_eq!(merge(&[(0, 0, "a"), (0, 1, "b"), (1, 0, ""), (1, 1, "")]), "0:a\n1:b");
    }
}
