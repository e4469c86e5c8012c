//! The command line of `mpiexec`, in the spellings of the standard, of Hydra and of Open MPI.
//!
//! Those give long options one dash or two, which no general parser accepts.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use super::binding::{Binding, Unit};
use super::hosts::{self, Slots};
use super::mapping::Policy;
use super::remote::Shell;
use super::tree::Abi;
use crate::base::Result;
use crate::boot::Program;
use crate::{ensure, error};

pub enum Request {
    Run(Box<Options>),
    Help,
    Version,
}

#[derive(Debug, Default, PartialEq)]
pub struct Options {
    /// A count of 0 means that none was given.
    pub programs: Vec<Program>,
    pub hostfile: Option<Vec<Slots>>,
    pub policy: Policy,
    pub binding: Binding,
    pub report_bindings: bool,
    pub abi: Option<Abi>,
    pub shell: Option<Shell>,
    pub universe_size: Option<u32>,
    pub timeout: Option<Duration>,
    /// What begins each line of output, with `%r` for the rank.
    pub tag: Option<String>,
    pub no_input: bool,
    /// Variables for every rank.
    pub environment: Vec<(OsString, OsString)>,
    /// The only variables of ours that ranks inherit, if not all.
    pub inherited: Option<Vec<OsString>>,
}

/// Options that tune what Ferry does not have, and how many values each takes.
const IGNORED: [(&str, usize); 16] = [
    ("mca", 2),
    ("gmca", 2),
    ("omca", 2),
    ("pmixmca", 2),
    ("prtemca", 2),
    ("prefix", 1),
    ("rmk", 1),
    ("oversubscribe", 0),
    ("allow-run-as-root", 0),
    ("use-hwthread-cpus", 0),
    ("enable-x", 0),
    ("disable-x", 0),
    ("envall", 0),
    ("genvall", 0),
    ("quiet", 0),
    ("q", 0),
];

pub fn parse(arguments: Vec<OsString>) -> Result<Request> {
    let mut words = Words { rest: arguments.into(), option: String::new(), files: 0 };
    let (mut options, mut program) = (Options::default(), Program::default());
    if let Some(seconds) = std::env::var("MPIEXEC_TIMEOUT").ok().filter(|text| !text.trim().is_empty()) {
        options.timeout = duration("MPIEXEC_TIMEOUT", &seconds)?;
    }
    loop {
        let word = words.rest.pop_front().filter(|word| word != ":");
        let word = word.ok_or_else(|| error!(ERR_ARG, "no program is named; try mpiexec -n 2 PROGRAM, or --help"))?;
        if word != "--" && word.as_bytes().starts_with(b"-") {
            let (name, value) = split(&word).map_or((&*word, None), |(name, value)| (name, Some(value)));
            words.option = name.to_string_lossy().into();
            let left = words.rest.len();
            value.into_iter().for_each(|value| words.rest.push_front(value.into()));
            match words.option.trim_start_matches('-') {
                "h" | "help" => return Ok(Request::Help),
                "V" | "version" | "info" => return Ok(Request::Version),
                _ => apply(&mut words, &mut options, &mut program)?,
            }
            ensure!(value.is_none() || words.rest.len() != left + 1, ERR_ARG, "{} takes no value", words.option);
            continue;
        }
        words.option = "--".into();
        program.command = if word == "--" { words.value()? } else { word };
        let end = words.rest.iter().position(|word| word == ":").unwrap_or(words.rest.len());
        program.arguments = words.rest.drain(..end).collect();
        options.programs.push(std::mem::take(&mut program));
        words.rest.pop_front();
        if words.rest.is_empty() {
            return Ok(Request::Run(Box::new(options)));
        }
    }
}

