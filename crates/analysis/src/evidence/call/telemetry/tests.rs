//! A bot on stepped time, from its events to the blame for a slow turn.

use format::case::Case;
use format::evidence::{CallEvidence, Delay, TurnEvidence};
use format::telemetry::BotEvent;
use itertools::iproduct;
use judge::{CallResult, Controls, assign_blame, judge_call};

use super::*;

const STAGES: [Stage; 6] = [Stage::Mic, Stage::Asr, Stage::Nlu, Stage::Policy, Stage::Tts, Stage::Playback];
/// Each stage's time, and last a pause after the recogniser that the bot does not report.
type Times = [f64; 7];
const USUAL: Times = [550.0, 300.0, 20.0, 650.0, 150.0, 40.0, 10.0];
const OFFSETS: [f64; 5] = [0.0, 180.0, -7_200_000.0, 1_798_191_422_051.0, -3_141.0];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Route {
    AsItHappens,
    /// A log that is flushed every three seconds.
    Buffered,
    Exported,
}

#[derive(Default)]
struct Call {
    entries: Vec<Entry>,
    prompts: Vec<Prompt>,
}

impl Call {
    /// With `streams`, the recogniser runs all through the speech, and the policy on into the reply.
    fn simulate(turns: &[Times], offset: f64, route: Route, streams: bool) -> Self {
        let mut call = Self::default();
        for (index, times) in turns.iter().enumerate() {
            let start = 1000.0 + 9000.0 * index as f64;
            let (caller_end, mut reports) = (start + 2000.0, Vec::new());
            let mut now = caller_end;
            for (stage, time) in STAGES.into_iter().zip(times) {
                let from = if streams && stage == Stage::Asr { start } else { now };
                now += time;
                let until = if streams && stage == Stage::Policy { now + 1500.0 } else { now };
                let span = Span::new(Millis(from + offset), Millis(until + offset));
                reports.extend((stage != Stage::Playback).then_some((until, Report::Stage { stage, span })));
                if stage == Stage::Asr {
                    reports.push((now, Report::Heard { text: format!("turn {index}") }));
                    now += times[6];
                }
            }
            for (at, report) in reports {
                let telemetry = BotEvent { at: Some(Millis(at + offset)), call: None, report };
                let after = |period: f64| Millis((at / period).ceil() * period + 7.0);
                call.entries.push(match route {
                    Route::AsItHappens => Entry { at: Millis(at), event: Event::Telemetry { telemetry } },
                    Route::Buffered => Entry { at: after(3000.0), event: Event::Telemetry { telemetry } },
                    Route::Exported => Entry { at: after(15_000.0), event: Event::Exported { telemetry } },
                });
            }
            let window = Span::new(Millis(start), Millis(start + 9000.0));
            let (caller_end, reply_start) = (Millis(caller_end), Some(Millis(now)));
            call.prompts.push(Prompt { window, caller_end, reply_start, barges_in: false });
        }
        call
    }

    /// One turn: the caller stops at 1000 ms, and the reply starts at 2500.
    fn of(events: &[(f64, &str)]) -> Self {
        let entry = |(at, json): &(f64, &str)| Entry {
            at: Millis(*at),
            event: Event::Telemetry { telemetry: serde_json::from_str(json).unwrap() },
        };
        let window = Span::new(Millis::ZERO, Millis(5000.0));
        let prompt = Prompt { window, caller_end: Millis(1000.0), reply_start: Some(Millis(2500.0)), barges_in: false };
        Self { entries: events.iter().map(entry).collect(), prompts: vec![prompt] }
    }

    fn events_mut(&mut self) -> impl Iterator<Item = &mut BotEvent> {
        self.entries.iter_mut().filter_map(|entry| match &mut entry.event {
            Event::Telemetry { telemetry } | Event::Exported { telemetry } => Some(telemetry),
            _ => None,
        })
    }

