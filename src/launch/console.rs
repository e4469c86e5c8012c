//! The director's own standard streams. It never blocks on them, so a stalled reader cannot delay the end of a job.
//!
//! They are shared with other processes, so they stay in blocking mode, and we write only what a poll has promised.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::fs::{FileType, fstat};
use rustix::io::Errno;
use rustix::stdio;

use super::lines::Lines;
use super::message::Stream;
use crate::sys::poll::{Poll, Ready};

pub struct Console {
    pub lines: Lines,
    /// Rank 0 has room for more input.
    pub wants_input: bool,
    queue: VecDeque<(Stream, Vec<u8>)>,
    /// How much of the first in the queue has been written.
    written: usize,
    backlog: usize,
    /// For each stream, the most that one write takes without blocking. 0 once it has failed.
    gulps: [usize; 2],
}

impl Console {
    pub fn new(tag: Option<String>) -> Self {
        let files = [Stream::Out, Stream::Error].map(|stream| fstat(descriptor(stream)).ok());
        let [out, error] = files.map(|file| file.map(|file| (file.st_dev, file.st_ino)));
        let regular = files.map(|file| file.is_some_and(|file| FileType::from_raw_mode(file.st_mode).is_file()));
        let gulps = regular.map(|regular| if regular { usize::MAX } else { libc::PIPE_BUF });
        Self {
            lines: Lines::new(tag, out == error),
            wants_input: false,
            queue: VecDeque::new(),
            written: 0,
            backlog: 0,
            gulps,
        }
    }

    pub fn say(&mut self, text: impl std::fmt::Display) {
        self.lines.say(&format!("mpiexec: {text}"));
    }

    pub fn watch(&self, poll: &mut Poll) {
        poll.until(self.lines.deadline(Instant::now()));
        if let Some((stream, _)) = self.queue.front().or(self.lines.merged.first()) {
            poll.writable(descriptor(*stream));
        }
        if self.wants_input && in_background() {
            poll.until(Instant::now() + Duration::from_millis(500));
        } else if self.wants_input {
            poll.readable(stdio::stdin());
        }
    }

    /// The next piece of input, which is empty at the end.
    pub fn read(&mut self, ready: &Ready) -> Option<Vec<u8>> {
        if !self.wants_input || !ready.has(stdio::stdin()) || in_background() {
            return None;
        }
        let mut bytes = Vec::with_capacity(1 << 16);
        let outcome = rustix::io::read(stdio::stdin(), rustix::buffer::spare_capacity(&mut bytes));
        self.wants_input = matches!(outcome, Err(Errno::AGAIN | Errno::INTR));
        (!self.wants_input).then_some(bytes)
    }

    /// Writes what it can. A stream fails once, and then swallows its text.
    pub fn write(&mut self) -> io::Result<()> {
        self.lines.release(Instant::now());
        self.backlog += self.lines.merged.iter().map(|(_, bytes)| bytes.len()).sum::<usize>();
        self.queue.extend(self.lines.merged.drain(..));
        while let Some((stream, bytes)) = self.queue.front() {
            let (file, rest, gulp) = (descriptor(*stream), &bytes[self.written..], &mut self.gulps[*stream as usize]);
            let outcome = match *gulp {
                0 => Ok(rest.len()),
                _ if !Poll::now(|poll| poll.writable(file)) => break,
                gulp => rustix::io::write(file, &rest[..rest.len().min(gulp)]),
            };
            let length = match outcome {
                Err(Errno::AGAIN | Errno::INTR) => break,
                other => other.inspect_err(|_| *gulp = 0)?,
            };
            (self.written, self.backlog) = (self.written + length, self.backlog - length);
            if length == rest.len() {
                self.written = 0;
                self.queue.pop_front();
            }
        }
        Ok(())
    }

    pub fn is_behind(&self) -> bool {
        self.backlog > 1 << 20
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty() && self.lines.merged.is_empty() && self.lines.is_empty()
    }
}

fn descriptor(stream: Stream) -> BorrowedFd<'static> {
    match stream {
        Stream::Out => stdio::stdout(),
        Stream::Error => stdio::stderr(),
    }
}

/// To read a terminal from the background would stop us.
fn in_background() -> bool {
    io::stdin().is_terminal()
        && rustix::termios::tcgetpgrp(stdio::stdin()).is_ok_and(|owner| owner != rustix::process::getpgrp())
}