fn apply(words: &mut Words, options: &mut Options, program: &mut Program) -> Result {
    let option = words.option.clone();
    match option.trim_start_matches('-') {
        "n" | "np" | "c" => program.count = words.count()?,
        "wdir" | "wd" => program.directory = Some(words.value()?),
        "path" => program.path = Some(words.value()?),
        "env" => program.environment.push(words.variable()?),
        "genv" => options.environment.push(words.variable()?),
        "x" if words.rest.front().is_some_and(|word| split(word).is_some()) => {
            options.environment.push(words.variable()?);
        }
        "x" => {
            let name = words.value()?;
            options.environment.extend(std::env::var_os(&name).map(|value| (name, value)));
        }
        "envnone" | "genvnone" => drop(options.inherited.get_or_insert_default()),
        "envlist" | "genvlist" => {
            options.inherited.get_or_insert_default().extend(words.text()?.split(',').map(|name| name.trim().into()));
        }
        "check" => options.environment.push(("FERRY_CHECK".into(), "on".into())),
        "iface" => options.environment.push(("FERRY_INTERFACE".into(), words.value()?)),
        "H" | "host" | "hosts" => {
            let list = program.host.take().into_iter().chain([words.text()?]).collect::<Vec<_>>().join(",");
            hosts::parse_list(&list)?;
            program.host = Some(list);
        }
        "f" | "hostfile" | "machinefile" => options.hostfile = Some(hosts::read_file(words.value()?.as_ref())?),
        "ppn" | "N" | "npernode" | "perhost" => options.policy.per_host = Some(words.count()?),
        "pernode" => options.policy.per_host = Some(1),
        "map-by" => map_by(&words.text()?, options)?,
        "rank-by" => options.policy.cyclic = words.choice(&[("slot", false), ("core", false), ("node", true)])?,
        "bind-to" => options.binding = bind_to(&words.text()?, options.binding)?,
        "cpus-per-proc" | "cpus-per-rank" => options.binding = Binding::Each(words.count()?, Unit::Core),
        "report-bindings" => options.report_bindings = true,
        "abi" => options.abi = Some(words.choice(&Abi::ALL.map(|abi| (abi.name(), abi)))?),
        "launcher" | "bootstrap" => options.shell = Some(words.choice(&[("ssh", Shell::Ssh), ("slurm", Shell::Srun)])?),
        "launcher-exec" | "bootstrap-exec" => options.shell = Some(Shell::Program(words.value()?)),
        "usize" => options.universe_size = Some(words.count()?),
        "timeout" => options.timeout = duration(&option, &words.text()?)?,
        "l" | "prepend-rank" | "tag-output" => options.tag = Some("[%r] ".into()),
        "prepend-pattern" => options.tag = Some(words.text()?),
        "stdin" => options.no_input = words.choice(&[("0", false), ("none", true)])?,
        "configfile" | "app" => words.include()?,
        name => {
            let ignored = IGNORED.iter().find(|ignored| ignored.0 == name);
            let (_, values) = ignored.ok_or_else(|| error!(ERR_ARG, "{option} is not an option; --help lists them"))?;
            (0..*values).try_for_each(|_| words.value().map(drop))?;
        }
    }
    Ok(())
}

/// Open MPI's `WHAT[:MODIFIER...]`. Within a host, ranks are always spread over all the cores.
fn map_by(text: &str, options: &mut Options) -> Result {
    let bad = || error!(ERR_ARG, "--map-by is {text:?}, but must be slot, node, core, socket, numa or ppr:N:node");
    let lower = text.trim().to_lowercase();
    let mut parts = lower.split([':', ',']);
    match parts.next().unwrap_or_default() {
        "node" => options.policy.cyclic = true,
        "ppr" => {
            let (count, unit) = (count("--map-by ppr", parts.next().ok_or_else(bad)?)?, parts.next().ok_or_else(bad)?);
            let units = if unit == "node" { 1 } else { Unit::parse(unit).ok_or_else(bad)?.count() };
            options.policy.per_host = Some(count.saturating_mul(units));
        }
        "" | "slot" | "l1cache" | "l2cache" | "l3cache" => {}
        unit => drop(Unit::parse(unit).ok_or_else(bad)?),
    }
    for modifier in parts.filter(|part| !["oversubscribe", "span", "hwtcpus"].contains(part)) {
        let cores = count("--map-by PE", modifier.strip_prefix("pe=").ok_or_else(bad)?)?;
        options.binding = Binding::Each(cores, Unit::Core);
    }
    Ok(())
}

fn bind_to(text: &str, before: Binding) -> Result<Binding> {
    let lower = text.trim().to_lowercase();
    let (what, modifier) = lower.split_once(':').unwrap_or((&lower, ""));
    let bad = || error!(ERR_ARG, "--bind-to is {text:?}, but must be none, hwthread, core, numa or socket");
    if what == "none" {
        return Ok(Binding::None);
    }
    let unit = Unit::parse(what).ok_or_else(bad)?;
    Ok(match (modifier, before) {
        // A width from --map-by stands.
        ("" | "overload-allowed" | "if-supported", Binding::Each(width, _)) => Binding::Each(width, unit),
        ("" | "overload-allowed" | "if-supported", _) => Binding::Each(1, unit),
        (width, _) => Binding::Each(count("--bind-to", width)?, unit),
    })
}

/// The most ranks in a job. It bounds what a mistyped count can make us allocate.
pub const MOST_RANKS: u32 = 1 << 24;

pub fn count(what: &str, text: &str) -> Result<u32> {
    let count = text.trim().parse().ok().filter(|count| (1..=MOST_RANKS).contains(count));
    count.ok_or_else(|| error!(ERR_ARG, "{what} is {text:?}, but must be a whole number from 1 to {MOST_RANKS}"))
}

