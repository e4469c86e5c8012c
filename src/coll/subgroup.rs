//! The members that one algorithm runs over, numbered from 0, and the messages between them.
//!
//! A failed message is recorded in the collective and stops nothing, so that no member is left waiting for us.

use smallvec::SmallVec;

use super::hosts::{Hosts, Spread};
use super::tag::WITHIN_SIDE;
use super::{Call, Collective, Form};
use crate::base::{Error, Peer, Result, Status, mpi};
use crate::datatype::Buffer;
use crate::error;
use crate::group::Group;
use crate::progress::{Engine, Pending};
use crate::protocol::{Mode, ReduceOnReceive, RequestId};
use crate::wire::Envelope;

#[derive(Clone, Copy)]
pub struct Subgroup<'a> {
    pub coll: &'a Collective,
    group: &'a Group,
    /// Their ranks in `group`, unless they are all of it.
    members: Option<&'a [u32]>,
    tag: i32,
    /// Ours. It is none of theirs if they are the other side of an intercommunicator.
    pub rank: usize,
    pub size: usize,
    /// They are all on our host.
    pub together: bool,
}

impl Collective {
    /// Our own side.
    #[inline]
    pub(super) fn subgroup(&self) -> Subgroup<'_> {
        let tag = if self.is_inter() { self.tag | WITHIN_SIDE } else { self.tag };
        let (group, together) = (&self.team.local, matches!(self.team.spread(), Spread::OneHost));
        Subgroup { coll: self, group, members: None, tag, rank: self.team.rank, size: group.len(), together }
    }

    /// The other side of an intercommunicator.
    #[inline]
    pub(super) fn across(&self) -> Option<Subgroup<'_>> {
        let (group, tag) = (self.team.remote.as_ref()?, self.tag);
        Some(Subgroup { coll: self, group, members: None, tag, rank: usize::MAX, size: group.len(), together: false })
    }
}

