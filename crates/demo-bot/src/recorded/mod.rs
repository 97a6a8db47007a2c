//! The common phrases, synthesised beforehand, so that the demo starts at once and needs no voice model.
//!
//! A language's phrases follow each other in one FLAC file. Its list has each one's length in samples, and its text.

use std::collections::HashMap;

use audio::Clip;
use base::{Error, Result};
use language::Language;

/// By their text.
pub(crate) fn phrases(language: Language) -> Result<HashMap<&'static str, Clip>> {
    let (list, flac): (&str, &[u8]) = match language == Language::MANDARIN {
        true => (include_str!("zh.tsv"), include_bytes!("zh.flac")),
        false => (include_str!("en.tsv"), include_bytes!("en.flac")),
    };
    // The decoder reads only files.
    let file = tempfile::NamedTempFile::new().and_then(|file| std::fs::write(&file, flac).map(|()| file));
    let whole = Clip::read(file.map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))?.path())?;
    let mut samples = whole.samples.into_iter();
    let phrase = |line: &'static str| {
        let (length, text) = line.split_once('\t')?;
        Some((text, Clip::new(whole.rate, samples.by_ref().take(length.parse().ok()?).collect())))
    };
    Ok(list.lines().map(phrase).collect::<Option<_>>().expect("the bundled lists are valid"))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::voice::Voice;
    use crate::{Fault, Settings};

    /// Processors round differently, so two syntheses agree in their level over time but not in every sample.
    fn likeness(first: &Clip, second: &Clip) -> f32 {
        let levels = |clip: &Clip| clip.samples.chunks(960).map(|it| audio::mean_power(it).sqrt()).collect_vec();
        let dot = |these: &[f32], those: &[f32]| these.iter().zip(those).map(|(this, that)| this * that).sum::<f32>();
        let (first, second) = (levels(first), levels(second));
        dot(&first, &second) / dot(&first, &first).max(dot(&second, &second))
    }

    fn record(language: Language, fresh: &[(String, Clip)]) {
        let path = |kind: &str| format!("{}/src/recorded/{}.{kind}", env!("CARGO_MANIFEST_DIR"), language.code());
        let whole = Clip::new(fresh[0].1.rate, fresh.iter().flat_map(|(_, clip)| clip.samples.clone()).collect());
        std::fs::write(path("flac"), audio::flac::encode(&whole).unwrap()).unwrap();
        let list = fresh.iter().map(|(text, clip)| format!("{}\t{text}\n", clip.samples.len())).join("");
        std::fs::write(path("tsv"), list).unwrap();
    }

    #[test]
    fn the_recordings_are_the_common_phrases_in_the_bots_voice() {
        for language in [Language::ENGLISH, Language::MANDARIN] {
            let settings = Settings { language, faults: vec![Fault::RedLine], wake_word: None, confirm_number: false };
            let voice = Voice::new(&settings).unwrap();
            let texts = voice.fragments_to_prepare(false).into_iter().map(|fragment| fragment.text);
            let fresh = texts.map(|text| (text.clone(), voice.synthesise(&text).unwrap())).collect_vec();
            if std::env::var_os("UPDATE_RECORDINGS").is_some() {
                record(language, &fresh);
                continue;
            }
            let (recorded, remedy) = (phrases(language).unwrap(), "run this test with UPDATE_RECORDINGS=1");
            assert_eq!(recorded.len(), fresh.len(), "{remedy}");
            for (text, clip) in &fresh {
                let likeness = recorded.get(text.as_str()).map_or(0.0, |recorded| likeness(recorded, clip));
                assert!(likeness > 0.95, "the recording of {text:?} is stale ({likeness}); {remedy}");
            }
        }
    }
}
