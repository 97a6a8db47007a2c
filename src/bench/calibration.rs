//! Measures a bench, for its profile.

use std::f32::consts::SQRT_2;

use audio::speech_level::band_power;
use audio::{Clip, Decibels, Millis, Span, quantile};
use base::{Error, Result};
use format::evidence::PathProbe;
use format::recording::RoundTrip;
use line::card::CardSpec;
use line::{Leg, LineEvent};

use super::profile::{Band, NoiseChannel, Signal, Wiring, unix_time};
use super::signals::{NOISE_LEVEL, USUAL_PEAK};
use super::take::{Take, Waits, unspoiled, usual_level};
use super::{Gauge, Observer, Profile, Progress, signals};

/// Played in turn to find where the path stops being linear. The last leaves room for resampling.
const PEAKS: [Decibels; 5] = [Decibels(-18.0), Decibels(-12.0), Decibels(-6.0), Decibels(-3.0), Decibels(-0.5)];
/// A step that comes back this much short of the first was compressed.
const COMPRESSION: Decibels = Decibels(1.0);
/// A sweep that comes back this far under speech met a noise suppressor.
const SUPPRESSION: Decibels = Decibels(10.0);
/// Openings that all agree still leave this much uncertainty: the device and the microphone stand a little apart.
const LEAST_UNCERTAINTY: Millis = Millis(2.0);
/// A sound must stand this far over the noise to have its level measured.
const CLEARANCE: Decibels = Decibels(6.0);
const OCTAVES_HZ: [u32; 6] = [125, 250, 500, 1000, 2000, 4000];
const REVERBERATION: Millis = Millis(300.0);

pub(crate) struct Calibration<'a> {
    pub(crate) card: &'a CardSpec,
    /// Counted from 1.
    pub(crate) noise_channel: Option<usize>,
    pub(crate) speech_only: bool,
    /// At least two.
    pub(crate) openings: usize,
    pub(crate) observer: &'a Observer<'a>,
}

