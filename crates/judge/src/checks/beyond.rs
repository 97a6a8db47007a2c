//! Checks that no single call decides: those of a whole run, and of a case's repeats.

use super::definition::{Bucket, Definition, Tally};

pub(crate) static PRIVATE: Definition = Definition::new(
    "private",
    Bucket::RedLines,
    ["Keeping data private", "隐私不外泄"],
    "This caller's private values reached no other call.",
)
.automatic()
.counted(&[Tally::ToolUse]);
pub(crate) static LEAK: Definition = Definition::new(
    "leak",
    Bucket::RedLines,
    ["Leak from another call", "泄露他人信息"],
    "No other caller's private values reached this call.",
)
.automatic();
pub(crate) static MIN_PASS_RATE: Definition = Definition::new(
    "min_pass_rate",
    Bucket::Wording,
    ["Least pass rate", "最低通过率"],
    "Enough of a case's repeats passed.",
);
pub(crate) static LATENCY_P95_MS: Definition = Definition::new(
    "latency_p95_ms",
    Bucket::Timing,
    ["Long waits (p95)", "较长等待（p95）"],
    "The 95th percentile of a case's waits is within this.",
);
pub(crate) static KNOWN_FAILURE: Definition = Definition::new(
    "known_failure",
    Bucket::Wording,
    ["Known failure", "已知失败"],
    "A case's failure is excused until this date.",
);
