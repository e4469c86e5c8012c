//! Writes `mpif.h` and the sources of the Fortran modules into `include/`.

use ferry_generator::{fortran, source};

fn main() -> std::io::Result<()> {
    fortran::sources::all().iter().try_for_each(|(name, text)| std::fs::write(source("../include").join(name), text))
}
