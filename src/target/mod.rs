//! A bot under test: where it is, and how to treat it.

mod address;

pub use address::{Address, Options};
