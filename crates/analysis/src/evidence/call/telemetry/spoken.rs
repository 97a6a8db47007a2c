//! What the bot meant to say against what came out. The rig's own whisper errs too, so a difference counts only if it
//! matters, and if whisper, listening again for the words that were meant, is sure that they are not there.

use base::Result;
use format::evidence::Finding;
use language::mishearing::{self, Slip};
use language::{Language, is_unspaced};

/// Fewer errors than this, in words that do not matter, are what whisper makes of good speech.
const LEAST_PLAIN_ERRORS: usize = 4;
/// Each costs a pass of whisper.
const MOST_WEIGHED: usize = 4;

/// In each slip, `said` is what was meant and `heard` is what came out. `listen_for` looks for a phrase in the reply.
pub(crate) fn differences(
    meant: &str,
    transcript: &str,
    language: Language,
    was_interrupted: bool,
    listen_for: &mut dyn FnMut(&str) -> Result<Finding>,
) -> Result<Vec<Slip>> {
    let comparison = mishearing::compare(meant, transcript, language, &[]);
    let mut slips = comparison.slips;
    if was_interrupted && comparison.alignment.last().is_some_and(|step| step.heard.is_none()) {
        slips.pop();
    }
    slips.retain(|slip| !slip.same_sound && (!slip.importance.is_empty() || slip.errors >= LEAST_PLAIN_ERRORS));
    let mut confirmed = Vec::new();
    for slip in slips.into_iter().take(MOST_WEIGHED) {
        let is_real = if slip.said.is_empty() {
            let added = in_context(&slip.heard, transcript);
            !language::contains_phrase(meant, added, language) && listen_for(added)? == Finding::Said
        } else {
            listen_for(in_context(&slip.said, meant))? == Finding::NotSaid
        };
        confirmed.extend(is_real.then_some(slip));
    }
    Ok(confirmed)
}

/// The words with one more on each side. Alone, a short word is too little to listen for.
fn in_context<'a>(words: &'a str, text: &'a str) -> &'a str {
    let is_letter = |character: char| character.is_alphanumeric() && !is_unspaced(character);
    let is_whole =
        |&(at, _): &(usize, &str)| !text[..at].ends_with(is_letter) && !text[at + words.len()..].starts_with(is_letter);
    let Some((at, _)) = text.match_indices(words).find(is_whole) else { return words };
    let (before, after) = (text[..at].trim_end(), text[at + words.len()..].trim_start());
    let in_word = |character: char| is_letter(character) || character == '\'';
    let before = before.strip_suffix(is_unspaced).unwrap_or_else(|| before.trim_end_matches(in_word));
    let after = after.strip_prefix(is_unspaced).unwrap_or_else(|| after.trim_start_matches(in_word));
    text[before.len()..text.len() - after.len()].trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the differences, and what was listened for.
    fn compare(meant: &str, transcript: &str, was_interrupted: bool, finding: Finding) -> (Vec<String>, Vec<String>) {
        let mut asked = Vec::new();
        let mut listen_for = |phrase: &str| {
            asked.push(phrase.to_owned());
            Ok(finding)
        };
        let language = Language::ENGLISH.for_text(meant);
        let slips = differences(meant, transcript, language, was_interrupted, &mut listen_for).unwrap();
        (slips.into_iter().map(|slip| format!("{}>{}", slip.said, slip.heard)).collect(), asked)
    }

    #[test]
    fn a_difference_counts_only_if_it_matters_and_whisper_is_sure() {
        let (meant, came) = ("We will refund 15 dollars today.", "We will refund 50 dollars today.");
        let (found, asked) = compare(meant, came, false, Finding::NotSaid);
        assert_eq!((found, asked), (vec!["15>50".into()], vec!["refund 15 dollars".into()]));
        assert!(compare(meant, came, false, Finding::Unsure).0.is_empty());
        assert_eq!(compare(meant, "He will refund fifteen dollars today", false, Finding::NotSaid), (vec![], vec![]));
        assert_eq!(compare("这不是您的错", "这是您的错", false, Finding::NotSaid).1, ["这不是"]);
    }

    #[test]
    fn a_reply_that_was_interrupted_may_lack_its_end() {
        let (meant, came) = ("Sorry about that. It will arrive on Friday morning.", "Sorry about that.");
        assert_eq!(compare(meant, came, false, Finding::NotSaid).0.len(), 1);
        assert!(compare(meant, came, true, Finding::NotSaid).0.is_empty());
    }
}