    fn judged(&self, limit_ms: u32) -> CallResult {
        let placed = CallTelemetry::place(&self.entries, self.prompts.clone());
        let turn = |prompt: &Prompt| {
            let value = prompt.reply_start.unwrap() - prompt.caller_end;
            let telemetry = placed.of_turn(prompt.window, Some(value));
            let latency = Some(Delay { value, ..Delay::default() });
            let mut seen = TurnEvidence { latency, telemetry, ..TurnEvidence::default() };
            seen.timing.reply_start = prompt.reply_start;
            seen
        };
        let turns = self.prompts.iter().map(turn).collect();
        let evidence = CallEvidence { turns, telemetry_is_ambiguous: placed.is_ambiguous(), ..CallEvidence::default() };
        let turns =
            vec![serde_json::json!({ "user": "Hello", "expect": { "latency_ms": limit_ms } }); self.prompts.len()];
        let case: Case = serde_json::from_value(serde_json::json!({ "id": "case", "turns": turns })).unwrap();
        let mut result = judge_call(&case, &evidence, String::new());
        assign_blame(&mut result, &case, &evidence, Controls::default());
        result
    }
}

/// In whole milliseconds, with the unexplained rest last.
fn times(result: &CallResult, turn: usize) -> Vec<f64> {
    let turn = &result.turns[turn];
    turn.stages_ms.values().chain(&turn.unexplained_ms).map(|time| (time.0 * 100.0).round() / 100.0).collect()
}

fn slower(part: usize, by: f64) -> Times {
    let mut times = USUAL;
    times[part] += by;
    times
}

#[test]
fn time_added_in_any_one_stage_is_put_down_to_it_exactly() {
    let routes = [Route::AsItHappens, Route::Buffered, Route::Exported];
    for (route, streams, offset, part) in iproduct!(routes, [false, true], OFFSETS, 0..USUAL.len()) {
        let slow = slower(part, 400.0);
        // Beside turns that show what is usual, and alone.
        for (turns, index) in [(&[USUAL, slow, USUAL][..], 1), (&[slow][..], 0)] {
            let result = Call::simulate(turns, offset, route, streams).judged(1900);
            let place = format!("{route:?}, streams {streams}, offset {offset}, part {part}, {} turns", turns.len());
            for (turn, truth) in turns.iter().enumerate() {
                assert_eq!(times(&result, turn), truth, "{place}");
                assert_eq!(result.turns[turn].heard, Some(format!("turn {turn}")), "{place}");
                assert_eq!(result.turns[turn].blame.is_some(), turn == index, "{place}");
            }
            assert_eq!(result.turns[index].blame.as_ref().unwrap().stage, STAGES.get(part).copied(), "{place}");
        }
    }
}

#[test]
fn a_stage_that_is_always_long_is_not_blamed_for_one_slow_turn() {
    let (usual, mut slow) = (slower(3, 1500.0), slower(3, 1500.0));
    slow[4] += 400.0;
    let result = Call::simulate(&[usual, slow], 0.0, Route::AsItHappens, false).judged(3400);
    let blame = result.turns[1].blame.clone().unwrap();
    assert_eq!(blame.reason, "TTS took 550 ms, against 150 ms in the turns that were quick enough");
}

#[test]
fn no_stage_is_singled_out_when_none_or_several_stand_out() {
    let blame = |times, limit| {
        Call::simulate(&[times], 0.0, Route::AsItHappens, false).judged(limit).turns[0].blame.clone().unwrap()
    };
    assert_eq!(blame(USUAL, 1000).suspects, []);
    let both = blame([550.0, 1000.0, 20.0, 650.0, 750.0, 40.0, 10.0], 1900);
    assert_eq!((both.stage, both.suspects), (None, vec![Stage::Asr, Stage::Tts]));
}

