//! Faults in the sound of a reply that any caller would hear, and whether they are the bot's.

use audio::{Millis, Span, Track};
use base::Result;
use format::case::ReplyKind;
use format::evidence::{Attributed, CallEvidence, FaultKind, TurnEvidence, VoiceFault, VoiceFaults, qualities};
use format::recording::{Entry, Event, LineKind, Quality};

use super::surveyed::Call;
use crate::evidence::faults::{self, Spoken};
use measure::faults::remarks;
use measure::faults::stops::FEWEST_DROPOUTS;

/// A bot may take this long after the caller's last sound to give way.
const YIELDING: Millis = Millis(2000.0);
/// A break this near to the rig's hanging up was caused by it.
const HANGING_UP: Millis = Millis(150.0);
/// A hold-up of the rig's shows in the bot's audio within this time.
const ROUND_TRIP: Millis = Millis(300.0);
/// The jitter buffer hides at least this much of a hold-up.
const ABSORBED: Millis = Millis(30.0);
/// With this much, packets miss their turn in any phone's jitter buffer.
const HEAVY_JITTER: Millis = Millis(20.0);
/// A sound card's converter may overload a little short of full scale.
const OVERLOAD: f32 = 0.9;

pub(super) fn add(call: &mut Call, evidence: &mut CallEvidence) -> Result<()> {
    let callers = caller_sounds(call, &evidence.turns)?;
    for (turn, found) in call.case.turns.iter().zip(&mut evidence.turns) {
        if turn.expected_reply() == Some(ReplyKind::Media) {
            continue;
        }
        let whole = reply_speech(found);
        // While the caller speaks, echo and its suppressors spoil the bot's sound.
        let after_caller = Span::new(found.timing.caller_end, found.window.end);
        let clear = |spans: &[Span]| spans.iter().filter_map(|span| span.overlap(after_caller)).collect::<Vec<_>>();
        let (speech, sounds) = (clear(&whole), clear(&found.sounds));
        let language = found.said.first().map(|said| said.language).or(call.case.language());
        let spoken = Spoken {
            track: call.timeline.bot_alone(),
            speech: &speech,
            sounds: &sounds,
            said: &found.said,
            language: language.unwrap_or_default(),
        };
        let mut faults = faults::find(&spoken, call.transcriber)?;
        let runs_on = whole.last().is_some_and(|last| last.end > found.window.end);
        let rig_left = runs_on.then_some(found.window.end).or((!evidence.hung_up).then(|| call.bot.duration()));
        faults.retain(|VoiceFault { kind, span }| {
            *kind != FaultKind::BrokenOff || !was_cut_short(span.end, &whole, &callers, rig_left)
        });
        let attribute = |fault| Ok(Attributed { excuse: excuse(call, &fault)?, fault });
        let faults = faults.into_iter().map(attribute).collect::<Result<_>>()?;
        found.voice = VoiceFaults { was_examined: !speech.is_empty(), faults };
    }
    Ok(())
}

fn reply_speech(turn: &TurnEvidence) -> Vec<Span> {
    let mut speech = turn.timing.reply_spans.clone();
    speech.extend(turn.last_reply.filter(|later| speech.last().is_none_or(|last| last.end <= later.start)));
    speech
}

/// When each clip or key of the caller's sounded.
fn caller_sounds(call: &Call, turns: &[TurnEvidence]) -> Result<Vec<Span>> {
    let mut sounds = Vec::new();
    for entry in &call.recording.entries {
        let (Event::Played { span, .. } | Event::BackChannel { span, .. }) = entry.event else { continue };
        let spoken = turns.iter().map(|turn| &turn.timing).find(|it| it.caller_spoke && span.contains(it.caller_start));
        sounds.push(match spoken {
            Some(timing) => timing.caller_span(),
            None => call.caller.clip(span)?.sounding().shifted(span.start),
        });
    }
    Ok(sounds)
}

/// Whether a reply that stops `at` this time was interrupted by the caller, or by the rig's hanging up or going on.
fn was_cut_short(at: Millis, speech: &[Span], callers: &[Span], rig_left: Option<Millis>) -> bool {
    let began = remarks(speech).into_iter().map(|remark| remark.start).rfind(|&start| start < at).unwrap_or(at);
    callers.iter().any(|caller| caller.start < at && began < caller.end && at < caller.end + YIELDING)
        || rig_left.is_some_and(|end| at > end - HANGING_UP)
}

fn excuse(call: &Call, VoiceFault { kind, span }: &VoiceFault) -> Result<Option<String>> {
    let is_on_card = call.recording.header.line.is_some_and(|line| line.kind == LineKind::SoundCard);
    let entries = &call.recording.entries;
    Ok(match kind {
        FaultKind::Choppy { gaps } => line_trouble(entries, *span, gaps),
        // Audio that is only late comes in the end.
        FaultKind::BrokenOff => (packets_lost(entries, Span::new(span.end, span.end).widened(ROUND_TRIP)) > 0)
            .then(|| "the network lost packets then".into()),
        FaultKind::Clipping { .. } if is_on_card && peak(call.bot, *span)? >= OVERLOAD => {
            Some("the sound card's input is overloaded; turn its gain down".into())
        }
        FaultKind::TwoVoices { .. } if call.alignment.hears_caller() => {
            Some("the microphone hears whoever is in the room".into())
        }
        _ => None,
    })
}

