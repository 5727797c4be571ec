//! The rules of `ARCHITECTURE.md` that the compiler does not check.

use std::path::Path;

/// What the core must leave to the shells.
const SYSTEM: [&str; 8] = [
    "std::fs",
    "std::env",
    "std::time",
    "std::net",
    "std::thread",
    "std::process",
    "rayon::spawn",
    "ThreadPool",
];

/// Each of a module's files, without its tests.
fn sources(module: &str) -> Vec<(String, String)> {
    let roots = [format!("src/{module}"), format!("src/{module}.rs")];
    let files = roots.iter().filter(|root| Path::new(root).exists()).flat_map(walkdir::WalkDir::new);
    let files = files.map(|entry| entry.unwrap().path().display().to_string());
    let source = |file: String| {
        let text = std::fs::read_to_string(&file).unwrap();
        (file, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    files.filter(|file| file.ends_with(".rs") && !file.ends_with("tests.rs")).map(source).collect()
}

/// The first name of each path that starts at `root`.
fn imports<'a>(source: &'a str, root: &str) -> Vec<&'a str> {
    let name = |path: &str| path.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(path.len());
    let paths = source.split(root).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    });
    paths.map(|path| &path[..name(path)]).collect()
}

#[test]
fn imports_go_one_way_and_the_core_leaves_the_system_alone() {
    let root = std::fs::read_to_string("src/lib.rs").unwrap();
    let modules: Vec<&str> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let shells = modules.iter().position(|module| *module == "native").unwrap();
    assert!(shells > 10);
    for (place, module) in modules.iter().enumerate() {
        assert!(!sources(module).is_empty(), "{module}");
        for (file, source) in sources(module) {
            let later: Vec<&str> = imports(&source, "crate::")
                .into_iter()
                .filter(|name| !modules[..=place].contains(name))
                .collect();
            assert!(later.is_empty(), "{file} imports {later:?}");
            let used: Vec<_> =
                SYSTEM.iter().filter(|name| place < shells && source.contains(**name)).collect();
            assert!(used.is_empty(), "{file} uses {used:?}");
        }
    }
}

#[test]
fn no_files_of_a_module_import_each_other_in_a_circle() {
    let mut left = sources("");
    let needs = |(file, source): &(String, String), other: &str| {
        let beside = |name| Path::new(file).with_file_name(name).with_extension("rs");
        imports(source, "super::").into_iter().any(|name| beside(name) == Path::new(other))
    };
    assert!(left.iter().any(|own| needs(own, "src/decode/ink.rs")));
    while let Some(free) = left.iter().position(|own| !left.iter().any(|(other, _)| needs(own, other))) {
        left.swap_remove(free);
    }
    assert!(left.is_empty(), "a circle among {:?}", Vec::from_iter(left.iter().map(|(file, _)| file)));
}
