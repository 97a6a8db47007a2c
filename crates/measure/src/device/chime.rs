//! Finds a device's wake sound by matched filter. A door, a voice or the device's own music is not taken for it.

use std::ops::Range;

use audio::{Clip, Complex, Fourier, Millis, Rate, Span, quantile};

use crate::activity::frames::widened;

/// The start of a sound tells it well enough, and what follows may be cut short by a command.
const LONGEST: Millis = Millis(500.0);
/// Each of these, of equal energy, must be there: one note of a tune is not the chime.
const PARTS: usize = 4;
/// As an amplitude, of the chime as it was learnt: 10 dB less, or 30 dB for a device that may have been turned down.
const GAIN: Levels = Levels { possible: 0.03, sure: 0.32 };
/// The chime's share of the energy that sounds meanwhile at its own frequencies. A bang or a chord holds them too, and
/// more besides.
const LIKENESS: Levels = Levels { possible: 0.1, sure: 0.8 };
/// Over the median nearby. Noise reaches the second once in 30 million independent tries, and a held note neither.
const PROMINENCE: Levels = Levels { possible: 3.0, sure: 5.0 };
/// The chime's frequencies lie this many bins of 2 Hz around those within 20 dB of its strongest.
const BAND_REACH: usize = 8;
const NEARBY: Millis = Millis(3000.0);
/// A device does not wake twice within this.
const APART: Millis = Millis(1000.0);

struct Levels {
    possible: f32,
    sure: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sounding {
    pub start: Millis,
    /// Otherwise it may as well be music with the same notes.
    pub is_sure: bool,
}

/// As the rig's microphone hears it, at [`Rate::ANALYSIS`].
#[derive(Debug, Clone)]
pub struct Chime(Clip);

impl Chime {
    /// `sound` begins with it.
    pub fn new(sound: &Clip) -> Self {
        Self(sound.resampled(Rate::ANALYSIS).slice(Span::new(Millis::ZERO, LONGEST)))
    }

    pub fn clip(&self) -> &Clip {
        &self.0
    }

    pub(super) fn soundings(&self, heard: &[f32]) -> Vec<Sounding> {
        let (rate, length) = (Rate::ANALYSIS, self.0.samples.len());
        let energy = energy_of(&self.0.samples);
        if energy == 0.0 || heard.len() <= length {
            return Vec::new();
        }
        let parts = self.correlations(heard);
        let whole = |lag: usize| parts.iter().map(|part| part[lag]).sum::<Complex>();
        let gains: Vec<f32> = (0..heard.len() - length).map(|lag| whole(lag).norm_sqr().sqrt() / energy).collect();
        let mut in_band = self.band_meter();
        let own = in_band(&self.0.samples);
        let mut weigh = |lag: usize| {
            let (sum, gain) = (whole(lag), gains[lag]);
            let share_of = |part: &Vec<Complex>| (part[lag] * sum.conj()).re / sum.norm_sqr();
            if gain < GAIN.possible || parts.iter().any(|part| share_of(part) < 0.5 / PARTS as f32) {
                return None;
            }
            let nearby = widened(&(lag..lag), rate.samples_in(NEARBY), gains.len()).step_by(16);
            let usual = quantile(nearby.filter(|other| other.abs_diff(lag) > length).map(|other| gains[other]), 0.5)?;
            let (prominence, likeness) = (gain / usual, gain * gain * own / in_band(&heard[lag..lag + length]));
            let (is_clear, is_loud) = (prominence >= PROMINENCE.sure && likeness >= LIKENESS.sure, gain >= GAIN.sure);
            let is_sure = is_clear && is_loud;
            let is_possible = is_clear || is_loud && prominence >= PROMINENCE.possible && likeness >= LIKENESS.possible;
            is_possible.then_some((gain, Sounding { start: rate.time_of(lag), is_sure }))
        };
        // The best match of each tenth of a second, the surest and strongest first.
        let step = rate.samples_in(Millis(100.0));
        let best = |start: usize| (start..gains.len().min(start + step)).max_by(|&a, &b| gains[a].total_cmp(&gains[b]));
        let mut peaks: Vec<(f32, Sounding)> =
            (0..gains.len()).step_by(step).filter_map(|it| weigh(best(it)?)).collect();
        peaks.sort_by(|a, b| b.1.is_sure.cmp(&a.1.is_sure).then(b.0.total_cmp(&a.0)));
        let mut found: Vec<Sounding> = Vec::new();
        for (_, peak) in peaks {
            found.extend(found.iter().all(|other| (other.start - peak.start).abs() >= APART).then_some(peak));
        }
        found.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
        found
    }

    /// Measures the energy at the chime's frequencies.
    fn band_meter(&self) -> impl FnMut(&[f32]) -> f32 {
        let mut fourier = Fourier::new(Rate::ANALYSIS.samples_in(LONGEST).next_power_of_two());
        let mut powers = move |samples: &[f32]| -> Vec<f32> {
            fourier.spectrum(samples.iter().copied()).iter().map(Complex::norm_sqr).collect()
        };
        let own = powers(&self.0.samples);
        let least = own.iter().fold(0.0, |most, power| power.max(most)) / 100.0;
        let is_own = |&bin: &usize| own[widened(&(bin..bin + 1), BAND_REACH, own.len())].iter().any(|it| *it > least);
        let bins: Vec<usize> = (0..own.len()).filter(is_own).collect();
        move |samples| {
            let powers = powers(samples);
            bins.iter().map(|&bin| powers[bin]).sum()
        }
    }

