//! The collectives that move data without combining it.
//!
//! The unsafe functions take buffers that must stay valid until the operation completes.
#![allow(unsafe_code, clippy::missing_safety_doc)]

use std::rc::Rc;

use super::collective_forms::{Counts, Displacements, Role, Type, collective, even, mixed, varying};
use crate::base::Result;
use crate::base::args::{Array, Buf};
use crate::coll::Blocks;
use crate::comm::Comm;
use crate::datatype::{Buffer, Datatype};
use crate::ensure;
use crate::runtime::Runtime;

type Count = Result<usize>;

collective! { barrier: Barrier() |rt, comm| {
    async |round: &Round| round.barrier().await
}}

collective! { bcast: Bcast(buffer: *mut u8, count: Count, datatype: Result<Rc<Datatype>>, root: i32) |rt, comm| {
    let role = Role::of(root, comm)?;
    let buffer = if role.is_root || role.is_leaf { Buffer::new(buffer, count?, &*datatype?)? } else { Buffer::EMPTY };
    async move |round: &Round| round.bcast(&buffer, root).await
}}

collective! { gather: Gather(
    sendbuf: Buf, sendcount: Count, sendtype: Type, recvbuf: Buf, recvcount: Count, recvtype: Type, root: i32
) |rt, comm| {
    let all = || even(recvbuf.address("recvbuf")?, recvcount?, &*rt.datatypes.get(recvtype)?, comm.peers.len());
    let (send, receive) = rooted(rt, ("sendbuf", sendbuf, sendcount, sendtype), all, root, comm)?;
    async move |round: &Round| round.gather(send.as_ref(), &receive, root).await
}}

collective! { gatherv: Gatherv(
    sendbuf: Buf, sendcount: Count, sendtype: Type,
    recvbuf: Buf, recvcounts: Counts, displs: Displacements, recvtype: Type, root: i32
) |rt, comm| {
    let members = comm.peers.len();
    let all = || varying(recvbuf.address("recvbuf")?, recvcounts, displs, &*rt.datatypes.get(recvtype)?, members);
    let (send, receive) = rooted(rt, ("sendbuf", sendbuf, sendcount, sendtype), all, root, comm)?;
    async move |round: &Round| round.gatherv(send.as_ref(), &receive, root).await
}}

collective! { scatter: Scatter(
    sendbuf: Buf, sendcount: Count, sendtype: Type, recvbuf: Buf, recvcount: Count, recvtype: Type, root: i32
) |rt, comm| {
    let all = || even(sendbuf.address("sendbuf")?, sendcount?, &*rt.datatypes.get(sendtype)?, comm.peers.len());
    let (receive, send) = rooted(rt, ("recvbuf", recvbuf, recvcount, recvtype), all, root, comm)?;
    async move |round: &Round| round.scatter(&send, receive.as_ref(), root).await
}}

collective! { scatterv: Scatterv(
    sendbuf: Buf, sendcounts: Counts, displs: Displacements, sendtype: Type,
    recvbuf: Buf, recvcount: Count, recvtype: Type, root: i32
) |rt, comm| {
    let members = comm.peers.len();
    let all = || varying(sendbuf.address("sendbuf")?, sendcounts, displs, &*rt.datatypes.get(sendtype)?, members);
    let (receive, send) = rooted(rt, ("recvbuf", recvbuf, recvcount, recvtype), all, root, comm)?;
    async move |round: &Round| round.scatterv(&send, receive.as_ref(), root).await
}}

collective! { allgather: Allgather(
    sendbuf: Buf, sendcount: Count, sendtype: Type, recvbuf: Buf, recvcount: Count, recvtype: Type
) |rt, comm| {
    let receive = even(recvbuf.address("recvbuf")?, recvcount?, &*rt.datatypes.get(recvtype)?, comm.peers.len())?;
    let send = own_block(rt, ("sendbuf", sendbuf, sendcount, sendtype), Some(&receive), comm)?;
    async move |round: &Round| round.allgather(send.as_ref(), &receive).await
}}

collective! { allgatherv: Allgatherv(
    sendbuf: Buf, sendcount: Count, sendtype: Type,
    recvbuf: Buf, recvcounts: Counts, displs: Displacements, recvtype: Type
) |rt, comm| {
    let members = comm.peers.len();
    let receive = varying(recvbuf.address("recvbuf")?, recvcounts, displs, &*rt.datatypes.get(recvtype)?, members)?;
    let send = own_block(rt, ("sendbuf", sendbuf, sendcount, sendtype), Some(&receive), comm)?;
    async move |round: &Round| round.allgather(send.as_ref(), &receive).await
}}

