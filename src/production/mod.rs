//! Real calls, from logs or recordings: how they went day by day, which were worst, and how a new bot would take them.
//! `docs/guides/real-calls.md` is the reference.

mod complaints;
mod days;
pub(crate) mod import;
pub(crate) mod log;
mod mine;
pub(crate) mod promote;
pub(crate) mod replay;
mod review;
mod sources;

pub(crate) use complaints::Complaints;
pub(crate) use days::{Alert, Day, Metric};
pub(crate) use mine::{Mined, Miner};
pub(crate) use review::{Ranking, Review};
pub(crate) use sources::{Call, Sources};
