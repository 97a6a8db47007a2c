//! Puts a recording's bot track on the caller track's clock, and measures the rig's own part of every delay.
//!
//! The bot track is shifted, never stretched, since resampling would blur the echo that must be cancelled. What drift
//! then adds to a time is known, and is taken out of each measurement.

use audio::{Decibels, Millis, Span, Track, quantile};
use base::Result;
use format::evidence::{Delay, Echo, PathProbe, RigFault};
use format::recording::{Departure, Event, LineKind, Recording, RoundTrip, TrackName};
use itertools::Itertools;

use measure::live::LATEST_ECHO;
use measure::path;

/// The part of a clip that is looked for on the loopback: its end, which is nearest to the reply.
const PROBE_LENGTH: Millis = Millis(2500.0);
/// A loopback by cable is good to a sample. Over the air, the device and the microphone stand a little apart.
const PROBE_UNCERTAINTY: Millis = Millis(2.0);
/// Two probes differ by more than this, and the most that clocks drift, only if samples were lost between them.
const SMALLEST_SLIP: Millis = Millis(6.0);
const GREATEST_DRIFT: f64 = 500e-6;
/// Too faint for the quick detector to take for speech.
const FAINT_ECHO: Decibels = Decibels(-40.0);
/// A timer's resolution, at each end of a wait.
const NETWORK_UNCERTAINTY: Millis = Millis(2.0);

/// The caller's track and the bot's, on the clock of the evidence's times.
pub fn aligned_tracks(recording: &Recording) -> Result<(Track, Track)> {
    let played = recording.entries.iter().filter_map(|entry| match entry.event {
        Event::Played { span, .. } => Some(span),
        _ => None,
    });
    let caller = recording.track(TrackName::Caller)?;
    let (_, bot) = Alignment::of(recording, &caller, &played.collect::<Vec<_>>())?;
    Ok((caller, bot))
}

pub(crate) struct Alignment<'a> {
    recording: &'a Recording,
    /// How much later the bot track lies than the drivers' timestamps would have it, at time zero.
    margin: Millis,
    /// All that the bot track was moved by.
    shift: Millis,
    /// What the margin grows by per unit of time.
    drift: f64,
    /// For each clip with sound in it: its span, and how the loopback heard it beyond what timestamps explain.
    probes: Vec<(Span, Option<PathProbe>)>,
    /// Whether the loopback is the bot's own input, as it is over the air.
    shares_input: bool,
    /// The profile's, for a call with no loopback of its own.
    calibrated: Option<RoundTrip>,
}

impl<'a> Alignment<'a> {
    /// Gives the alignment and the aligned bot track.
    pub(crate) fn of(recording: &'a Recording, caller: &Track, played: &[Span]) -> Result<(Self, Track)> {
        let (offset, drift) = match (recording.caller_clock, recording.bot_clock) {
            (Some(caller), Some(bot)) => (bot.start - caller.start, caller.pace / bot.pace - 1.0),
            _ => (Millis::ZERO, 0.0),
        };
        let mut probes = Vec::new();
        let has_loopback = recording.header.line.is_some_and(|line| line.loopback);
        let calibrated = recording.header.target.bench.filter(|_| !has_loopback).map(|bench| bench.path);
        let bot = recording.track(TrackName::Bot)?;
        let (mut shortest, mut shares_input) = (None, false);
        if has_loopback {
            let loopback = recording.track(TrackName::Loopback)?;
            shares_input = loopback.is_copy_of(&bot)?;
            let loopback = loopback.delayed(offset);
            for &span in played {
                let clip = caller.clip(span)?;
                if clip.is_silent() {
                    continue;
                }
                let sound = clip.sounding().shifted(span.start);
                let part = Span::new(sound.start.max(sound.end - PROBE_LENGTH), sound.end);
                let probe = path::probe(caller, part, &loopback)?;
                shortest = probe.map(|probe| probe.delay).into_iter().chain(shortest).reduce(Millis::min);
                probes.push((span, probe.map(|probe| PathProbe { delay: probe.delay - part.end * drift, ..probe })));
            }
        }
        // The rig's own delay is taken out of the track, so that overlaps are as the bot met them, but no more than the
        // least of it: an echo must never lie before the sound that caused it.
        let stored = calibrated.map_or(Millis::ZERO, |path| (path.delay - path.uncertainty).max(Millis::ZERO));
        let margin = -shortest.unwrap_or(stored + (caller.duration() * drift).min(Millis::ZERO));
        let shift = offset + margin;
        Ok((Self { recording, margin, shift, drift, probes, shares_input, calibrated }, bot.delayed(shift)))
    }

