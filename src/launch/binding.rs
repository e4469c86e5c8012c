//! Which CPUs each rank of a host may use. The topology comes from sysfs, and covers only the CPUs that we may use.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::sys::cpus;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Binding {
    /// Equal shares of all the cores, so that a rank's threads have room.
    #[default]
    Share,
    None,
    /// So many of a unit for each rank, starting again when they run out.
    Each(u32, Unit),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unit {
    Thread,
    Core,
    Numa,
    Socket,
}

impl Binding {
    /// The CPUs of each of `ranks` ranks. An empty list leaves a rank unbound.
    pub fn assign(self, ranks: usize, allowed: &[usize], crowded: bool) -> Vec<Vec<usize>> {
        match self {
            Self::Share if ranks > 1 && !crowded && !allowed.is_empty() => share(&Unit::Core.groups(allowed), ranks),
            Self::Each(width, unit) => take_turns(&unit.groups(allowed), ranks, width as usize),
            _ => vec![Vec::new(); ranks],
        }
    }
}

fn share(cores: &[Vec<usize>], ranks: usize) -> Vec<Vec<usize>> {
    let threads: Vec<_> = cores.iter().flatten().map(|&cpu| vec![cpu]).collect();
    let units = if ranks <= cores.len() { cores } else { &threads };
    (0..ranks).map(|rank| units[rank * units.len() / ranks..(rank + 1) * units.len() / ranks].concat()).collect()
}

fn take_turns(units: &[Vec<usize>], ranks: usize, width: usize) -> Vec<Vec<usize>> {
    let (mut turns, width) = (units.iter().cycle(), width.min(units.len()));
    (0..ranks).map(|_| turns.by_ref().take(width).flatten().copied().collect()).collect()
}

impl Unit {
    pub fn parse(name: &str) -> Option<Self> {
        match name {
            "hwthread" => Some(Self::Thread),
            "core" => Some(Self::Core),
            "numa" => Some(Self::Numa),
            "socket" | "package" => Some(Self::Socket),
            _ => None,
        }
    }

    /// How many this host has.
    pub fn count(self) -> u32 {
        self.groups(&cpus::allowed()).len().max(1) as u32
    }

    /// The CPUs of each unit, with neighbours next to each other.
    fn groups(self, allowed: &[usize]) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for &cpu in allowed {
            let directory = format!("/sys/devices/system/cpu/cpu{cpu}");
            let first_number = |file| {
                let text = std::fs::read_to_string(format!("{directory}/topology/{file}")).ok()?;
                text.split(['-', ',', '\n']).next()?.parse::<usize>().ok()
            };
            let socket = || first_number("physical_package_id").unwrap_or(0);
            let core = || first_number("thread_siblings_list").unwrap_or(cpu);
            let node = || {
                let mut entries = std::fs::read_dir(&directory).ok()?.flatten();
                entries.find_map(|entry| entry.file_name().to_str()?.strip_prefix("node")?.parse().ok())
            };
            let key = match self {
                Self::Thread => [socket(), core(), cpu],
                Self::Core => [socket(), core(), 0],
                Self::Numa => [node().unwrap_or(0), 0, 0],
                Self::Socket => [socket(), 0, 0],
            };
            groups.entry(key).or_default().push(cpu);
        }
        groups.into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_the_cores_are_shared_out() {
        let cores = [vec![0, 4], vec![1, 5], vec![2, 6], vec![3, 7]];
        assert_eq!(share(&cores, 2), [[0, 4, 1, 5], [2, 6, 3, 7]]);
        assert_eq!(share(&cores, 3), [vec![0, 4], vec![1, 5], vec![2, 6, 3, 7]]);
        assert_eq!(share(&cores, 8).concat(), [0, 4, 1, 5, 2, 6, 3, 7]);
        assert_eq!(take_turns(&cores[..2], 3, 1), [[0, 4], [1, 5], [0, 4]]);
    }
}
