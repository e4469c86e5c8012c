//! Starts the ranks of a job.

fn main() {
    let status = ferry_mpi::launch::mpiexec(std::env::args_os().skip(1).collect()).unwrap_or_else(|error| {
        eprintln!("mpiexec: {error}");
        1
    });
    std::process::exit(status)
}
