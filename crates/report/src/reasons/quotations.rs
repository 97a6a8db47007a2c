//! Sets aside what a reason quotes, and puts it back untouched.

use std::iter::once;

use itertools::Itertools;
use judge::CallResult;

/// Quotation `n` leaves this character plus `n` in its place. They are for private use, so no wording has them.
const FIRST_STAND_IN: u32 = 0xF_0000;

pub(super) struct Quotations<'a>(Vec<&'a str>);

impl<'a> Quotations<'a> {
    /// Gives the reason with a stand-in between each pair of quotation marks. A mark does not end a quotation that goes
    /// on as one of the texts in `quoting` does. `None` if the marks do not pair up.
    pub(super) fn set_aside(reason: &'a str, quoting: &[&str]) -> Option<(String, Self)> {
        let (mut outline, mut quotations, mut rest) = (String::new(), Vec::new(), reason);
        let is_plain = |text: &&str| text.chars().all(|character| u32::from(character) < FIRST_STAND_IN);
        while let Some((before, opened)) = rest.split_once('"') {
            let mut ends = opened.match_indices('"').map(|(end, _)| end);
            let first = ends.next()?;
            let end = ends.take_while(|&end| quoting.iter().any(|text| text.contains(&opened[..end]))).last();
            let (quotation, after) = opened.split_at(end.unwrap_or(first));
            let stand_in = char::from_u32(FIRST_STAND_IN + u32::try_from(quotations.len()).ok()?)?;
            outline += &format!("{}\"{stand_in}\"", Some(before).filter(is_plain)?);
            quotations.push(quotation);
            rest = &after[1..];
        }
        Some((outline + Some(rest).filter(is_plain)?, Self(quotations)))
    }

    pub(super) fn put_back(&self, outline: &str) -> String {
        let quotation = |character: char| self.0.get(u32::from(character).checked_sub(FIRST_STAND_IN)? as usize);
        outline.chars().map(|it| quotation(it).map_or(it.to_string(), ToString::to_string)).join("")
    }
}

/// The texts that a call's reasons may quote from.
pub(super) fn quotable(call: &CallResult) -> impl Iterator<Item = &str> {
    let of_turns = call.turns.iter().flat_map(|turn| {
        let words = [&turn.user, &turn.heard, &turn.control_text, &turn.reply_text, &turn.meant_to_say];
        let of_judge = turn.ratings.iter().flat_map(|rating| once(&rating.reason).chain(&rating.appeal));
        words.into_iter().flatten().chain(&turn.standing_answers).chain(of_judge)
    });
    let subjects = call.all_checks().flat_map(|check| &check.subject);
    of_turns.chain(&call.greeting).chain(subjects).map(String::as_str)
}
