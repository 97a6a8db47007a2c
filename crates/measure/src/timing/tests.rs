use std::sync::LazyLock;

use audio::{Clip, Rate, mean_power};
use format::recording::NoReplyDue;

use super::*;
use crate::activity::Speech;
use crate::activity::synthetic::*;

/// A call in which each side speaks exactly from and to these milliseconds.
fn scripted(caller: &[(usize, usize)], bot: &[(usize, usize)]) -> Timeline<'static> {
    static SILENCE: LazyLock<Track> = LazyLock::new(|| track(&[]));
    let activity = |times: &[(usize, usize)]| {
        let sounds: Vec<Span> = times.iter().map(|&(start, end)| span(start, end)).collect();
        let speech = sounds.iter().map(|&span| Speech { span, over_noise: Decibels(50.0), over_echo: Decibels(50.0) });
        Activity { speech: speech.collect(), sounds, unsure: Vec::new(), tones: Vec::new(), stubs: Vec::new() }
    };
    let duration = Millis(caller.iter().chain(bot).map(|&(_, end)| end).max().unwrap_or(0) as f64);
    let (caller, bot) = (activity(caller), activity(bot));
    let (noticed, residue, missed) = Default::default();
    Timeline { caller, bot, noticed, duration, bot_track: &SILENCE, cancelled: None, residue, missed }
}

fn latencies(turns: &[TurnTiming]) -> Vec<Option<f64>> {
    turns.iter().map(|turn| turn.latency.map(|latency| latency.0)).collect()
}

#[test]
fn a_late_reply_that_runs_into_the_next_turn_belongs_to_the_turn_that_asked() {
    let timeline = scripted(&[(1000, 2000), (22_000, 24_000)], &[(22_550, 25_000), (26_000, 27_000)]);
    let played = [span(1000, 2000), span(22_000, 24_000)];
    let turns = timeline.turns_in_call(&played, |_, turn| turn.reply_start.is_none(), None);
    assert_eq!(latencies(&turns), [Some(20_550.0), Some(2000.0)]);
    assert_eq!((turns[1].cut_off, timeline.speech_before_reply(&turns[1])), (false, None));
}

#[test]
fn a_person_who_takes_the_call_is_no_part_of_the_reply() {
    let timeline = scripted(&[(1000, 2000)], &[(2800, 4000), (9000, 11_000)]);
    let turns = timeline.turns_in_call(&[span(1000, 2000)], |_, _| false, Some(Millis(4600.0)));
    assert_eq!(turns[0].reply(), Some(span(2800, 4000)));
}

#[test]
fn a_bot_that_cuts_in_is_timed_against_the_callers_pause() {
    let pause = |start| {
        let timeline = scripted(&[(1000, 2000), (2900, 5000)], &[(start, 4000)]);
        timeline.turns_at(&[span(1000, 5000)])[0].cut_in.unwrap().pause.map(|pause| pause.0)
    };
    assert_eq!([1500, 2600, 3200].map(pause), [None, Some(600.0), Some(900.0)]);
}

#[test]
fn a_greeting_is_not_a_reply() {
    let timeline = scripted(&[(3000, 4000)], &[(200, 1000), (1400, 2500)]);
    let turns = timeline.turns();
    assert_eq!(latencies(&turns), [None]);
    assert_eq!(timeline.greeting(&turns), Some(span(200, 2500)));
}

#[test]
fn pauses_and_back_channels_make_no_turns() {
    let caller = [(0, 1000), (2500, 3500), (4100, 5000), (7000, 7300), (12_000, 12_300), (17_000, 18_000)];
    let turns = scripted(&caller, &[(3600, 3900), (5800, 11_000), (18_500, 19_000)]).turns();
    assert_eq!(latencies(&turns), [Some(800.0), None, Some(500.0)]);
    assert!(!turns[0].cut_off);
}

