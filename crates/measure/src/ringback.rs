//! Finds ringback: the tone, at 400 to 480 Hz in every country, that says a telephone is ringing at the far end.

use audio::{Clip, Fourier, Millis, hann, mean_power};

const FRAME: Millis = Millis(50.0);
const BAND_HZ: std::ops::Range<f32> = 360.0..520.0;
/// The shortest ring, which is British, lasts 400 ms. This many frames lie wholly inside it.
const RING_FRAMES: usize = 7;
/// -60 dB relative to full scale.
const FAINTEST: f32 = 1e-6;

/// Whether the clip holds two short rings or a long one, with little else. A melody soon leaves the band.
pub fn has_ringback(clip: &Clip) -> bool {
    let size = clip.rate.samples_in(FRAME) / 2 * 2;
    let (mut fourier, window) = (Fourier::new(size), hann(size));
    let is_ring = |frame: &[f32]| {
        let spectrum = fourier.spectrum(frame.iter().zip(&window).map(|(sample, weight)| sample * weight));
        let bins =
            spectrum.iter().enumerate().map(|(bin, value)| (bin as f32 / FRAME.seconds() as f32, value.norm_sqr()));
        let in_band: f32 = bins.clone().filter(|(hertz, _)| BAND_HZ.contains(hertz)).map(|(_, power)| power).sum();
        mean_power(frame) > FAINTEST && in_band > 0.95 * bins.map(|(_, power)| power).sum::<f32>()
    };
    let frames: Vec<bool> = clip.samples.chunks_exact(size).map(is_ring).collect();
    let rings = frames.split(|&is_ring| !is_ring).map(<[bool]>::len).filter(|&length| length >= RING_FRAMES);
    rings.sum::<usize>() >= 2 * RING_FRAMES
}

#[cfg(test)]
mod tests {
    use audio::Rate;

    use super::*;

    /// Each part is its frequencies and its milliseconds.
    fn clip(parts: &[(&[f32], usize)], offset: usize) -> Clip {
        let samples = parts.iter().flat_map(|&(hertz, length)| {
            let sample =
                move |n| hertz.iter().map(|hertz| 0.05 * (std::f32::consts::TAU * hertz * n as f32 / 16e3).sin()).sum();
            (0..length * 16).map(sample)
        });
        Clip::new(Rate::ANALYSIS, std::iter::repeat_n(0.0, offset).chain(samples).chain([0.0; 800]).collect())
    }

    #[test]
    fn the_rings_of_several_countries_are_found_wherever_they_start_and_other_tones_are_not() {
        let mut random = fastrand::Rng::with_seed(7);
        for offset in (0..10).map(|_| random.usize(..800)) {
            let british: &[f32] = &[400.0, 450.0];
            assert!(has_ringback(&clip(&[(&[440.0, 480.0], 2000)], offset)));
            assert!(has_ringback(&clip(&[(&[425.0], 1000)], offset)));
            assert!(has_ringback(&clip(&[(british, 400), (&[], 200), (british, 400)], offset)));
            assert!(!has_ringback(&clip(&[(&[440.0], 300)], offset)));
            assert!(!has_ringback(&clip(&[(&[440.0, 880.0, 1320.0], 2000)], offset)));
            assert!(!has_ringback(&clip(&[(&[440.0], 500), (&[660.0], 500), (&[], 2000)], offset)));
        }
    }
}
