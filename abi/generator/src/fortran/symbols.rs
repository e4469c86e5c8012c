//! The names and the data that a program compiled by gfortran imports, with each ABI's `mpif.h` and modules.

use super::{Role, handle_types};
use crate::table::Function;
use crate::{Abi, constants};

/// Patterns for the version script. They cover every name that this file makes.
pub const EXPORTS: &str = "PMPI_*; MPIR_F08_*; mpi_*; pmpi_*; pmpir_*; mpipriv*; mpifcmb*; __mpi_*; __ferry_mpi_*;";

/// One entry point of a row.
pub(super) struct Form {
    /// Its own name, which is a profiling one, and then its aliases.
    pub names: Vec<String>,
    /// The type of the descriptors that its buffers come with.
    pub descriptor: Option<&'static str>,
    pub is_f08: bool,
}

pub(super) fn forms(function: &Function, abi: Abi) -> Vec<Form> {
    let mut plain = if function.is_large() { Vec::new() } else { manglings(&function.name) };
    if function.has(Role::Allocation) && !function.is_large() {
        plain.extend(manglings(&format!("{}_cptr", function.name)));
    }
    let mut f08 = if function.is_in_f08() { f08_names(function, abi) } else { Vec::new() };
    let descriptor = match abi {
        _ if !function.has(Role::Buffer) => None,
        Abi::Standard if function.is_asynchronous() => Some("CDescriptor"),
        Abi::Standard | Abi::Mpich => Some("GnuDescriptor"),
        Abi::OpenMpi => None,
    };
    if descriptor.is_none() && !function.has(Role::Detached) {
        plain.append(&mut f08);
    }
    let forms = [Form { names: plain, descriptor: None, is_f08: false }, Form { names: f08, descriptor, is_f08: true }];
    forms.into_iter().filter(|form| !form.names.is_empty()).collect()
}

/// What compilers make of `PMPI_name` and `MPI_name`.
fn manglings(name: &str) -> Vec<String> {
    let mangle = |name: String| {
        let lower = name.to_lowercase();
        [format!("{lower}_"), format!("{lower}__"), lower, name.to_uppercase()]
    };
    [format!("PMPI_{name}"), format!("MPI_{name}")].into_iter().flat_map(mangle).collect()
}

fn f08_names(function: &Function, abi: Abi) -> Vec<String> {
    let (specific, name) = (function.specific(), function.name.to_lowercase());
    let tail = specific.to_lowercase().split_off("mpi_".len());
    match abi {
        Abi::Standard if function.is_asynchronous() => vec![format!("P{specific}"), specific],
        Abi::Standard => vec![format!("pmpi_{tail}_"), format!("mpi_{tail}_")],
        Abi::OpenMpi => vec![format!("pmpi_{name}_f08_"), format!("mpi_{name}_f08_")],
        Abi::Mpich => {
            let mut tails = vec![tail.clone()];
            // Version 4's name.
            tails.extend(function.is_large().then(|| tail.replace("_c_f08", "_f08") + "_large"));
            let mut names = combine(&[&["pmpir_", "mpi_"], &Vec::from_iter(tails.iter().map(String::as_str)), &["_"]]);
            if function.has(Role::TypedStatus) {
                names.extend(combine(&[&["__mpi_f08_types_MOD_"], &["pmpi_", "mpi_"], &[&name]]));
            }
            names
        }
    }
}

/// Weak names for a function of the same module.
pub(super) fn aliases(function: &str, names: &[String]) -> String {
    let lines: String =
        names.iter().map(|name| format!(".weak {name}; .type {name}, %function; .set {name}, {{0}}; ")).collect();
    if names.is_empty() { lines } else { format!("std::arch::global_asm!(\"{lines}\", sym {function});\n") }
}

/// Every way to take one piece from each list.
fn combine(lists: &[&[&str]]) -> Vec<String> {
    lists.iter().fold(vec![String::new()], |heads, list| {
        heads.iter().flat_map(|head| list.iter().map(move |piece| format!("{head}{piece}"))).collect()
    })
}

/// The names of the procedures in `abi/fortran/procedures.rs`, and the data of the modules.
pub fn procedures(abi: Abi) -> String {
    let callbacks = [
        ("duplicate", combine(&[&["COMM", "TYPE", "WIN"], &["_DUP_FN"]])),
        ("duplicate_integer", combine(&[&["DUP_FN"]])),
        ("copy_nothing", combine(&[&["COMM_", "TYPE_", "WIN_", ""], &["NULL_COPY_FN"]])),
        ("delete_nothing", combine(&[&["COMM_", "TYPE_", "WIN_", ""], &["NULL_DELETE_FN"]])),
    ];
    let mut out = String::new();
    for (function, names) in callbacks {
        out.extend(names.iter().map(|name| aliases(function, &callback_names(name, abi))));
    }
    out += &aliases("convert_nothing", &null_conversions(abi));
    let f08 = combine(&[&["mpi", "pmpi", "pmpir"], &["_f_sync_reg_f08"], &["_", "ts_"]]);
    out += &aliases("sync_register", &[manglings("F_sync_reg"), f08].concat());
    out += &aliases("equal", &operators(abi, "eq", "eq"));
    out += &aliases("unequal", &operators(abi, "ne", "neq"));
    out += &aliases("size_of_element", &combine(&[&["mpi", "pmpi"], &["_sizeof_f08ts_"]]));
    out.extend([1, 2, 4, 8, 16, 32].map(|size| aliases(&format!("size_is_{size}"), &sizeofs(abi, size))));
    out + &module_data(abi)
}