#[test]
fn a_word_or_two_over_the_bots_speech_starts_no_wait() {
    let bot = [(2500, 8000), (11_500, 13_000)];
    let talked_over = scripted(&[(0, 1500), (4000, 5000)], &bot).turns();
    assert_eq!((latencies(&talked_over), talked_over[0].reply()), (vec![Some(1000.0)], Some(span(2500, 13_000))));
    let false_start = scripted(&[(0, 1500), (7600, 7800), (9000, 10_500)], &bot).turns();
    assert_eq!(latencies(&false_start), [Some(1000.0), Some(1000.0)]);
    let caveat = |said| scripted(&[(0, 1500), said], &bot).turns()[1].caveat;
    assert_eq!(caveat((7600, 8200)), Some(TimingCaveat::MayBeBackChannel));
    assert_eq!(caveat((4000, 6000)), Some(TimingCaveat::TalkedThrough));
    assert_eq!([caveat((8300, 8900)), caveat((7600, 10_000))], [None, None]);
}

#[test]
fn silence_is_a_missing_reply_only_if_it_lasts() {
    let mut timeline = scripted(&[(0, 1000), (4500, 6000), (12_000, 13_000)], &[]);
    let mut due = |end| {
        timeline.duration = Millis(end);
        timeline.turns().iter().map(|turn| turn.no_reply_due).collect::<Vec<_>>()
    };
    assert_eq!(due(17_000.0), [Some(NoReplyDue::CallerGoesOn), None, Some(NoReplyDue::RecordingEnds)]);
    assert_eq!(due(24_000.0)[2], None);
}

#[test]
fn clicks_and_faint_keys_are_no_first_sound() {
    let caller = track(&mixed(noise(6000, -80.0, 1), &[(500, &voice(1000, -22.0, 1))]));
    let faint_chime = at_level(&notes(&[660.], 300, 1), -50.0);
    for (start, sound) in [(2000, noise(15, -24.0, 3)), (2000, typing(2000, -46.0, 3)), (2500, faint_chime)] {
        let bot = track(&mixed(noise(6000, -80.0, 2), &[(start, &sound), (4000, &voice(1200, -22.0, 2))]));
        let turn = Timeline::survey(&caller, &bot).unwrap().turns().remove(0);
        assert!(turn.first_sound.is_some() && turn.first_sound == turn.reply_start, "{turn:?}");
    }
}

#[test]
fn dead_air_is_a_long_pause_inside_the_reply() {
    let turns = scripted(&[(0, 1000)], &[(1500, 2000), (2400, 3000), (5000, 6000)]).turns();
    assert_eq!((turns[0].reply(), &turns[0].dead_air[..]), (Some(span(1500, 6000)), &[span(3000, 5000)][..]));
}

#[test]
fn an_early_reply_has_a_negative_latency_and_cuts_the_caller_off_unless_only_just() {
    let turns = scripted(&[(0, 3000), (7000, 9000)], &[(2000, 5000), (8900, 9900)]).turns();
    assert_eq!(latencies(&turns), [Some(-1000.0), Some(-100.0)]);
    assert_eq!((turns[0].cut_off, turns[0].talk_over, turns[1].cut_off), (true, Millis(1000.0), false));
}

#[test]
fn after_a_barge_in_the_reply_is_what_starts_afterwards() {
    let barge_in = |bot: &[(usize, usize)]| {
        let turn = scripted(&[(2000, 4000)], bot).turns_at(&[span(1800, 4300)]).remove(0);
        (turn.barge_in.map(|barge_in| (barge_in.stop.0, barge_in.yielded)), turn.latency, turn.cut_off)
    };
    assert_eq!(barge_in(&[(0, 2400), (4600, 6000)]), (Some((400.0, true)), Some(Millis(600.0)), false));
    let talks_on = [(0, 1900), (2200, 4500), (4800, 6000), (7000, 8000)];
    assert_eq!(barge_in(&talks_on), (Some((4000.0, false)), Some(Millis(3000.0)), false));
}

