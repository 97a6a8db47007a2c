//! How long a room rings.

use audio::{Decibels, Millis, Rate, Span};

const RATE: Rate = Rate::ANALYSIS;

/// The time in which the echo falls by 60 dB, from its taps, which begin at the strongest arrival. `None` if the path
/// is dry, or its tail is too faint or too flat to be a room's.
pub(crate) fn reverberation(taps: &[f32]) -> Option<Millis> {
    const STEP: Millis = Millis(50.0);
    let energy = |span: Span| taps[RATE.range_of(span)].iter().map(|tap| tap * tap).sum::<f32>();
    let early = Span::new(Millis(15.0), Millis(15.0) + STEP);
    let share = Decibels::of_power(energy(early) / energy(Span::new(Millis::ZERO, early.end)));
    let fall = Decibels::of_power(energy(early) / energy(early.shifted(STEP)));
    (share > Decibels(-20.0) && fall > Decibels(2.0)).then(|| STEP * f64::from(60.0 / fall.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::activity::synthetic::*;

    #[test]
    fn the_decay_is_read_from_the_taps_and_a_dry_path_has_none() {
        let mut click = vec![0.0; samples_in(600)];
        click[0] = 1.0;
        assert_eq!(reverberation(&click), None);
        assert_near(reverberation(&in_room(&click)).unwrap(), 500, 100);
    }
}
