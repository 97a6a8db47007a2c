//! Points at a place in a file that a user wrote.

use std::fmt::Display;
use std::path::Path;

use crate::Error;

const LONGEST_QUOTE: usize = 160;

/// A file's text, for errors that quote it.
pub struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Source<'_> {
    /// Lines and columns count from 1, and columns count characters.
    pub fn error_at(&self, line: usize, column: usize, message: impl Display) -> Error {
        let mut report = format!("{}:{line}:{column}: {message}", self.path.display());
        let quote = self.text.lines().nth(line.saturating_sub(1)).unwrap_or("").replace('\t', " ");
        if !quote.trim().is_empty() && quote.len() <= LONGEST_QUOTE {
            let before: String = quote.chars().take(column.saturating_sub(1)).collect();
            let indent = " ".repeat(console::measure_text_width(&before));
            report += &format!("\n  | {quote}\n  | {indent}^");
        }
        Error::Input(report)
    }

    pub fn error_at_byte(&self, offset: usize, message: impl Display) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count());
        self.error_at(before.matches('\n').count() + 1, column + 1, message)
    }

    /// An error at the first place where `typed` stands.
    pub fn error_on(&self, typed: &str, message: impl Display) -> Error {
        match self.text.find(typed) {
            Some(offset) => self.error_at_byte(offset, message),
            None => Error::bad_file(self.path, message),
        }
    }
}