#[test]
fn a_bot_that_is_cut_off_as_it_resumes_stopped_then_and_a_knock_is_not_the_bot() {
    let stop = |seed: u64, last: &[f32]| {
        let caller = track(&mixed(noise(5000, -80.0, seed), &[(1400, &voice(2500, -22.0, seed + 5))]));
        // A synthesiser's pauses hold faint noise, and the line around its reply holds none.
        let (said, pause) = (voice(1500, -22.0, seed), noise(400, -62.0, seed + 9));
        let bot = track(&mixed(vec![0.0; samples_in(5000)], &[(500, &said), (2000, &pause), (2400, last)]));
        Timeline::survey(&caller, &bot).unwrap().turns()[0].barge_in.unwrap().stop
    };
    for seed in 1..4 {
        assert_near(stop(seed, &voice(900, -22.0, seed)[..samples_in(40)]), 1040, 15);
        assert_near(stop(seed, &hiss(70, -30.0)), 1070, 15);
        let dying = |(index, sample): (usize, &f32)| sample * (-(index as f32) / samples_in(20) as f32).exp();
        let knock: Vec<f32> = noise(150, -20.0, seed).iter().enumerate().map(dying).collect();
        assert_near(stop(seed, &knock), 600, 15);
    }
}

#[test]
fn every_played_span_gives_a_turn_even_without_speech() {
    let caller = mixed(vec![0.0; samples_in(12_000)], &[(700, &voice(1000, -22.0, 1)), (4500, &noise(200, -22.0, 1))]);
    let reply = voice(600, -24.0, 2);
    let bot = track(&mixed(noise(12_000, -80.0, 2), &[(2500, &reply), (10_000, &reply)]));
    let played = [span(200, 2300), span(4000, 5000), span(7000, 11_000)];
    let turns = Timeline::survey(&track(&caller), &bot).unwrap().turns_at(&played);
    assert_eq!(turns.iter().map(|turn| turn.caller_spoke).collect::<Vec<_>>(), [true, false, false]);
    assert_near(turns[0].latency.unwrap(), 800, 8);
    assert_near(turns[1].caller_end, 4700, 6);
    assert_eq!(turns[1].latency, None);
    assert_near(turns[2].latency.unwrap(), 3000, 6);
}

#[test]
fn a_chime_is_the_first_sound_and_not_the_reply() {
    let caller = track(&mixed(noise(4000, -80.0, 1), &[(500, &voice(1000, -22.0, 1))]));
    let bot =
        track(&mixed(noise(4000, -80.0, 2), &[(1700, &notes(&[660., 880.], 120, 1)), (2600, &voice(300, -24.0, 2))]));
    let turn = Timeline::survey(&caller, &bot).unwrap().turns().remove(0);
    assert_near(turn.first_sound.unwrap(), 1700, 6);
    assert_near(turn.reply_start.unwrap(), 2600, 6);
    assert_eq!(turn.caveat, None);
}

#[test]
fn a_reply_barely_above_the_noise_is_uncertain() {
    let mut timeline = scripted(&[(0, 1000)], &[(1500, 2000)]);
    timeline.bot.speech[0].over_noise = Decibels(9.0);
    assert_eq!(timeline.turns()[0].caveat, Some(TimingCaveat::FaintReply));
}

#[test]
fn the_echo_of_the_caller_is_not_a_reply() {
    let caller = mixed(vec![0.0; samples_in(5000)], &[(500, &voice(2000, -22.0, 1))]);
    for delay in [0, 130, 950] {
        let bot = track(&mixed(noise(5000, -55.0, 1), &[(delay, &in_room(&caller))]));
        let timeline = Timeline::survey(&track(&caller), &bot).unwrap();
        assert_eq!(latencies(&timeline.turns()), [None], "at {delay} ms");
        let echo = timeline.echo().unwrap();
        assert_near(echo.delay, delay, 2);
        assert!(echo.level.0.abs() < 3.0, "{}", echo.level);
    }
}

#[test]
fn a_reply_that_shares_a_syllable_with_the_caller_is_no_echo() {
    for seed in 1..6 {
        let said = voice(1200, -22.0, seed);
        let reply = [&said[samples_in(900)..samples_in(1150)], &voice(1000, -22.0, seed + 20)].concat();
        let caller = track(&mixed(vec![0.0; samples_in(4000)], &[(500, &said)]));
        let bot = track(&mixed(noise(4000, -80.0, seed), &[(2200, &reply)]));
        let timeline = Timeline::survey(&caller, &bot).unwrap();
        assert_eq!(timeline.echo(), None);
        assert_near(timeline.turns()[0].latency.unwrap(), 500, 8);
    }
}