collective! { alltoall: Alltoall(
    sendbuf: Buf, sendcount: Count, sendtype: Type, recvbuf: Buf, recvcount: Count, recvtype: Type
) |rt, comm| {
    let members = comm.peers.len();
    let receive = even(recvbuf.address("recvbuf")?, recvcount?, &*rt.datatypes.get(recvtype)?, members)?;
    let send = outgoing(sendbuf, |at| even(at, sendcount?, &*rt.datatypes.get(sendtype)?, members), &receive, comm)?;
    async move |round: &Round| round.alltoall(send.as_ref(), &receive).await
}}

collective! { alltoallv: Alltoallv(
    sendbuf: Buf, sendcounts: Counts, sdispls: Displacements, sendtype: Type,
    recvbuf: Buf, recvcounts: Counts, rdispls: Displacements, recvtype: Type
) |rt, comm| {
    let members = comm.peers.len();
    let receive = varying(recvbuf.address("recvbuf")?, recvcounts, rdispls, &*rt.datatypes.get(recvtype)?, members)?;
    let blocks = |at| varying(at, sendcounts, sdispls, &*rt.datatypes.get(sendtype)?, members);
    let send = outgoing(sendbuf, blocks, &receive, comm)?;
    async move |round: &Round| round.alltoallv(send.as_ref(), &receive).await
}}

collective! { alltoallw: Alltoallw(
    sendbuf: Buf, sendcounts: Counts, sdispls: Displacements, sendtypes: &dyn Array<Type>,
    recvbuf: Buf, recvcounts: Counts, rdispls: Displacements, recvtypes: &dyn Array<Type>
) |rt, comm| {
    let members = comm.peers.len();
    let receive = mixed(rt, recvbuf.address("recvbuf")?, recvcounts, rdispls, recvtypes, members)?;
    let send = outgoing(sendbuf, |at| mixed(rt, at, sendcounts, sdispls, sendtypes, members), &receive, comm)?;
    async move |round: &Round| round.alltoallv(send.as_ref(), &receive).await
}}

/// The name of a buffer of one block, and the arguments that describe it.
type Single = (&'static str, Buf, Count, Type);

/// Our own block and the root's blocks, where they are significant.
#[inline]
unsafe fn rooted(
    rt: &Runtime,
    own: Single,
    all: impl FnOnce() -> Result<Blocks>,
    root: i32,
    comm: &Comm,
) -> Result<(Option<Buffer>, Blocks)> {
    let role = Role::of(root, comm)?;
    let all = role.is_root.then(all).transpose()?;
    // SAFETY: the module's contract.
    let own = if role.is_leaf { unsafe { own_block(rt, own, all.as_ref(), comm)? } } else { None };
    Ok((own, all.unwrap_or(Blocks::NONE)))
}

/// Our own block, or nothing if it is in place among `all`.
#[inline]
unsafe fn own_block(rt: &Runtime, own: Single, all: Option<&Blocks>, comm: &Comm) -> Result<Option<Buffer>> {
    let ((name, buf, count, datatype), all) = (own, all.filter(|_| !comm.is_inter()));
    if buf == Buf::InPlace && all.is_some() {
        return Ok(None);
    }
    // SAFETY: the module's contract.
    let block = unsafe { Buffer::new(buf.address(name)?, count?, &*rt.datatypes.get(datatype)?)? };
    let Some(all) = all else { return Ok(Some(block)) };
    match check_apart(&block, &all.get(comm.rank as usize)) {
        outcome if !rt.call.get().is_lenient => outcome.map(|()| Some(block)),
        Err(_) => Ok(None),
        // One address for both buffers is in place only on rank 0, which cannot tell that the others are wrong.
        Ok(()) => check_apart(&block, &all.get(0)).map(|()| Some(block)),
    }
}

/// The blocks that an alltoall sends, or nothing if they are in place.
#[inline]
fn outgoing(
    sendbuf: Buf,
    blocks: impl FnOnce(*mut u8) -> Result<Blocks>,
    receive: &Blocks,
    comm: &Comm,
) -> Result<Option<Blocks>> {
    if sendbuf == Buf::InPlace && !comm.is_inter() {
        return Ok(None);
    }
    let send = blocks(sendbuf.address("sendbuf")?)?;
    if !comm.is_inter() {
        check_apart(&send.get(comm.rank as usize), &receive.get(comm.rank as usize))?;
    }
    Ok(Some(send))
}

#[inline]
fn check_apart(one: &Buffer, other: &Buffer) -> Result {
    let is_same = one.contiguous().is_some() && one.contiguous() == other.contiguous();
    ensure!(
        !is_same || one.is_empty() || other.is_empty(),
        ERR_BUFFER,
        "this rank's block is at the same address in sendbuf and recvbuf: use MPI_IN_PLACE for that"
    );
    Ok(())
}
