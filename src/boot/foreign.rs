//! Joining the job of a launcher that is not ours.
//!
//! Such a launcher gives only ranks and a store. The ranks agree on the rest: rank 0 picks the job's number and
//! secret, and the first rank of each host hands its memory to the others.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixListener;
use std::time::Duration;

use super::pmi::{self, Connection};
use super::{Boot, Launcher, Placement, failed, pmix, random};
use crate::base::Result;
use crate::sys::{cpus, local, process};
use crate::{ensure, error};

/// What the launcher itself has told us.
pub struct Member {
    pub rank: u32,
    pub size: u32,
    pub app_number: Option<u32>,
    pub universe_size: Option<u32>,
    pub placement: Option<Placement>,
    pub(super) launcher: Box<dyn Launcher>,
}

/// Marks the place that an ancestor holds, so that the programs which it starts run alone.
const TAKEN: &str = "FERRY_INTERNAL_TAKEN";

/// The variables that tell one place in one job from another.
const PLACE: [&str; 6] = ["PMI_FD", "PMI_RANK", "PMI_PORT", "PMI_ID", "PMIX_NAMESPACE", "PMIX_RANK"];

/// Variables in which launchers give the size of the job, and what to do if that is all that they give.
const SIZES: [(&str, &str); 5] = [
    ("SLURM_STEP_NUM_TASKS", "use srun --mpi=pmi2, srun --mpi=pmix or Ferry's mpiexec"),
    ("PMI_SIZE", "use Ferry's mpiexec"),
    ("OMPI_COMM_WORLD_SIZE", "use Ferry's mpiexec"),
    ("MV2_COMM_WORLD_SIZE", "use Ferry's mpiexec"),
    ("FLUX_JOB_SIZE", "use flux run -o pmi=simple"),
];

/// `None` if there is no launcher.
pub fn join() -> Result<Option<Boot>> {
    let place = PLACE.map(|name| env::var(name).unwrap_or_default()).join(",");
    if env::var(TAKEN).is_ok_and(|taken| taken == place) {
        return Ok(None);
    }
    let Some(member) = find_launcher()? else { return Ok(None) };
    process::export(TAKEN, &place);
    process::buffer_by_line();
    agree(member).map(Some)
}

fn find_launcher() -> Result<Option<Member>> {
    if env::var_os("PMI_FD").is_some() {
        let descriptor = number("PMI_FD")?;
        let socket = local::inherit(descriptor as i32, None).ok_or_else(|| {
            error!(ERR_OTHER, "PMI_FD is {descriptor}, but that is no open socket; a wrapper may have closed it")
        })?;
        return pmi::join(Connection::new(socket), number("PMI_RANK")?, number("PMI_SIZE")?).map(Some);
    }
    if let Ok(address) = env::var("PMI_PORT") {
        return pmi::join_by_port(&address, number("PMI_ID")?).map(Some);
    }
    if env::var_os("PMIX_NAMESPACE").is_some() {
        return pmix::join().map(Some);
    }
    for (name, cure) in SIZES {
        let size = number(name).unwrap_or(1);
        ensure!(
            size <= 1,
            ERR_OTHER,
            "{name} says that this process is one of {size}, but its launcher offers neither PMI nor PMIx, \
             so each would run alone as rank 0; {cure}"
        );
    }
    Ok(None)
}

fn number(name: &str) -> Result<u32> {
    let text = env::var(name).unwrap_or_default();
    text.trim().parse().map_err(|_| error!(ERR_OTHER, "{name} is {text:?}, but must be a whole number"))
}

