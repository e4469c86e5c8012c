//! Any collective in the checking mode. Its arguments come by the standard's names, from which their meaning follows.

use std::rc::Rc;

use crate::api::collective_forms::{Counts, Displacements, Role, Type, even, mixed, varying};
use crate::base::args::{Array, Buf};
use crate::base::{Result, mpi};
use crate::coll::{Blocks, Call, Form};
use crate::comm::Comm;
use crate::datatype::{Buffer, Datatype};
use crate::diagnose::{Block, Loan, Terms};
use crate::op::Op;
use crate::runtime::Runtime;

pub enum Value<'a> {
    Buffer(Buf),
    Root(i32),
    Count(usize),
    Counts(Counts<'a>),
    Displacements(Displacements<'a>),
    Type(Rc<Datatype>),
    Types(&'a dyn Array<Type>),
    Op(String),
    /// It is invalid, and so was not significant.
    Ignored,
}

pub trait Argument {
    fn value(&self, _: &Runtime) -> Value<'_>;
}

macro_rules! arguments {
    ($($type:ty => |$it:ident, $rt:pat_param| $value:expr;)*) => {
        $(impl Argument for $type {
            fn value(&self, $rt: &Runtime) -> Value<'_> {
                let $it = self;
                $value
            }
        })*
    };
}

arguments! {
    Buf => |it, _| Value::Buffer(*it);
    *mut u8 => |it, _| Value::Buffer(Buf::At(*it));
    i32 => |it, _| Value::Root(*it);
    usize => |it, _| Value::Count(*it);
    Counts<'_> => |it, _| Value::Counts(*it);
    Displacements<'_> => |it, _| Value::Displacements(*it);
    Rc<Datatype> => |it, _| Value::Type(it.clone());
    Type => |it, rt| rt.datatypes.get(*it).map_or(Value::Ignored, Value::Type);
    &dyn Array<Type> => |it, _| Value::Types(*it);
    Rc<Op> => |it, _| Value::Op(it.to_string());
}

impl<T: Argument> Argument for Result<T> {
    fn value(&self, rt: &Runtime) -> Value<'_> {
        self.as_ref().map_or(Value::Ignored, |value| value.value(rt))
    }
}

/// The names that one side's buffer, counts, displacements and types go by.
type Names = [&'static [&'static str]; 4];

const SEND: Names = [
    &["sendbuf", "buffer"],
    &["sendcount", "sendcounts", "count", "recvcounts"],
    &["sdispls", "displs"],
    &["sendtype", "sendtypes", "datatype"],
];
const RECEIVE: Names = [
    &["recvbuf", "buffer"],
    &["recvcount", "recvcounts", "count"],
    &["rdispls", "displs"],
    &["recvtype", "recvtypes", "datatype"],
];

struct Arguments<'a>(&'a Runtime, &'a Comm, &'a [(&'a str, Value<'a>)]);

/// What a member sends or receives.
#[derive(Clone)]
struct Side {
    blocks: Blocks,
    /// One for each block, or one for all.
    types: Vec<Rc<Datatype>>,
}

/// Compares valid arguments with those of the other members, and gives the buffers that the collective borrows.
#[cold]
pub unsafe fn inspect(
    rt: &Runtime,
    comm: &Comm,
    call: Call,
    form: Form,
    values: &[(&str, Value)],
) -> Result<Vec<Loan>> {
    use Call::*;
    let (arguments, own) = (Arguments(rt, comm, values), comm.rank as usize);
    let root = if let Value::Root(root) = arguments.get(&["root"]) { Some(*root) } else { None };
    let (destinations, sources, is_cartesian) = partners(comm, call, root)?;
    let sends_many = matches!(call, Scatter | Scatterv | ReduceScatter | ReduceScatterBlock) || is_alltoall(call);
    let gathers = matches!(call, Gather | Gatherv | Allgather | Allgatherv | NeighborAllgather | NeighborAllgatherv);
    // SAFETY: as for the unchecked call.
    let (send, receive) = unsafe {
        let sent = if matches!(call, ReduceScatter | ReduceScatterBlock) { comm.size() } else { destinations.len() };
        let receives = !sources.is_empty() && (call != Exscan || own > 0);
        (
            arguments.side(SEND, !destinations.is_empty(), sends_many.then_some(sent))?,
            arguments.side(RECEIVE, receives, (gathers || is_alltoall(call)).then_some(sources.len()))?,
        )
    };
    let is_bcast_root = call == Bcast && send.is_some();
    let loans =
        [send.as_ref().map(|it| it.loan(false)), receive.as_ref().filter(|_| !is_bcast_root).map(|it| it.loan(true))];
    let loans: Vec<_> = loans.into_iter().flatten().collect();

    // In place, our own block stands in for the side that is missing.
    let in_place =
        |other: &Option<Side>| other.as_ref().map(|it| if is_alltoall(call) { it.clone() } else { it.only(own) });
    let (send, receive) = match call {
        _ if comm.is_inter() => (send, receive),
        // SAFETY: in place, `recvbuf` holds all the blocks.
        ReduceScatter if send.is_none() => (unsafe { arguments.side(RECEIVE, true, Some(comm.size()))? }, receive),
        _ => (send.clone().or_else(|| in_place(&receive)), receive.or_else(|| in_place(&send))),
    };
    let mut terms = Terms { root: root.and_then(|root| common_root(comm, root)), ..Terms::default() };
    if let (Value::Op(op), true) = (arguments.get(&["op"]), root != Some(mpi::PROC_NULL)) {
        terms.op = Some(op.clone());
    }
    let is_even = !values.iter().any(|(_, value)| matches!(value, Value::Counts(_)));
    if is_even && !comm.is_inter() && !is_neighborhood(call) {
        terms.blocks = [send, receive].iter().flatten().map(|side| side.block(0)).collect();
    } else if !(comm.is_inter() && matches!(call, ReduceScatter | ReduceScatterBlock)) {
        // On a grid, what is sent downwards arrives from above.
        let pairs = |side: Option<Side>, ranks: &[i32], flip: bool| -> Vec<_> {
            let indices = (0..ranks.len()).map(|index| index ^ usize::from(flip)).filter(|&index| ranks[index] >= 0);
            indices.filter_map(|index| Some((ranks[index] as usize, side.as_ref()?.block(index)))).collect()
        };
        (terms.sends, terms.receives) = (pairs(send, &destinations, false), pairs(receive, &sources, is_cartesian));
    }
    if form == Form::Blocking {
        rt.checker().lend(&loans, &[]);
    }
    rt.checker().compare(comm, call, form, terms);
    Ok(if loans.is_empty() { vec![Loan::nothing()] } else { loans })
}

