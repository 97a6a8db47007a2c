//! How a reply was said: as a whole, sentence by sentence, and in its apology. Times count from the track's start.

mod script;
mod words;

use std::ops::Range;

use audio::{Span, Track};
use base::Result;
use format::evidence::{Apology, Prosody, ReplyDelivery, Sentence, Transcript};
use language::apology::{locate, locate_written};
use language::{Language, Word, joined, untimed_words};

use super::apology;
use measure::prosody::Survey;

/// Measures the reply that lies within `span` of the track. `transcript` is of that span.
pub fn measure(track: &Track, span: Span, transcript: Option<&Transcript>) -> Result<ReplyDelivery> {
    of_survey(&survey(track, span, transcript)?, transcript)
}

/// As [`measure`], where the text that was spoken is known. The transcript then gives only times, and the text alone
/// decides which words are the apology: the longest, if it has several.
pub(crate) fn measure_scripted(
    track: &Track,
    span: Span,
    transcript: &Transcript,
    text: &str,
) -> Result<ReplyDelivery> {
    let (survey, language) = (&survey(track, span, Some(transcript))?, transcript.language);
    if transcript.words.is_empty() {
        return of_survey(survey, None);
    }
    let written = untimed_words(text);
    let apologies = locate_written(&written, language.for_clause(text)).into_iter().rev();
    let longest = apologies.max_by_key(|range| syllables(&written[range.clone()], language));
    let words = words::snapped(&script::timed(written, transcript, survey.span()), survey);
    Reply { survey, language, words }.delivery(Vec::from_iter(longest))
}

/// The first half of [`measure`], for those who want the contours too.
pub fn survey<'a>(track: &'a Track, span: Span, transcript: Option<&Transcript>) -> Result<Survey<'a>> {
    Survey::of_speech(track, span, transcript.iter().flat_map(|transcript| &transcript.words).map(|word| word.span))
}

/// The second half of [`measure`].
pub fn of_survey(survey: &Survey, transcript: Option<&Transcript>) -> Result<ReplyDelivery> {
    let Some(transcript) = transcript.filter(|transcript| !transcript.words.is_empty()) else {
        let (whole, channel) = (survey.measure(survey.span())?, survey.channel());
        let sentence = |span| Ok(Sentence { span, text: None, prosody: survey.measure(span)? });
        let sentences = survey.stretches(survey.span(), words::SENTENCE_PAUSE).into_iter().map(sentence);
        return Ok(ReplyDelivery { whole, channel, apology: None, sentences: sentences.collect::<Result<_>>()? });
    };
    let reply = Reply { survey, language: transcript.language, words: words::snapped(&transcript.words, survey) };
    let mut delivery = reply.delivery(locate(&reply.words, reply.language))?;
    // Whisper's guesses say neither that it was an apology, nor where.
    if let Some((apology, reason)) = delivery.apology.as_mut().zip(transcript.caveat()) {
        (apology.flat, apology.expressiveness, apology.wrong_tone) = (None, None, None);
        (apology.flaws, apology.reason) = (Vec::new(), reason);
    }
    Ok(delivery)
}

/// Judges all the speech as one apology, whatever its words. `None` without speech.
pub fn as_apology(survey: &Survey, language: Language) -> Result<Option<Apology>> {
    let stretches = survey.stretches(survey.span(), words::SENTENCE_PAUSE).into_iter();
    let Some(span) = stretches.reduce(|first, last| Span::new(first.start, last.end)) else { return Ok(None) };
    apology::judge(survey, Sentence { span, text: None, prosody: survey.measure(span)? }, &[], language).map(Some)
}

struct Reply<'a> {
    survey: &'a Survey<'a>,
    language: Language,
    words: Vec<Word>,
}

impl Reply<'_> {
    /// Of `apologies`, the first that can be judged counts.
    fn delivery(&self, apologies: Vec<Range<usize>>) -> Result<ReplyDelivery> {
        let (whole, channel) = (self.survey.measure(self.survey.span())?, self.survey.channel());
        let sentences = words::sentences(&self.words).into_iter().map(|range| self.sentence(range));
        Ok(ReplyDelivery {
            whole: whole.with_syllables(syllables(&self.words, self.language)),
            channel,
            apology: self.apology(apologies)?,
            sentences: sentences.collect::<Result<_>>()?,
        })
    }

    /// `range` holds at least one word.
    fn sentence(&self, range: Range<usize>) -> Result<Sentence> {
        let words = &self.words[range];
        let span = Span::new(words[0].span.start, words[words.len() - 1].span.end);
        let prosody = self.survey.measure(span)?.with_syllables(syllables(words, self.language));
        Ok(Sentence { span, text: Some(joined(words)), prosody })
    }

    fn apology(&self, apologies: Vec<Range<usize>>) -> Result<Option<Apology>> {
        let mut first = None;
        for range in apologies {
            let others = self.others(&range)?;
            let apology = apology::judge(self.survey, self.sentence(range)?, &others, self.language)?;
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