    /// Each part's analytic correlation, whose size does not depend on where the samples fall.
    fn correlations(&self, heard: &[f32]) -> Vec<Vec<Complex>> {
        let mut fourier = Fourier::new(heard.len().next_power_of_two());
        let spectrum = fourier.spectrum(heard.iter().copied());
        let correlate = |part: Range<usize>| {
            let alone = std::iter::repeat_n(0.0, part.start).chain(self.0.samples[part].iter().copied());
            let product: Vec<Complex> =
                fourier.spectrum(alone).iter().zip(&spectrum).map(|(a, b)| a.conj() * b).collect();
            let in_phase = fourier.samples(product.iter().copied());
            let quadrature = fourier.samples(product.iter().map(|bin| bin * -Complex::I));
            in_phase.into_iter().zip(quadrature).map(|(re, im)| Complex::new(re, im)).collect()
        };
        self.parts().map(correlate).collect()
    }

    fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        let add = |sum: &mut f32, sample: &f32| {
            *sum += sample * sample;
            Some(*sum)
        };
        let rising: Vec<f32> = self.0.samples.iter().scan(0.0, add).collect();
        let total = rising.last().copied().unwrap_or(0.0);
        let edge = move |part: usize| rising.partition_point(|sum| *sum < total * part as f32 / PARTS as f32);
        (0..PARTS).map(move |part| edge(part)..edge(part + 1))
    }
}

fn energy_of(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum()
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;

    const RATE: usize = 16_000;

    /// `late` is a part of a sample.
    fn notes(hertz: &[f32], length: usize, size: f32, late: f32) -> Vec<f32> {
        let note = |hertz: f32| (0..length).map(move |n| size * (TAU * hertz * (n as f32 - late) / RATE as f32).sin());
        hertz.iter().flat_map(|&hertz| note(hertz)).collect()
    }

    fn add(heard: &mut [f32], at: usize, sound: &[f32]) {
        heard[at..].iter_mut().zip(sound).for_each(|(sample, added)| *sample += added);
    }

    #[test]
    fn the_chime_is_found_under_noise_and_nothing_else_is_taken_for_it() {
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let tune = [500.0 + 2000.0 * random.f32(), 2700.0 + 2000.0 * random.f32()];
            let chime = Chime::new(&Clip::new(Rate::ANALYSIS, notes(&tune, 1600, 0.05, 0.0)));
            let at = RATE + random.usize(..RATE);
            // The noise is 4 dB over the chime.
            let mut heard: Vec<f32> = (0..16 * RATE).map(|_| 0.2 * (random.f32() - 0.5)).collect();
            add(&mut heard, at, &notes(&tune, 1600, 0.05, random.f32()));
            add(&mut heard, 4 * RATE, &(0..4000).map(|_| 2.0 * (random.f32() - 0.5)).collect::<Vec<_>>());
            add(&mut heard, 6 * RATE, &notes(&tune[..1], 8000, 0.2, 0.0));
            add(&mut heard, 9 * RATE, &notes(&[tune[1], tune[0]], 1600, 0.1, 0.0));
            add(&mut heard, 12 * RATE, &notes(&tune, 1600, 0.005, 0.0));
            // A chord of both its notes.
            tune.iter().for_each(|&hertz| add(&mut heard, 14 * RATE, &notes(&[hertz; 2], 1600, 0.05, 0.0)));
            let starts: Vec<Millis> =
                chime.soundings(&heard).iter().filter(|it| it.is_sure).map(|it| it.start).collect();
            assert!(matches!(starts[..], [start] if (start.0 - at as f64 / 16.0).abs() < 5.0), "{seed}: {starts:?}");
        }
    }

    #[test]
    fn a_chime_that_has_been_turned_down_is_possible() {
        let chime = Chime::new(&Clip::new(Rate::ANALYSIS, notes(&[880.0, 1320.0], 1600, 0.05, 0.0)));
        let mut heard = vec![0.0; 4 * RATE];
        add(&mut heard, RATE, &notes(&[880.0, 1320.0], 1600, 0.005, 0.0));
        assert_eq!(chime.soundings(&heard), [Sounding { start: Millis(1000.0), is_sure: false }]);
    }

    #[test]
    fn a_held_note_is_no_beep_and_silence_holds_nothing() {
        let beep = Chime::new(&Clip::new(Rate::ANALYSIS, notes(&[1000.0], 2400, 0.05, 0.0)));
        assert_eq!(beep.soundings(&notes(&[1000.0], 8 * RATE, 0.05, 0.0)), []);
        assert_eq!(beep.soundings(&vec![0.0; RATE]), []);
        assert_eq!(beep.soundings(&[]), []);
    }
}
