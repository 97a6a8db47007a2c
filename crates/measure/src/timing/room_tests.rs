//! Whole calls through a room, with a caller who leaks into the microphone as loudly as the bot.

use audio::{Clip, Rate, mean_power};

use super::*;
use crate::activity::synthetic::*;

const ROUND: usize = 6000;
const BOT_STARTS: usize = 300;
const CALLER_STARTS: usize = 1500;
const CALLER_SPEAKS: usize = 3000;

/// In each round the bot speaks for one of `spoken` milliseconds, and the caller breaks in.
struct Call {
    caller: Vec<f32>,
    bot: Vec<f32>,
    rounds: usize,
}

impl Call {
    fn new(spoken: &[usize], seed: u64) -> Self {
        let silence = vec![0.0; samples_in(ROUND * spoken.len())];
        let (mut caller, mut bot) = (silence.clone(), silence);
        for (round, &length) in spoken.iter().enumerate() {
            let seed = 100 * seed + round as u64;
            caller = mixed(caller, &[(round * ROUND + CALLER_STARTS, &shouted(voice(CALLER_SPEAKS, -26.0, seed)))]);
            bot = mixed(bot, &[(round * ROUND + BOT_STARTS, &voice(5000, -24.0, seed + 50)[..samples_in(length)])]);
        }
        let bot = mixed(noise(ROUND * spoken.len(), -70.0, seed), &[(0, &in_room(&bot))]);
        Self { caller, bot, rounds: spoken.len() }
    }

    /// What the microphone hears, with 100 ppm of drift.
    fn heard(&self, loudspeaker: impl Fn(f32) -> f32) -> Track {
        let played = self.caller.iter().copied().map(loudspeaker).collect();
        let drifted = Clip::new(Rate(10_000), played).resampled(Rate(10_001)).samples;
        track(&mixed(self.bot.clone(), &[(90, &in_room(&drifted))]))
    }

    /// How long the bot is found to have spoken in each round, and the range of that.
    fn spoken(&self, heard: &Track) -> Vec<(Millis, Span)> {
        let timeline = Timeline::survey_with(&track(&self.caller), heard, Effort::Thorough).unwrap();
        let starts = (0..self.rounds).map(|round| round * ROUND + CALLER_STARTS);
        let turns = timeline.turns_at(&starts.map(|start| span(start, start + CALLER_SPEAKS)).collect::<Vec<_>>());
        let spoken = |(round, turn)| {
            let stop = timeline.silent_in_room(turn).unwrap().unwrap();
            let back = Millis(-((round * ROUND + BOT_STARTS) as f64));
            (stop.at + back, stop.between.unwrap().shifted(back))
        };
        turns.iter().enumerate().map(spoken).collect()
    }
}

/// Every fourth syllable is 10 dB louder.
fn shouted(mut voice: Vec<f32>) -> Vec<f32> {
    for syllable in voice.chunks_mut(samples_in(200)).skip(1).step_by(4) {
        let length = syllable.len() as f32;
        for (index, sample) in syllable.iter_mut().enumerate() {
            *sample *= 1.0 + 2.2 * (std::f32::consts::PI * index as f32 / length).sin();
        }
    }
    voice
}

fn strained(sample: f32) -> f32 {
    (1.5 * sample).tanh() / 1.5
}

#[test]
fn a_thorough_fit_leaves_far_less_of_a_drifting_echo() {
    for seed in 1..4 {
        let call = Call::new(&[1500, 1700, 1900, 1600], seed);
        let heard = call.heard(|sample| sample);
        let [quick, thorough] = [Effort::Quick, Effort::Thorough].map(|effort| {
            let timeline = Timeline::survey_with(&track(&call.caller), &heard, effort).unwrap();
            let alone = timeline.bot_alone().samples(0..call.bot.len()).unwrap();
            mean_power(&alone.iter().zip(&call.bot).map(|(alone, bot)| alone - bot).collect::<Vec<_>>())
        });
        assert!(thorough < quick / 100.0, "seed {seed}: {}", Decibels::of_power(thorough / quick));
    }
}

#[test]
fn a_shout_is_not_the_bot_even_from_a_strained_loudspeaker() {
    const SPOKEN: [usize; 4] = [1500, 1700, 1900, 1690];
    for seed in 1..5 {
        let call = Call::new(&SPOKEN, seed);
        for heard in [call.heard(|sample| sample), call.heard(strained)] {
            for ((found, _), length) in call.spoken(&heard).into_iter().zip(SPOKEN) {
                assert_near(found, length, 50);
            }
        }
    }
}

#[test]
fn a_bot_that_talks_through_every_shout_is_not_taken_for_distortion() {
    for (seed, length) in [(1, 4700), (2, 4900), (3, 3900), (4, 3700)] {
        let call = Call::new(&[length], seed);
        let (found, range) = call.spoken(&call.heard(|sample| sample))[0];
        // With no moment of the caller alone, the room's decay is read roughly, so the stop may be late within its range.
        let length = Millis(length as f64);
        assert!(found > length - Millis(50.0) && range.contains(length), "seed {seed}: {found} in {range:?}");
        assert!(range.duration() < Millis(200.0), "seed {seed}: {range:?}");
    }
}

#[test]
fn only_a_turn_whose_echo_was_missed_may_be_mistaken_for_the_bot() {
    const TURNS: [usize; 2] = [500, 50_000];
    let said = voice(2000, -22.0, 1);
    let caller = mixed(vec![0.0; samples_in(54_000)], &TURNS.map(|start| (start, &said[..])));
    let (echo, other, silence) = (in_room(&said), voice(2000, -22.0, 2), Vec::new());
    for (under, mistaken) in
        [([&echo, &echo], [false, false]), ([&echo, &other], [false, true]), ([&other, &silence], [true, false])]
    {
        let heard = track(&mixed(noise(54_000, -55.0, 1), &[0, 1].map(|turn| (TURNS[turn] + 20, &under[turn][..]))));
        let timeline = Timeline::survey(&track(&caller), &heard).unwrap();
        let turns = timeline.turns_at(&TURNS.map(|start| span(start, start + 2000)));
        assert_eq!([0, 1].map(|turn| timeline.may_mistake_caller(&turns[turn])), mistaken);
    }
}
