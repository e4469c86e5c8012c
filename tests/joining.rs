//! How processes find their job, under each launcher, and that none runs alone by mistake.

use std::fs::{self, File};
use std::mem::offset_of;
use std::os::unix::fs::FileExt;

use ferry_mpi::base::{Result, mpi};
use ferry_mpi::boot::{Boot, Program, pmix};

use crate::harness::{Run, installed, mpiexec};
use crate::launcher::{job, with_rsh};

crate::scenarios! {
    a_program_runs_alone_without_a_launcher,
    our_launcher_serves_ranks,
    many_ranks_start_with_few_descriptors_allowed,
    hydra_serves_ranks needs "mpiexec.mpich",
    open_mpi_serves_ranks needs "mpiexec.openmpi",
    our_pmix_types_match_the_header needs "mpicc.openmpi" "pkg-config",
    a_ranks_child_runs_alone,
    a_script_runs_one_program_after_another,
    a_wrapper_may_close_our_socket,
    a_launcher_that_we_cannot_talk_to_is_an_error,
    a_job_starts_another,
    a_name_reaches_a_separate_job,
}

/// With this variable, the test program is a rank that plays the named role.
pub const ROLE: &str = "TEST_ROLE";

pub fn play(role: &str) -> Result {
    let mut boot = Boot::join()?;
    match role {
        "member" => member(&mut boot)?,
        "parent" => parent(&mut boot)?,
        "publisher" => {
            boot.publish(&std::env::var("SERVICE").unwrap(), "the port")?;
            println!("published");
            std::thread::sleep(crate::harness::TIME_LIMIT);
        }
        _ => println!("{}", boot.lookup(&std::env::var("SERVICE").unwrap())?),
    }
    boot.finalize()
}

fn playing(role: &str, run: Run) -> Run {
    run.arg(std::env::current_exe().unwrap()).env(ROLE, role)
}

/// Checks all that a launcher gives, and prints the ranks that share its memory.
fn member(boot: &mut Boot) -> Result {
    let long = |rank: u32| (0..rank * 1500).map(|index| (index + rank) as u8).collect::<Vec<_>>();
    let identity = [&boot.job.to_le_bytes()[..], &boot.secret()?].concat();
    let memory = File::from(boot.host_memory()?);
    memory.write_all_at(&[1], boot.rank.into()).unwrap();
    boot.put("long", &long(boot.rank))?;
    boot.put("identity", &identity)?;
    boot.fence()?;
    for rank in 0..boot.size {
        assert_eq!((boot.get(rank, "long")?, &boot.get(rank, "identity")?), (long(rank), &identity));
    }
    let marked = |rank: &u32| {
        let mut mark = [0];
        memory.read_at(&mut mark, (*rank).into()).is_ok() && mark == [1]
    };
    let neighbours: Vec<_> = (0..boot.size).filter(marked).collect();
    assert_eq!(neighbours, boot.placement.ranks_on(boot.placement.host_of(boot.rank)));
    let service = format!("service {:x}", boot.job);
    if boot.rank == 0 {
        boot.publish(&service, "a port=1")?;
    }
    boot.fence()?;
    assert_eq!(boot.lookup(&service)?, "a port=1");
    boot.fence()?;
    if boot.rank == 0 {
        boot.unpublish(&service)?;
        assert_eq!(boot.lookup(&service).unwrap_err().class(), mpi::ERR_NAME);
        assert_eq!(boot.unpublish(&service).unwrap_err().class(), mpi::ERR_SERVICE);
    }
    println!("{} with {neighbours:?}", boot.rank);
    Ok(())
}

