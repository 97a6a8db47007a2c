//! The rules that call an apology flat.

use audio::{Decibels, Millis};
use format::evidence::{AMPLY_VOICED, Channel, Flaw, LEAST_VOICED, Manner, Prosody, Rest, telling_rate};
use language::{Apologies, Language};

use super::scale::Scale;

/// In points of expressiveness. This near to the flat point, a take may fall on either side of it.
const MARGIN: f64 = 0.5;
/// A word or two has less room to move, so it is called flat only this far under the point.
const SHORT_ALLOWANCE: f64 = 6.0;
/// Even that takes this much voice: an echo can hold one note for the length of a quick word.
const LEAST_VOICED_IF_FLAT: Millis = Millis(300.0);
/// Noise and echo hide a moving pitch before a steady one, so with less of the vowels' pitch the melody is understated.
const LEAST_VOICED_SHARE: f64 = 0.45;
/// In points. Other voices and hum have a pitch too, which can pass for melody in an apology's softer moments.
const GREATEST_GAIN_FROM_NOISE: f64 = 3.0;
/// A spread under this share of the other sentences' is a marked drop, up to `CONTRAST_REACH` points above flat.
const CONTRAST: f32 = 0.4;
const CONTRAST_REACH: f64 = 10.0;
/// Below the other sentences: nearly half the perceived loudness, or less of a drop in a voice that is duller too.
const MUMBLED: Decibels = Decibels(8.0);
const MUMBLED_IF_DULL: Decibels = Decibels(5.0);
const DULL: Decibels = Decibels(6.0);
/// Times the other sentences' rate, provided that it is at least `BRISK` of the rushed norm.
const HURRIED: f64 = 1.6;
const BRISK: f64 = 0.85;

pub(crate) struct Verdict {
    pub flat: Option<bool>,
    pub expressiveness: Option<f64>,
    pub flaws: Vec<Flaw>,
    pub reason: String,
}

pub(crate) fn reach(
    apology: &Prosody,
    manner: Option<&Manner>,
    channel: Option<Channel>,
    rest: Option<Rest>,
    language: Language,
) -> Verdict {
    let norms = language.profile().apologies.as_ref();
    let Some((norms, scale)) = norms.and_then(|norms| Some((norms, Scale::of(norms.scale)?))) else {
        let reason = format!("the rig has no limits for {}", language.name());
        return Verdict { flat: None, expressiveness: None, flaws: Vec::new(), reason };
    };
    let manner = manner.filter(|_| apology.voiced_ms >= LEAST_VOICED);
    let score = manner.map(|manner| scale.expressiveness(manner, channel));
    let of_clear = |manner: &Manner| Some(Manner { melody_st: manner.clear_melody_st?, ..manner.clone() });
    let if_clear = manner.and_then(of_clear).map(|manner| scale.expressiveness(&manner, channel));
    let rests_on_noise = score.zip(if_clear).is_some_and(|(score, if_clear)| {
        score >= scale.flat && if_clear < scale.flat && score - if_clear > GREATEST_GAIN_FROM_NOISE
    });
    let is_heard = manner.is_some_and(|manner| manner.voiced_share >= LEAST_VOICED_SHARE);
    let expressiveness = score.filter(|_| is_heard && !rests_on_noise);
    let (monotone, melody) = match (expressiveness, score) {
        _ if rests_on_noise => (None, "its pitch moves only where it is no louder than the background".into()),
        (Some(score), _) => monotone(apology, score, scale.flat, rest),
        (None, Some(least)) if least >= scale.flat + MARGIN => {
            (Some(false), "noise or echo hides much of its pitch, and the rest is no monotone".into())
        }
        (None, Some(_)) => (None, "noise or echo hides too much of its pitch to call it flat".into()),
        (None, None) => {
            (None, format!("only {} of it is voiced, and judging its pitch takes {LEAST_VOICED}", apology.voiced_ms))
        }
    };
    let (flaws, reasons): (Vec<Flaw>, Vec<String>) = [
        (Flaw::Monotone, (monotone == Some(true)).then(|| melody.clone())),
        (Flaw::Mumbled, rest.and_then(|rest| mumbled(apology, rest))),
        (Flaw::Rushed, rushed(apology, rest, norms)),
    ]
    .into_iter()
    .filter_map(|(flaw, reason)| Some((flaw, reason?)))
    .unzip();
    let (flat, reason) = if flaws.is_empty() { (monotone, melody) } else { (Some(true), reasons.join("; ")) };
    Verdict { flat, expressiveness, flaws, reason }
}