#[test]
fn without_a_landmark_the_ends_of_a_late_turn_stay_unexplained() {
    let mut call = Call::simulate(&[slower(0, 400.0)], 55_000.0, Route::Exported, false);
    call.entries.remove(0);
    assert_eq!(times(&call.judged(1900), 0), [300.0, 20.0, 650.0, 150.0, 1000.0]);
    assert_eq!(call.judged(1900).turns[0].blame.as_ref().unwrap().stage, None);
}

#[test]
fn other_calls_and_repeats_are_kept_out() {
    let named = |name: &str, offset, turns: &[Times], earlier_by: f64| {
        let mut call = Call::simulate(turns, offset, Route::AsItHappens, false);
        call.events_mut().for_each(|event| event.call = Some(name.into()));
        call.entries.iter_mut().for_each(|entry| entry.at = entry.at - Millis(earlier_by));
        call
    };
    let mut call = named("ours", 0.0, &[USUAL, USUAL], 0.0);
    call.entries.extend(call.entries.clone());
    call.entries.extend(named("theirs", -500.0, &[slower(1, 900.0)], 500.0).entries);
    let result = call.judged(1900);
    assert_eq!((times(&result, 0), result.turns[0].heard.as_deref()), (USUAL.into(), Some("turn 0")));

    call.entries.extend(named("twin", 5.0, &[USUAL, USUAL], 0.0).entries);
    let result = call.judged(1900);
    assert!(result.telemetry_is_ambiguous && result.turns[0].heard.is_none());
}

#[test]
fn durations_and_moments_are_timed_without_a_clock() {
    let took = |stage: &str, time: u32| format!(r#"{{"type":"stage_took","stage":"{stage}","duration_ms":{time}}}"#);
    let call = Call::of(&[
        (1500.0, &took("asr", 500)),
        (1800.0, &took("policy", 250)),
        (2100.0, &took("policy", 250)),
        (2520.0, &took("tts", 300)),
        (3000.0, &took("tts", 999)),
    ]);
    assert_eq!(times(&call.judged(9000), 0), [500.0, 500.0, 300.0, 200.0]);

    let ended = |stage: &str| format!(r#"{{"type":"stage_ended","stage":"{stage}"}}"#);
    let call = Call::of(&[(1600.0, &ended("mic")), (1900.0, &ended("asr")), (2400.0, &ended("tts"))]);
    let found = times(&call.judged(9000), 0);
    assert_eq!(found, [600.0, 300.0, 600.0], "TTS is not charged for a policy that says nothing");
}

#[test]
fn a_filler_does_not_move_what_came_promptly() {
    let mut call = Call::simulate(&[slower(3, 2000.0)], 77.0, Route::AsItHappens, false);
    call.prompts[0].reply_start = Some(Millis(4000.0));
    assert_eq!(times(&call.judged(9000), 0), [550.0, 300.0, 20.0, 120.0, 10.0]);
}

#[test]
fn whatever_times_a_bot_sends_the_parts_add_up_to_the_wait() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..500 {
        let route = *random.choice(&[Route::AsItHappens, Route::Exported]).unwrap();
        let mut call = Call::simulate(&[USUAL, USUAL], 0.0, route, false);
        for event in call.events_mut() {
            let stage = STAGES[random.usize(..6)];
            let mut time = || {
                Millis(*random.choice(&[1e308, -1e308, 0.0, 3500.0, 4000.0, 12_500.0]).unwrap() + random.f64() * 500.0)
            };
            let reports = [
                Report::Stage { stage, span: Span::new(time(), time()) },
                Report::StageTook { stage, duration: time() },
                Report::StageEnded { stage },
                Report::StageStarted { stage },
            ];
            event.report = reports.get(random.usize(..8)).cloned().unwrap_or(event.report.clone());
        }
        let result = call.judged(1000);
        for parts in [times(&result, 0), times(&result, 1)].into_iter().filter(|parts| !parts.is_empty()) {
            assert!(parts.iter().all(|time| *time >= 0.0), "{parts:?}");
            assert!((parts.iter().sum::<f64>() - 1720.0).abs() < 0.1, "{parts:?}");
        }
    }
}
