//! A process that no launcher started: a job of one rank.

use std::collections::HashMap;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Command;

use super::pmi::{Connection, Pmi};
use super::{Boot, Launcher, Placement, Spawn, failed, missing, own, random};
use crate::base::Result;
use crate::error;
use crate::sys::{cpus, local, process};

pub fn start() -> Result<Boot> {
    Ok(Boot {
        job: u64::from_ne_bytes(random()?),
        rank: 0,
        size: 1,
        app_number: None,
        universe_size: cpus::allowed().len().max(1) as u32,
        placement: Placement::one_host(1),
        crowded: false,
        host_name: super::node_name(),
        spawns_afar: false,
        secret: random()?,
        memory: local::shared_memory().map_err(failed("create shared memory"))?,
        launcher: Box::new(Alone::default()),
        names: Default::default(),
    })
}

#[derive(Default)]
struct Alone {
    values: HashMap<String, Vec<u8>>,
    services: HashMap<String, String>,
    /// An `mpiexec` that we have started to look after our children.
    helper: Option<Pmi>,
}

impl Launcher for Alone {
    fn put(&mut self, key: &str, value: &[u8]) -> Result {
        self.values.insert(key.into(), value.into());
        Ok(())
    }

    fn fence(&mut self) -> Result {
        Ok(())
    }

    fn get(&mut self, rank: u32, key: &str) -> Result<Vec<u8>> {
        self.values.get(key).cloned().ok_or_else(|| missing(rank, key))
    }

    fn spawn(&mut self, job: &Spawn) -> Result {
        match &mut self.helper {
            Some(helper) => helper.spawn(job),
            none => none.insert(start_helper()?).spawn(job),
        }
    }

    fn publish(&mut self, service: &str, port: &str) -> Result<bool> {
        let free = !self.services.contains_key(service);
        self.services.entry(service.into()).or_insert(port.into());
        Ok(free)
    }

    fn lookup(&mut self, service: &str) -> Result<Option<String>> {
        Ok(self.services.get(service).cloned())
    }

    fn unpublish(&mut self, service: &str) -> Result<bool> {
        Ok(self.services.remove(service).is_some())
    }

    /// The helper ends the children when it sees us go without a word.
    fn abort(&mut self, _code: i32) {}

    fn finalize(&mut self) -> Result {
        self.helper.take().map_or(Ok(()), |mut helper| helper.finalize())
    }
}

/// Runs the `mpiexec` that was installed or built with this library.
fn start_helper() -> Result<Pmi> {
    let library = process::library_path().unwrap_or_default();
    let mut places =
        library.ancestors().skip(1).take(4).flat_map(|path| [path.join("mpiexec"), path.join("bin/mpiexec")]);
    let mpiexec = places.find(|path| path.is_file());
    let mpiexec = mpiexec.ok_or_else(|| error!(ERR_SPAWN, "there is no mpiexec beside {}", library.display()))?;
    let (ours, theirs) = UnixStream::pair().map_err(failed("create a socket"))?;
    let started = Command::new(&mpiexec).arg(own::ADOPT).stdin(OwnedFd::from(theirs)).spawn();
    started.map_err(|cause| error!(ERR_SPAWN, "could not start {}: {cause}", mpiexec.display()))?;
    Ok(Pmi::own(Connection::new(ours), 0))
}
