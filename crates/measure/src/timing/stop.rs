//! When an interrupted voice stopped at its loudspeaker, under a room's ringing and what is left of the caller's echo.

use audio::{Decibels, Millis, Rate, Span, Track, mean_power, quantile};
use base::Result;

use crate::activity::frames::{BANDS, BandMeter, Bands, FRAME_SAMPLES, MOMENT, TICK_SAMPLES, widened};

const RATE: Rate = Rate::ANALYSIS;
/// Reverberation fluctuates, so even a clear ending is placed no better than this.
const UNCERTAINTY: Millis = Millis(50.0);

/// When an interrupted bot fell silent.
#[derive(Debug, Clone, Copy)]
pub struct Stop {
    pub at: Millis,
    /// In a room, the earliest and the latest that it can have been. They lie a whole pause apart where the voice was
    /// cut off on a sound so faint that it may or may not count.
    pub between: Option<Span>,
}

/// What stands between a voice and the microphone.
pub(crate) struct Room<'a> {
    pub reverberation: Millis,
    /// Frame by frame, the most that is left of an echo.
    pub(crate) residue: &'a [Bands],
}

/// What it takes for a sound to count as the voice.
struct Criteria {
    /// Under the voice's loudest moment.
    faintest: Decibels,
    /// How many times its predicted power the ringing may reach in a band, and the echo that of its residue.
    ring_margin: f32,
    echo_margin: f32,
}

/// Speech ends 28 dB under its loudest, and a short sound arrives a little fainter than a held one, which the room
/// swells. The residue bounds what could pass for speech; a single frame of a shouting caller's echo can stand above it.
const LIKELY: Criteria = Criteria { faintest: Decibels(-29.0), ring_margin: 2.5, echo_margin: 2.5 };
const CERTAIN: Criteria = Criteria { faintest: Decibels(-24.0), ring_margin: 4.0, echo_margin: 5.0 };
const POSSIBLE: Criteria = Criteria { faintest: Decibels(-32.0), ring_margin: 2.5, echo_margin: 1.0 };

impl Stop {
    /// `remark` is the voice as it was heard, with its ringing.
    ///
    /// A voice that is cut off may end on a soft consonant under the ringing of its vowel, or on the first moment of a
    /// word after a pause. Neither is speech by itself, so sound that the ringing cannot explain counts too, up to `limit`.
    pub(crate) fn in_room(track: &Track, remark: Span, limit: Millis, room: &Room) -> Result<Self> {
        let ending = Ending::read(track, remark, limit.max(remark.end), room)?;
        let [certain, at, possible] = [CERTAIN, LIKELY, POSSIBLE].map(|criteria| {
            let by_level = ending.by_level(&criteria);
            ending.last_fresh_sound(&criteria).map_or(by_level, |fresh| fresh.max(by_level))
        });
        Ok(Self { at, between: Some(Span::new(certain.min(at), possible.max(at)).widened(UNCERTAINTY)) })
    }
}

/// The audio around the end of a remark.
struct Ending<'a> {
    room: &'a Room<'a>,
    start: Millis,
    /// The power of each millisecond from `start`, to the remark's end and beyond.
    ticks: Vec<f32>,
    remark_ticks: usize,
    /// The power of the remark's loudest moment.
    loudest: f32,
    /// Every [`Self::HOP`] from `start`, up to the limit.
    frames: Vec<Bands>,
    /// Each band's quietest moments.
    noise: Bands,
}

impl<'a> Ending<'a> {
    const HOP: Millis = Millis(5.0);

    fn read(track: &Track, remark: Span, limit: Millis, room: &'a Room) -> Result<Self> {
        /// Read before the remark's end, and a third of it after the limit, for the ringing and the room's noise.
        const CONTEXT: Millis = Millis(1500.0);
        const LONGEST_REMARK: Millis = Millis(20_000.0);
        let ticks = |samples: &[f32]| samples.chunks(TICK_SAMPLES).map(mean_power).collect::<Vec<_>>();
        let spoken = track.clip(Span::new(remark.start.max(remark.end - LONGEST_REMARK), remark.end))?.samples;
        let start = (remark.end - CONTEXT).max(Millis::ZERO);
        let samples = track.clip(Span::new(start, limit + CONTEXT / 3.0))?.samples;
        let mut meter = BandMeter::default();
        let windows = samples.windows(BandMeter::WINDOW).step_by(RATE.samples_in(Self::HOP));
        let mut frames: Vec<Bands> = windows.map(|window| meter.measure(window)).collect();
        let noise = std::array::from_fn(|band| quantile(frames.iter().map(|it| it[band]), 0.1).unwrap_or(0.0));
        frames.truncate((0..).take_while(|&index| start + Self::middle_of(index) <= limit).count());
        let (remark_ticks, loudest) = ((remark.end - start).0 as usize, loudest_moment(&ticks(&spoken)));
        Ok(Self { room, start, ticks: ticks(&samples), remark_ticks, loudest, frames, noise })
    }

