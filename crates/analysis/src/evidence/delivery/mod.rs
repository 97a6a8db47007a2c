//! How a reply was said: as a whole, sentence by sentence, and in its apology. Times count from the track's start.

mod words;

use std::ops::Range;

use audio::{Span, Track};
use base::Result;
use format::evidence::{Apology, Channel, Prosody, ReplyDelivery, Sentence, Transcript};
use language::apology::locate;
use language::{Language, Word, joined};

use super::apology;
use crate::measure::prosody::Survey;

/// Measures the reply that lies within `span` of the track. `transcript` is of that span.
pub fn measure(track: &Track, span: Span, transcript: Option<&Transcript>) -> Result<ReplyDelivery> {
    of_survey(&survey(track, span, transcript)?, transcript)
}

/// The first half of [`measure`], for those who want the contours too.
pub fn survey<'a>(track: &'a Track, span: Span, transcript: Option<&Transcript>) -> Result<Survey<'a>> {
    Survey::of_speech(track, span, transcript.iter().flat_map(|transcript| &transcript.words).map(|word| word.span))
}

/// The second half of [`measure`].
pub fn of_survey(survey: &Survey, transcript: Option<&Transcript>) -> Result<ReplyDelivery> {
    let (whole, channel) = (survey.measure(survey.span())?, survey.channel());
    let Some(transcript) = transcript.filter(|transcript| !transcript.words.is_empty()) else {
        let sentence = |span| Ok(Sentence { span, text: None, prosody: survey.measure(span)? });
        let sentences = survey.stretches(survey.span(), words::SENTENCE_PAUSE).into_iter().map(sentence);
        return Ok(ReplyDelivery { whole, channel, apology: None, sentences: sentences.collect::<Result<_>>()? });
    };
    let reply = Reply { survey, language: transcript.language, words: words::snapped(&transcript.words, survey) };
    let sentences = words::sentences(&reply.words).into_iter().map(|range| reply.sentence(range));
    Ok(ReplyDelivery {
        whole: whole.with_syllables(syllables(&reply.words, reply.language)),
        channel,
        apology: reply.apology(channel)?,
        sentences: sentences.collect::<Result<_>>()?,
    })
}

struct Reply<'a> {
    survey: &'a Survey<'a>,
    language: Language,
    words: Vec<Word>,
}

impl Reply<'_> {
    /// `range` holds at least one word.
    fn sentence(&self, range: Range<usize>) -> Result<Sentence> {
        let words = &self.words[range];
        let span = Span::new(words[0].span.start, words[words.len() - 1].span.end);
        let prosody = self.survey.measure(span)?.with_syllables(syllables(words, self.language));
        Ok(Sentence { span, text: Some(joined(words)), prosody })
    }

    fn apology(&self, channel: Option<Channel>) -> Result<Option<Apology>> {
        let (mut first, language) = (None, self.language);
        for range in locate(&self.words, language) {
            let others = self.others(&range)?;
            let Sentence { span, text, prosody } = self.sentence(range)?;
            let apology = apology::judge(span, text.unwrap_or_default(), prosody, &others, language, channel);
            if apology.flat.is_some() {
                return Ok(Some(apology));
            }
            first.get_or_insert(apology);
        }
        Ok(first)
    }

    /// The nearest sentences before and after the words of an apology.
    fn others(&self, apology: &Range<usize>) -> Result<Vec<Prosody>> {
        const EACH_WAY: usize = 4;
        let before = words::sentences(&self.words[..apology.start]).into_iter().rev().take(EACH_WAY);
        let after = words::sentences(&self.words[apology.end..]).into_iter().take(EACH_WAY);
        let after = after.map(|range| apology.end + range.start..apology.end + range.end);
        before.chain(after).map(|range| Ok(self.sentence(range)?.prosody)).collect()
    }
}

pub fn syllables(words: &[Word], language: Language) -> usize {
    words.iter().map(|word| language.profile().syllables(&word.text)).sum()
}

#[cfg(test)]
mod tests;