impl Calibration<'_> {
    /// Everything but the meter's reading.
    pub(crate) fn measure(&self) -> Result<Profile> {
        let card = Wiring::of(self.card)?;
        let noise_card =
            CardSpec { output_channel: self.noise_channel.map(|channel| channel - 1), ..self.card.clone() };
        noise_card.devices()?;

        let signals = if self.speech_only { &[Signal::Speech][..] } else { &[Signal::Speech, Signal::Sweep] };
        let clips = signals.iter().map(|signal| signal.at_peak(USUAL_PEAK)).collect::<Result<Vec<_>>>()?;
        let first =
            self.take("listening to the room, then to the rig's own output", self.card, &clips, Waits::FIRST)?;
        let speech = heard(&first, 0)?;
        let sweep = if self.speech_only { None } else { first.probe(1, &first.loopback)? };
        let (chosen, found) = match sweep {
            Some(sweep) if speech.gain - sweep.gain < SUPPRESSION => (1, sweep),
            _ => (0, speech),
        };
        let (signal, waits) = (signals[chosen], Waits::for_delay(found.delay));
        if first.clips(first.spans[chosen].shifted(found.delay))? {
            return Err(Error::rig("the input clips at an ordinary level; lower its gain or the loudspeaker's volume"));
        }

        let steps = PEAKS.iter().map(|&peak| signal.at_peak(peak)).collect::<Result<Vec<_>>>()?;
        let rising = self.take("playing louder in steps, up to full scale", self.card, &steps, waits)?;
        let probes = (0..steps.len()).map(|step| heard(&rising, step)).collect::<Result<Vec<_>>>()?;

        // The offset between the two streams changes from one opening to the next.
        let mut delays = vec![found.delay, probes[0].delay];
        while delays.len() < self.openings {
            let step = format!("measuring the delay, {} of {}", delays.len() + 1, self.openings);
            delays.push(heard(&self.take(&step, self.card, &clips[chosen..=chosen], waits)?, 0)?.delay);
        }
        let ranked = |share| Millis(quantile(delays.iter().map(|delay| delay.0 as f32), share).unwrap_or(0.0).into());

        let noise_floor = first.noise_floor()?;
        let level_of = |card| self.level_at_microphone(card, noise_floor, waits);
        let noise = |channel| Ok(NoiseChannel { channel, gain: level_of(&noise_card)? - level_of(self.card)? });
        Ok(Profile {
            made_unix_s: unix_time().as_secs(),
            card,
            signal,
            path: RoundTrip {
                delay: ranked(0.5),
                uncertainty: ranked(1.0) - ranked(0.0) + LEAST_UNCERTAINTY,
                drift_ppm: drift_ppm(&rising.spans, &probes),
                gain: speech.gain,
            },
            delays,
            noise_floor,
            clips_above: clips_above(&rising, &probes)?,
            response: response(&first, first.spans[chosen], found.delay)?,
            full_scale: None,
            noise: self.noise_channel.map(noise).transpose()?,
        })
    }

    /// Plays the meter's noise until `ask`, on a thread of its own, has the reading.
    pub(crate) fn read_meter(&self, ask: impl FnOnce() -> Result<Decibels> + Send + 'static) -> Result<Decibels> {
        let (mut gauge, noise) = (Gauge::open(self.card, &|_| {})?, signals::noise());
        // One is always waiting behind the one that plays.
        (0..2).for_each(|_| gauge.card.play(&noise));
        let asking = std::thread::spawn(ask);
        while !asking.is_finished() {
            if let (LineEvent::Played(_), _) = gauge.step()? {
                gauge.card.play(&noise);
            }
        }
        asking.join().map_err(|_| Error::rig("the prompt crashed"))?
    }

    fn take(&self, step: &str, card: &CardSpec, clips: &[Clip], waits: Waits) -> Result<Take> {
        (self.observer)(Progress::Step(step.into()));
        unspoiled(|| Take::record(card, clips, waits, self.observer), |take| &take.fault)
    }

    /// Of noise played on the card's output channel, with the room's own taken out.
    fn level_at_microphone(&self, card: &CardSpec, floor: Decibels, waits: Waits) -> Result<Decibels> {
        let channel = card.output_channel.unwrap_or(0) + 1;
        let noise = signals::noise().slice(Span::new(Millis::ZERO, Millis(2000.0)));
        let take = self.take(&format!("playing noise on channel {channel}"), card, &[noise], waits)?;
        let arrival = take.probe(0, &take.input)?.map(|probe| take.spans[0].shifted(probe.delay));
        match arrival.map(|span| usual_level(&take.input, span)).transpose()? {
            Some(level) if level - floor > CLEARANCE => {
                Ok(Decibels::of_power(level.amplitude().powi(2) - floor.amplitude().powi(2)))
            }
            _ => Err(Error::rig(format!(
                "the microphone does not hear output channel {channel} over the room's noise, so no SNR can be set; \
                 check its cable and volume"
            ))),
        }
    }
}

impl Profile {
    /// `reading` is what a sound level meter showed, in dB SPL, during [`Calibration::read_meter`].
    pub(crate) fn set_reading(&mut self, reading: Decibels) {
        self.full_scale = Some(reading - NOISE_LEVEL);
    }
}

fn heard(take: &Take, clip: usize) -> Result<PathProbe> {
    take.probe(clip, &take.loopback)?.ok_or_else(|| {
        Error::rig(
            "the rig did not hear its own output; lead it back to `loopback_channel`, or to the input for as long as \
             this takes. `voicerig doctor` helps to find the cause",
        )
    })
}

