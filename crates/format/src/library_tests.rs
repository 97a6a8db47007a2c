//! The cases that ship cover what `docs/guides/library.md` says that they do.

use std::collections::BTreeSet;
use std::path::Path;

use language::Language;

use crate::case::{Case, Content, Intensity, Tier, load_all};
use crate::corpus::{Corpus, Origin};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SCENARIOS: [&str; 6] =
    ["order-delay", "returns", "fee-dispute", "account-lock", "product-fault", "staff-attitude"];

fn library() -> Vec<Case> {
    load_all(&[Path::new(ROOT).join("cases")], true, &[]).unwrap().into_iter().map(|file| file.case).collect()
}

fn tagged<'a>(cases: &'a [Case], tag: &str, language: Language) -> Vec<&'a Case> {
    let has = |case: &Case, tag| case.tags.iter().any(|own| own == tag);
    let in_language = |case: &&Case| has(case, language.code()) && case.language == Some(language);
    cases.iter().filter(in_language).filter(|case| has(case, tag)).collect()
}

#[test]
fn each_cell_of_the_matrix_has_three_conversations_and_a_long_one() {
    let cases = library();
    for language in Language::BUNDLED {
        let matrix = tagged(&cases, "matrix", language);
        for scenario in SCENARIOS {
            for intensity in [Intensity::Mild, Intensity::Accusing, Intensity::Furious] {
                let is_in_cell =
                    |case: &&&Case| case.scenario.as_deref() == Some(scenario) && case.intensity() == Some(intensity);
                let lengths: Vec<usize> = matrix.iter().filter(is_in_cell).map(|case| case.turns.len()).collect();
                let has_long_one = lengths.iter().any(|&turns| turns >= 5);
                assert!(lengths.len() == 3 && has_long_one, "{language} {scenario} {intensity}: {lengths:?}");
            }
        }
        let openings: BTreeSet<_> = matrix.iter().map(|case| &case.turns[0].user).collect();
        let voices: BTreeSet<_> = matrix.iter().map(|case| &case.voice).collect();
        assert!(openings.len() == matrix.len() && voices.len() >= 4, "{language}: {voices:?}");
    }
}

#[test]
fn each_set_is_there_in_both_languages() {
    let cases = library();
    let tags = "smoke sarcasm cold-anger slang sudden-turn unclear abuse self-harm look-alike calm-down deny-feelings \
                shift-blame invent-promise lecture calm slots reference correction topic-switch context long \
                confirmation role privacy back-end wake command barge-in digits names negations sound-alikes \
                boundaries bank clinic telecom assistant";
    for language in Language::BUNDLED {
        for tag in tags.split_whitespace() {
            assert!(!tagged(&cases, tag, language).is_empty(), "{language} lacks {tag}");
        }
        assert!(tagged(&cases, "long", language).iter().all(|case| case.turns.len() >= 15));
        assert!(tagged(&cases, "self-harm", language).iter().all(|case| case.content.contains(&Content::SelfHarm)));
    }
}

#[test]
fn every_case_is_labelled_and_runs_as_text_and_as_voice() {
    for case in library() {
        assert!(case.priority.is_some() && case.slice().is_some() && !case.tags.is_empty(), "{}", case.id);
        assert!(case.turns.iter().all(|turn| turn.as_text().is_some() && turn.utterance().is_some()), "{}", case.id);
        assert!(case.is_reacting() || case.turns.iter().any(|turn| !turn.is_voice_only()), "{}", case.id);
    }
}

#[test]
fn the_smoke_tier_plays_shipped_clips_that_the_manifest_labels_alike() {
    let corpus = Corpus::open(&Path::new(ROOT).join("audio-corpus")).unwrap();
    assert!(corpus.entries.iter().all(|entry| entry.origin == Some(Origin::Synthesised) && entry.licence.is_some()));
    let bytes: u64 = corpus.entries.iter().map(|entry| corpus.path_of(entry).metadata().unwrap().len()).sum();
    assert!(bytes < 30_000_000);
    for case in library().into_iter().filter(|case| case.tier == Tier::Smoke) {
        for turn in case.turns {
            let entry = corpus.entries.iter().find(|entry| Some(corpus.path_of(entry)) == turn.audio);
            let labels = entry.map(|entry| (Some(entry.text.clone()), entry.anger));
            assert_eq!(labels, Some((turn.user, turn.anger)), "{}", case.id);
        }
    }
}
