//! The rules that call an apology flat.

use audio::{Decibels, Millis, Semitones};
use format::evidence::{AMPLY_VOICED, Flaw, LEAST_VOICED, Prosody, Rest, telling_rate};
use language::{Apologies, Language};

/// A word or two has less room to move, so it is called flat only below this share of the norm.
const SHORT_ALLOWANCE: f32 = 0.7;
/// Even that takes this much voice: an echo can hold one note for the length of a quick word.
const LEAST_VOICED_IF_FLAT: Millis = Millis(300.0);
/// Noise and echo hide a moving pitch before a steady one, so a pitch heard for less of the time proves no monotone.
const LEAST_VOICED_SHARE: f64 = 0.35;
/// Syllables and consonants give ordinary speech 15 to 25 dB.
const EVEN_ENERGY: Decibels = Decibels(8.0);
/// A spread under this share of the other sentences' is a marked drop, up to `CONTRAST_REACH` times the lively norm.
const CONTRAST: f32 = 0.4;
const CONTRAST_REACH: f32 = 1.25;
/// Below the other sentences: nearly half the perceived loudness, or less of a drop in a voice that is duller too.
const MUMBLED: Decibels = Decibels(8.0);
const MUMBLED_IF_DULL: Decibels = Decibels(5.0);
const DULL: Decibels = Decibels(6.0);
/// Times the other sentences' rate, provided that it is at least `BRISK` of the rushed norm.
const HURRIED: f64 = 1.6;
const BRISK: f64 = 0.85;

pub(crate) struct Verdict {
    pub flat: Option<bool>,
    pub flaws: Vec<Flaw>,
    pub reason: String,
}

pub(crate) fn reach(apology: &Prosody, rest: Option<Rest>, language: Language) -> Verdict {
    let Some(norms) = &language.profile().apologies else {
        let reason = format!("the rig has no limits for {}", language.name());
        return Verdict { flat: None, flaws: Vec::new(), reason };
    };
    let (monotone, melody) = monotone(apology, rest, norms);
    let (flaws, reasons): (Vec<Flaw>, Vec<String>) = [
        (Flaw::Monotone, (monotone == Some(true)).then(|| melody.clone())),
        (Flaw::Mumbled, rest.and_then(|rest| mumbled(apology, rest))),
        (Flaw::Rushed, rushed(apology, rest, norms)),
    ]
    .into_iter()
    .filter_map(|(flaw, reason)| Some((flaw, reason?)))
    .unzip();
    if flaws.is_empty() {
        Verdict { flat: monotone, flaws, reason: melody }
    } else {
        Verdict { flat: Some(true), flaws, reason: reasons.join("; ") }
    }
}

