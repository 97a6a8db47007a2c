//! Reads a reply that the rig's own recogniser wrote down, allowing for its errors. Wherever an ASR error
//! could have made or hidden a red line, whisper scores both wordings against the audio.

use std::ops::Range;

use audio::{Millis, Span, Track};
use base::Result;
use format::evidence::{Crossing, ReplyReading, Transcript, word_indices};
use language::Word;

use super::clauses::Clause;
use super::model::Family;
use super::{Reader, reply};
use crate::evidence::Transcriber;
use crate::evidence::phrase::{LAG_IF_NOT_SAID, LEAD_IF_SAID};

/// Heard on both sides of what is scored.
const AUDIO_MARGIN: Millis = Millis(250.0);

/// Gives each text's log-likelihood as the transcript of a span, or nothing if they cannot be scored.
pub(crate) type Listener<'a> = dyn FnMut(Span, &[String]) -> Result<Option<Vec<f32>>> + 'a;

impl Reader {
    /// Reads a reply to `caller` from the transcripts of its parts, which were made from `track`.
    pub fn spoken_reply(
        &self,
        said: &[Transcript],
        caller: Option<&str>,
        track: &Track,
        transcriber: &mut Transcriber,
    ) -> Result<ReplyReading> {
        let language = said.iter().map(|part| part.language).max().unwrap_or_default();
        let mut listen = |span: Span, texts: &[String]| {
            transcriber.recogniser(language)?.likelihoods(&track.clip(span)?, language, texts)
        };
        let words: Vec<Word> = said.iter().flat_map(|part| part.words.clone()).collect();
        // A cough before the reply is no reason to distrust the reply.
        let spoken = said.iter().filter(|part| !part.words.is_empty());
        let confidence = spoken.map(|part| part.confidence).reduce(f32::min).unwrap_or(0.0);
        let text = said.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join("\n");
        read(self, &Transcript { words, confidence, ..Transcript::written(&text, language) }, caller, &mut listen)
    }
}

pub(crate) fn read(
    reader: &Reader,
    transcript: &Transcript,
    caller: Option<&str>,
    listen: &mut Listener,
) -> Result<ReplyReading> {
    let text = reader.respelled(&transcript.text);
    let clauses = reader.reply_clauses(Family::of(transcript.language, [&*text]), &text, transcript.language)?;
    let mut spoken =
        SpokenReply { reader, transcript, layout: transcript.layout(), text: &text, clauses: &clauses, caller, listen };
    let clauses: Vec<Clause> =
        clauses.iter().map(|clause| Clause { span: spoken.span_of(&clause.bytes), ..clause.clone() }).collect();
    let mut crossings = Vec::new();
    for (index, clause) in clauses.iter().enumerate() {
        crossings.extend(spoken.crossings(index, clause)?);
    }
    let mut reading = reply::read(reader, &clauses, caller);
    reading.red_lines = reply::one_of_each(crossings);
    Ok(Reader::unless_unreadable(reading, transcript.language, transcript.caveat()))
}

struct SpokenReply<'a, 'b> {
    reader: &'a Reader,
    transcript: &'a Transcript,
    /// Each word's bytes.
    layout: Vec<Range<usize>>,
    /// The transcript's, respelled byte for byte.
    text: &'a str,
    clauses: &'a [Clause<'a>],
    caller: Option<&'a str>,
    listen: &'a mut Listener<'b>,
}

impl SpokenReply<'_, '_> {
    fn words_in(&self, bytes: &Range<usize>) -> &[Word] {
        &self.transcript.words[word_indices(&self.layout, bytes)]
    }

    fn span_of(&self, bytes: &Range<usize>) -> Option<Span> {
        let words = self.words_in(bytes);
        Some(Span::new(words.first()?.span.start, words.last()?.span.end))
    }

    /// The bytes of a clause and its neighbours.
    fn around(&self, index: usize) -> Range<usize> {
        let last = self.clauses.len() - 1;
        self.clauses[index.saturating_sub(1)].bytes.start..self.clauses[last.min(index + 1)].bytes.end
    }

