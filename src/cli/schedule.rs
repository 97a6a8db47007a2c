//! The options that say how many calls a run makes, and how fast.

use std::num::NonZeroUsize;

use audio::Millis;
use base::{Error, Result, suggestion};
use format::target::Target;
use judge::Shard;

use crate::run::{RateLimit, Schedule};

/// Beyond this, a number is probably a typing mistake.
const MOST: usize = 100_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Repeats and load")]
pub(crate) struct ScheduleOptions {
    /// Call each case this many times
    #[arg(long, value_name = "N", default_value = "1", value_parser = count)]
    repeat: NonZeroUsize,
    /// Keep this many calls in progress at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = count)]
    concurrency: NonZeroUsize,
    /// Rise from one call to --concurrency over this time, such as 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = time, requires = "concurrency")]
    ramp_up: Option<Millis>,
    /// Start at most this many calls a minute: in all, or with ROLE= for the cases of one role. May be repeated
    #[arg(long, value_name = "[ROLE=]N")]
    rate: Vec<RateLimit>,
    /// Make only the I-th of N parts of the run, for `voicerig merge`. I counts from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl ScheduleOptions {
    pub(crate) fn schedule(&self, target: &Target) -> Result<Schedule> {
        let (roles, mut rates) = (&target.settings.roles, Vec::new());
        for (name, role) in roles {
            let limit = role.calls_per_minute.map(|rate| RateLimit::new(Some(name.clone()), rate));
            let place = |cause| Error::input(format!("role `{name}`, `calls_per_minute`: {cause}"));
            rates.extend(limit.transpose().map_err(place)?);
        }
        if let Some(name) =
            self.rate.iter().filter_map(|rate| rate.role.as_ref()).find(|name| !roles.contains_key(*name))
        {
            let hint = if roles.is_empty() {
                "it has none".into()
            } else {
                suggestion(name, roles.keys().map(String::as_str))
            };
            return Err(Error::input(format!("--rate names the role `{name}`, which the target lacks; {hint}")));
        }
        rates.extend(self.rate.iter().cloned());
        let Self { repeat: repeats, shard, concurrency, ramp_up, .. } = *self;
        Ok(Schedule { repeats, shard, concurrency, ramp_up: ramp_up.unwrap_or_default(), rates })
    }
}

fn count(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST);
    count.ok_or(format!("write a whole number from 1 to {MOST}"))
}

fn time(text: &str) -> Result<Millis, String> {
    let in_unit = |(unit, length): (&str, f64)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * length);
    let length = [("ms", 1.0), ("s", 1e3), ("m", 60e3), ("h", 3600e3)].into_iter().find_map(in_unit);
    let length = length.filter(|length| length.is_finite() && *length >= 0.0);
    length.map(Millis).ok_or("write a time with its unit, such as 500ms, 90s, 5m or 1h".into())
}
