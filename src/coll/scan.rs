//! Prefix reductions. At each step a member doubles the run of ranks, ending with itself, that it has reduced.

use super::stage::{Batch, Stage};
use super::{Operands, Reduction, Round};
use crate::base::Result;

impl Round {
    /// In place, `send` is `receive`.
    pub async fn scan(&self, how: &Reduction, send: Operands, receive: Operands) -> Result {
        prefix(&self.stage(), 0, how, send, receive).await?;
        self.finish()
    }

    /// A scan of the operands moved up by one rank. The first member's `receive` is not significant.
    pub async fn exscan(&self, how: &Reduction, send: Operands, receive: Operands) -> Result {
        let stage = self.stage();
        let room = how.temporary(&stage, if stage.rank == 0 { 0 } else { send.count })?;
        let mut batch = Batch::default();
        if stage.rank + 1 < stage.size {
            batch.send(&stage, stage.rank + 1, &how.buffer(send));
        }
        if stage.rank > 0 {
            stage.receive(stage.rank - 1, &how.buffer(room.operands)).await;
        }
        batch.wait(&stage).await;
        if stage.rank > 0 {
            prefix(&stage, 1, how, room.operands, receive).await?;
        }
        self.finish()
    }
}

/// Scans the members from `first` on.
async fn prefix(stage: &Stage<'_>, first: usize, how: &Reduction, send: Operands, out: Operands) -> Result {
    let (mut held, mut sends) = (send, Batch::default());
    for distance in stage.doublings() {
        if stage.rank + distance < stage.size {
            sends.send(stage, stage.rank + distance, &how.buffer(held));
        }
        if first + distance > stage.rank {
            continue;
        }
        if held == out && stage.rank + distance < stage.size {
            let room = how.temporary(stage, out.count)?;
            stage.receive(stage.rank - distance, &how.buffer(room.operands)).await;
            sends.wait(stage).await;
            how.combine(stage.engine(), room.operands, held, out).await;
        } else {
            how.absorb(stage, stage.rank - distance, held, out).await?;
        }
        held = out;
    }
    how.copy(held, out);
    sends.wait(stage).await;
    Ok(())
}