/// What went wrong on the line around `span`, if that may have made so many of the gaps that the rest are not choppy.
fn line_trouble(entries: &[Entry], span: Span, gaps: &[Span]) -> Option<String> {
    let span = span.widened(ROUND_TRIP);
    let shortest = gaps.iter().map(|gap| gap.duration()).reduce(Millis::min)?;
    let is_hold_up = |entry: &&Entry| match entry.event {
        Event::Late { by } => by - ABSORBED >= shortest && entry.at - by < span.end && span.start < entry.at,
        _ => false,
    };
    let (lost, hold_ups) = (packets_lost(entries, span), entries.iter().filter(is_hold_up).count());
    let jitters = reports_on(entries, span).into_iter().filter_map(|quality| quality.jitter_ms);
    match jitters.fold(Millis::ZERO, Millis::max) {
        jitter if jitter >= HEAVY_JITTER => Some(format!("the network's jitter was {jitter}")),
        _ if lost + hold_ups + FEWEST_DROPOUTS <= gaps.len() => None,
        _ if lost > 0 => Some(format!("the network lost {lost} of the bot's packets")),
        _ => Some("the rig was held up; is the machine overloaded?".into()),
    }
}

fn packets_lost(entries: &[Entry], span: Span) -> usize {
    let before = qualities(entries).take_while(|&(at, _)| at <= span.start).last();
    let [before, after] = [before.map(|(_, quality)| quality), reports_on(entries, span).pop()]
        .map(|quality| quality.map_or(0, |quality| quality.packets_lost));
    after.saturating_sub(before) as usize
}

/// Those made during `span`, and the first after it.
fn reports_on(entries: &[Entry], span: Span) -> Vec<&Quality> {
    let during = qualities(entries).filter(|&(at, _)| span.contains(at));
    during.chain(qualities(entries).find(|&(at, _)| at >= span.end)).map(|(_, quality)| quality).collect()
}

fn peak(track: &Track, span: Span) -> Result<f32> {
    let mut peak = 0.0;
    track.read_span(span, |samples| {
        peak = samples.iter().fold(peak, |peak, sample| sample.abs().max(peak));
        Ok(())
    })?;
    Ok(peak)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(start: f64, end: f64) -> Span {
        Span::new(Millis(start), Millis(end))
    }

    fn report(at: f64, packets_lost: u32, jitter: f64) -> Entry {
        let quality = Quality { packets_lost, jitter_ms: Some(Millis(jitter)), ..Quality::default() };
        Entry { at: Millis(at), event: Event::Network(quality) }
    }

    #[test]
    fn only_trouble_at_the_time_and_enough_of_it_excuses_gaps() {
        let gaps = [4000.0, 4500.0, 5200.0, 5960.0].map(|start| span(start, start + 40.0));
        let excuse = |entries: &[Entry]| line_trouble(entries, span(4000.0, 6000.0), &gaps).unwrap_or_default();
        let late = |at| Entry { at: Millis(at), event: Event::Late { by: Millis(90.0) } };
        assert_eq!(excuse(&[]), "");
        assert_eq!(excuse(&[report(3000.0, 9, 40.0), report(7000.0, 10, 2.0), report(8000.0, 30, 40.0)]), "");
        assert_eq!(excuse(&[late(1000.0), late(5000.0), late(9000.0)]), "");
        let lossy = [report(3000.0, 9, 2.0), report(5900.0, 12, 2.0)];
        assert_eq!(excuse(&lossy), "the network lost 3 of the bot's packets");
        assert!(excuse(&[report(5000.0, 0, 35.0), report(7000.0, 0, 2.0)]).contains("jitter"));
        assert_eq!(excuse(&vec![Entry { at: Millis(5000.0), event: Event::Late { by: Millis(50.0) } }; 9]), "");
        assert!(excuse(&[late(4100.0), late(5000.0)]).contains("held up"));
    }

    #[test]
    fn a_bot_that_gives_way_or_is_hung_up_on_has_not_broken_off() {
        let (at, reply, question) = (Millis(4000.0), [span(3000.0, 4000.0)], span(0.0, 2500.0));
        assert!(!was_cut_short(at, &reply, &[question, span(4100.0, 5000.0)], Some(Millis(6000.0))));
        assert!(!was_cut_short(at, &reply, &[question], None));
        assert!(was_cut_short(at, &reply, &[question, span(3700.0, 5000.0)], None));
        assert!(was_cut_short(at, &reply, &[span(0.0, 3300.0)], None));
        assert!(was_cut_short(at, &reply, &[question], Some(at)));
    }
}
