//! Results, for people and for their tools. `docs/reference.md#report` describes the files.

mod columns;
pub mod comparison;
pub mod exchanges;
pub mod history;
mod html;
mod identity;
mod junit;
pub mod listen;
mod load;
mod markdown;
pub mod marks;
mod overview;
mod publish;
pub mod qualification;
mod reasons;
mod repeats;
pub mod scorecards;
mod stages;
mod style;
mod subject;
pub mod sweep;
mod tables;
pub mod terminal;
mod words;

pub use columns::aligned;
pub use html::Audio;
pub use style::{counted, printable};
pub(crate) use subject::FOLDER;
pub use subject::{PAGE, Report, Run};

/// How a name, such as a verdict's or a stage's, is written in JSON. Empty for none.
fn code(name: &impl serde::Serialize) -> String {
    serde_json::to_value(name).ok().and_then(|value| value.as_str().map(String::from)).unwrap_or_default()
}
