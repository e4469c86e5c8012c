//! The collectives that making communicators needs.
#![allow(unsafe_code)]

use bytemuck::Pod;

use crate::base::Result;
use crate::coll::Team;
use crate::datatype::Buffer;
use crate::engine::Mode;
use crate::wire::Envelope;

pub async fn broadcast<T: Pod>(team: &Team, values: &mut [T], root: usize) -> Result {
    // SAFETY: the values stay borrowed until the transfers end.
    let buffer = unsafe { Buffer::from_bytes(values.as_mut_ptr().cast(), size_of_val(values)) };
    let (engine, envelope) = (&team.engine, Envelope { context: team.context, source: root as i32, tag: i32::MAX });
    if team.rank != root {
        return engine.pending(engine.start_receive(Some(team.local.peer(root)), envelope, buffer)).await.map(drop);
    }
    for rank in (0..team.local.len()).filter(|&rank| rank != root) {
        engine.pending(engine.start_send(team.local.peer(rank), envelope, &buffer, Mode::Standard)).await?;
    }
    Ok(())
}

pub async fn allgather<T: Pod>(team: &Team, own: T) -> Result<Vec<T>> {
    let mut all = vec![own; team.local.len()];
    for root in 0..all.len() {
        broadcast(team, &mut all[root..=root], root).await?;
    }
    Ok(all)
}
