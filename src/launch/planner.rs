//! From the programs of a job to its plan: how many ranks, on which hosts, with which variables.

use std::collections::HashSet;
use std::ffi::OsString;

use super::binding::Binding;
use super::fleet::Fleet;
use super::hosts::{self, Slots};
use super::job::Job;
use super::message::Plan;
use super::options::{MOST_RANKS, Options};
use crate::base::{Result, Settings};
use crate::boot::{Placement, Program, failed, random};
use crate::ensure;
use crate::sys::cpus;

pub struct Planner {
    options: Options,
    /// Where a program that names no hosts goes. `None` for this host, with no limit.
    hosts: Option<Vec<Slots>>,
    /// How many of those slots have been handed out.
    used: usize,
    environment: Vec<(OsString, OsString)>,
    /// That of the first job, which the others share.
    universe_size: Option<u32>,
    first_size: u32,
}

impl Planner {
    pub fn new(mut options: Options) -> Result<Self> {
        // Hosts that are named for the first program alone serve them all.
        let listed = match &mut options.programs[..] {
            [first, others @ ..] if others.iter().all(|other| other.host.is_none()) => first.host.take(),
            _ => None,
        };
        let hosts = match (listed, options.hostfile.take()) {
            (Some(list), _) => Some(hosts::parse_list(&list)?),
            (None, None) => hosts::allocation()?,
            (None, file) => file,
        };
        // A bad setting is reported once here, and not by every rank.
        Settings::from_variables(options.environment.iter().cloned())?;
        let inherited = |name: &OsString| options.inherited.as_ref().is_none_or(|names| names.contains(name));
        let environment = std::env::vars_os().filter(|(name, _)| inherited(name)).collect();
        Ok(Self { universe_size: options.universe_size, first_size: 0, options, hosts, used: 0, environment })
    }

    /// The programs on the command line.
    pub fn first_programs(&mut self) -> Result<Vec<Program>> {
        let mut programs = std::mem::take(&mut self.options.programs);
        let (policy, alone) = (self.options.policy, programs.len() == 1);
        for program in &mut programs {
            let own = program.host.as_deref().map(hosts::parse_list).transpose()?;
            if program.count == 0 {
                let list = own.as_ref().or(self.hosts.as_ref().filter(|_| alone));
                program.count = list.map_or(policy.per_host.unwrap_or(1), |list| policy.room(list));
            }
            let here = std::env::current_dir().map_err(failed("find the working directory"))?;
            // The command is a path from where it was typed, if it leads anywhere from there.
            let typed = here.join(&program.command);
            if program.directory.is_some() && program.command.as_encoded_bytes().contains(&b'/') && typed.is_file() {
                program.command = typed.into();
            }
            program.directory = Some(program.directory.as_ref().map_or(here.clone(), |path| here.join(path)).into());
        }
        Ok(programs)
    }

    /// Gives the job, with its hosts in `starting` in the order of their numbers, and the plan for host 0.
    pub fn plan(&mut self, number: u32, mut programs: Vec<Program>, fleet: &mut Fleet) -> Result<(Job, Plan)> {
        let size = programs.iter().map(|program| u64::from(program.count)).sum::<u64>();
        ensure!((1..=MOST_RANKS.into()).contains(&size), ERR_ARG, "a job has from 1 to {MOST_RANKS} ranks, not {size}");
        let (size, policy, here) = (size as u32, self.options.policy, [Slots { host: "localhost".into(), count: 1 }]);
        let mut places = Vec::new();
        for (index, program) in programs.iter_mut().enumerate() {
            let (own, count) = (program.host.as_deref().map(hosts::parse_list).transpose()?, program.count as usize);
            let slots = policy.slots(own.as_deref().or(self.hosts.as_deref()).unwrap_or(&here));
            let slots = slots.skip(if own.is_some() { 0 } else { self.used }).take(count);
            places.extend(slots.map(|host| (fleet.number(host), index)));
            self.used += if own.is_some() { 0 } else { count };
            program.environment.splice(..0, self.options.environment.iter().cloned());
        }
        let mut seen = HashSet::new();
        let starting: Vec<_> = places.iter().map(|place| place.0).filter(|&host| seen.insert(host)).collect();
        let mapping = Placement::from_names(places.iter().map(|place| place.0)).to_string();
        let mut on_offer = self.hosts.as_deref().unwrap_or(&here).iter();
        let has_other_hosts = starting.len() > 1 || on_offer.any(|slots| fleet.number(&slots.host) != starting[0]);
        let room = || self.hosts.as_ref().map_or(cpus::allowed().len() as u32, |list| policy.room(list));
        // A spawned job's universe holds its parents too.
        let universe_size = (*self.universe_size.get_or_insert_with(|| room().max(size))).max(self.first_size + size);
        if number == 0 {
            self.first_size = size;
        }
        let plan = Plan {
            job: number,
            identity: u64::from_ne_bytes(random()?),
            secret: random()?,
            size,
            universe_size,
            mapping,
            host: 0,
            host_name: String::new(),
            has_other_hosts,
            programs,
            environment: self.environment.clone(),
            // The first job has all the cores.
            binding: if number == 0 { self.options.binding } else { Binding::None },
            report_bindings: self.options.report_bindings,
            abi: self.options.abi,
            input: number == 0 && !self.options.no_input,
        };
        let mut job = Job::new(plan.identity, &places, &plan.mapping, universe_size);
        job.starting = starting;
        Ok((job, plan))
    }
}
