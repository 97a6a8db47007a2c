//! Sets how whisper.cpp is built, from inside the build script of whisper-rs-sys.
//!
//! That script takes its settings only from the environment, and `cargo install --git` reads no `.cargo/config.toml`
//! that could hold them. So this crate stands in for the few calls that the script makes to bindgen. It sets the
//! variables, and hands back the bindings that whisper-rs-sys ships, so that building needs no libclang.

use std::convert::Infallible;
use std::path::Path;
use std::{env, fs, io};

/// A native build dies with an illegal instruction on the next machine. Tiled matrix kernels speed up the encoder.
const EVERYWHERE: [(&str, &str); 2] = [("GGML_NATIVE", "OFF"), ("GGML_LLAMAFILE", "ON")];
/// ggml turns these on by itself, except in a cross build or a reproducible one.
const X86_64: [&str; 6] = ["GGML_SSE42", "GGML_AVX", "GGML_AVX2", "GGML_BMI2", "GGML_FMA", "GGML_F16C"];
/// On Windows ggml leaves `lib` off its libraries' names, where MinGW's linker needs it.
const MINGW: [&str; 2] = ["CMAKE_STATIC_LIBRARY_PREFIX_C", "CMAKE_STATIC_LIBRARY_PREFIX_CXX"];

/// CMake's variables for a target triple.
fn settings(target: &str) -> Vec<(&'static str, &'static str)> {
    let mut settings = EVERYWHERE.to_vec();
    if target.starts_with("x86_64") {
        settings.extend(X86_64.map(|name| (name, "ON")));
    }
    if target.contains("windows-gnu") {
        settings.extend(MINGW.map(|name| (name, "lib")));
    }
    settings
}

/// The shipped bindings were made on Linux. They assert the layouts of its C library's types, which whisper does not
/// use, and their enums are unsigned, where MSVC's are signed.
fn for_target(bindings: &str, target: &str) -> String {
    let (mut lines, mut kept) = (bindings.lines(), Vec::new());
    while let Some(line) = lines.next() {
        if line == "const _: () = {" {
            lines.find(|line| *line == "};");
        } else if target.ends_with("msvc") && (line.starts_with("pub type gg") || line.starts_with("pub type whisper"))
        {
            kept.push(line.replace("c_uint;", "c_int;"));
        } else {
            kept.push(line.into());
        }
    }
    kept.join("\n")
}

pub struct Bindings(String);

impl Bindings {
    pub fn write_to_file(&self, path: impl AsRef<Path>) -> io::Result<()> {
        fs::write(path, &self.0)
    }
}

#[derive(Default)]
pub struct Builder(());

impl Builder {
    pub fn generate(self) -> io::Result<Bindings> {
        let target = env::var("TARGET").map_err(io::Error::other)?;
        for (name, value) in settings(&target).into_iter().filter(|(name, _)| env::var_os(name).is_none()) {
            // SAFETY: the build script has one thread.
            unsafe { env::set_var(name, value) };
        }
        Ok(Bindings(for_target(&fs::read_to_string("src/bindings.rs")?, &target)))
    }

    // The rest would tell libclang what to read.

    pub fn header(self, _: &str) -> Self {
        self
    }

    pub fn clang_arg(self, _: &str) -> Self {
        self
    }

    pub fn parse_callbacks(self, _: Box<CargoCallbacks>) -> Self {
        self
    }

    pub fn rust_edition(self, _: RustEdition) -> Self {
        self
    }

    pub fn rust_target(self, _: RustTarget) -> Self {
        self
    }
}

#[derive(Default)]
pub struct CargoCallbacks;

impl CargoCallbacks {
    pub fn new() -> Self {
        Self
    }
}

pub enum RustEdition {
    Edition2021,
}

pub struct RustTarget;

impl RustTarget {
    pub fn stable(_minor: u64, _patch: u64) -> Result<Self, Infallible> {
        Ok(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bindings_lose_linux_layouts_and_get_signed_enums_only_for_msvc() {
        let made = "pub type __uid_t = c_uint;\nconst _: () = {\n    [\"Size\"][0];\n};\npub type ggml_op = c_uint;";
        assert_eq!(for_target(made, "x86_64-pc-windows-gnu"), "pub type __uid_t = c_uint;\npub type ggml_op = c_uint;");
        assert_eq!(for_target(made, "x86_64-pc-windows-msvc"), "pub type __uid_t = c_uint;\npub type ggml_op = c_int;");
    }

    #[test]
    fn only_x86_64_is_built_for_avx2() {
        assert!(settings("x86_64-pc-windows-gnu").contains(&("GGML_AVX2", "ON")));
        assert_eq!(settings("aarch64-apple-darwin"), EVERYWHERE);
    }
}
