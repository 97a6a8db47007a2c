//! Compares an apology with one that the user approved, or with the baseline's.

use serde::{Deserialize, Serialize};

use super::{AMPLY_VOICED, Apology, LEAST_VOICED, Prosody, telling_rate};

/// Two lively sentences of one voice stay above these shares of each other's pitch spread and energy range,
const LEAST_PITCH_SHARE: f32 = 0.6;
const LEAST_ENERGY_SHARE: f32 = 0.4;
/// and below this multiple of each other's rate.
const GREATEST_RATE_MULTIPLE: f64 = 1.5;
/// In points of expressiveness, between takes of the same words. Half the melody is 12 to 30.
const GREATEST_DROP: f64 = 13.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// `None` when the two cannot be compared.
    pub flatter: Option<bool>,
    /// The grounds, with their numbers.
    pub reason: String,
}

pub fn compare(apology: &Apology, reference: &Apology) -> Comparison {
    match flatter(apology, reference) {
        Ok((flatter, reason)) => Comparison { flatter: Some(flatter), reason },
        Err(reason) => Comparison { flatter: None, reason },
    }
}

fn flatter(apology: &Apology, reference: &Apology) -> Result<(bool, String), String> {
    if let Some((ours, theirs)) = apology.channel.zip(reference.channel).filter(|(ours, theirs)| ours != theirs) {
        return Err(format!("it is {ours} and the reference is {theirs}; record the reference over the same line"));
    }
    if apology.language != reference.language {
        return Err(format!("its language is {} and the reference's is {}", apology.language, reference.language));
    }
    let figures = |apology: &Apology, name: &str| {
        let Prosody { pitch_spread_st, energy_range_db, voiced_ms, .. } = apology.prosody;
        let figures = pitch_spread_st.zip(energy_range_db).filter(|_| voiced_ms >= LEAST_VOICED);
        figures.ok_or(format!("only {voiced_ms} of {name} is voiced"))
    };
    let (spread, energy) = figures(apology, "it")?;
    let (their_spread, their_energy) = figures(reference, "the reference")?;
    let pitch = format!("its pitch spread is {spread}, against the reference's {their_spread}");
    let rates = telling_rate(&apology.prosody).zip(telling_rate(&reference.prosody));
    let short = |apology: &Apology| apology.prosody.voiced_ms < AMPLY_VOICED;

    let words = |apology: &Apology| language::normalize(&apology.text, apology.language);
    let scores = apology.expressiveness.zip(reference.expressiveness).filter(|_| words(apology) == words(reference));

    let drop = if let Some((score, theirs)) = scores.filter(|(score, theirs)| theirs - score > GREATEST_DROP) {
        format!("its expressiveness is {score:.0}, against the reference's {theirs:.0}; {pitch}")
    } else if spread.0 < LEAST_PITCH_SHARE * their_spread.0 {
        pitch
    } else if energy.0 < LEAST_ENERGY_SHARE * their_energy.0 {
        format!("its energy range is {energy}, against the reference's {their_energy}")
    } else if let Some((rate, theirs)) = rates.filter(|(rate, theirs)| *rate > GREATEST_RATE_MULTIPLE * theirs) {
        format!("it runs at {rate:.1} syllables a second, against the reference's {theirs:.1}")
    } else {
        return Ok((false, pitch));
    };
    if short(apology) && !short(reference) {
        return Err(format!("{drop}, but a word or two moves less than a sentence does"));
    }
    Ok((true, drop))
}
