//! Where a reply apologises, and whether that sounds flat. This measures delivery, not sincerity.

mod scale;
mod verdict;

use audio::{Decibels, Semitones, quantile};
use base::Result;
use format::evidence::{AMPLY_VOICED, Apology, Prosody, Rest, Sentence, rounded};
use language::Language;

use measure::prosody::Survey;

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
pub fn judge(survey: &Survey, said: Sentence, others: &[Prosody], language: Language) -> Result<Apology> {
    let (Sentence { span, text, prosody }, channel) = (said, survey.channel());
    let (manner, rest_of_reply) = (survey.manner(span)?, rest_of(others));
    let verdict::Verdict { flat, expressiveness, flaws, reason } =
        verdict::reach(&prosody, manner.as_ref(), channel, rest_of_reply, language);
    let wrong_tone =
        manner.as_ref().filter(|_| expressiveness.is_some()).and_then(|it| scale::wrong_tone(it, &prosody));
    let text = text.unwrap_or_default();
    Ok(Apology {
        span,
        text,
        flat,
        expressiveness,
        wrong_tone,
        flaws,
        reason,
        language,
        channel,
        prosody,
        manner,
        rest_of_reply,
    })
}