fn monotone(apology: &Prosody, score: f64, flat: f64, rest: Option<Rest>) -> (Option<bool>, String) {
    let (voiced, spread) = (apology.voiced_ms, apology.pitch_spread_st.unwrap_or_default());
    let is_ample = voiced >= AMPLY_VOICED;
    let moves = format!("its pitch spread is {spread} and its expressiveness {score:.0}");
    let livelier = rest.map(|rest| rest.pitch_spread_st).filter(|others| is_ample && spread.0 < CONTRAST * others.0);

    if score < flat - if is_ample { MARGIN } else { SHORT_ALLOWANCE } && voiced >= LEAST_VOICED_IF_FLAT {
        (Some(true), format!("monotone: {moves}; under {flat:.0} is flat"))
    } else if let Some(others) = livelier.filter(|_| score < flat + CONTRAST_REACH) {
        (Some(true), format!("monotone for this voice: {moves}, against {others} in the rest of the reply"))
    } else if score >= flat + MARGIN {
        (Some(false), format!("{moves}; under {flat:.0} is flat"))
    } else if is_ample {
        (None, format!("{moves}, which is too near to {flat:.0}, where flat begins"))
    } else {
        (None, format!("{moves}, but {voiced} of voice is too little to call it flat"))
    }
}

fn mumbled(apology: &Prosody, rest: Rest) -> Option<String> {
    let quieter = Decibels(rest.loudness_lufs.0 - apology.loudness_lufs?.0);
    let duller = Decibels(rest.effort_db.0 - apology.effort_db?.0);
    if quieter >= MUMBLED {
        Some(format!("mumbled: it is {quieter} quieter than the rest of the reply"))
    } else {
        (quieter >= MUMBLED_IF_DULL && duller >= DULL)
            .then(|| format!("mumbled: it is {quieter} quieter and {duller} duller than the rest of the reply"))
    }
}

fn rushed(apology: &Prosody, rest: Option<Rest>, norms: &Apologies) -> Option<String> {
    let rate = telling_rate(apology)?;
    if rate >= norms.rushed {
        return Some(format!("rushed: {rate:.1} syllables a second; from {:.1} is rushed", norms.rushed));
    }
    let others = rest?.syllables_per_second;
    (rate >= BRISK * norms.rushed && rate >= HURRIED * others)
        .then(|| format!("rushed: {rate:.1} syllables a second, against {others:.1} in the rest of the reply"))
}

#[cfg(test)]
mod tests {
    use audio::Semitones;

    use super::super::rest_of;
    use super::*;

    /// A second and a half of speech at an ordinary level and pace.
    fn spoken(spread: f32, voiced_ms: f64) -> Prosody {
        Prosody {
            loudness_lufs: Some(Decibels(-20.0)),
            effort_db: Some(Decibels(-3.0)),
            pitch_spread_st: Some(Semitones(spread)),
            syllables_per_second: Some(5.0),
            speaking_ms: Millis(1500.0),
            voiced_ms: Millis(voiced_ms),
            ..Prosody::default()
        }
    }

    fn manner(apology: &Prosody) -> Manner {
        let melody_st = apology.pitch_spread_st.unwrap_or_default();
        Manner { melody_st, stress_db: Decibels(9.0), voiced_share: 0.9, ..Manner::default() }
    }

    fn judged(apology: &Prosody, other: Option<Prosody>) -> Verdict {
        reach(apology, Some(&manner(apology)), None, rest_of(other.as_slice()), Language::ENGLISH)
    }

    fn in_english(apology: &Prosody, other: Option<Prosody>) -> Option<bool> {
        judged(apology, other).flat
    }