/// The slope of the delay against time, by least squares.
fn drift_ppm(spans: &[Span], probes: &[PathProbe]) -> f64 {
    let middle = spans.iter().map(|span| span.start.0).sum::<f64>() / spans.len() as f64;
    let times = spans.iter().map(|span| span.start.0 - middle);
    let covariance: f64 = times.clone().zip(probes).map(|(time, probe)| time * probe.delay.0).sum();
    (1e6 * covariance / times.map(|time| time * time).sum::<f64>()).round() + 0.0
}

fn clips_above(rising: &Take, probes: &[PathProbe]) -> Result<Option<Decibels>> {
    for (step, probe) in probes.iter().enumerate().skip(1) {
        if probes[0].gain - probe.gain > COMPRESSION || rising.clips(rising.spans[step].shifted(probe.delay))? {
            return Ok(Some(PEAKS[step - 1]));
        }
    }
    Ok(None)
}

fn response(take: &Take, span: Span, delay: Millis) -> Result<Vec<Band>> {
    let span = Span::new(span.start, span.end + REVERBERATION);
    let (played, heard) = (take.played.clip(span)?, take.loopback.clip(span.shifted(delay))?);
    let room = take.loopback.clip(take.opening())?;
    let band = |centre_hz: u32| {
        let octave = centre_hz as f32 / SQRT_2..centre_hz as f32 * SQRT_2;
        let [played, heard, room] = [&played, &heard, &room].map(|clip| band_power(&clip.samples, clip.rate, &octave));
        let is_clear = Decibels::of_power(heard) - Decibels::of_power(room) > CLEARANCE;
        Band { centre_hz, gain: is_clear.then(|| Decibels::of_power((heard - room) / played)) }
    };
    Ok(OCTAVES_HZ.map(band).into())
}

#[cfg(test)]
mod tests {
    use audio::{Rate, Track};

    use super::*;

    /// A take of sweeps at each of the peaks, through a path that does this to each sample.
    fn rising(mut path: impl FnMut(f32) -> f32) -> (Take, Vec<PathProbe>) {
        let (mut samples, mut spans) = (vec![0.0; 24_000], Vec::new());
        for peak in PEAKS {
            let start = samples.len();
            samples.extend(Signal::Sweep.at_peak(peak).unwrap().samples);
            spans.push(Rate::ANALYSIS.span_of(start..samples.len()));
            samples.extend([0.0; 16_000]);
        }
        let back: Vec<f32> = samples.iter().map(|&sample| path(sample)).collect();
        let track = |samples: &[f32]| Track::from_clip(&Clip::new(Rate::ANALYSIS, samples.into())).unwrap();
        let take = Take { spans, played: track(&samples), input: track(&back), loopback: track(&back), fault: None };
        let probes = (0..PEAKS.len()).map(|step| heard(&take, step).unwrap()).collect();
        (take, probes)
    }

    #[test]
    fn clipping_is_found_at_the_input_and_before_it() {
        for (gain, limit, expected) in [(0.5, 1.0, None), (1.5, 1.0, Some(PEAKS[2])), (0.1, 0.03, Some(PEAKS[1]))] {
            let (take, probes) = rising(|sample| (sample * gain).clamp(-limit, limit));
            assert_eq!(clips_above(&take, &probes).unwrap(), expected);
        }
    }

    #[test]
    fn the_response_is_that_of_the_path_and_is_left_open_under_noise() {
        let (mut low, mut random) = (0.0, fastrand::Rng::with_seed(1));
        // A first-order low-pass filter at 250 Hz, whose top octaves are lost in the hiss.
        let (take, _) = rising(|sample| {
            low += 0.0935 * (sample - low);
            low + 0.03 * (random.f32() - 0.5)
        });
        let bands = response(&take, take.spans[1], Millis::ZERO).unwrap();
        for (band, expected) in bands.iter().zip([-1.0, -3.0, -6.9, -12.0]) {
            assert!((band.gain.unwrap().0 - expected).abs() < 0.7, "{bands:?}");
        }
        assert_eq!(bands[5].gain, None);
    }
}