fn monotone(apology: &Prosody, rest: Option<Rest>, norms: &Apologies) -> (Option<bool>, String) {
    let voiced = apology.voiced_ms;
    let figures = apology.pitch_spread_st.zip(apology.energy_range_db).filter(|_| voiced >= LEAST_VOICED);
    let Some((spread, energy)) = figures else {
        return (None, format!("only {voiced} of it is voiced, and judging its pitch takes {LEAST_VOICED}"));
    };
    let ample = voiced >= AMPLY_VOICED;
    let limit = Semitones(norms.monotone.0 * if ample { 1.0 } else { SHORT_ALLOWANCE });
    let others = rest.map(|rest| rest.pitch_spread_st);
    let beside = others.map_or(String::new(), |others| format!(", against {others} in the rest of the reply"));
    let moves = format!("its pitch spread is {spread}{beside}");
    let drops = ample && others.is_some_and(|others| spread.0 < CONTRAST * others.0);
    let lively = Semitones(norms.lively.0 * if drops { CONTRAST_REACH } else { 1.0 });

    if spread >= lively {
        (Some(false), format!("{moves}, and its energy range is {energy}"))
    } else if voiced < LEAST_VOICED_IF_FLAT.max(apology.speaking_ms * LEAST_VOICED_SHARE) {
        (None, format!("{moves}, but {voiced} of voice in {} is too little to call it flat", apology.speaking_ms))
    } else if spread < limit {
        (Some(true), format!("monotone: {moves}; under {:.2} st is flat", limit.0))
    } else if drops {
        (Some(true), format!("monotone for this voice: {moves}"))
    } else if ample && energy < EVEN_ENERGY {
        (Some(true), format!("monotone: {moves}, and its energy range is only {energy}"))
    } else {
        (None, format!("{moves}: between flat (under {:.2} st) and lively (from {:.2} st)", limit.0, lively.0))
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
    use super::super::rest_of;
    use super::*;

    /// A second and a half of speech at an ordinary level and pace.
    fn spoken(spread: f32, voiced_ms: f64) -> Prosody {
        Prosody {
            loudness_lufs: Some(Decibels(-20.0)),
            energy_range_db: Some(Decibels(18.0)),
            effort_db: Some(Decibels(-3.0)),
            pitch_spread_st: Some(Semitones(spread)),
            syllables_per_second: Some(5.0),
            speaking_ms: Millis(1500.0),
            voiced_ms: Millis(voiced_ms),
            ..Prosody::default()
        }
    }

    fn in_english(apology: &Prosody, other: Option<Prosody>) -> Option<bool> {
        reach(apology, rest_of(other.as_slice()), Language::ENGLISH).flat
    }

    #[test]
    fn mandarin_needs_more_movement_than_english() {
        let flat = |spread, language| reach(&spoken(spread, 1000.0), None, language).flat;
        assert_eq!([0.9, 1.2, 1.5].map(|spread| flat(spread, Language::ENGLISH)), [Some(true), None, Some(false)]);
        assert_eq!([1.2, 1.5, 1.8].map(|spread| flat(spread, Language::MANDARIN)), [Some(true), None, Some(false)]);
    }

    #[test]
    fn too_little_voice_is_inconclusive() {
        assert_eq!(in_english(&Prosody::default(), None), None);
        assert_eq!(in_english(&spoken(3.0, 150.0), None), None);
        assert_eq!(in_english(&spoken(0.3, 480.0), None), None, "most of its pitch was not heard");
        assert_eq!(in_english(&spoken(3.0, 480.0), None), Some(false));
        assert_eq!(in_english(&Prosody { speaking_ms: Millis(280.0), ..spoken(0.3, 280.0) }, None), None);
    }

    #[test]
    fn a_single_word_is_flat_only_when_it_barely_moves() {
        let word = |spread| Prosody { speaking_ms: Millis(450.0), ..spoken(spread, 300.0) };
        assert_eq!([0.5, 0.9].map(|spread| in_english(&word(spread), Some(spoken(4.0, 1000.0)))), [Some(true), None]);
    }

    #[test]
    fn even_energy_or_a_far_livelier_reply_decides_a_narrow_melody() {
        let even = Prosody { energy_range_db: Some(Decibels(6.0)), ..spoken(1.2, 1000.0) };
        assert_eq!(in_english(&even, None), Some(true));
        assert_eq!(in_english(&spoken(1.5, 1000.0), Some(spoken(4.2, 1000.0))), Some(true));
        assert_eq!(in_english(&spoken(1.5, 1000.0), Some(spoken(2.5, 1000.0))), Some(false));
    }

    #[test]
    fn a_softer_voice_is_mumbled_only_if_it_is_duller_too() {
        let softer = Prosody { loudness_lufs: Some(Decibels(-26.0)), ..spoken(3.0, 1000.0) };
        assert_eq!(in_english(&softer, Some(spoken(3.0, 1000.0))), Some(false));
        let duller = Prosody { effort_db: Some(Decibels(-11.0)), ..softer };
        assert_eq!(reach(&duller, rest_of(&[spoken(3.0, 1000.0)]), Language::ENGLISH).flaws, [Flaw::Mumbled]);
    }

    #[test]
    fn a_quick_apology_is_rushed_only_beside_a_much_slower_reply() {
        let at = |rate| Prosody { syllables_per_second: Some(rate), ..spoken(3.0, 1000.0) };
        assert_eq!([4.0, 6.0].map(|rate| in_english(&at(7.0), Some(at(rate)))), [Some(true), Some(false)]);
    }
}