    /// From a moment on the caller track to one on the aligned bot track, as the caller would have experienced it.
    pub(crate) fn delay(&self, from: Millis, to: Millis) -> Delay {
        let raw = to - from - self.margin - to * self.drift;
        let distance = |span: &Span| (span.end - from).abs().0;
        let nearest = self.found().min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)));
        let path_delay = nearest.map(|(_, probe)| probe.delay).or(self.calibrated.map(|path| path.delay));
        let uncertainty = match self.recording.header.line.map(|line| line.kind) {
            Some(LineKind::Network) => Some(NETWORK_UNCERTAINTY + self.recording.lateness_of_wait(from, to)),
            // Drift that the calibration met, and that this call's timestamps do not show, may be there all the same.
            _ if let Some(path) = self.calibrated => {
                Some(path.uncertainty + to * (path.drift_ppm / 1e6 - self.drift).abs())
            }
            _ => nearest.map(|(span, _)| PROBE_UNCERTAINTY + (to - span.end).abs() * GREATEST_DRIFT),
        };
        Delay { value: raw - path_delay.unwrap_or_default(), raw, path_delay, uncertainty }
    }

    /// How the loopback heard the clip played in `span`. `None` also where there is no loopback.
    pub(crate) fn probe(&self, span: Span) -> Option<PathProbe> {
        self.found().find(|(probed, _)| *probed == span).map(|(_, probe)| probe)
    }

    /// Whether the loopback should have heard this clip, and did not.
    pub(crate) fn probe_failed(&self, span: Span) -> bool {
        self.probes.contains(&(span, None))
    }

    /// Whether the bot's input is known to hear the caller, loudly enough to pass for speech.
    pub(crate) fn hears_caller(&self) -> bool {
        self.shares_input && self.found().any(|(_, probe)| probe.gain > FAINT_ECHO)
    }

    /// `echo` is the caller's, on the aligned bot track.
    pub(crate) fn faults(&self, echo: Option<Echo>) -> Vec<RigFault> {
        let clocks = [("output", self.recording.caller_clock), ("input", self.recording.bot_clock)];
        let dropouts = clocks.into_iter().filter_map(|(side, clock)| {
            let dropout = clock?.dropout?;
            let reason = format!("dropout: the sound card's {side} lost {}; raise `buffer_ms`", dropout.lost);
            Some(RigFault { at: dropout.after, reason })
        });
        let slips = self.found().tuple_windows().filter_map(|((first, before), (second, after))| {
            let slip = (after.delay - before.delay).abs();
            let reason = format!("dropout: the loopback's delay jumped by {slip}; raise `buffer_ms`");
            (slip > SMALLEST_SLIP + (second.end - first.end) * GREATEST_DRIFT)
                .then_some(RigFault { at: first.end, reason })
        });
        let reason = "the loopback probe failed: the rig did not hear its own output; check the cables, the volume and \
                      the microphone's permission";
        let is_dead = !self.probes.is_empty() && self.found().next().is_none();
        let dead = is_dead.then(|| RigFault { at: Millis::ZERO, reason: reason.into() });
        let moved = self.departures().into_iter().filter(|departure| departure.is_large).map(|departure| RigFault {
            at: Millis::ZERO,
            reason: format!("{}; put the bench back as it was, or run `voicerig calibrate` again", departure.reason),
        });
        let is_on_bench = self.recording.header.line.is_some_and(|line| line.kind == LineKind::SoundCard);
        let lag = echo.filter(|echo| is_on_bench && echo.level > FAINT_ECHO).map(|echo| echo.delay - self.shift);
        let late_echo = lag.filter(|&lag| lag > LATEST_ECHO).map(|lag| RigFault {
            at: Millis::ZERO,
            reason: format!(
                "the caller comes back on the input after {lag}, and beyond {LATEST_ECHO} the rig takes that for a \
                 reply; use a wired loudspeaker, or lower `buffer_ms`"
            ),
        });
        dropouts.chain(slips).chain(dead).chain(late_echo).chain(moved).collect()
    }

    /// How the bench differed from its profile, short of a rig fault.
    pub(crate) fn notes(&self) -> Vec<String> {
        let slight = self.departures().into_iter().filter(|departure| !departure.is_large);
        slight.map(|departure| departure.reason).collect()
    }

    /// Uses the first probe's delay, which has the least drift, and the median gain, since clips differ in level.
    fn departures(&self) -> Vec<Departure> {
        let gain = quantile(self.found().map(|(_, probe)| probe.gain.0), 0.5);
        match (self.recording.header.target.bench, self.found().next(), gain) {
            (Some(bench), Some((_, first)), Some(gain)) => bench.departures(first.delay, Decibels(gain)),
            _ => Vec::new(),
        }
    }

    fn found(&self) -> impl Iterator<Item = (Span, PathProbe)> {
        self.probes.iter().filter_map(|&(span, probe)| Some((span, probe?)))
    }
}
