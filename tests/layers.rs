//! Holds the order of the modules: each names only those that `src/lib.rs` lists above it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::source;

crate::scenarios! {
    modules_import_only_from_above,
}

/// These use less than their place would allow.
const CHAPTERS: [&str; 4] = ["rma", "io", "part", "spawn"];
const FOR_THE_TOOLS: [&str; 3] = ["sys", "base", "boot"];

fn modules_import_only_from_above() {
    let root = fs::read_to_string(source("src/lib.rs")).unwrap();
    let order: Vec<_> = root.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';')).collect();
    assert!(order.starts_with(&["sys", "base"]));
    let mut faults = Vec::new();
    for (place, module) in order.iter().enumerate() {
        let allowed = |other: &str| match *module {
            "launch" => FOR_THE_TOOLS.contains(&other),
            _ => order[..place].contains(&other) && !(CHAPTERS.contains(module) && CHAPTERS.contains(&other)),
        };
        for file in files(&source("src").join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            let wrong =
                imports(&text).into_iter().filter(|name| order.contains(name) && name != module && !allowed(name));
            faults.extend(wrong.map(|name| format!("{} uses {name}", file.display())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => Some(path.with_extension("rs")).filter(|file| file.exists()).into_iter().collect(),
    }
}

/// The first name of each path that begins at `crate`, also inside `crate::{a::b, c}`.
fn imports(text: &str) -> Vec<&str> {
    fn name(text: &str) -> &str {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let mut names = Vec::new();
    for path in text.split("crate::").skip(1) {
        names.push(name(path));
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names
}