fn is_alltoall(call: Call) -> bool {
    use Call::*;
    matches!(call, Alltoall | Alltoallv | Alltoallw | NeighborAlltoall | NeighborAlltoallv | NeighborAlltoallw)
}

fn is_neighborhood(call: Call) -> bool {
    use Call::*;
    matches!(call, NeighborAllgather | NeighborAllgatherv | NeighborAlltoall | NeighborAlltoallv | NeighborAlltoallw)
}

/// Whom our data goes to and comes from, and whether they are the neighbours on a grid.
fn partners(comm: &Comm, call: Call, root: Option<i32>) -> Result<(Vec<i32>, Vec<i32>, bool)> {
    if is_neighborhood(call) {
        return comm.neighbors().map(|it| (it.destinations.clone(), it.sources.clone(), it.cartesian));
    }
    let all = |is_so: bool| if is_so { (0..comm.peers.len() as i32).collect() } else { Vec::new() };
    let Some(root) = root else { return Ok((all(call != Call::Barrier), all(call != Call::Barrier), false)) };
    let role = Role::of(root, comm)?;
    let (leaves, root) = (all(role.is_root), role.is_leaf.then_some(root).into_iter().collect());
    let is_outward = matches!(call, Call::Bcast | Call::Scatter | Call::Scatterv);
    Ok(if is_outward { (leaves, root, false) } else { (root, leaves, false) })
}

/// The root as both groups of an intercommunicator can name it: by its rank in its own.
fn common_root(comm: &Comm, root: i32) -> Option<i32> {
    if root == mpi::ROOT { Some(comm.rank) } else { (root >= 0).then_some(root) }
}

impl Arguments<'_> {
    /// The first of these that the call has.
    fn get(&self, names: &[&str]) -> &Value<'_> {
        let find = |wanted: &&str| self.2.iter().find(|(name, _)| name == wanted);
        names.iter().find_map(find).map_or(&Value::Ignored, |(_, value)| value)
    }

    /// None if it is in place or not significant. It has `many` blocks, or one for all.
    unsafe fn side(&self, names: Names, is_significant: bool, many: Option<usize>) -> Result<Option<Side>> {
        let (Self(rt, comm, _), [buffer, counts, displacements, types]) = (self, names.map(|names| self.get(names)));
        let (&Value::Buffer(Buf::At(address)), true) = (buffer, is_significant) else { return Ok(None) };
        // SAFETY: the caller's promise.
        let blocks = unsafe {
            match (counts, displacements, types, many) {
                (Value::Count(count), _, Value::Type(it), None) => Blocks::Same(Buffer::new(address, *count, it)?),
                (Value::Count(count), _, Value::Type(it), Some(many)) => even(address, *count, it, many)?,
                (Value::Counts(counts), Value::Displacements(at), Value::Type(it), Some(many)) => {
                    varying(address, *counts, *at, it, many)?
                }
                (Value::Counts(counts), Value::Displacements(at), Value::Types(types), Some(many)) => {
                    mixed(rt, address, *counts, *at, *types, many)?
                }
                // Only MPI_Reduce_scatter has counts without displacements.
                (Value::Counts(counts), _, Value::Type(it), _) => match (counts.read(comm.size())?, many) {
                    (counts, None) => Blocks::Same(Buffer::new(address, counts[comm.rank as usize], it)?),
                    (counts, Some(_)) => {
                        let whole = Buffer::new(address, counts.iter().sum(), it)?;
                        Blocks::cut(&whole, counts.iter().map(|count| count * it.size()))
                    }
                },
                _ => return Ok(None),
            }
        };
        let of_empty_block = |_| Datatype::of(mpi::BYTE);
        let types = match types {
            Value::Types(types) => {
                let handles = types.read(many.unwrap_or(0))?.into_iter();
                handles.map(|handle| rt.datatypes.get(handle).unwrap_or_else(of_empty_block)).collect()
            }
            Value::Type(datatype) => vec![datatype.clone()],
            _ => Vec::new(),
        };
        Ok(Some(Side { blocks, types }))
    }
}

impl Side {
    fn datatype(&self, index: usize) -> &Rc<Datatype> {
        self.types.get(index).unwrap_or(&self.types[0])
    }

    fn block(&self, index: usize) -> Block {
        Block::new(self.datatype(index), self.blocks.get(index).len())
    }

    fn only(&self, index: usize) -> Self {
        Self { blocks: Blocks::Same(self.blocks.get(index)), types: vec![self.datatype(index).clone()] }
    }

    fn loan(&self, is_written: bool) -> Loan {
        let pieces = match &self.blocks {
            Blocks::Even(whole, _) | Blocks::Same(whole) => std::slice::from_ref(whole),
            Blocks::Listed(blocks) => blocks,
        };
        Loan { pieces: pieces.iter().cloned().collect(), is_written }
    }
}
