//! Where a reply apologises, and whether that sounds flat. This measures delivery, not sincerity.

mod verdict;

use audio::{Decibels, Semitones, Span, quantile};
use format::evidence::{AMPLY_VOICED, Apology, Channel, Prosody, Rest, rounded};
use language::Language;

fn rest_of(others: &[Prosody]) -> Option<Rest> {
    let median = |figure: fn(&Prosody) -> Option<f32>| {
        quantile(others.iter().filter(|other| other.voiced_ms >= AMPLY_VOICED).filter_map(figure), 0.5)
    };
    let rate = median(|other| Some(other.syllables_per_second? as f32))?;
    Some(Rest {
        pitch_spread_st: Semitones(median(|other| Some(other.pitch_spread_st?.0))?),
        loudness_lufs: Decibels(median(|other| Some(other.loudness_lufs?.0))?),
        effort_db: Decibels(median(|other| Some(other.effort_db?.0))?),
        syllables_per_second: rounded(f64::from(rate)),
    })
}

/// `others` are the reply's other sentences, and what is left of the apology's own.
pub fn judge(
    span: Span,
    text: String,
    prosody: Prosody,
    others: &[Prosody],
    language: Language,
    channel: Option<Channel>,
) -> Apology {
    let rest_of_reply = rest_of(others);
    let verdict::Verdict { flat, flaws, reason } = verdict::reach(&prosody, rest_of_reply, language);
    Apology { span, text, flat, flaws, reason, language, channel, prosody, rest_of_reply }
}
