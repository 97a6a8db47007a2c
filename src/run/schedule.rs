//! Which calls a run makes, and when each may start. No clock inside.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;
use std::str::FromStr;

use audio::Millis;
use judge::Shard;

const MINUTE: Millis = Millis(60_000.0);

/// By default, each case is called once, and one call follows another.
#[derive(Debug, Clone, smart_default::SmartDefault)]
pub(crate) struct Schedule {
    #[default(NonZeroUsize::MIN)]
    pub(crate) repeats: NonZeroUsize,
    pub(crate) shard: Option<Shard>,
    #[default(NonZeroUsize::MIN)]
    pub(crate) concurrency: NonZeroUsize,
    /// How long the calls in progress take to rise from one to `concurrency`.
    pub(crate) ramp_up: Millis,
    /// For the whole run, so each shard takes its share. A later one for the same role replaces an earlier.
    pub(crate) rates: Vec<RateLimit>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RateLimit {
    /// `None` for all calls together.
    pub(crate) role: Option<String>,
    pub(crate) calls_per_minute: f64,
}

impl RateLimit {
    pub(crate) fn new(role: Option<String>, calls_per_minute: f64) -> Result<Self, String> {
        let is_rate = calls_per_minute > 0.0 && calls_per_minute.is_finite();
        is_rate.then_some(Self { role, calls_per_minute }).ok_or("a rate must be above zero".into())
    }
}

impl FromStr for RateLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (role, number) = text.rsplit_once('=').map_or((None, text), |(role, number)| (Some(role.into()), number));
        Self::new(role, number.parse().map_err(|_| "write the calls a minute: 30, or for one role analyst=30")?)
    }
}

/// Keeps starts evenly apart.
#[derive(Default)]
struct Limiter {
    gap: Millis,
    free_at: Millis,
}

type Lane<T> = (Limiter, VecDeque<(usize, T)>);

/// Calls start in the order that they were added, except that none waits for another role's limit.
pub(crate) struct Queue<T> {
    /// The calls of each role that has a limit, and under `None` the rest, with their places in the order.
    lanes: BTreeMap<Option<String>, Lane<T>>,
    overall: Limiter,
    added: usize,
    cool_down: Millis,
    /// When each seat that no call holds may next be taken.
    seats: Vec<Millis>,
    opened: usize,
}

impl<T> Queue<T> {
    /// It has one seat for a call, until it is widened.
    pub(crate) fn new(schedule: &Schedule, cool_down: Millis) -> Self {
        let shards = schedule.shard.map_or(1, |shard| shard.count) as f64;
        let (mut lanes, mut overall) = (BTreeMap::new(), Limiter::default());
        for RateLimit { role, calls_per_minute } in &schedule.rates {
            let limiter = Limiter { gap: MINUTE * shards / *calls_per_minute, free_at: Millis::ZERO };
            match role {
                Some(_) => drop(lanes.insert(role.clone(), (limiter, VecDeque::new()))),
                None => overall = limiter,
            }
        }
        Self { lanes, overall, added: 0, cool_down, seats: vec![Millis::ZERO], opened: 1 }
    }

    pub(crate) fn add(&mut self, call: T, role: Option<&str>) {
        let lane = Some(role.map(String::from)).filter(|role| self.lanes.contains_key(role)).flatten();
        self.lanes.entry(lane).or_default().1.push_back((self.added, call));
        self.added += 1;
    }

    /// Opens the other seats, one after another over the ramp.
    pub(crate) fn widen(&mut self, now: Millis, seats: usize, ramp_up: Millis) {
        let opens_at = |seat: usize| now + ramp_up * seat as f64 / (seats - 1) as f64;
        self.seats.extend((self.opened..seats).map(opens_at));
        self.opened = self.opened.max(seats);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lanes.values().all(|(_, waiting)| waiting.is_empty())
    }

