//! Messages between the director and an agent on another host, over a pair of pipes that never block.
//!
//! A message is a marked line of text, because srun passes on whole lines and a login script may print its own.
//! Each end writes at least once a tick, and counts the ticks for which it hears nothing.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::VERSION;
use crate::base::{Result, Settings};
use crate::boot::line::Line;
use crate::sys::poll::{Poll, Ready, nonblocking};
use crate::{ensure, error};

const MARK: &str = "cmd=ferry ";

/// FERRY_HOST_TIMEOUT has this many ticks. The other end is given up a few before, which leaves time to end the job.
const TICKS: u32 = 30;
const SILENT_TICKS: u32 = 25;

pub struct Link {
    reader: File,
    writer: File,
    unread: Vec<u8>,
    unwritten: Vec<u8>,
    tick: Duration,
    next_tick: Instant,
    /// In ticks of our own, so that a time for which we were stopped counts as one.
    silence: u32,
    /// The other end is about to be stopped by its user, so its silence means nothing.
    pub excused: bool,
    /// Anything has come from the other end.
    pub heard: bool,
}

impl Link {
    pub fn new(reader: OwnedFd, writer: OwnedFd, settings: &Settings) -> io::Result<Self> {
        let tick = Duration::from_secs(settings.host_timeout.clamp(1, 1 << 30)) / TICKS;
        let (reader, writer) = (nonblocking(reader.into())?, nonblocking(writer.into())?);
        let (unread, unwritten, next_tick) = (Vec::new(), Vec::new(), Instant::now());
        Ok(Self { reader, writer, unread, unwritten, tick, next_tick, silence: 0, excused: false, heard: false })
    }

    pub fn send(&mut self, message: &impl Serialize) {
        let bytes = postcard::to_stdvec(message).expect("every message can be encoded");
        self.unwritten.extend(format!("{MARK}message={}\n", hex::encode(bytes)).bytes());
    }

    pub fn backlog(&self) -> usize {
        self.unwritten.len()
    }

    pub fn watch(&self, poll: &mut Poll) {
        poll.readable(&self.reader);
        poll.until(self.next_tick);
        if !self.unwritten.is_empty() {
            poll.writable(&self.writer);
        }
    }

    /// Writes what it can and gives what has come. An error means that the other end is lost.
    pub fn service<T: DeserializeOwned>(&mut self, ready: &Ready) -> Result<Vec<T>> {
        if self.next_tick <= Instant::now() {
            self.next_tick = Instant::now() + self.tick;
            self.silence += u32::from(!self.excused);
            if self.unwritten.is_empty() || !self.heard {
                self.unwritten.extend(format!("{MARK}version={VERSION}\n").bytes());
            }
        }
        // A broken pipe shows at the reading end too, after the other's last words.
        match self.writer.write(&self.unwritten) {
            Ok(length) => drop(self.unwritten.drain(..length)),
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => self.unwritten.clear(),
            Err(_) => {}
        }
        let messages = if ready.has(&self.reader) { self.read()? } else { Vec::new() };
        let seconds = (self.tick * SILENT_TICKS).as_secs_f64();
        ensure!(self.silence <= SILENT_TICKS, ERR_OTHER, "it has not answered for {seconds:.0} s");
        Ok(messages)
    }

    fn read<T: DeserializeOwned>(&mut self) -> Result<Vec<T>> {
        let mut bytes = [0; 1 << 16];
        match self.reader.read(&mut bytes) {
            Ok(length @ 1..) => self.unread.extend(&bytes[..length]),
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            _ => return Err(error!(ERR_OTHER, "the connection closed")),
        }
        self.silence = 0;
        let mut messages = Vec::new();
        while let Some(line) = Line::take(&mut self.unread)? {
            let Some(start) = line.text().find(MARK) else { continue };
            let line = Line::new(&line.text().as_bytes()[start..]);
            self.heard = true;
            if let Some(version) = line.get("version") {
                ensure!(version == VERSION, ERR_OTHER, "it has Ferry {version:.20}, but this is {VERSION}");
            } else {
                let message = postcard::from_bytes(&line.bytes("message")?);
                messages.push(message.map_err(|cause| error!(ERR_OTHER, "it sent a garbled message: {cause}"))?);
            }
        }
        Ok(messages)
    }
}