/// Zero means no limit.
fn duration(what: &str, text: &str) -> Result<Option<Duration>> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..1e9).contains(seconds));
    let seconds: f64 = seconds.ok_or_else(|| error!(ERR_ARG, "{what} is {text:?}, but must be a number of seconds"))?;
    Ok((seconds > 0.0).then(|| Duration::from_secs_f64(seconds)))
}

/// Splits at the first `=`.
fn split(word: &OsStr) -> Option<(&OsStr, &OsStr)> {
    let (bytes, at) = (word.as_bytes(), word.as_bytes().iter().position(|&byte| byte == b'=')?);
    Some((OsStr::from_bytes(&bytes[..at]), OsStr::from_bytes(&bytes[at + 1..])))
}

/// The words that are left, and the option that is being read.
struct Words {
    rest: VecDeque<OsString>,
    option: String,
    files: u32,
}

impl Words {
    fn value(&mut self) -> Result<OsString> {
        self.rest.pop_front().ok_or_else(|| error!(ERR_ARG, "{} needs a value", self.option))
    }

    fn text(&mut self) -> Result<String> {
        Ok(self.value()?.to_string_lossy().into())
    }

    fn count(&mut self) -> Result<u32> {
        let text = self.text()?;
        count(&self.option, &text)
    }

    fn choice<T: Clone>(&mut self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text.trim()));
        let names = choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ");
        Ok(chosen.ok_or_else(|| error!(ERR_ARG, "{} is {text:?}, but must be one of {names}", self.option))?.1.clone())
    }

    /// `NAME VALUE` or `NAME=VALUE`.
    fn variable(&mut self) -> Result<(OsString, OsString)> {
        let word = self.value()?;
        ensure!(!matches!(word.as_bytes(), [] | [b'=', ..]), ERR_ARG, "{} needs the name of a variable", self.option);
        match split(&word) {
            Some((name, value)) => Ok((name.into(), value.into())),
            None => Ok((word, self.value()?)),
        }
    }

    /// Reads a file with a line for each program, quoted as in a shell.
    fn include(&mut self) -> Result {
        let path = self.value()?;
        self.files += 1;
        ensure!(self.files == 1, ERR_ARG, "{} can be given only once", self.option);
        let mut included = Vec::new();
        for (number, line) in (1..).zip(hosts::read_text(path.as_ref())?.replace("\\\n", " ").lines()) {
            let words = shlex::split(line);
            let words = words.ok_or_else(|| error!(ERR_ARG, "{}:{number}: a quote is not closed", path.display()))?;
            if !words.is_empty() {
                included.extend(words.into_iter().chain([":".into()]).map(OsString::from));
            }
        }
        self.rest = included.into_iter().chain(self.rest.drain(..)).collect();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Options> {
        let Request::Run(options) = parse(line.split(' ').map(Into::into).collect())? else { panic!("{line}") };
        Ok(*options)
    }

    #[test]
    fn the_spellings_agree() {
        let ours = read("-n 4 -ppn 2 --host a,b -genv K V -l --bind-to core:2 app -n 1").unwrap();
        let theirs =
            "--np=4 --map-by ppr:2:node:PE=2 --bind-to CORE -H a -H b --mca x y -x K=V --tag-output -- app -n 1";
        assert_eq!(ours, read(theirs).unwrap());
        assert_eq!(ours.programs[0].arguments, ["-n", "1"]);
    }

    #[test]
    fn each_program_has_its_own_options() {
        let programs = read("-n 2 -env A 1 one x : -wdir /d two").unwrap().programs;
        assert_eq!((programs[0].count, programs[0].environment.len(), &programs[0].directory), (2, 1, &None));
        assert_eq!((programs[1].count, programs[1].environment.len()), (0, 0));
    }

    #[test]
    fn mistakes_are_named() {
        for (line, message) in [
            ("-n 0 a", r#"-n is "0", but must be a whole number from 1 to 16777216"#),
            ("-n", "-n needs a value"),
            ("-n 2", "no program is named; try mpiexec -n 2 PROGRAM, or --help"),
            ("--frob a", "--frob is not an option; --help lists them"),
            ("--check=no a", "--check takes no value"),
            ("--timeout nan a", r#"--timeout is "nan", but must be a number of seconds"#),
            ("--abi intel a", r#"--abi is "intel", but must be one of mpich, openmpi, standard"#),
        ] {
            assert_eq!(read(line).unwrap_err().to_string(), message);
        }
    }

    #[test]
    fn the_manual_lists_every_ignored_option() {
        let manual = include_str!("../../docs/man/mpiexec.1").replace("\\-", "-");
        let listed: Vec<_> = manual.split([' ', '\n', ',']).map(|word| word.trim_start_matches('-')).collect();
        assert_eq!(IGNORED.iter().find(|ignored| !listed.contains(&ignored.0)), None);
    }
}