fn parent(boot: &mut Boot) -> Result {
    let program =
        |command: &dyn AsRef<std::ffi::OsStr>| Program { command: command.into(), count: 1, ..Program::default() };
    let (child, role) = (program(&std::env::current_exe().unwrap()), [(ROLE.into(), "member".into())]);
    let error = boot.spawn(&[child.clone(), program(&"no-such-program")], &role).unwrap_err();
    assert!(error.class() == mpi::ERR_SPAWN && error.to_string().contains("no-such-program"), "{error}");
    boot.spawn(&[child.clone(), child], &role)
}

const TOGETHER: [&str; 3] = ["0 with [0, 1, 2]", "1 with [0, 1, 2]", "2 with [0, 1, 2]"];
const APART: [&str; 3] = ["0 with [0, 2]", "1 with [1]", "2 with [0, 2]"];
const PAIR: [&str; 2] = ["rank 0 of 2", "rank 1 of 2"];

fn a_program_runs_alone_without_a_launcher() {
    Run::new(job()).run().succeeds().is_quiet().prints(&["rank 0 of 1"]);
    playing("member", Run::new("env")).run().succeeds().prints(&["0 with [0]"]);
}

fn our_launcher_serves_ranks() {
    playing("member", mpiexec(3)).run().succeeds().is_quiet().prints(&TOGETHER);
    playing("member", with_rsh(3).args(["--host", "a,b"])).run().succeeds().is_quiet().prints(&APART);
}

fn many_ranks_start_with_few_descriptors_allowed() {
    let script = r#"ulimit -Sn 64; exec "$0" -n 64 sh -c 'ulimit -Sn; exec "$0"' "$1""#;
    let outcome = Run::new("sh").args(["-c", script]).arg(installed("bin/mpiexec")).arg(job()).run().succeeds();
    assert_eq!(
        (outcome.out.matches(" of 64\n").count(), outcome.out.lines().filter(|line| *line == "64").count()),
        (64, 64)
    );
}

/// What every other launcher must do for our library.
fn check_launcher(launch: impl Fn(&str) -> Run) {
    playing("member", launch("3")).run().succeeds().prints(&TOGETHER);
    launch("2").arg(job()).arg("system").arg(job()).run().succeeds().prints(&[PAIR[0], PAIR[1], "rank 0 of 1"]);
    launch("2").arg(job()).args(["fail", "abort", "42"]).run().fails();
}

fn hydra_serves_ranks() {
    let hydra = |ranks: &str| Run::new("mpiexec.mpich").args(["-launcher", "fork", "-iface", "lo", "-n", ranks]);
    check_launcher(|ranks| hydra(ranks).args(["-host", "localhost"]));
    playing("member", hydra("3").args(["-host", "localhost", "-pmi-port"])).run().succeeds().prints(&TOGETHER);
    playing("member", hydra("3").args(["-hosts", "127.0.0.1,127.0.0.2"])).run().succeeds().prints(&APART);
}

fn open_mpi_serves_ranks() {
    let options = ["--allow-run-as-root", "--oversubscribe", "--mca", "oob_tcp_if_include", "lo", "-n"];
    check_launcher(|ranks| Run::new("mpiexec.openmpi").args(options).arg(ranks));
}

