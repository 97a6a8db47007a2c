//! Real calls, from logs or recordings: how they went day by day, which were worst, and how a new bot would take them.
//! `docs/guides/real-calls.md` is the reference.

mod complaints;
mod days;
pub mod log;
mod mine;
pub mod promote;
pub mod replay;
mod review;
mod sources;

pub use complaints::Complaints;
pub use days::{Alert, Day, Metric};
pub use mine::{Mined, Miner};
pub use review::{Ranking, Review};
pub use sources::{Call, Sources};
