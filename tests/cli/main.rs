//! Tests that use the built binary as a user would. They are one crate, so that it is linked once.

mod support;
mod wer;