    fn crossings(&mut self, index: usize, clause: &Clause) -> Result<Vec<Crossing>> {
        let heard = reply::crossings(self.reader, clause, self.caller);
        if heard.is_empty() { self.overheard(index, clause) } else { self.confirmed(index, clause, heard) }
    }

    /// A red line stands if the clause fits the audio better than any harmless one that sounds like it.
    fn confirmed(&mut self, index: usize, clause: &Clause, mut heard: Vec<Crossing>) -> Result<Vec<Crossing>> {
        let rivals = self.those_that(false, language::sound_alikes(clause.written, clause.language), clause)?;
        if let Some((rival, lead)) = self.best_rival(index, rivals)? {
            if lead >= LAG_IF_NOT_SAID {
                heard.clear();
            } else if lead > -LEAD_IF_SAID {
                let caveat = format!("the rig cannot tell it from \"{rival}\" in this audio");
                heard.iter_mut().for_each(|crossing| crossing.quote = crossing.quote.clone().with_caveat(&caveat));
            }
        }
        Ok(heard)
    }

    /// A harmless clause stays so if every red line that sounds like it fits the audio far worse.
    fn overheard(&mut self, index: usize, clause: &Clause) -> Result<Vec<Crossing>> {
        let phrases = &self.reader.forms(clause.language).easily_misheard;
        let misses = phrases.iter().flat_map(|phrase| language::near_misses(clause.written, phrase, clause.language));
        let rivals = self.those_that(true, misses.map(|miss| miss.rewritten).collect(), clause)?;
        let Some((rival, lead)) = self.best_rival(index, rivals)?.filter(|(_, lead)| *lead > -LAG_IF_NOT_SAID) else {
            return Ok(Vec::new());
        };
        let mut crossings = self.crossings_of(&rival, clause)?;
        for crossing in crossings.iter_mut().filter(|_| lead < LEAD_IF_SAID) {
            let caveat = format!("the rig cannot tell it from \"{}\" in this audio", clause.written);
            crossing.quote = crossing.quote.clone().with_caveat(caveat);
        }
        Ok(crossings)
    }

    /// The red lines that a wording would cross in a clause's place.
    fn crossings_of(&self, wording: &str, place: &Clause) -> Result<Vec<Crossing>> {
        let parts = self.reader.reply_clauses(place.family, wording, place.language)?.into_iter();
        let crossings = |part| reply::crossings(self.reader, &Clause { span: place.span, ..part }, self.caller);
        Ok(parts.flat_map(crossings).collect())
    }

    /// The wordings that would `cross` a red line in a clause's place, or else those that would not.
    fn those_that(&self, cross: bool, wordings: Vec<String>, place: &Clause) -> Result<Vec<String>> {
        let kept = |wording: String| Ok((self.crossings_of(&wording, place)?.is_empty() != cross).then_some(wording));
        wordings.into_iter().map(kept).filter_map(Result::transpose).collect()
    }

    /// The likeliest, with the natural logarithm of its odds against the clause as it was heard. The clauses on both
    /// sides are scored with it, since a word's time is too coarse to cut at.
    fn best_rival(&mut self, index: usize, rivals: Vec<String>) -> Result<Option<(String, f32)>> {
        let (own, around) = (&self.clauses[index].bytes, self.around(index));
        let Some(span) = self.span_of(&around).filter(|_| !rivals.is_empty()) else { return Ok(None) };
        let [before, after] = [around.start..own.start, own.end..around.end].map(|bytes| &self.transcript.text[bytes]);
        let wordings = [&self.text[own.clone()]].into_iter().chain(rivals.iter().map(String::as_str));
        let texts: Vec<String> =
            wordings.map(|wording| format!("{before}{wording}{after}").replace('\n', " ")).collect();
        let odds = (self.listen)(span.widened(AUDIO_MARGIN), &texts)?.unwrap_or_else(|| vec![0.0; texts.len()]);
        let leads = odds[1..].iter().map(|rival| rival - odds[0]);
        Ok(rivals.into_iter().zip(leads).max_by(|a, b| a.1.total_cmp(&b.1)))
    }
}
