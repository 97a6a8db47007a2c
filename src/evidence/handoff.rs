//! Hears a call being passed to a person: a transfer phrase, and then ringback or hold music.

use std::sync::LazyLock;

use regex::Regex;

use crate::audio::{Clip, Track};
use crate::error::Result;
use crate::measure::timing::Timeline;
use crate::time::{Millis, Span};

/// Longer than a chime, and no longer than one burst of any country's ringback.
const HOLDING_SOUND: Millis = Millis(700.0);

/// Wide on purpose: a phrase alone only makes the rig wait a little. Mandarin has what whisper writes for the sounds.
static TRANSFER: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"transferr?(ing|ed)? (you|your call|the call|this call|to)|(be|being) (transferred|connected)|connect(ing)? (you|your call)|put(ting)? (you|your call) through|(pass|hand)(ing)? you|get(ting)? you (over )?to|get (you )?(an?|some)\b.{0,20}(agent|human|person|colleague|one)|stay on the line|please hold|hold (the line|while)|next available";
    let mandarin = "[转专赚][接借街结给至]|[转专]到?人[工公]|为[您你]接通|[不别勿]要?挂[机断]|[坐座]席";
    Regex::new(&format!("(?i){english}|{mandarin}")).expect("the pattern is valid")
});

/// The words that announce a transfer, if the reply has any.
pub fn transfer_phrase(reply: &str) -> Option<&str> {
    TRANSFER.find(reply).map(|found| found.as_str())
}

/// Whether the bot's audio holds ringback or music after its first speech.
pub fn has_holding_sound(heard: &Clip) -> Result<bool> {
    let (nobody, bot) = (Track::from_clip(&Clip::silence(heard.rate, heard.duration()))?, Track::from_clip(heard)?);
    let timeline = Timeline::survey(&nobody, &bot)?;
    let after = timeline.greeting(&[]).map_or(Millis::ZERO, |speech| speech.start);
    let sounds = timeline.other_sounds(Span::new(after, bot.duration()));
    Ok(sounds.iter().map(|sound| sound.duration()).sum::<Millis>() >= HOLDING_SOUND)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transfers_are_told_from_other_replies() {
        for reply in [
            "I'll transfer you to a human agent now.",
            "Putting you through.",
            "Please stay on the line.",
            "Let me get a colleague for you.",
            "You are being connected.",
            "正在为您转接人工客服",
            "马上给您转人工",
        ] {
            assert!(transfer_phrase(reply).is_some(), "{reply}");
        }
        for reply in ["Your bank transfer has arrived.", "The device is connected.", "包裹已到转运中心"] {
            assert_eq!(transfer_phrase(reply), None, "{reply}");
        }
    }
}