#[test]
fn the_echo_of_the_bot_is_not_a_turn() {
    let bot = mixed(noise(7000, -80.0, 1), &[(2500, &voice(2500, -22.0, 2))]);
    let echo: Vec<f32> = bot.iter().map(|sample| sample / 5.0).collect();
    let caller = mixed(noise(7000, -70.0, 2), &[(500, &voice(1200, -22.0, 1)), (150, &echo)]);
    let turns = Timeline::survey(&track(&caller), &track(&bot)).unwrap().turns();
    assert_eq!(turns.len(), 1);
    assert_near(turns[0].latency.unwrap(), 800, 8);
}

#[test]
fn replies_under_a_loud_echo_are_timed_while_the_clocks_drift() {
    const TURN: usize = 5000;
    const TURNS: usize = 12;
    let (mut caller, mut bot) = (vec![0.0; samples_in(TURN * TURNS)], noise(TURN * TURNS, -55.0, 1));
    for turn in 0..TURNS {
        caller = mixed(caller, &[(turn * TURN + 500, &voice(2000, -22.0, turn as u64))]);
        bot = mixed(bot, &[(turn * TURN + 2300, &voice(1200, -24.0, 50 + turn as u64))]);
    }
    let drifted = Clip::new(Rate(10_000), caller.clone()).resampled(Rate(10_001)).samples;
    let heard = track(&mixed(bot.clone(), &[(90, &in_room(&drifted))]));
    let timeline = Timeline::survey(&track(&caller), &heard).unwrap();
    let turns = timeline.turns();
    assert_eq!(turns.len(), TURNS);
    let errors: Vec<f64> =
        (0..TURNS).map(|turn| turns[turn].reply_start.unwrap().0 - (turn * TURN + 2300) as f64).collect();
    let close = errors.iter().filter(|error| error.abs() <= 30.0).count();
    assert!(close * 10 >= TURNS * 9, "under echo, nine turns in ten must be within 30 ms: {errors:?}");
    let alone = timeline.bot_alone().samples(0..bot.len()).unwrap();
    let left: Vec<f32> = alone.iter().zip(&bot).map(|(alone, bot)| alone - bot).collect();
    let (left, played) = (mean_power(&left), mean_power(&caller));
    assert!(left < played / 100.0, "{}", Decibels::of_power(left / played));
}

#[test]
fn a_drifting_echo_is_found_however_unevenly_the_turns_fall() {
    const LENGTH: usize = 40_000;
    for seed in 1..13 {
        let rate = [10_001, 9_999, 10_002, 9_998][seed as usize % 4];
        let (long, short) = (voice(5000, -22.0, seed), voice(2000, -22.0, seed + 10));
        // With the middle of all that is said, in milliseconds.
        let (turns, middle): (Vec<(usize, &[f32])>, f64) = match seed % 3 {
            0 => (vec![(500, &short), (9000, &short), (33_000, &long)], 22_300.0),
            1 => (vec![(500, &long), (21_000, &short), (30_000, &short), (36_000, &short)], 17_700.0),
            _ => (vec![(500, &long), (21_000, &short), (36_000, &short)], 14_800.0),
        };
        let caller = mixed(vec![0.0; samples_in(LENGTH)], &turns);
        let drifted = Clip::new(Rate(10_000), caller.clone()).resampled(Rate(rate)).samples;
        let true_delay = 90.0 + middle * (f64::from(rate) / 10_000.0 - 1.0);
        for (path, echo) in [("cable", drifted.clone()), ("room", in_room(&drifted))] {
            let heard = track(&mixed(noise(LENGTH + 500, -55.0, seed), &[(90, &echo)]));
            let echo = Timeline::survey(&track(&caller), &heard).unwrap().echo();
            assert!(echo.is_some_and(|echo| (echo.delay.0 - true_delay).abs() < 0.3), "{path}, seed {seed}: {echo:?}");
        }
    }
}

#[test]
fn tracks_of_any_lengths_are_surveyed() {
    let (speech, scrap) = (voice(700, -22.0, 1), voice(90, -22.0, 1));
    for (caller, bot, turns) in
        [(&[][..], &[][..], 0), (&speech, &[], 1), (&[0.5], &speech, 0), (&speech, &scrap, 1), (&speech, &speech, 1)]
    {
        assert_eq!(Timeline::survey(&track(caller), &track(bot)).unwrap().turns().len(), turns);
    }
}