    fn middle_of(frame: usize) -> Millis {
        Self::HOP * frame as f64 + RATE.time_of(BandMeter::WINDOW / 2)
    }

    fn least_power(&self, criteria: &Criteria) -> f32 {
        self.loudest * criteria.faintest.amplitude().powi(2)
    }

    /// Add the room's rate of decay to the level, and the sum rises while the source sounds and stays put while the
    /// room rings. A last sound that is fainter than the ringing of the one before is missed.
    fn by_level(&self, criteria: &Criteria) -> Millis {
        const WINDOW: usize = 20;
        /// Reverberation fluctuates by about this many decibels.
        const RIPPLE: f64 = 3.5;
        let (heard, least) = (&self.ticks[..self.remark_ticks.min(self.ticks.len())], self.least_power(criteria));
        let last_loud = heard.windows(MOMENT).rposition(|moment| mean(moment) >= least);
        let end = last_loud.map_or(heard.len(), |tick| tick + MOMENT);
        let first = end.saturating_sub(self.room.reverberation.0 as usize);
        let fall_per_ms = 60.0 / self.room.reverberation.0;
        let sums: Vec<f64> = (heard[first..end].windows(WINDOW).enumerate())
            .map(|(tick, window)| f64::from(Decibels::of_power(mean(window)).0) + fall_per_ms * tick as f64)
            .collect();
        let highest = sums.iter().copied().fold(f64::MIN, f64::max);
        let first_near = sums.iter().position(|&sum| sum >= highest - RIPPLE);
        let stopped = first_near.map_or(f64::MAX, |tick| (first + tick + WINDOW) as f64 + RIPPLE / fall_per_ms);
        self.start + Millis(stopped.min(end as f64))
    }

    /// The end of the last sound that is loud enough and, band by band, rises out of the ringing, the noise and the echo.
    fn last_fresh_sound(&self, criteria: &Criteria) -> Option<Millis> {
        /// Ringing is predicted from what is at least this many hops old, so that a held sound does not hide itself.
        const LAG: usize = 8;
        const NOISE_MARGIN: f32 = 6.0;
        /// The bands that stand out must exceed their masks by this share of them, and by this share of the least
        /// power. It is small because a frame's window thins out a moment's sound.
        const OVER_MASK: f32 = 0.7;
        const OF_LEAST: f32 = 0.1;
        let decay = Decibels((-60.0 * Self::HOP.0 / self.room.reverberation.0) as f32).amplitude().powi(2);
        let least = self.least_power(criteria);
        let (mut held, mut last) = ([0.0; BANDS], None);
        for (index, (frame, earlier)) in self.frames.iter().skip(LAG).zip(&self.frames).enumerate() {
            held = std::array::from_fn(|band| earlier[band].max(held[band] * decay));
            let middle = Self::middle_of(index + LAG);
            let echo = self.room.residue.get(RATE.samples_in(self.start + middle) / FRAME_SAMPLES);
            let mask = |band: usize| {
                criteria.ring_margin * held[band] * decay.powi(LAG as i32)
                    + NOISE_MARGIN * self.noise[band]
                    + echo.map_or(0.0, |echo| criteria.echo_margin * echo[band])
            };
            let over = (0..BANDS).filter(|&band| frame[band] > mask(band));
            let (power, masked) = over.fold((0.0, 0.0), |sum, band| (sum.0 + frame[band], sum.1 + mask(band)));
            let tick = middle.0 as usize;
            if power - masked > (OVER_MASK * masked).max(OF_LEAST * least)
                && loudest_moment(&self.ticks[widened(&(tick..tick), MOMENT, self.ticks.len())]) >= least
            {
                last = Some(self.start + middle - Self::HOP);
            }
        }
        last
    }
}

