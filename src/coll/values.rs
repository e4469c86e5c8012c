//! Collectives over Rust values, for the library's own agreements.
//!
//! On an intercommunicator each side gets the other's values, as in the standard.
#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};

use super::{Blocks, Reduction, Round};
use crate::base::{Handle, Result, kind, mpi};
use crate::datatype::{Buffer, Datatype};
use crate::op::Op;

/// A type that the predefined operations can reduce.
pub trait Number: Pod {
    const DATATYPE: Handle<kind::Datatype>;
}

macro_rules! numbers {
    ($($type:ty: $name:ident),*) => { $(impl Number for $type { const DATATYPE: Handle<kind::Datatype> = mpi::$name; })* };
}

numbers!(i32: INT32_T, u32: UINT32_T, i64: INT64_T, u64: UINT64_T, f64: DOUBLE);

impl Round {
    /// Returns the root's value.
    pub async fn bcast_value<T: Pod>(&self, value: T, root: i32) -> Result<T> {
        let mut values = [value];
        self.bcast(&writable(&mut values), root).await?;
        Ok(values[0])
    }

    /// Returns the root's values, whose number only it need know.
    pub async fn bcast_vec<T: Pod>(&self, mut values: Vec<T>, root: i32) -> Result<Vec<T>> {
        values.resize(self.bcast_value(values.len(), root).await?, T::zeroed());
        self.bcast(&writable(&mut values), root).await?;
        Ok(values)
    }

    pub async fn allgather_value<T: Pod>(&self, value: T) -> Result<Vec<T>> {
        let mut all = vec![T::zeroed(); self.peers()];
        self.allgather(Some(&readable(&[value])), &Blocks::Even(writable(&mut all), size_of::<T>())).await?;
        Ok(all)
    }

    /// Each member may give a different number of values.
    pub async fn allgather_vec<T: Pod>(&self, values: &[T]) -> Result<Vec<Vec<T>>> {
        let (all, blocks) = room_for(self.allgather_value(values.len()).await?);
        self.allgather(Some(&readable(values)), &blocks).await?;
        Ok(all)
    }

    /// `values` has one for each member.
    pub async fn alltoall_value<T: Pod>(&self, values: &[T]) -> Result<Vec<T>> {
        let mut all = vec![T::zeroed(); self.peers()];
        let [send, receive] = [readable(values), writable(&mut all)].map(|whole| Blocks::Even(whole, size_of::<T>()));
        self.alltoall(Some(&send), &receive).await?;
        Ok(all)
    }

    /// `lists` has one for each member, of any length.
    pub async fn alltoall_vec<T: Pod>(&self, lists: &[Vec<T>]) -> Result<Vec<Vec<T>>> {
        let (all, blocks) = room_for(self.alltoall_value(&lists.iter().map(Vec::len).collect::<Vec<_>>()).await?);
        self.alltoallv(Some(&Blocks::Listed(lists.iter().map(|list| readable(list)).collect())), &blocks).await?;
        Ok(all)
    }

    /// `op` is a predefined operation, such as `mpi::MAX`.
    pub async fn allreduce_value<T: Number>(&self, value: T, op: Handle<kind::Op>) -> Result<T> {
        let mut values = [value];
        self.allreduce_slice(&mut values, op).await?;
        Ok(values[0])
    }

    pub async fn allreduce_slice<T: Number>(&self, values: &mut [T], op: Handle<kind::Op>) -> Result {
        let how = Reduction::new(Op::of(op), Datatype::of(T::DATATYPE))?;
        // SAFETY: the values are borrowed until the collective has ended.
        let operands = unsafe { how.operands(values.as_mut_ptr().cast(), values.len())? };
        self.allreduce(&how, operands, operands).await
    }
}

fn room_for<T: Pod>(lengths: Vec<usize>) -> (Vec<Vec<T>>, Blocks) {
    let mut lists: Vec<_> = lengths.into_iter().map(|len| vec![Zeroable::zeroed(); len]).collect();
    let blocks = Blocks::Listed(lists.iter_mut().map(|list| writable(list)).collect());
    (lists, blocks)
}

fn readable<T: Pod>(values: &[T]) -> Buffer {
    // SAFETY: this file only sends from it, and keeps the values until that has ended.
    unsafe { Buffer::from_bytes(values.as_ptr().cast_mut().cast(), size_of_val(values)) }
}

fn writable<T: Pod>(values: &mut [T]) -> Buffer {
    // SAFETY: this file keeps the values, untouched, until the collective has ended. Any bytes are a `T`.
    unsafe { Buffer::from_bytes(values.as_mut_ptr().cast(), size_of_val(values)) }
}