fn agree(member: Member) -> Result<Boot> {
    let Member { rank, size, app_number, universe_size, placement, mut launcher } = member;
    let placement = placement.map_or_else(|| compare_hosts(&mut *launcher, size), Ok)?;
    let neighbours = placement.ranks_on(placement.host_of(rank));
    if rank == 0 {
        launcher.put("ferry-job", &random::<40>()?)?;
    }
    // Anyone can list the names of sockets, so the second half of the invitation is a password.
    let invitation = hex::encode(random::<32>()?);
    let mut listener = None;
    if rank == neighbours[0] {
        listener = Some(local::listen(&socket_name(&invitation)).map_err(failed("listen for this host's ranks"))?);
        launcher.put("ferry-host", invitation.as_bytes())?;
    }
    launcher.fence()?;
    let identity = launcher.get(0, "ferry-job")?;
    let (memory, crowded) = match listener {
        Some(listener) => hand_out_memory(&listener, &invitation, neighbours.len())?,
        None => fetch_memory(&String::from_utf8_lossy(&launcher.get(neighbours[0], "ferry-host")?))?,
    };
    let (Some(job), Some(secret)) = (identity.first_chunk(), identity.last_chunk()) else {
        return Err(error!(ERR_OTHER, "the launcher has garbled the job's identity"));
    };
    let (job, universe_size) = (u64::from_le_bytes(*job), universe_size.unwrap_or(size).max(size));
    let (secret, names, host_name, spawns_afar) = (*secret, Default::default(), super::node_name(), false);
    Ok(Boot {
        job,
        rank,
        size,
        app_number,
        universe_size,
        placement,
        crowded,
        host_name,
        spawns_afar,
        secret,
        memory,
        launcher,
        names,
    })
}

/// For a launcher that does not say where ranks run. A host is one network namespace of one running kernel.
fn compare_hosts(launcher: &mut dyn Launcher, size: u32) -> Result<Placement> {
    let kernel = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").map_err(failed("identify this host"))?;
    let network = std::fs::read_link("/proc/self/ns/net").unwrap_or_default();
    launcher.put("ferry-where", format!("{kernel}{}", network.display()).as_bytes())?;
    launcher.fence()?;
    let mut numbers = HashMap::new();
    let hosts = (0..size).map(|rank| {
        let next = numbers.len() as u32;
        Ok(*numbers.entry(launcher.get(rank, "ferry-where")?).or_insert(next))
    });
    Ok(Placement::from_hosts(&hosts.collect::<Result<Vec<_>>>()?))
}

fn socket_name(invitation: &str) -> String {
    format!("ferry-host-{invitation:.32}")
}

/// Launchers bind ranks, so the CPUs of the host are the union of its ranks' masks.
fn hand_out_memory(listener: &UnixListener, invitation: &str, ranks: usize) -> Result<(OwnedFd, bool)> {
    let mut cpus = BTreeSet::from_iter(cpus::allowed());
    let mut guests = Vec::new();
    while guests.len() + 1 < ranks {
        let stream = match local::accept(listener) {
            Err(cause) if cause.kind() == std::io::ErrorKind::PermissionDenied => continue,
            other => other.map_err(failed("accept a rank of this host"))?,
        };
        stream.set_read_timeout(Some(Duration::from_secs(60))).map_err(failed("accept a rank of this host"))?;
        let mut guest = Connection::new(stream);
        if let Some(line) = guest.expect("memory").ok().filter(|line| line.get("invitation") == Some(invitation)) {
            cpus.extend(line.get("cpus").unwrap_or_default().split(',').filter_map(|cpu| cpu.parse::<usize>().ok()));
            guests.push(guest);
        }
    }
    let memory = local::shared_memory().map_err(failed("create shared memory"))?;
    let crowded = cpus::crowded(ranks, cpus.len());
    for mut guest in guests {
        guest.send(&format!("cmd=memory crowded={crowded}"), Some(memory.as_fd()))?;
    }
    Ok((memory, crowded))
}

fn fetch_memory(invitation: &str) -> Result<(OwnedFd, bool)> {
    let action = "reach the first rank of this host (ranks of one host must share a network namespace)";
    let mut connection = Connection::new(local::connect(&socket_name(invitation)).map_err(failed(action))?);
    let cpus = cpus::allowed().iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let reply = connection.demand(&format!("cmd=memory invitation={invitation} cpus={cpus}"), "memory")?;
    let memory = connection.descriptor.ok_or_else(|| error!(ERR_OTHER, "the host's shared memory did not arrive"))?;
    Ok((memory, reply.value("crowded")?))
}