fn mean(ticks: &[f32]) -> f32 {
    ticks.iter().sum::<f32>() / ticks.len() as f32
}

fn loudest_moment(ticks: &[f32]) -> f32 {
    ticks.windows(MOMENT).map(mean).fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::activity::speech_spans;
    use crate::activity::synthetic::*;

    const LENGTH: usize = 3500;

    /// `spoken` goes through the room, and `leaked` does not.
    fn heard(spoken: &[(usize, &[f32])], leaked: &[f32], seed: u64) -> Track {
        let rung = in_room(&mixed(vec![0.0; samples_in(LENGTH)], spoken));
        track(&mixed(noise(LENGTH, -70.0, seed), &[(0, &rung), (0, leaked)]))
    }

    fn stop(heard: &Track, remark: Span, limit: f64, residue: &[Bands]) -> Stop {
        Stop::in_room(heard, remark, Millis(limit), &Room { reverberation: Millis(500.0), residue }).unwrap()
    }

    #[test]
    fn a_voice_that_is_cut_off_stops_before_its_room_does() {
        for (seed, length) in [(1, 1100), (2, 1290), (3, 1510), (4, 1700)] {
            let heard = heard(&[(500, &voice(2000, -22.0, seed)[..samples_in(length)])], &[], seed);
            let remark = *speech_spans(&heard).unwrap().last().unwrap();
            assert!(remark.end > Millis(560.0 + length as f64), "{remark:?}");
            let stop = stop(&heard, remark, 3000.0, &[]);
            assert_near(stop.at, 500 + length, 50);
            assert!(stop.between.unwrap().duration() < Millis(150.0), "{stop:?}");
        }
    }

    #[test]
    fn a_moment_of_voice_after_a_pause_is_where_it_stopped() {
        for seed in 1..4 {
            let (said, resumed) = (voice(1200, -22.0, seed), voice(900, -22.0, seed + 9));
            let heard = heard(&[(500, &said), (2050, &resumed[samples_in(60)..samples_in(90)])], &[], seed);
            assert_near(stop(&heard, span(500, 1850), 2500.0, &[]).at, 2080, 30);
            assert_near(stop(&heard, span(500, 1850), 1950.0, &[]).at, 1700, 50);
        }
    }

    #[test]
    fn a_last_sound_that_may_or_may_not_count_leaves_both_times_possible() {
        for seed in 1..4 {
            let said = voice(1200, -22.0, seed);
            let loudest = said.windows(80).map(mean_power).fold(0.0, f32::max);
            let possible = |under: f32| {
                let last = noise(8, Decibels::of_power(loudest).0 - under, seed);
                let between =
                    stop(&heard(&[(500, &said), (2150, &last)], &[], seed), span(500, 1850), 2500.0, &[]).between;
                [1700.0, 2158.0].map(|time| between.unwrap().contains(Millis(time)))
            };
            assert_eq!([16.0, 26.0, 36.0].map(possible), [[false, true], [true, true], [true, false]], "seed {seed}");
        }
    }

    #[test]
    fn a_moment_of_echo_a_little_over_its_residue_is_not_the_voice_but_may_be() {
        let (said, leaked) = (voice(1200, -22.0, 1), voice(900, -40.0, 10));
        let leak = mixed(vec![0.0; samples_in(LENGTH)], &[(2050, &leaked[samples_in(60)..samples_in(120)])]);
        let heard = heard(&[(500, &said)], &leak, 1);
        let mut meter = BandMeter::default();
        let frames = leak.windows(BandMeter::WINDOW).step_by(40).map(|window| meter.measure(window));
        let peak = frames.fold([0.0; BANDS], |peak: Bands, frame| std::array::from_fn(|it| peak[it].max(frame[it])));
        let under = |share: f32| stop(&heard, span(500, 1850), 2500.0, &[peak.map(|power| power * share); 350]);
        assert_near(under(0.0).at, 2110, 30);
        assert_near(under(0.3).at, 1700, 50);
        assert_eq!([0.3, 1.0].map(|share| under(share).between.unwrap().contains(Millis(2110.0))), [true, false]);
    }

    #[test]
    fn a_remark_at_either_end_of_its_track_has_a_stop() {
        let heard = track(&voice(300, -22.0, 1));
        for (remark, end) in [(span(0, 3), 3), (span(0, 300), 300)] {
            assert_near(stop(&heard, remark, 0.0, &[]).at, end, 50);
        }
    }
}