fn callback_names(name: &str, abi: Abi) -> Vec<String> {
    let mut names = manglings(name);
    names.extend((abi != Abi::Standard).then(|| format!("__mpi_f08_callbacks_MOD_mpi_{}", name.to_lowercase())));
    names
}

fn null_conversions(abi: Abi) -> Vec<String> {
    [callback_names("CONVERSION_FN_NULL", abi), callback_names("CONVERSION_FN_NULL_C", abi)].concat()
}

/// The functions behind `==` or `/=`, of which MPICH has its own spelling.
fn operators(abi: Abi, name: &str, mpich: &str) -> Vec<String> {
    let names = |kind: &str| match abi {
        Abi::Standard => vec![format!("mpi_{kind}_{name}_f08_")],
        Abi::OpenMpi => combine(&[&["__mpi_f08_types", "__mpi_types"], &[&format!("_MOD_ompi_{kind}_op_{name}")]]),
        Abi::Mpich => vec![
            format!("__mpi_constants_MOD_{kind}{mpich}"),
            format!("__mpi_f08_types_MOD_mpi_{kind}_{mpich}"),
            format!("__mpi_f08_types_MOD_mpi_{kind}_f08_{mpich}_f"),
            format!("__mpi_f08_types_MOD_mpi_{kind}_f_{mpich}_f08"),
        ],
    };
    handle_types().flat_map(|kind| names(&kind.to_lowercase())).collect()
}

/// The specific procedures of `MPI_Sizeof` for the types of one size.
fn sizeofs(abi: Abi, size: usize) -> Vec<String> {
    let (by_bits, by_bytes): (&[&str], &[&str]) = match size {
        1 => (&["int8", "character"], &["i1", "ch", "ch1"]),
        2 => (&["int16"], &["i2"]),
        4 => (&["int32", "real32", "logical"], &["i", "i4", "l", "l4", "r", "r4"]),
        8 => (&["int64", "real64", "complex32"], &["i8", "d", "r8", "cx", "cx8"]),
        16 => (&["real128", "complex64"], &["cx16"]),
        _ => (&["complex128"], &[]),
    };
    match abi {
        Abi::Standard => Vec::new(),
        Abi::Mpich => [
            combine(&[&["__mpi_f08_types_MOD_mpi_sizeof_"], &["", "x"], by_bits]),
            combine(&[&["__mpi_sizeofs_MOD_mpi_sizeof_"], by_bytes, &["", "v"]]),
        ]
        .concat(),
        Abi::OpenMpi => (0..=15)
            .map(|rank| if rank == 0 { "_scalar_".to_owned() } else { format!("_r{rank}_") })
            .flat_map(|rank| combine(&[&["mpi_sizeof_", "pmpi_sizeof_"], by_bits, &[&rank]]))
            .collect(),
    }
}

/// What gfortran expects in a module's object file: the named constants of a derived type, and for each type the table
/// that a polymorphic variable points to.
fn module_data(abi: Abi) -> String {
    let (with_types, with_constants): (&[&str], _) = match abi {
        Abi::Standard => (&["ferry_mpi_base"], "mpi_f08"),
        Abi::Mpich => (&["mpi_f08_types", "mpi_constants"], "mpi_f08_compile_constants"),
        Abi::OpenMpi => (&["mpi_f08_types", "mpi_types"], "mpi_f08_types"),
    };
    let mut data = String::new();
    for constant in constants::read().iter().filter(|constant| handle_types().any(|kind| kind == constant.family)) {
        let name = format!("__{with_constants}_MOD_mpi_{}", constant.name.to_lowercase());
        data.extend(constant.value(abi).map(|value| object(&name, &format!(".long {}", value.number))));
    }
    for module in with_types {
        let types = handle_types().map(|kind| (kind, 4, "{handle}")).chain([("status", status_size(abi), "{status}")]);
        for (kind, size, copy) in types {
            let name = format!("{module}_Mpi_{}", kind.to_lowercase());
            let hash = name.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(65599).wrapping_add(byte.into()));
            let (hash, initial) = (hash % 100_000_000, format!("__{module}_MOD___def_init_{name}"));
            data += &object(&initial, &format!(".zero {size}"));
            let table = format!(".quad {hash}, {size}, 0, {initial}, {copy}, 0, 0");
            data += &object(&format!("__{module}_MOD___vtab_{name}"), &table);
        }
    }
    let copies = format!("handle = sym copy::<4>, status = sym copy::<{}>", status_size(abi));
    format!("std::arch::global_asm!(\".pushsection .data\n{data}.popsection\", {copies});\n")
}

