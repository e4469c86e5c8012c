//! Runs a compiler with the options that Ferry needs. `mpicxx` and `mpifort` are links to it.

fn main() {
    let mut arguments = std::env::args_os();
    let path = std::path::PathBuf::from(arguments.next().unwrap_or_default());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if let Err(error) = ferry_mpi::launch::wrapper::run(&name, arguments.collect()) {
        eprintln!("{name}: {error}");
        std::process::exit(1);
    }
}