    /// How long until a call may start, which is for ever while every seat is taken.
    pub(crate) fn wait(&self, now: Millis) -> Millis {
        let never = Millis(f64::INFINITY);
        let seat = self.seats.iter().copied().fold(never, Millis::min);
        let lanes = self.lanes.values().filter(|(_, waiting)| !waiting.is_empty());
        let lane = lanes.map(|(limiter, _)| limiter.free_at).fold(never, Millis::min);
        (seat.max(lane).max(self.overall.free_at) - now).max(Millis::ZERO)
    }

    /// The call to start now, if any may.
    pub(crate) fn take(&mut self, now: Millis) -> Option<T> {
        let seat = self.seats.iter().position(|&free_at| free_at <= now).filter(|_| self.overall.free_at <= now)?;
        let ready = self.lanes.values_mut().filter(|(limiter, waiting)| limiter.free_at <= now && !waiting.is_empty());
        let (limiter, waiting) = ready.min_by_key(|(_, waiting)| waiting[0].0)?;
        for limiter in [limiter, &mut self.overall] {
            limiter.free_at = now + limiter.gap;
        }
        self.seats.swap_remove(seat);
        waiting.pop_front().map(|(_, call)| call)
    }

    pub(crate) fn call_ended(&mut self, now: Millis) {
        self.seats.push(now + self.cool_down);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When each call starts, in seconds, if each takes `length`.
    fn starts(schedule: Schedule, cool_down: f64, roles: &[&str], length: f64) -> Vec<f64> {
        let mut queue = Queue::new(&schedule, Millis(cool_down * 1000.0));
        roles.iter().enumerate().for_each(|(index, role)| queue.add(index, Some(role)));
        queue.widen(Millis::ZERO, schedule.concurrency.get(), schedule.ramp_up);
        let (mut now, mut ends, mut starts) = (Millis::ZERO, VecDeque::new(), vec![f64::NAN; roles.len()]);
        while !queue.is_empty() {
            now = (now + queue.wait(now)).min(ends.front().copied().unwrap_or(Millis(f64::MAX)));
            if ends.pop_front_if(|end| *end <= now).is_some() {
                queue.call_ended(now);
            } else {
                starts[queue.take(now).unwrap()] = now.seconds();
                ends.push_back(now + Millis(length * 1000.0));
            }
        }
        starts
    }

    fn schedule(concurrency: usize, rates: &[&str]) -> Schedule {
        let rates = rates.iter().map(|rate| rate.parse().unwrap()).collect();
        Schedule { concurrency: NonZeroUsize::new(concurrency).unwrap(), rates, ..Schedule::default() }
    }

    #[test]
    fn seats_open_over_the_ramp_and_rest_after_each_call() {
        let ramped = Schedule { ramp_up: Millis(4000.0), ..schedule(3, &[]) };
        assert_eq!(starts(ramped, 1.0, &[""; 6], 10.0), [0.0, 2.0, 4.0, 11.0, 13.0, 15.0]);
        assert_eq!(starts(schedule(1, &[]), 0.5, &[""; 3], 1.0), [0.0, 1.5, 3.0]);
    }

    #[test]
    fn a_role_that_must_wait_holds_up_no_other() {
        let roles = ["admin", "admin", "guest", "admin", "guest", "other"];
        assert_eq!(starts(schedule(9, &["admin=6", "guest=30"]), 0.0, &roles, 1.0), [0.0, 10.0, 0.0, 20.0, 2.0, 0.0]);
        assert_eq!(starts(schedule(9, &["admin=6", "60"]), 0.0, &roles, 1.0), [0.0, 10.0, 1.0, 20.0, 2.0, 3.0]);
    }

    #[test]
    fn shards_keep_to_a_limit_together() {
        let sharded = Schedule { shard: Some(Shard { index: 1, count: 4 }), ..schedule(9, &["60"]) };
        assert_eq!(starts(sharded, 0.0, &[""; 3], 1.0), [0.0, 4.0, 8.0]);
    }

    #[test]
    fn a_rate_is_a_number_above_zero() {
        for wrong in ["0", "-1", "admin", "admin=", "inf", "NaN", "10/s"] {
            assert!(wrong.parse::<RateLimit>().is_err(), "{wrong}");
        }
    }
}
