//! Imports point down the layers of `docs/architecture.md`, which this test reads.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_point_down() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut layers = HashMap::new();
    for row in std::fs::read_to_string(root.join("docs/architecture.md")).unwrap().lines() {
        if let ["", layer, modules, ..] = row.split('|').map(str::trim).collect::<Vec<_>>()[..]
            && let Ok(layer) = layer.parse::<u8>()
        {
            layers.extend(modules.split('`').skip(1).step_by(2).map(|module| (module.to_owned(), layer)));
        }
    }
    let layer_of = |module: &str| *layers.get(module).unwrap_or_else(|| panic!("`{module}` is in no layer"));
    let (import, mut count) = (regex::Regex::new(r"\bcrate::(\w+|\{[^;]*\})").unwrap(), 0);
    for path in sources(&root.join("src")).iter().filter(|path| path.extension().is_some_and(|end| end == "rs")) {
        let top = path.strip_prefix(root.join("src")).unwrap().iter().next().unwrap();
        let module = Path::new(top).file_stem().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        // A module's tests may use a higher layer to make their input.
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for found in import.captures_iter(product).filter(|_| !path.ends_with("tests.rs")) {
            for imported in found[1].trim_matches(['{', '}']).split(',').map(str::trim) {
                assert!(layer_of(imported) <= layer_of(module), "{} imports `{imported}`", path.display());
            }
            count += 1;
        }
    }
    assert!(count > 100, "only {count} imports were found");
}