impl<'a> Subgroup<'a> {
    #[inline]
    pub fn engine(&self) -> &'a Engine {
        &self.coll.team.engine
    }

    /// Whether the members take turns on the cores of one host.
    #[inline]
    pub fn is_oversubscribed(&self) -> bool {
        self.together && self.engine().is_oversubscribed()
    }

    /// The hosts, if it pays to work within each and then between them.
    #[inline]
    pub fn hosts(&self) -> Option<&'a Hosts> {
        match self.coll.team.spread() {
            Spread::Clustered(hosts) if self.members.is_none() && self.engine().settings.borrow().hierarchical => {
                Some(hosts)
            }
            _ => None,
        }
    }

    /// Some of the members, by their ranks in the team, if we are among them.
    pub fn part<'b>(&'b self, members: &'b [u32]) -> Option<Subgroup<'b>> {
        let rank = members.iter().position(|&member| member as usize == self.coll.team.rank)?;
        Some(Subgroup { members: Some(members), rank, size: members.len(), ..*self })
    }

    /// Some of the members on our host, including us.
    pub fn neighbours<'b>(&'b self, members: &'b [u32]) -> Subgroup<'b> {
        Subgroup { together: true, ..self.part(members).expect("we are on our host") }
    }

    /// A member's rank in the team.
    #[inline]
    pub fn member(&self, rank: usize) -> usize {
        self.members.map_or(rank, |members| members[rank] as usize)
    }

    /// The member this far after us, going round. The distance is at most `size`.
    #[inline]
    pub fn after(&self, distance: usize) -> usize {
        self.wrap(self.rank + distance)
    }

    #[inline]
    pub fn before(&self, distance: usize) -> usize {
        self.after(self.size - distance)
    }

    /// The remainder of a rank below twice the size, without the cost of a division.
    #[inline]
    pub fn wrap(&self, rank: usize) -> usize {
        if rank >= self.size { rank - self.size } else { rank }
    }

    /// The powers of two below the size.
    #[inline]
    pub fn doublings(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        (0..self.size.next_power_of_two().ilog2()).map(|step| 1 << step)
    }

    #[inline]
    pub async fn send(&self, to: usize, buffer: &Buffer) {
        self.finish_send(self.start_send(to, buffer)).await;
    }

    #[inline]
    pub async fn receive(&self, from: usize, buffer: &Buffer) {
        // A task must not poll, and the library's own blocking collectives may be running in one.
        let polled = if self.coll.form == Form::Blocking && self.coll.call != Call::Internal {
            let (peer, pattern) = self.incoming(from);
            self.engine().try_receive(Some(peer), pattern, buffer)
        } else {
            None
        };
        let outcome = match polled {
            Some(status) => Ok(status),
            None => self.start_receive(from, buffer).await,
        };
        self.record(outcome, buffer.len());
    }

    /// Sends and receives at once.
    #[inline]
    pub async fn exchange(&self, to: usize, outgoing: &Buffer, from: usize, incoming: &Buffer) {
        let send = self.start_send(to, outgoing);
        self.receive(from, incoming).await;
        self.finish_send(send).await;
    }

    /// Gives nothing if the send is already complete.
    #[inline(always)]
    pub fn start_send(&self, to: usize, buffer: &Buffer) -> Option<Pending<'a>> {
        let envelope = Envelope { context: self.coll.context, source: self.coll.team.rank as i32, tag: self.tag };
        let id = self.engine().start_send(self.group.peer(self.member(to)), envelope, buffer, Mode::Standard);
        (id != RequestId::DONE).then(|| self.engine().pending(id))
    }

    #[inline]
    pub async fn finish_send(&self, send: Option<Pending<'_>>) {
        if let Some(send) = send {
            self.record(send.await, 0);
        }
    }

    pub fn start_receive(&self, from: usize, buffer: &Buffer) -> Pending<'a> {
        let (peer, pattern) = self.incoming(from);
        self.engine().pending(self.engine().start_receive(Some(peer), pattern, buffer.clone()))
    }

    pub fn start_reducing_receive(&self, from: usize, buffer: Buffer, reduction: ReduceOnReceive) -> Pending<'a> {
        let (peer, pattern) = self.incoming(from);
        let id = self.engine().protocol().start_receive(Some(peer), pattern, buffer, Some(Box::new(reduction)));
        self.engine().pending(id)
    }

    #[inline]
    pub fn incoming(&self, from: usize) -> (Peer, Envelope) {
        let source = self.member(from);
        (self.group.peer(source), Envelope { context: self.coll.context, source: source as i32, tag: self.tag })
    }

    /// Our message to ourselves.
    #[inline]
    pub fn copy(&self, from: &Buffer, to: &Buffer) {
        let (len, room) = (from.len(), to.len());
        if len > room {
            self.coll.record(error!(ERR_TRUNCATE, "this rank sends itself {len} bytes, but the buffer holds {room}"));
        }
        to.copy_from(from);
    }

    /// Records what went wrong with a message that should have had this many bytes.
    #[inline]
    pub fn record(&self, outcome: Result<Status>, expected: usize) {
        match outcome {
            Ok(status) if status.bytes < expected => self.check_length(status, expected),
            Ok(_) => {}
            Err(error) => self.coll.record(error),
        }
    }

    /// Programs do gather into blocks that are too large, and it does no harm. Here it would leave a wrong value.
    #[cold]
    pub fn check_length(&self, Status { source, bytes, .. }: Status, expected: usize) {
        use Call::*;
        let is_whole =
            matches!(self.coll.call, Bcast | Reduce | Allreduce | ReduceScatter | ReduceScatterBlock | Scan | Exscan);
        if is_whole || bytes > expected {
            let class = if bytes > expected { mpi::ERR_TRUNCATE } else { mpi::ERR_COUNT };
            let text = format_args!("rank {source} sent {bytes} bytes, but this rank's count asks for {expected}");
            self.coll.record(Error::new(class, text));
        }
    }
}

/// Messages in flight together.
#[derive(Default)]
pub struct Batch<'a>(SmallVec<[Pending<'a>; 2]>);

impl<'a> Batch<'a> {
    #[inline]
    pub fn send(&mut self, group: &Subgroup<'a>, to: usize, buffer: &Buffer) {
        if let Some(send) = group.start_send(to, buffer) {
            self.0.push(send);
        }
    }

    #[inline]
    pub fn receive(&mut self, group: &Subgroup<'a>, from: usize, buffer: &Buffer) {
        self.0.push(group.start_receive(from, buffer));
    }

    #[inline(always)]
    pub async fn wait(&mut self, group: &Subgroup<'a>) {
        while let Some(pending) = self.0.pop() {
            group.record(pending.await, 0);
        }
    }
}
