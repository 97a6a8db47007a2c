//! A line that a synthesiser spoke alone: whether its words come through, and how they sound.

use audio::{Millis, Span};
use format::evidence::{Prosody, Transcript};
use format::recording::Synthesis;
use language::apology::in_text;
use language::mishearing::Mishearings;

use super::apology::APOLOGY;
use super::definition::{Bucket, Definition};
use super::view::TurnView;
use crate::{Check, Outcome};

pub(super) static INTELLIGIBLE: Definition = Definition::new(
    "intelligible",
    Bucket::Wording,
    ["Intelligibility", "可懂度"],
    "Whisper makes out a synthesised line's words (`tts`).",
)
.automatic()
.transcribed();
pub(super) static SIGNAL: Definition = Definition::new(
    "signal",
    Bucket::Wording,
    ["Signal", "信号"],
    "A synthesised line has no clipping, dropout or cut (`tts`).",
)
.automatic();

/// Whisper is this sure of a line that it has heard well.
const SURE: f32 = 0.8;
/// In percent of the samples. Less can be a peak that merely touches full scale.
const AUDIBLE_CLIPPING: f64 = 0.1;
/// A dropout is played with this much on either side.
const AROUND_DROPOUT: Millis = Millis(400.0);

pub(super) fn of_line(view: &TurnView, limits: Synthesis) -> Vec<Check> {
    let Some((heard, delivery)) = view.seen.said.first().zip(view.seen.delivery.as_ref()) else { return Vec::new() };
    let whole = view.seen.window;
    let words = match &view.seen.against_text {
        Some(found) => intelligible(found, heard, limits.max_error_rate),
        None if heard.words.is_empty() => Check::fail(INTELLIGIBLE.name, "no word was made out"),
        None => Check::skipped(INTELLIGIBLE.name, "its text is not known"),
    };
    let apology = match &delivery.apology {
        Some(found) => {
            let outcome = found.flat.map_or(Outcome::Inconclusive, |flat| Outcome::of(!flat));
            Some(Check::new(APOLOGY.name, outcome, &found.reason).at(Some(found.span)))
        }
        None => (view.turn.user.as_ref().and_then(|text| in_text(text, heard.language)))
            .map(|_| Check::inconclusive(APOLOGY.name, "the line apologises, but no apology was heard")),
    };
    [words.at(Some(whole)), undamaged(&delivery.whole, whole)].into_iter().chain(apology).collect()
}

/// Words that sound alike are no fault of a voice. A wrong number, negation or keyword is one, however long the line.
fn intelligible(found: &Mishearings, heard: &Transcript, max_error_rate: f64) -> Check {
    let errors = found.errors - found.same_sound_errors;
    let summary = format!("{errors} of {} wrong", found.length);
    if errors as f64 > max_error_rate * found.length as f64 {
        return Check::fail(INTELLIGIBLE.name, summary);
    }
    let Some(slip) = found.slips.iter().find(|slip| !slip.importance.is_empty() && !slip.same_sound) else {
        return Check::pass(INTELLIGIBLE.name, summary);
    };
    let reason = format!("\"{}\" was heard as \"{}\"", slip.said, slip.heard);
    if !heard.words.is_empty() && heard.confidence < SURE {
        Check::inconclusive(INTELLIGIBLE.name, format!("{reason}, though whisper was unsure"))
    } else {
        Check::fail(INTELLIGIBLE.name, reason)
    }
}

fn undamaged(prosody: &Prosody, whole: Span) -> Check {
    let dropout = prosody.dropouts.first();
    let flaws = [
        (prosody.clipped_percent > AUDIBLE_CLIPPING).then(|| "it clips".into()),
        dropout.map(|gap| format!("it drops out at {:.2} s", gap.start.seconds())),
        prosody.cut_off.then(|| "its ending is cut off".into()),
    ];
    let flaws: Vec<String> = flaws.into_iter().flatten().collect();
    let reason = if flaws.is_empty() { "no clipping, dropout or cut".into() } else { flaws.join(", and ") };
    let span = dropout.and_then(|gap| gap.widened(AROUND_DROPOUT).overlap(whole)).unwrap_or(whole);
    Check::new(SIGNAL.name, Outcome::of(flaws.is_empty()), reason).at(Some(span))
}
