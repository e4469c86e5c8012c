//! What the built libraries export.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use ferry_generator::{Abi, table};

use crate::{Reference, names, output, references};

struct Symbol {
    /// The letter that `nm` shows.
    class: char,
    size: u64,
}

#[test]
fn every_function_is_weak_and_has_a_strong_twin() {
    for abi in Abi::ALL {
        let ours = exports(&library(abi));
        for symbol in table::read(abi).iter().map(table::Function::symbol) {
            let class = |name: &str| ours.get(name).map(|symbol| symbol.class);
            assert_eq!((class(&symbol), class(&format!("P{symbol}"))), (Some('W'), Some('T')), "{symbol} in {abi:?}");
        }
        // Bindings take such a name as proof of Open MPI.
        assert_eq!(ours.keys().any(|name| name.starts_with("ompi_")), abi == Abi::OpenMpi);
    }
}

#[test]
fn all_that_a_real_header_names_and_its_library_exports_is_there() {
    for Reference { abi, header, library: real, newest } in references() {
        let (ours, mut public) = (exports(&library(abi)), names(&header));
        if abi == Abi::OpenMpi {
            public.extend(names(&header.with_file_name("mpi-ext.h")));
        }
        let mut wrong = Vec::new();
        for (name, theirs) in exports(&real).iter().filter(|(name, _)| public.contains(*name)) {
            // MPICH 5's streams and QMPI are experiments, and Open MPI's affinity call reports its own state.
            let experiment = abi != Abi::OpenMpi && newest && name.contains("MPIX_") || name.starts_with("QMPI");
            // Only `mpi_f08` uses these.
            let fortran = name.starts_with("MPIR_F08_");
            if fortran || experiment || name == "OMPI_Affinity_str" {
                continue;
            }
            // An executable's copy of an object has the size that the real library gave it.
            let is_data = "BDR".contains(theirs.class);
            if ours.get(name).is_none_or(|ours| is_data && ours.size != theirs.size) {
                wrong.push(name.clone());
            }
        }
        assert!(wrong.is_empty(), "missing, or not of the size in {}: {wrong:?}", real.display());
    }
}

fn library(abi: Abi) -> PathBuf {
    let prefix = std::env::var_os("TEST_PREFIX").expect("TEST_PREFIX names an installation; `make test-abi` makes one");
    let file = match abi {
        Abi::Standard => "libmpi_abi.so.1",
        Abi::Mpich => "ferry/mpich/libmpi.so.12",
        Abi::OpenMpi => "ferry/openmpi/libmpi.so.40",
    };
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(prefix).join("lib").join(file)
}

fn exports(library: &Path) -> BTreeMap<String, Symbol> {
    let listing = output(Command::new("nm").args(["--dynamic", "--defined-only", "--portability"]).arg(library));
    let symbol = |line: &str| {
        let fields = Vec::from_iter(line.split_whitespace());
        let size = fields.get(3).map_or(0, |size| u64::from_str_radix(size, 16).unwrap());
        (fields[0].to_owned(), Symbol { class: fields[1].parse().unwrap(), size })
    };
    listing.lines().map(symbol).collect()
}

#[test]
fn all_that_a_fortran_program_can_import_is_there() {
    for Reference { abi, library: real, .. } in references().into_iter().filter(|it| it.abi != Abi::Standard) {
        let ours = exports(&library(abi));
        let sonames = match real.file_name().unwrap().to_str().unwrap() {
            "libmpich.so.12" => &["libmpichfort.so.12"][..],
            "libmpi.so.12" => &["libmpifort.so.12"],
            _ => &["libmpi_mpifh.so.40", "libmpi_usempi_ignore_tkr.so.40", "libmpi_usempif08.so.40"],
        };
        let mut theirs: BTreeMap<_, _> = sonames.iter().flat_map(|name| exports(&real.with_file_name(name))).collect();
        theirs.retain(|name, _| is_public_in_fortran(name));
        assert!(theirs.len() > 1000, "only {} are beside {}", theirs.len(), real.display());
        theirs.retain(|name, theirs| {
            ours.get(name).is_none_or(|ours| "BDR".contains(theirs.class) && ours.size != theirs.size)
        });
        assert!(theirs.is_empty(), "missing, or not of the size beside {}: {:?}", real.display(), theirs.keys());
    }
}

fn is_public_in_fortran(name: &str) -> bool {
    let starts = ["mpi_", "pmpi_", "pmpir_", "mpipriv", "mpifcmb", "MPIR_F08_", "__mpi_"];
    // Extensions, and what only the modules' own code uses.
    let private = ["pix_", "stream", "_c_interface", "__copy_", "iso_c_binding", "_assign_", "_c2f", "_f2c", "_f082c"];
    // Named constants that are not in our table. gfortran compiles their values into a program.
    let constants = ["c_complex", "cxx_complex", "2complex", "2double_complex", "complex4", "long_long_int"];
    // Open MPI 5 exports this, but the standard has no such call.
    name != "pmpi_ineighbor_alltoallv_init_f08_"
        && starts.iter().any(|start| name.starts_with(start))
        && !private.iter().chain(&["mpi_delete_error", "mpir_delete_error"]).any(|word| name.contains(word))
        && !constants.iter().any(|constant| name.ends_with(&format!("_MOD_mpi_{constant}")))
}
