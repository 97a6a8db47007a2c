//! Writes a case that the rig has made.

use std::path::{Path, PathBuf};

use base::{Error, Result, files};
use serde_json::Value;

use super::Case;

/// Never replaces a file. Clips are named relative to it, so that the two can move together.
pub fn save(path: &Path, case: &Case) -> Result<()> {
    if path.exists() {
        return Err(Error::bad_file(path, "it exists already; name another, or remove it first"));
    }
    let folder = path.parent().filter(|folder| folder != &Path::new("")).unwrap_or(Path::new("."));
    let folder = std::fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
    let folder = folder.map_err(|cause| Error::cannot_write(path, cause))?;
    let mut case = case.clone();
    for clip in case.paths_mut().filter(|clip| clip.is_absolute()) {
        *clip = relative(&clip.canonicalize().unwrap_or(clip.clone()), &folder);
    }
    let mut value = serde_json::to_value(&case).map_err(|cause| Error::cannot_write(path, cause))?;
    tidy(&mut value);
    let yaml = serde_saphyr::to_string(&value).map_err(|cause| Error::cannot_write(path, cause))?;
    files::write_whole(path, yaml.as_bytes())
}

fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    // With only the root in common, a way up and down again would say no more than the path itself.
    if shared <= 1 {
        return path.into();
    }
    let up = folder.components().skip(shared).map(|_| std::path::Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

/// As a person would write it: `1500` for `1500.0`, and no empty `expect`.
fn tidy(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(fields) => {
            fields.retain(|name, value| name != "expect" || value.as_object().is_none_or(|checks| !checks.is_empty()));
            fields.values_mut().for_each(tidy);
        }
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|number| number.fract() == 0.0) {
                *value = (whole as i64).into();
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_case_reads_back_the_same_after_its_folder_has_moved() {
        let root = tempfile::tempdir().unwrap();
        let (old, new) = (root.path().join("old"), root.path().join("new"));
        std::fs::create_dir(&old).unwrap();
        std::fs::write(old.join("a.wav"), "").unwrap();
        let text = "id: '007'\nturns:\n- {user: 'no', audio: a.wav}\n- user: \"a: b\\n# c\"\n  \
                    expect: {says: ['1e3', 'null', '12.50'], latency_ms: 900}\n";
        std::fs::write(old.join("a.yaml"), text).unwrap();
        let load = |path: PathBuf| crate::case::load_file(&path, true, &[]).unwrap().remove(0).case;
        save(&old.join("made/b.yaml"), &load(old.join("a.yaml"))).unwrap();
        assert!(save(&old.join("a.yaml"), &Case::default()).is_err());
        std::fs::rename(&old, &new).unwrap();
        assert_eq!(load(new.join("made/b.yaml")), load(new.join("a.yaml")));
    }
}
