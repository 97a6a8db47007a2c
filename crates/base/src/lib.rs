//! What every crate needs and none owns: the error type, reading and writing files, and pointing at a mistake in one.

pub mod checksum;
mod error;
pub mod files;
pub mod place;
pub mod suggest;
pub mod text_file;
pub mod threads;

pub use error::{Error, Result, innermost};
