//! Qualifying a device: the plan that a user writes, and what is stored as it runs. `docs/guides/qualifying.md` is the
//! reference.

mod plan;
mod record;

pub use plan::{DecideBy, FalseWakes, Limits, Noise, NoiseKind, Plan, Position};
pub use record::{
    Cell, Doubt, FalseWake, Outline, Record, Response, Tally, Trial, Waking, Watch, WatchPlan, false_wake_file,
    trial_file,
};
