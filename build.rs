//! Turns the constants table into `base::mpi`.

use std::{env, fs, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=abi/constants.txt");
    let (mut out, mut null) = (String::new(), 0);
    for line in fs::read_to_string("abi/constants.txt").unwrap().lines().filter(|line| !line.starts_with('#')) {
        let [name, kind, value] = line.split_whitespace().collect::<Vec<_>>()[..] else { panic!("bad row: {line}") };
        if let Some(digits) = value.strip_prefix("0x") {
            let value = u32::from_str_radix(digits, 16).unwrap();
            if name.ends_with("_NULL") {
                null = value;
            }
            let name = if name.starts_with('2') { format!("TWO_{}", &name[1..]) } else { name.to_owned() };
            out += &format!("pub const {name}: Handle<kind::{kind}> = Handle::new({});\n", value - null);
        } else {
            out += &format!("pub const {name}: i32 = {value};\n");
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("constants.rs"), out).unwrap();
}