fn our_pmix_types_match_the_header() {
    let facts = [
        ("sizeof(pmix_proc_t)", size_of::<pmix::Proc>()),
        ("offsetof(pmix_proc_t, rank)", offset_of!(pmix::Proc, rank)),
        ("sizeof(pmix_value_t)", size_of::<pmix::Value>()),
        ("offsetof(pmix_value_t, data.bo.bytes)", offset_of!(pmix::Value, data)),
        ("offsetof(pmix_value_t, data.bo.size)", offset_of!(pmix::Value, data) + size_of::<usize>()),
        ("sizeof(pmix_info_t)", size_of::<pmix::Info>()),
        ("offsetof(pmix_info_t, flags)", offset_of!(pmix::Info, flags)),
        ("offsetof(pmix_info_t, value)", offset_of!(pmix::Info, value)),
        ("sizeof(pmix_pdata_t)", size_of::<pmix::Pdata>()),
        ("offsetof(pmix_pdata_t, key)", offset_of!(pmix::Pdata, key)),
        ("offsetof(pmix_pdata_t, value)", offset_of!(pmix::Pdata, value)),
        ("PMIX_RANK_WILDCARD", pmix::RANK_WILDCARD as usize),
        ("PMIX_GLOBAL", pmix::GLOBAL.into()),
        ("PMIX_BOOL", pmix::BOOL.into()),
        ("PMIX_STRING", pmix::STRING.into()),
        ("PMIX_UINT32", pmix::UINT32.into()),
        ("PMIX_BYTE_OBJECT", pmix::BYTE_OBJECT.into()),
    ];
    let checks = facts.map(|(theirs, ours)| format!("_Static_assert(({theirs}) == {ours}, \"{theirs}\");\n")).concat();
    let run = Run::new("sh").args(["-c", "cc -fsyntax-only $(pkg-config --cflags pmix) facts.c"]);
    fs::write(run.directory.join("facts.c"), format!("#include <stddef.h>\n#include <pmix.h>\n{checks}")).unwrap();
    run.run().succeeds();
}

fn a_ranks_child_runs_alone() {
    let lines = [PAIR[0], PAIR[1], "rank 0 of 1"];
    mpiexec(2).arg(job()).arg("system").arg(job()).run().succeeds().is_quiet().prints(&lines);
    mpiexec(2).shell(r#""$0" system "$0"; true"#).arg(job()).run().succeeds().is_quiet().prints(&lines);
    let nested = format!("'{}' -n 2 '{}'", installed("bin/mpiexec").display(), job().display());
    mpiexec(2).arg(job()).args(["system", &nested]).run().succeeds().is_quiet().prints(&PAIR.repeat(2));
}

fn a_script_runs_one_program_after_another() {
    mpiexec(2).shell(r#""$0" && "$0""#).arg(job()).run().succeeds().is_quiet().prints(&PAIR.repeat(2));
}

/// As Python's `subprocess` does.
fn a_wrapper_may_close_our_socket() {
    let script = r#"(eval "exec $PMI_FD>&-"; "$0" && "$0")"#;
    mpiexec(2).args(["bash", "-c", script]).arg(job()).run().succeeds().is_quiet().prints(&PAIR.repeat(2));
}

fn a_launcher_that_we_cannot_talk_to_is_an_error() {
    for (name, value, message) in [
        ("SLURM_STEP_NUM_TASKS", "4", "each would run alone as rank 0; use srun --mpi=pmi2"),
        ("PMI_SIZE", "2", "offers neither PMI nor PMIx"),
        ("PMI_FD", "77", "PMI_FD is 77, but that is no open socket"),
        ("PMIX_NAMESPACE", "none", "PMIx"),
    ] {
        Run::new(job()).env(name, value).run().fails().says(message);
    }
    Run::new(job()).env("SLURM_NTASKS", "4").run().succeeds();
}

fn a_job_starts_another() {
    let together = ["0 with [0, 1]", "1 with [0, 1]"];
    playing("parent", mpiexec(1)).run().succeeds().is_quiet().prints(&together);
    playing("parent", with_rsh(1).args(["--host", "a,b"]))
        .run()
        .succeeds()
        .is_quiet()
        .prints(&["0 with [0]", "1 with [1]"]);
    // The pipe stays open until the children of a program that began alone have finished.
    playing("parent", Run::new("sh").args(["-c", r#""$0" | cat"#])).run().is_quiet().prints(&together);
}

fn a_name_reaches_a_separate_job() {
    let service = format!("between jobs {}", std::process::id());
    let publisher = playing("publisher", mpiexec(1)).env("SERVICE", &service).start();
    publisher.until(|so_far| so_far.out.contains("published"));
    playing("seeker", mpiexec(1)).env("SERVICE", &service).run().succeeds().prints(&["the port"]);
}
