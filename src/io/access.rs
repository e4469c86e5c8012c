//! Data accesses. Each is prepared in the call, which moves the file pointer, and is then one future in every form.
#![allow(unsafe_code)]

use std::rc::Rc;

use super::descriptor::{Batch, Piece};
use super::view::Place;
use super::{Direction, File, View, agree, natural};
use crate::base::{Result, Status};
use crate::coll::Round;
use crate::datatype::{Buffer, Datatype, Lease};
use crate::engine::RequestId;
use crate::{ensure, error};

/// The most pieces that are listed at a time.
const PIECES_PER_BATCH: usize = 1 << 14;

#[derive(Clone, Copy)]
pub enum Position {
    Explicit(i64),
    Individual,
    Shared,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    Independent,
    Collective,
}

/// What the program asks to have moved.
pub struct Access {
    pub direction: Direction,
    /// The argument from which `buffer` was made.
    pub address: *mut u8,
    pub datatype: Rc<Datatype>,
    pub count: usize,
    pub buffer: Buffer,
}

/// An access that has its place in the file.
pub struct Transfer {
    pub(super) file: Rc<File>,
    pub(super) access: Access,
    pub(super) place: Place,
    pub(super) is_atomic: bool,
    view: Rc<View>,
    round: Option<Round>,
    in_background: bool,
}

impl File {
    pub fn prepare(self: &Rc<Self>, access: Access, position: Position, company: Company) -> Result<Transfer> {
        self.permit(access.direction)?;
        let view = self.view();
        let len = view.representation.len(&self.team.engine, &access.datatype, access.count)?;
        let distance = view.etypes(len)?;
        let start = match (position, company) {
            (Position::Explicit(offset), _) => self.require_random_access().and_then(|()| natural("offset", offset))?,
            (Position::Individual, _) => self.position()?,
            (Position::Shared, Company::Independent) => self.shared.advance(distance)?,
            (Position::Shared, Company::Collective) => self.shared.advance_in_order(distance)?,
        };
        let place = view.place(start, len)?;
        ensure!(
            place.len == len || access.direction == Direction::Read,
            ERR_TYPE,
            "the view's filetype is empty, so {len} bytes cannot be written to {}",
            self.descriptor
        );
        if let Position::Individual = position {
            self.pointer.set(start + distance);
        }
        let round = (company == Company::Collective).then(|| self.team.internal());
        Ok(Transfer {
            file: self.clone(),
            access,
            place,
            is_atomic: self.is_atomic(),
            view,
            round,
            in_background: false,
        })
    }

    pub fn begin_split(&self, transfer: impl FnOnce() -> Result<Transfer>) -> Result {
        let name = &self.descriptor;
        ensure!(self.split.get().is_none(), ERR_IO, "a split collective on {name} has begun, and must end first");
        self.split.set(Some(transfer()?.start()));
        Ok(())
    }

    pub fn end_split(&self) -> Result<Status> {
        let begun =
            self.split.take().ok_or_else(|| error!(ERR_IO, "no split collective on {} has begun", self.descriptor));
        self.team.engine.wait(begun?).result()
    }
}

impl Transfer {
    /// The blocking form.
    pub fn finish(self) -> Result<Status> {
        self.file.team.engine.block_on(self.run())
    }

    /// The nonblocking form.
    pub fn start(mut self) -> RequestId {
        self.in_background = true;
        self.file.pending.update(|count| count + 1);
        self.file.team.engine.clone().spawn(async move {
            let outcome = self.run().await;
            self.file.pending.update(|count| count - 1);
            outcome
        })
    }

    /// A member of a collective that fails still plays its part, with no data of its own.
    async fn run(&self) -> Result<Status> {
        let converted = self.export().await;
        let data = converted.as_ref().map_err(Clone::clone);
        let data = data.map(|converted| converted.as_ref().map_or_else(|| self.access.buffer.clone(), Lease::buffer));
        let moved = match &self.round {
            Some(round) => self.collectively(round, data).await,
            None => self.independently(&data?).await,
        };
        let bytes = match (moved, &converted) {
            (Ok(len), Ok(Some(converted))) if self.access.direction == Direction::Read => {
                self.convert(converted, len).await
            }
            (Ok(_), Ok(Some(_))) => Ok(self.access.buffer.len()),
            (moved, _) => moved,
        };
        let bytes = match &self.round {
            Some(round) => agree(round, bytes).await?,
            None => bytes?,
        };
        Ok(Status { bytes, ..Status::EMPTY })
    }

    /// Room for the data in the file's representation, if that is not the program's. For a write it is filled.
    async fn export(&self) -> Result<Option<Lease<'_>>> {
        if !self.view.representation.converts(self.access.direction) {
            return Ok(None);
        }
        let converted = self.file.team.engine.spare.lease(self.place.len)?;
        if self.access.direction == Direction::Write {
            self.convert(&converted, self.place.len).await?;
        }
        Ok(Some(converted))
    }

    async fn convert(&self, converted: &Lease<'_>, len: usize) -> Result<usize> {
        // SAFETY: the lease is as long as the place, and no more than that is moved.
        unsafe { self.view.representation.convert(&self.file.team.engine, &self.access, converted.address(), len) }
            .await
    }

    /// Moves the data in batches, through a buffer if it is scattered in memory. An atomic access is one batch.
    pub(super) async fn independently(&self, data: &Buffer) -> Result<usize> {
        let (direction, len) = (self.access.direction, self.place.len);
        let is_staged = data.contiguous().is_none();
        let most_bytes = if is_staged && !self.is_atomic { len.min(self.file.hints.get().buffer_size) } else { len };
        let most_pieces = if self.is_atomic { usize::MAX } else { PIECES_PER_BATCH };
        let stage = is_staged.then(|| self.file.team.engine.spare.lease(most_bytes)).transpose()?;
        let (mut runs, mut done) = (self.place.runs(), 0);
        while done < len {
            let memory = stage.as_ref().map_or_else(|| data.slice(done, len - done), Lease::buffer);
            let start = memory.contiguous().expect("scattered data is staged");
            let (mut pieces, mut wanted) = (Vec::new(), 0);
            while pieces.len() < most_pieces
                && let Some((offset, len)) = runs.take(most_bytes - wanted)
            {
                pieces
                    .try_reserve(1)
                    .map_err(|_| error!(ERR_NO_MEM, "there is no memory to list an access's pieces"))?;
                pieces.push(Piece { offset, address: start.wrapping_add(wanted), len });
                wanted += len;
            }
            if is_staged && direction == Direction::Write {
                memory.copy_from(&data.slice(done, wanted));
            }
            let moved = self.run_batch(pieces).await?;
            if is_staged && direction == Direction::Read {
                data.slice(done, moved).copy_from(&memory);
            }
            done += moved;
            if moved < wanted {
                break;
            }
        }
        Ok(done)
    }

    pub(super) async fn run_batch(&self, pieces: Vec<Piece>) -> Result<usize> {
        let (file, batch) = (&self.file, Batch { direction: self.access.direction, pieces, is_atomic: self.is_atomic });
        if self.in_background {
            return file.worker.run(&file.team, &file.descriptor, batch).await;
        }
        file.team.engine.unlocked(|| file.descriptor.run(&batch))
    }
}
