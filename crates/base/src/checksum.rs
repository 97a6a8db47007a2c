//! SHA-256 of files, and the list of sums that each cached model carries, in the format of `sha256sum`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

const LIST: &str = "SHA256SUMS";

pub fn of_bytes(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

/// A file's name for what this text describes: 32 hexadecimal digits.
pub fn name_for(text: String) -> String {
    of_bytes(text.as_bytes())[..32].into()
}

pub fn of_file(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 20, File::open(path)?);
    let mut hasher = Sha256::new();
    while let block @ [_, ..] = reader.fill_buf()? {
        hasher.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Ok(hexadecimal(&hasher.finalize()))
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Lists the sums of the named files, and waits until they and the list are on the disk.
pub fn seal(folder: &Path, names: &[&str]) -> io::Result<()> {
    let line = |name: &&str| Ok(format!("{}  {name}\n", of_file(&folder.join(name))?));
    fs::write(folder.join(LIST), names.iter().map(line).collect::<io::Result<String>>()?)?;
    names.iter().chain([&LIST]).try_for_each(|name| File::options().write(true).open(folder.join(name))?.sync_all())
}

pub fn is_sealed(folder: &Path) -> bool {
    folder.join(LIST).is_file()
}

/// What is wrong with each of the named files that is no longer as it was sealed.
pub fn faults(folder: &Path, names: &[&str]) -> Vec<String> {
    let list = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let fault = |name: &&str| match of_file(&folder.join(name)) {
        Ok(sum) if list.lines().any(|line| line.split_once("  ") == Some((&sum, name))) => None,
        Ok(_) => Some(format!("{name} does not match its checksum")),
        Err(cause) => Some(format!("{name}: {cause}")),
    };
    names.iter().filter_map(fault).collect()
}
