//! What every crate needs and none owns: the error type, reading and writing files, and pointing at a mistake in one.

pub mod checksum;
mod error;
pub mod files;
mod place;
mod suggest;
mod text_file;
pub mod threads;

pub use error::{Error, Result, innermost};
pub use place::Source;
pub use suggest::{closest, suggestion};
pub use text_file::{read_bytes, read_file, read_file_up_to, start_of_file, stream_file};
