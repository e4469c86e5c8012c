//! What `mpiexec --check` finds, what a crash says, and what goes on while a rank is away.

use crate::deadlocks::reports;
use crate::harness::{Outcome, build, mpiexec};

crate::scenarios! {
    a_correct_program_has_no_finding,
    a_send_buffer_is_written,
    receive_buffers_overlap,
    types_differ,
    a_ready_send_is_early,
    a_short_send_relies_on_buffering,
    collectives_disagree,
    finalize_finds_what_is_left,
    a_leak_is_only_a_warning,
    a_crash_names_the_call_and_the_buffer,
    other_crashes_are_left_alone,
    operations_finish_while_their_rank_is_away,
    progress_survives_fork_and_signals,
    a_flood_takes_bounded_memory,
}

const PROGRAM: &str = "tests/programs/faulty.c";

fn check(case: &str) -> Outcome {
    mpiexec(2).arg("--check").arg(build(PROGRAM)).arg(case).run()
}

#[track_caller]
fn finds(case: &str, finding: &str) -> Outcome {
    reports(check(case).fails(), PROGRAM, finding)
}

fn a_correct_program_has_no_finding() {
    check("correct").succeeds().is_quiet();
}

fn a_send_buffer_is_written() {
    finds(
        "written",
        "ferry: rank 0: error: the send buffer of MPI_Isend at @ISEND in isend was written before MPI_Waitall at \
         @WAITALL in await completed the send\n",
    );
}

fn receive_buffers_overlap() {
    finds(
        "overlap",
        "ferry: rank 0: error: the receive buffer of MPI_Irecv at @IRECV in irecv overlaps the receive buffer of \
         MPI_Irecv at @IRECV in irecv, which is still pending\n",
    );
}

fn types_differ() {
    finds(
        "types",
        "ferry: rank 1: error: the types differ: MPI_Recv at @FLOATS in types receives MPI_FLOAT where MPI_Send at \
         @SEND in send on rank 0 sends MPI_INT\n",
    );
}

fn a_ready_send_is_early() {
    finds(
        "early",
        "ferry: rank 1: error: MPI_Rsend at @RSEND in early on rank 0 was called before its receive, MPI_Recv at \
         @RECEIVE in receive, was posted\n",
    );
}

fn a_short_send_relies_on_buffering() {
    finds("lucky", "rank 0: MPI_Send at @SEND in send, sending to rank 1").says("error: the program relies on");
}

fn collectives_disagree() {
    for (case, one, other) in [
        ("call", "MPI_Barrier", "MPI_Bcast"),
        ("root", "root 0", "root 1"),
        ("operation", "MPI_MAX", "MPI_SUM"),
        ("size", "4 bytes", "8 bytes"),
    ] {
        finds(case, &format!("a collective on MPI_COMM_WORLD disagrees on the {case}")).says(one).says(other);
    }
}

fn finalize_finds_what_is_left() {
    let unfinished =
        "rank 0: error: the request of MPI_Isend at @ISEND in isend was never completed before MPI_Finalize";
    let unreceived = "rank 1: error: a message from rank 0 (tag 0, MPI_COMM_WORLD), sent by MPI_Isend at @ISEND in \
        isend, was never received before MPI_Finalize at @FINALIZE in main\n";
    reports(finds("forgotten", unfinished), PROGRAM, unreceived);
}

fn a_leak_is_only_a_warning() {
    check("leaky").succeeds().says("warning: handles were not freed").says("communicators: 1");
}

fn crash(arguments: &[&str]) -> Outcome {
    mpiexec(2).arg(build(PROGRAM)).args(arguments).run()
}

fn a_crash_names_the_call_and_the_buffer() {
    let sender = crash(&["bad_send"]).exits(128 + libc::SIGSEGV).says("ferry: rank 0: MPI_Isend: cannot ");
    let receiver = crash(&["bad_receive"]).says("ferry: rank 1: MPI_Recv: cannot ");
    let sender = reports(sender, PROGRAM, "\n  called from @ISEND in isend\n");
    let receiver = reports(receiver, PROGRAM, "\n  called from @FORBIDDEN in bad_receive\n");
    if cfg!(target_arch = "x86_64") {
        sender.says("a send buffer");
        receiver.says("a receive buffer");
    }
}

fn other_crashes_are_left_alone() {
    assert!(!crash(&["own_fault"]).exits(128 + libc::SIGSEGV).err.contains("ferry:"));
    assert!(!crash(&["bad_send", "handled"]).exits(30 + libc::SIGSEGV).err.contains("ferry:"));
}

fn away(ranks: u32, case: &str, transport: &str) {
    mpiexec(ranks)
        .arg(build("tests/programs/away.c"))
        .arg(case)
        .env("FERRY_TRANSPORT", transport)
        .run()
        .succeeds()
        .is_quiet();
}

fn operations_finish_while_their_rank_is_away() {
    away(4, "operations", "auto");
    away(4, "operations", "tcp");
}

fn progress_survives_fork_and_signals() {
    away(2, "disturbed", "auto");
}

fn a_flood_takes_bounded_memory() {
    away(2, "flood", "auto");
}
