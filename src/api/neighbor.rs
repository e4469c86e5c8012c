//! The neighbourhood collectives. Each is an alltoall with the neighbours that the communicator's topology lists.
//!
//! The unsafe functions take buffers that must stay valid until the operation completes.
#![allow(unsafe_code, clippy::missing_safety_doc)]

use std::rc::Rc;

use super::collective_forms::{Counts, Displacements, Type, collective, even, mixed, varying};
use crate::base::Result;
use crate::base::args::Array;
use crate::coll::{Blocks, Round};
use crate::comm::{Comm, Neighbors};
use crate::datatype::{Buffer, Datatype};
use crate::runtime::Runtime;

collective! { allgather: NeighborAllgather(
    sendbuf: *mut u8, sendcount: usize, sendtype: &Rc<Datatype>,
    recvbuf: *mut u8, recvcount: usize, recvtype: &Rc<Datatype>
) |rt, comm| {
    run(exchange(comm, |_| same(sendbuf, sendcount, sendtype), |sources| even(recvbuf, recvcount, recvtype, sources))?)
}}

collective! { allgatherv: NeighborAllgatherv(
    sendbuf: *mut u8, sendcount: usize, sendtype: &Rc<Datatype>,
    recvbuf: *mut u8, recvcounts: Counts, displs: Displacements, recvtype: &Rc<Datatype>
) |rt, comm| {
    let receive = |sources| varying(recvbuf, recvcounts, displs, recvtype, sources);
    run(exchange(comm, |_| same(sendbuf, sendcount, sendtype), receive)?)
}}

collective! { alltoall: NeighborAlltoall(
    sendbuf: *mut u8, sendcount: usize, sendtype: &Rc<Datatype>,
    recvbuf: *mut u8, recvcount: usize, recvtype: &Rc<Datatype>
) |rt, comm| {
    let send = |destinations| even(sendbuf, sendcount, sendtype, destinations);
    run(exchange(comm, send, |sources| even(recvbuf, recvcount, recvtype, sources))?)
}}

collective! { alltoallv: NeighborAlltoallv(
    sendbuf: *mut u8, sendcounts: Counts, sdispls: Displacements, sendtype: &Rc<Datatype>,
    recvbuf: *mut u8, recvcounts: Counts, rdispls: Displacements, recvtype: &Rc<Datatype>
) |rt, comm| {
    let send = |destinations| varying(sendbuf, sendcounts, sdispls, sendtype, destinations);
    run(exchange(comm, send, |sources| varying(recvbuf, recvcounts, rdispls, recvtype, sources))?)
}}

collective! { alltoallw: NeighborAlltoallw(
    sendbuf: *mut u8, sendcounts: Counts, sdispls: Displacements, sendtypes: &dyn Array<Type>,
    recvbuf: *mut u8, recvcounts: Counts, rdispls: Displacements, recvtypes: &dyn Array<Type>
) |rt, comm| {
    let send = |destinations| mixed(rt, sendbuf, sendcounts, sdispls, sendtypes, destinations);
    run(exchange(comm, send, |sources| mixed(rt, recvbuf, recvcounts, rdispls, recvtypes, sources))?)
}}

unsafe fn same(address: *mut u8, count: usize, datatype: &Datatype) -> Result<Blocks> {
    // SAFETY: the module's contract.
    unsafe { Buffer::new(address, count, datatype) }.map(Blocks::Same)
}

/// The blocks to send and to receive, with the neighbours that they are for.
type Exchange = (Blocks, Blocks, Rc<Neighbors>);

/// `send` and `receive` give the blocks for a number of neighbours. A side with none is not looked at.
fn exchange(
    comm: &Comm,
    send: impl FnOnce(usize) -> Result<Blocks>,
    receive: impl FnOnce(usize) -> Result<Blocks>,
) -> Result<Exchange> {
    let neighbors = comm.neighbors()?;
    let (outward, inward) = (neighbors.destinations.len(), neighbors.sources.len());
    let send = if outward == 0 { Blocks::NONE } else { send(outward)? };
    Ok((send, if inward == 0 { Blocks::NONE } else { receive(inward)? }, neighbors))
}

fn run((send, receive, neighbors): Exchange) -> impl AsyncFn(&Round) -> Result {
    async move |round: &Round| {
        round.neighbor_alltoall(&send, &neighbors.destinations, &receive, &neighbors.sources, neighbors.cartesian).await
    }
}