fn object(name: &str, contents: &str) -> String {
    // A linker warns if a program's common block is aligned more strictly than ours.
    format!(".balign 32; .globl {name}; .type {name}, %object; {name}: {contents}; .size {name}, . - {name}\n")
}

fn status_size(abi: Abi) -> i64 {
    let all = constants::read();
    4 * all.iter().find(|constant| constant.name == "F_STATUS_SIZE").expect("it is in constants.txt").number(abi)
}

/// Where the constants lie that are told by their address: the symbol, the offset in it, and the size. A constant's
/// first place is that of `mpif.h`, and its last that of `mpi_f08`.
fn places(abi: Abi) -> Vec<(&'static str, String, i64, i64)> {
    let status = status_size(abi);
    let all = [
        ("Bottom", "bottom", 4),
        ("InPlace", "in_place", 4),
        ("BufferAutomatic", "buffer_automatic", 4),
        ("StatusIgnore", "status_ignore", status),
        ("StatusesIgnore", "statuses_ignore", status),
        ("ErrcodesIgnore", "errcodes_ignore", 4),
        ("Unweighted", "unweighted", 4),
        ("WeightsEmpty", "weights_empty", 4),
        ("NoArguments", "argv_null", 1),
        ("NoArguments", "argvs_null", 1),
    ];
    let mpich_blocks = [
        ("mpipriv1_", 0),
        ("mpipriv1_", 4),
        ("mpifcmba_", 0),
        ("mpipriv1_", 8),
        ("mpipriv2_", 0),
        ("mpipriv2_", 20),
        ("mpifcmb5_", 0),
        ("mpifcmb9_", 0),
        ("mpiprivc_", 1),
        ("mpiprivc_", 0),
    ];
    let mut places = Vec::new();
    for ((special, name, size), (block, offset)) in all.into_iter().zip(mpich_blocks) {
        let is_status = name.starts_with("status");
        places.push(match abi {
            Abi::Mpich => (special, block.to_owned(), offset, size),
            _ => (special, format!("mpi_fortran_{name}_"), 0, size),
        });
        let f08 = match abi {
            Abi::Standard if is_status => format!("mpi_f08_{name}_"),
            Abi::Mpich if is_status => format!("MPIR_F08_MPI_{}_OBJ", name.to_uppercase()),
            Abi::Mpich if ["bottom", "in_place"].contains(&name) => format!("MPIR_F08_MPI_{}", name.to_uppercase()),
            Abi::Mpich => format!("__mpi_f08_link_constants_MOD_mpi_{name}"),
            _ => continue,
        };
        places.push((special, f08, 0, size));
    }
    places
}

/// The storage of those constants, and `impl Fortran for A`.
pub fn specials(abi: Abi, has_entries: bool) -> String {
    let mut places = places(abi);
    let mut sizes = std::collections::BTreeMap::new();
    for (_, symbol, offset, size) in &places {
        let end = sizes.entry(symbol.clone()).or_insert(0);
        *end = (offset + size).max(*end);
    }
    let data: String = sizes.iter().map(|(symbol, size)| object(symbol, &format!(".zero {size}"))).collect();
    let mut out = format!("std::arch::global_asm!(\".pushsection .bss\n{data}.popsection\");\n");

    // A program that is not position-independent has an address of its own for each name of a function.
    let conversions = if has_entries { null_conversions(abi) } else { Vec::new() };
    let symbols = sizes.keys().chain(&conversions).map(|symbol| format!("    static {symbol}: u8;\n"));
    out += &format!("unsafe extern \"C\" {{\n{}}}\n", symbols.collect::<String>());
    places.extend(conversions.iter().map(|symbol| ("NoConversion", symbol.clone(), 0, 0)));
    places.sort_by_key(|place| place.0);

    out += &format!("impl Fortran for A {{\n    const KEYVAL_OFFSET: c_int = {};\n", i32::from(abi == Abi::Mpich));
    out += "    const PLACES: &Places = &Places {\n";
    for special in places.chunk_by(|one, other| one.0 == other.0) {
        let address =
            |(_, symbol, offset, _): &(_, String, i64, _)| format!("(&raw const {symbol}).wrapping_add({offset})");
        let addresses = Vec::from_iter(special.iter().map(address)).join(", ");
        out += &format!("        {}: &[{addresses}],\n", constants::snake_case(special[0].0));
    }
    out + if has_entries { "" } else { "        no_conversion: &[],\n" } + "    };\n}\n"
}