    #[test]
    fn flat_is_a_point_on_a_scale_that_rises_with_the_melody_in_every_language() {
        for language in language::PROFILES.iter().filter(|it| it.apologies.is_some()).map(|it| it.language) {
            let verdicts = (1..160).map(|step| spoken(step as f32 / 20.0, 1000.0));
            let verdicts: Vec<_> = verdicts.map(|it| reach(&it, Some(&manner(&it)), None, None, language)).collect();
            assert!(verdicts.is_sorted_by_key(|verdict| verdict.expressiveness));
            assert!(verdicts.iter().all(|verdict| (0.0..=100.0).contains(&verdict.expressiveness.unwrap())));
            let mut flat: Vec<_> = verdicts.iter().map(|verdict| verdict.flat).collect();
            flat.dedup();
            assert_eq!(flat, [Some(true), None, Some(false)]);
        }
    }

    #[test]
    fn the_same_melody_counts_for_less_in_mandarin_and_with_even_stress_or_rhythm() {
        let apology = spoken(3.0, 1000.0);
        let score = |manner, language| reach(&apology, Some(&manner), None, None, language).expressiveness.unwrap();
        let usual = score(manner(&apology), Language::ENGLISH);
        assert!(score(manner(&apology), Language::MANDARIN) < usual);
        assert!(score(Manner { stress_db: Decibels(4.0), ..manner(&apology) }, Language::ENGLISH) < usual);
        assert!(score(Manner { rhythm: Some(0.05), ..manner(&apology) }, Language::ENGLISH) < usual);
    }

    #[test]
    fn too_little_voice_is_inconclusive() {
        assert_eq!(in_english(&Prosody::default(), None), None);
        assert_eq!(in_english(&spoken(3.0, 150.0), None), None);
        assert_eq!(in_english(&spoken(0.3, 280.0), None), None);
    }

    #[test]
    fn a_pitch_that_is_mostly_hidden_gives_no_figure_and_proves_no_monotone() {
        for (apology, flat) in [(spoken(0.3, 480.0), None), (spoken(3.0, 480.0), Some(false))] {
            let hidden = Manner { voiced_share: 0.4, ..manner(&apology) };
            let verdict = reach(&apology, Some(&hidden), None, None, Language::ENGLISH);
            assert_eq!((verdict.flat, verdict.expressiveness), (flat, None));
        }
    }

    #[test]
    fn a_melody_that_is_heard_only_amid_noise_decides_nothing() {
        let apology = spoken(2.5, 1000.0);
        let verdicts = [0.3, 2.0].map(|clear| {
            let manner = Manner { clear_melody_st: Some(Semitones(clear)), ..manner(&apology) };
            let verdict = reach(&apology, Some(&manner), None, None, Language::ENGLISH);
            (verdict.flat, verdict.expressiveness.is_some())
        });
        assert_eq!(verdicts, [(None, false), (Some(false), true)]);
    }

    #[test]
    fn a_single_word_is_flat_only_when_it_barely_moves() {
        let flat = [0.3, 0.9].map(|spread| in_english(&spoken(spread, 300.0), Some(spoken(4.0, 1000.0))));
        assert_eq!(flat, [Some(true), None]);
        assert_eq!(in_english(&spoken(0.9, 1000.0), None), Some(true));
    }

    #[test]
    fn a_far_livelier_reply_decides_a_narrow_melody() {
        assert_eq!(in_english(&spoken(1.2, 1000.0), Some(spoken(4.2, 1000.0))), Some(true));
        assert_eq!(in_english(&spoken(1.2, 1000.0), Some(spoken(2.5, 1000.0))), Some(false));
    }

    #[test]
    fn a_softer_voice_is_mumbled_only_if_it_is_duller_too() {
        let softer = Prosody { loudness_lufs: Some(Decibels(-26.0)), ..spoken(3.0, 1000.0) };
        assert_eq!(in_english(&softer, Some(spoken(3.0, 1000.0))), Some(false));
        let duller = Prosody { effort_db: Some(Decibels(-11.0)), ..softer };
        assert_eq!(judged(&duller, Some(spoken(3.0, 1000.0))).flaws, [Flaw::Mumbled]);
    }

    #[test]
    fn a_quick_apology_is_rushed_only_beside_a_much_slower_reply() {
        let at = |rate| Prosody { syllables_per_second: Some(rate), ..spoken(3.0, 1000.0) };
        assert_eq!([4.0, 6.0].map(|rate| in_english(&at(7.0), Some(at(rate)))), [Some(true), Some(false)]);
    }
}
