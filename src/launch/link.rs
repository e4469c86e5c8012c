//! Messages between the director and an agent on another host, over a pair of pipes that never block.
//!
//! A message is a marked line of text, because srun passes on whole lines and a login script may print its own.
//! Messages hold secrets and srun does not hide them, so they are sealed, and wait until the two ends have a key.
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
use crate::boot::secrecy::{Exchange, Key, seal, unseal};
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
    exchange: Exchange,
    key: Option<Key>,
    /// The messages that wait for the key.
    held: Vec<Vec<u8>>,
    tick: Duration,
    next_tick: Instant,
    /// In ticks of our own, so that a time for which we were stopped counts as one.
    silence: u32,
    /// The other end is about to be stopped by its user, so its silence means nothing.
    pub excused: bool,
}

impl Link {
    pub fn new(reader: OwnedFd, writer: OwnedFd, settings: &Settings) -> io::Result<Self> {
        let tick = Duration::from_secs(settings.host_timeout.clamp(1, 1 << 30)) / TICKS;
        let (reader, writer) = (nonblocking(reader.into())?, nonblocking(writer.into())?);
        let (exchange, next_tick) = (Exchange::new().map_err(io::Error::other)?, Instant::now());
        let (unread, unwritten, key, held, silence, excused) = Default::default();
        Ok(Self { reader, writer, unread, unwritten, exchange, key, held, tick, next_tick, silence, excused })
    }

    pub fn send(&mut self, message: &impl Serialize) {
        self.held.push(postcard::to_stdvec(message).expect("every message can be encoded"));
        self.release();
    }

    fn release(&mut self) {
        let Some(key) = &self.key else { return };
        for message in self.held.drain(..) {
            self.unwritten.extend(format!("{MARK}message={}\n", hex::encode(seal(key, message))).bytes());
        }
    }

    fn greet(&mut self) {
        self.unwritten.extend(format!("{MARK}version={VERSION} key={}\n", hex::encode(self.exchange.public)).bytes());
    }

    pub fn has_heard(&self) -> bool {
        self.key.is_some()
    }

    pub fn backlog(&self) -> usize {
        self.unwritten.len() + self.held.iter().map(Vec::len).sum::<usize>()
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
            if self.unwritten.is_empty() {
                self.greet();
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
            if let Some(version) = line.get("version") {
                ensure!(version == VERSION, ERR_OTHER, "it has Ferry {version:.20}, but this is {VERSION}");
                if self.key.is_none() {
                    self.key = Some(self.exchange.agree(&line.bytes("key")?)?);
                    // A login script may have swallowed our first greeting.
                    self.greet();
                    self.release();
                }
            } else {
                let key =
                    self.key.as_ref().ok_or_else(|| error!(ERR_OTHER, "it sent a message before its greeting"))?;
                let message = postcard::from_bytes(&unseal(key, &line.bytes("message")?));
                messages.push(message.map_err(|cause| error!(ERR_OTHER, "it sent a garbled message: {cause}"))?);
            }
        }
        Ok(messages)
    }
}
