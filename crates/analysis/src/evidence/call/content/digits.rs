//! Numbers that are spoken otherwise than the bot's own text has them.

use std::ops::Range;

use base::Result;
use format::evidence::{ContentFault, Transcript};
use itertools::Itertools;
use language::Language;
use language::mishearing::{self, Importance, Slip};

use crate::evidence::phrase::LAG_IF_NOT_SAID;

/// With more of its other words wrong, the text is not that of this reply.
const MOST_ERRORS: f64 = 0.4;
/// Each costs a pass of whisper.
const MOST_WEIGHED: usize = 3;
/// The bot's text is nearly always what it says, so a smaller lead is whisper's own error.
const LEAST_LEAD: f32 = 3.0;

/// How far the words at these bytes of a transcript lead the best of some other wordings, in log odds.
pub(crate) type Listener<'a> = dyn FnMut(&Transcript, Range<usize>, &[String]) -> Result<Option<f32>> + 'a;

pub(crate) fn find(
    meant: &str,
    said: &[Transcript],
    was_interrupted: bool,
    lead_of: &mut Listener,
) -> Result<Vec<ContentFault>> {
    let language = said.iter().map(|said| said.language).max().unwrap_or_default();
    let transcript = said.iter().map(|said| &said.text).join("\n");
    let comparison = mishearing::compare(meant, &transcript, language, &[]);
    let lacks_end = comparison.alignment.last().is_some_and(|step| step.heard.is_none());
    let mut slips = &comparison.slips[..];
    let mut plain_errors = comparison.errors - comparison.important_errors;
    if let Some((last, rest)) = slips.split_last().filter(|_| was_interrupted && lacks_end) {
        (slips, plain_errors) = (rest, plain_errors.saturating_sub(last.errors));
    }
    if plain_errors as f64 > MOST_ERRORS * comparison.length as f64 {
        return Ok(Vec::new());
    }
    let mut faults = Vec::new();
    // 15:00 may be read "three o'clock".
    let is_vague = |slip: &Slip| !language::find_vaguely(&transcript, &slip.said, language).is_empty();
    for slip in slips.iter().filter(|slip| changes_digits(slip, language) && !is_vague(slip)).take(MOST_WEIGHED) {
        let wordings = spellings(slip, language);
        // The same words may be right at another place, where they lead all the more.
        let mut least: Option<(f32, &Transcript, Range<usize>)> = None;
        for said in said {
            for bytes in language::find_phrase(&said.text, &slip.heard, language) {
                let lead = lead_of(said, bytes.clone(), &wordings)?.unwrap_or(LEAST_LEAD);
                least = least.filter(|least| least.0 <= lead).or(Some((lead, said, bytes)));
            }
        }
        let Some((lead, said, bytes)) = least.filter(|least| least.0 >= LEAST_LEAD) else { continue };
        let reason = format!("the bot's text has \"{}\", and it said \"{}\"", slip.said, slip.heard);
        let fault = ContentFault::sure(reason, said.span_of(&bytes));
        let is_narrow = lead < LAG_IF_NOT_SAID;
        faults.push(if is_narrow { fault.with_caveat("the rig may have misheard") } else { fault.heard_in(said) });
    }
    Ok(faults)
}

/// Whether one number came out as another. What a voice leaves out or adds, as with a list's numbers, is no such thing.
fn changes_digits(slip: &Slip, language: Language) -> bool {
    let [meant, heard] = [&slip.said, &slip.heard].map(|words| language::digits(words, language));
    let matters = slip.importance.iter().any(|why| matches!(why, Importance::Amount | Importance::Identifier));
    // The same digits in other groups are more often whisper's way of writing them.
    let is_regrouped = meant == heard || slip.said.contains('.') && heard.strip_suffix('0') == Some(&meant);
    matters && !slip.same_sound && !meant.is_empty() && !heard.is_empty() && !is_regrouped
}

/// What was meant, in each way that whisper might write it, since its odds depend on the spelling.
fn spellings(slip: &Slip, language: Language) -> Vec<String> {
    let digits = language::digits(&slip.said, language);
    let mut spellings = vec![slip.said.clone(), language::spoken(&slip.said, language)];
    if slip.heard.chars().filter(char::is_ascii_digit).count() == digits.len() {
        let mut digits = digits.chars();
        let swap = |heard: char| if heard.is_ascii_digit() { digits.next().unwrap_or(heard) } else { heard };
        spellings.push(slip.heard.chars().map(swap).collect());
    } else {
        let mark = [", ", "-", " "].into_iter().find(|mark| slip.heard.contains(mark));
        spellings.extend(mark.map(|mark| digits.chars().join(mark)).into_iter().chain([digits]));
    }
    spellings.into_iter().sorted().dedup().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each fault is sure, if what was heard leads by so much.
    fn faults(meant: &str, heard: &str, lead: f32) -> Vec<bool> {
        let said = [Transcript::written(heard, Language::ENGLISH.for_text(heard))];
        find(meant, &said, false, &mut |_, _, _| Ok(Some(lead))).unwrap().iter().map(|fault| fault.is_sure).collect()
    }

    #[test]
    fn another_number_is_a_fault_once_whisper_is_sure() {
        for (meant, heard) in [
            ("We will refund $15 today.", "We will refund $50 today."),
            ("Your order is 5 8 2 6.", "Your order is 5862."),
            ("Your code is 00731, thanks.", "Your code is 731, thanks."),
            ("It comes on March 3.", "It comes on March 13th."),
            ("It costs $12.50 in all.", "It costs $12.15 in all."),
            ("您的订单尾号是5826。", "您的订单尾号是5926。"),
        ] {
            let found = [1.0, 4.0, 14.0].map(|lead| faults(meant, heard, lead));
            assert_eq!(found, [vec![], vec![false], vec![true]], "{meant}");
        }
    }

    #[test]
    fn the_same_value_in_other_words_is_none() {
        for (meant, heard) in [
            ("It comes on March 3 at 15:00.", "It comes on the third of March at 3 p.m."),
            ("It comes at 15:00 today.", "It comes at 3 o'clock today."),
            ("It costs $12.50 in all.", "It costs 1250 in all."),
            ("You have 10k points.", "You have 10,000 points."),
            ("1. Wait for it. 2. Cancel it.", "Wait for it. Cancel it."),
            ("It takes 4 days.", "It takes for days."),
            ("Your order 5826 is on its way.", "The fee for this is 40 dollars a month."),
            ("预计15:00送到，共2.5元。", "预计下午三点送到，共两块五。"),
        ] {
            assert_eq!(faults(meant, heard, 14.0), [false; 0], "{meant}");
        }
    }

    #[test]
    fn what_was_meant_is_spelled_as_whisper_spelled_what_it_heard() {
        let slip = &mishearing::compare("five eight two six", "5-9-2-6", Language::ENGLISH, &[]).slips[0];
        assert!(spellings(slip, Language::ENGLISH).contains(&"5-8-2-6".to_owned()));
    }
}
