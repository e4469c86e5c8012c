//! The collectives that combine data.
//!
//! The unsafe functions take buffers that must stay valid until the operation completes.
#![allow(unsafe_code, clippy::missing_safety_doc)]

use std::rc::Rc;

use super::collective_forms::{Counts, Role, collective, total};
use crate::base::args::Buf;
use crate::base::{Result, mpi};
use crate::coll::{Operands, Reduction};
use crate::comm::Comm;
use crate::datatype::Datatype;
use crate::op::Op;
use crate::runtime::Runtime;
use crate::{ensure, error};

type Type<'a> = &'a Rc<Datatype>;

collective! { reduce: Reduce(
    sendbuf: Buf, recvbuf: Buf, count: Result<usize>, datatype: Result<Rc<Datatype>>, op: Result<Rc<Op>>, root: i32
) |rt, comm| {
    let (role, mut part) = (Role::of(root, comm)?, None);
    if role.is_root || role.is_leaf {
        let (count, how) = (count?, reduction(rt, &op?, &datatype?)?);
        let (send, receive) = match (role.is_leaf, role.is_root) {
            (true, true) => buffers(rt, &how, sendbuf, count, recvbuf, count, comm)?,
            (true, false) => (how.operands(sendbuf.address("sendbuf")?, count)?, Operands::NONE),
            (false, _) => (Operands::NONE, how.operands(recvbuf.address("recvbuf")?, count)?),
        };
        part = Some((how, send, receive));
    }
    async move |round: &Round| match &part {
        Some((how, send, receive)) => round.reduce(how, *send, *receive, root).await,
        None => Ok(()),
    }
}}

collective! { allreduce: Allreduce(sendbuf: Buf, recvbuf: Buf, count: usize, datatype: Type, op: &Rc<Op>) |rt, comm| {
    let how = reduction(rt, op, datatype)?;
    let (send, receive) = buffers(rt, &how, sendbuf, count, recvbuf, count, comm)?;
    async move |round: &Round| round.allreduce(&how, send, receive).await
}}

collective! { reduce_scatter_block: ReduceScatterBlock(
    sendbuf: Buf, recvbuf: Buf, count: usize, datatype: Type, op: &Rc<Op>
) |rt, comm| {
    let how = reduction(rt, op, datatype)?;
    let (send, receive) = buffers(rt, &how, sendbuf, total(count, comm.size())?, recvbuf, count, comm)?;
    async move |round: &Round| round.reduce_scatter(&how, send, receive, &|rank| rank * count..(rank + 1) * count).await
}}

collective! { reduce_scatter: ReduceScatter(
    sendbuf: Buf, recvbuf: Buf, recvcounts: Counts, datatype: Type, op: &Rc<Op>
) |rt, comm| {
    let (how, counts) = (reduction(rt, op, datatype)?, recvcounts.read(comm.size())?);
    let mut starts = vec![0usize];
    for (rank, &count) in counts.iter().enumerate() {
        starts.push(starts[rank].checked_add(count).ok_or_else(|| error!(ERR_COUNT, "recvcounts add up to too many"))?);
    }
    let (send, receive) = buffers(rt, &how, sendbuf, starts[comm.size()], recvbuf, counts[comm.rank as usize], comm)?;
    async move |round: &Round| round.reduce_scatter(&how, send, receive, &|rank| starts[rank]..starts[rank + 1]).await
}}

collective! { scan: Scan(sendbuf: Buf, recvbuf: Buf, count: usize, datatype: Type, op: &Rc<Op>) |rt, comm| {
    let how = prefix_reduction(rt, op, datatype, comm)?;
    let (send, receive) = buffers(rt, &how, sendbuf, count, recvbuf, count, comm)?;
    async move |round: &Round| round.scan(&how, send, receive).await
}}

collective! { exscan: Exscan(sendbuf: Buf, recvbuf: Buf, count: usize, datatype: Type, op: &Rc<Op>) |rt, comm| {
    let how = prefix_reduction(rt, op, datatype, comm)?;
    // Rank 0 receives nothing, but must refuse one buffer for both along with the others, or it would go on alone.
    let recvcount = if comm.rank == 0 && sendbuf != recvbuf { 0 } else { count };
    let (send, receive) = buffers(rt, &how, sendbuf, count, recvbuf, recvcount, comm)?;
    async move |round: &Round| round.exscan(&how, send, receive).await
}}

/// A lenient ABI takes `MPI_BYTE` for an unsigned integer.
#[inline(always)]
pub(super) fn reduction(rt: &Runtime, op: &Rc<Op>, datatype: Type) -> Result<Reduction> {
    let is_number = rt.call.get().is_lenient && datatype.predefined() == Some(mpi::BYTE) && op.function().is_none();
    Reduction::new(op.clone(), if is_number { rt.datatypes.get(mpi::UINT8_T)? } else { datatype.clone() })
}

fn prefix_reduction(rt: &Runtime, op: &Rc<Op>, datatype: Type, comm: &Comm) -> Result<Reduction> {
    ensure!(!comm.is_inter(), ERR_COMM, "{comm} is an intercommunicator, on which the standard defines no scan");
    reduction(rt, op, datatype)
}

/// What we give and what we get. In place, both begin at `recvbuf`.
#[inline(always)]
unsafe fn buffers(
    rt: &Runtime,
    how: &Reduction,
    sendbuf: Buf,
    sendcount: usize,
    recvbuf: Buf,
    recvcount: usize,
    comm: &Comm,
) -> Result<(Operands, Operands)> {
    let receive = recvbuf.address("recvbuf")?;
    let send = if sendbuf == Buf::InPlace && !comm.is_inter() { receive } else { sendbuf.address("sendbuf")? };
    // SAFETY: the module's contract.
    let operands = unsafe { (how.operands(send, sendcount)?, how.operands(receive, recvcount)?) };
    let is_apart = sendbuf != recvbuf || how.bytes(operands.1) == 0 || (rt.call.get().is_lenient && !comm.is_inter());
    ensure!(is_apart, ERR_BUFFER, "sendbuf and recvbuf are the same: pass MPI_IN_PLACE as sendbuf for that");
    Ok(operands)
}
