//! One rank as its agent sees it: a process, its output, and its socket.
//!
//! The process that we start may be a wrapper. The one that joins the job is then some descendant: the member.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::process::{Signal, pidfd_send_signal};

use super::message::{Ending, Event, RankId, Stream};
use crate::boot::Connection;
use crate::boot::line::Line;
use crate::boot::own::CENSUS;
use crate::sys::child::Child;
use crate::sys::poll::{Poll, Ready};

/// How long we wait for more output from what a rank has left in the background.
const LINGER: Duration = Duration::from_secs(1);
/// How long a wrapper has to pass on the exit status of a member that has failed.
const WRAPPER_GRACE: Duration = Duration::from_millis(500);

pub struct Rank {
    pub id: RankId,
    pub program: usize,
    /// What its ticket calls it.
    pub place: u64,
    /// `None` for a rank that we have adopted.
    pub child: Option<Child>,
    pub member: Option<Member>,
    /// How many times it has joined: a script may run one MPI program after another.
    pub joins: u32,
    pub ending: Option<Ending>,
    /// The last that it has used comes first.
    pub sockets: Vec<Socket>,
    outputs: Vec<(Stream, File)>,
    /// When to stop waiting for the wrapper, or after the ending, for output.
    patience: Option<Instant>,
}

pub struct Member {
    pub pid: i32,
    /// Held while it is alive, if it is not our child.
    pub handle: Option<OwnedFd>,
    pub finalized: bool,
}

/// A connection from a rank, read without waiting.
pub struct Socket {
    pub connection: Connection,
    pub closed: bool,
}

impl Socket {
    pub fn new(stream: UnixStream) -> Self {
        Self { closed: stream.set_nonblocking(true).is_err(), connection: Connection::new(stream) }
    }

    pub fn next_line(&mut self) -> Option<Line> {
        let outcome = (!self.closed).then(|| self.connection.receive())?;
        outcome.inspect_err(|cause| self.closed = cause.kind() != ErrorKind::WouldBlock).ok()
    }

    /// A rank asks one thing at a time, so there is room for the reply unless it has gone.
    pub fn reply(&mut self, line: &str, descriptor: Option<&OwnedFd>) {
        let _ = self.connection.send(line, descriptor.map(AsFd::as_fd));
    }
}

impl Rank {
    pub fn new(id: RankId, socket: UnixStream, outputs: Vec<(Stream, File)>) -> Self {
        let sockets = vec![Socket::new(socket)];
        let (child, member, ending, patience) = (None, None, None, None);
        Self { id, program: 0, place: 0, child, member, joins: 0, ending, sockets, outputs, patience }
    }

    pub fn watch(&self, poll: &mut Poll, hold: bool) {
        self.sockets.iter().for_each(|socket| poll.readable(&socket.connection.socket));
        if let (Some(handle), Some(_), None) = (self.handle(), &self.child, self.ending) {
            poll.readable(handle);
        }
        if !hold {
            self.outputs.iter().for_each(|(_, pipe)| poll.readable(pipe));
        }
        if !hold || self.ending.is_none() {
            poll.until(self.patience);
        }
    }

    /// Passes on output from the pipes that are ready, or from all.
    pub fn read_output(&mut self, ready: Option<&Ready>, buffer: &mut [u8], events: &mut Vec<Event>) {
        self.outputs.retain_mut(|(stream, pipe)| {
            if ready.is_some_and(|ready| !ready.has(&*pipe)) {
                return true;
            }
            match pipe.read(buffer) {
                Ok(0) => false,
                Ok(length) => {
                    events.push(Event::Output(self.id, *stream, buffer[..length].into()));
                    true
                }
                Err(cause) => matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted),
            }
        });
    }

    /// Notices a member that has gone, and gives up on a wrapper that stays.
    pub fn check_member(&mut self, ready: &Ready) -> Option<Ending> {
        self.sockets.retain(|socket| !socket.closed);
        if self.ending.is_some() {
            return None;
        }
        if self.child.is_none() {
            return self.sockets.is_empty().then_some(Ending::Unknown);
        }
        let member = self.member.as_mut()?;
        if member.handle.take_if(|handle| ready.has(&*handle) && has_gone(handle)).is_some() && !member.finalized {
            self.patience = Some(Instant::now() + WRAPPER_GRACE);
        }
        self.patience.take_if(|patience| *patience <= Instant::now()).map(|_| Ending::Unknown)
    }

    /// Whether a process other than `pid` holds the rank's place.
    pub fn taken_by_other_than(&self, pid: i32) -> bool {
        let is_child = |member: &Member| self.child.as_ref().is_some_and(|child| child.pid == member.pid);
        let lives =
            |member: &Member| is_child(member) || member.handle.as_ref().is_some_and(|handle| !has_gone(handle));
        self.member.as_ref().is_some_and(|member| member.pid != pid && lives(member))
    }

    pub fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
        self.patience = Some(Instant::now() + LINGER);
    }

    /// Whether nothing more is to come from it.
    pub fn is_over(&self, hold: bool) -> bool {
        let given_up = !hold && self.patience.is_some_and(|patience| patience <= Instant::now());
        self.ending.is_some() && (self.outputs.is_empty() || given_up)
    }

    pub fn ask_for_wait(&mut self) {
        if self.member.as_ref().is_some_and(|member| !member.finalized) {
            self.sockets.iter_mut().take(1).for_each(|socket| socket.reply(CENSUS, None));
        }
    }

    pub fn signal(&self, signal: i32) {
        self.child.iter().for_each(|child| child.signal(signal));
        // A member may have left the group, as it does under a debugger. Other signals are its wrapper's to pass on.
        let spared = self.child.is_none() && self.member.as_ref().is_some_and(|member| member.finalized);
        if let Some(handle) = self.handle().filter(|_| signal == libc::SIGKILL && !spared) {
            let _ = pidfd_send_signal(handle, Signal::KILL);
        }
    }

    fn handle(&self) -> Option<&OwnedFd> {
        self.member.as_ref()?.handle.as_ref()
    }
}

fn has_gone(handle: &OwnedFd) -> bool {
    Poll::now(|poll| poll.readable(handle))
}
