//! Looks for a phrase in a transcript: as it is, and as a recogniser might have mistaken it.

use std::ops::Range;

use super::respace::respace;
use super::sound::Sound;
use super::token::Link;
use super::value::{Fit, Value};
use super::{Class, Language, Role, Token, is_unspaced, marked, sound, token};

/// A near miss may differ in this share of the phrase's sounds, up to a limit however long the phrase is.
const SHARE_MISHEARD: f32 = 0.2;
const MOST_MISHEARD: f32 = 2.5;
/// Or it may share this much of the phrase's spelling.
const SHARE_SPELLED_ALIKE: f64 = 0.88;

/// Whether the text holds the phrase once both are normalised. Part of a word or of a number does not count, and a
/// phrase with no words is never found.
pub fn contains_phrase(text: &str, phrase: &str, language: Language) -> bool {
    !find_phrase(text, phrase, language).is_empty()
}

/// The bytes of `text` at each place where it holds the phrase. Times, dates and amounts are compared as values.
pub fn find_phrase(text: &str, phrase: &str, language: Language) -> Vec<Range<usize>> {
    places(text, phrase, language).into_iter().filter(|(_, fit)| *fit > Fit::Vague).map(|(bytes, _)| bytes).collect()
}

/// The places that would hold the phrase if they gave the half of the day: "three o'clock" for 15:00.
pub fn find_vaguely(text: &str, phrase: &str, language: Language) -> Vec<Range<usize>> {
    places(text, phrase, language).into_iter().filter(|(_, fit)| *fit == Fit::Vague).map(|(bytes, _)| bytes).collect()
}

fn places(text: &str, phrase: &str, language: Language) -> Vec<(Range<usize>, Fit)> {
    let wanted = token::searchable(phrase, language);
    let tokens = respace(token::searchable(text, language), &wanted);
    let find_at = |start: usize| {
        // Words come first, so that "20" is found without the "dollars" after it.
        let by = |is_by_value: fn(&Value) -> bool| match_end(&tokens, start, &wanted, is_by_value);
        let (end, fit) = by(Value::is_time).or_else(|| by(|_| true))?;
        Some((source(&tokens[start..end]), fit))
    };
    (0..tokens.len()).filter_map(find_at).collect()
}

/// Where the phrase ends, if it starts at this token, and how well the worst of its values fits.
fn match_end(
    tokens: &[Token],
    start: usize,
    phrase: &[Token],
    is_by_value: fn(&Value) -> bool,
) -> Option<(usize, Fit)> {
    let (mut end, mut done, mut worst) = (start, 0, Fit::Same);
    while let Some(wanted) = phrase.get(done) {
        if let Some((value, length)) = marked::starting_at(phrase, done).filter(|(value, _)| is_by_value(value)) {
            match marked::starting_at(tokens, end).and_then(|(found, used)| Some((value.fit(found)?, used))) {
                Some((fit, used)) => {
                    (end, done, worst) = (end + used, done + length, worst.min(fit));
                    continue;
                }
                None if value.is_time() => return None,
                None => {}
            }
        }
        let fits = |token: &Token| token.matches(wanted) && (wanted.link != Link::Tight || token.link != Link::Apart);
        let skipped = tokens[end..].iter().take_while(|token| end > start && token.is_optional && !fits(token)).count();
        if tokens.get(end + skipped).is_some_and(fits) {
            end += skipped + 1;
        } else if !wanted.is_optional {
            return None;
        }
        done += 1;
    }
    (end > start && is_whole(tokens, start..end) && !marked::splits_thousands(tokens, end)).then_some((end, worst))
}

/// Whether the stretch cuts no number in two.
fn is_whole(tokens: &[Token], stretch: Range<usize>) -> bool {
    [stretch.start, stretch.end].iter().all(|&at| tokens.get(at).is_none_or(|token| token.link != Link::Tight))
}

fn source(tokens: &[Token]) -> Range<usize> {
    tokens[0].source.start..tokens[tokens.len() - 1].source.end
}

fn texts(tokens: &[Token]) -> Vec<&str> {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// A stretch of a transcript that may be the phrase, misheard.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NearMiss {
    /// The stretch, as the transcript has it.
    pub heard: String,
    /// The whole transcript, with the phrase in the stretch's place.
    pub rewritten: String,
    /// They differ only in spelling or tone.
    pub same_sound: bool,
}

/// Stretches that sound like the phrase, are spelled like it, or differ from it by a negation; the nearest first.
/// Places that hold the phrase itself are left out.
pub fn near_misses(text: &str, phrase: &str, language: Language) -> Vec<NearMiss> {
    let wanted = token::tokenize(phrase, language);
    let tokens = respace(token::tokenize(text, language), &wanted);
    let sounds_of =
        |tokens: &[Token]| tokens.iter().map(|token| sound::sounds(&token.text, language)).collect::<Vec<_>>();
    let (sounds, wanted_sounds) = (sounds_of(&tokens), sounds_of(&wanted).concat());
    let mut candidates = Vec::new();
    for start in 0..tokens.len() {
        let lengths = wanted.len().saturating_sub(2).max(1)..=wanted.len() + 2;
        for stretch in lengths.map(|length| start..start + length).filter(|stretch| stretch.end <= tokens.len()) {
            if !wanted.is_empty() && is_whole(&tokens, stretch.clone()) {
                let heard = (&tokens[stretch.clone()], &sounds[stretch.clone()].concat()[..]);
                candidates
                    .extend(nearness(heard, (&wanted, &wanted_sounds), language).map(|distance| (distance, stretch)));
            }
        }
    }
    candidates.sort_by(|first, second| first.0.total_cmp(&second.0).then(second.1.len().cmp(&first.1.len())));
    let mut taken = find_phrase(text, phrase, language);
    let mut misses = Vec::new();
    for (_, stretch) in candidates {
        let place = source(&tokens[stretch.clone()]);
        if taken.iter().all(|other| other.end <= place.start || place.end <= other.start) {
            misses.push(NearMiss {
                heard: text[place.clone()].into(),
                same_sound: sound::same_sound(&texts(&tokens[stretch.clone()]), &texts(&wanted), language),
                rewritten: splice(text, &tokens, stretch, phrase.trim(), language),
            });
            taken.push(place);
        }
    }
    misses
}

/// The distance in sounds, if the stretch is a near miss.
fn nearness(
    (heard, heard_sounds): (&[Token], &[Sound]),
    (phrase, sounds): (&[Token], &[Sound]),
    language: Language,
) -> Option<f32> {
    if sound::same_sound(&texts(heard), &texts(phrase), language) {
        return Some(0.0);
    }
    let distance = sound::distance(heard_sounds, sounds);
    let [first, second] = [heard, phrase].map(|tokens| texts(tokens).join(" "));
    let is_spelled_alike =
        !second.contains(is_unspaced) && strsim::normalized_levenshtein(&first, &second) >= SHARE_SPELLED_ALIKE;
    let mut changed = heard.iter().zip(phrase).filter(|(heard, wanted)| !heard.matches(wanted));
    let is_known_confusion = heard.len() == phrase.len()
        && !second.contains(is_unspaced)
        && changed
            .next()
            .is_some_and(|(heard, wanted)| language.lexicon().confusables(&wanted.text).contains(&&*heard.text))
        && changed.next().is_none();
    let is_near = distance <= (SHARE_MISHEARD * sounds.len() as f32).min(MOST_MISHEARD)
        || is_spelled_alike
        || is_known_confusion
        || differs_by_negation(heard, phrase);
    is_near.then_some(distance)
}

fn differs_by_negation(heard: &[Token], phrase: &[Token]) -> bool {
    let affirmed = |tokens: &[Token]| -> Vec<String> {
        let is_support = |at: usize| {
            tokens[at].language.lists(Class::Support, &tokens[at].text)
                && tokens.get(at + 1).is_some_and(|next| next.role == Some(Role::Negation))
        };
        let kept = (0..tokens.len()).filter(|&at| tokens[at].role != Some(Role::Negation) && !is_support(at));
        kept.map(|at| tokens[at].text.clone()).collect()
    };
    let rest = affirmed(phrase);
    // One Chinese character is part of too many other words.
    let is_telling = rest.len() > 1 || rest.first().is_some_and(|word| !word.contains(is_unspaced));
    is_telling && rest == affirmed(heard)
}

/// The text with a stretch of its tokens replaced. The other half of a contraction or a number is written out.
fn splice(text: &str, tokens: &[Token], stretch: Range<usize>, replacement: &str, language: Language) -> String {
    let place = source(&tokens[stretch.clone()]);
    let before = tokens[..stretch.start].iter().filter(|token| token.source.end > place.start);
    let after = tokens[stretch.end..].iter().filter(|token| token.source.start < place.end);
    let words = before.map(|token| &*token.text).chain([replacement]).chain(after.map(|token| &*token.text));
    let middle = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(language.separator());
    let (head, tail) = (&text[..place.start], &text[place.end..]);
    if middle.is_empty() {
        return format!("{head}{}", tail.trim_start()).trim_end().into();
    }
    format!("{head}{middle}{tail}")
}

/// Phrases that a recogniser could take for this one but that mean something else: a negation dropped or added, or
/// one word exchanged for its usual rival.
pub fn sound_alikes(phrase: &str, language: Language) -> Vec<String> {
    let tokens = token::tokenize(phrase, language);
    let replace = |at: usize, word: &str| splice(phrase, &tokens, at..at + 1, word, language);
    let negations = (0..tokens.len()).filter(|&at| tokens[at].role == Some(Role::Negation));
    let mut alikes: Vec<String> = negations.map(|at| replace(at, "")).collect();
    if alikes.is_empty() && !tokens.is_empty() {
        let auxiliary =
            tokens.iter().position(|token| language.lists(Class::Auxiliary, &token.text) && token.role.is_none());
        let negating = &language.profile().negating;
        alikes = match auxiliary {
            Some(at) => vec![replace(at, &negating.auxiliary.replace("{}", &tokens[at].text))],
            None => negating.phrase.iter().map(|form| form.replace("{}", phrase)).collect(),
        };
    }
    for (at, token) in tokens.iter().enumerate() {
        alikes.extend(language.lexicon().confusables(&token.text).into_iter().map(|rival| replace(at, rival)));
    }
    let mut seen = vec![Vec::new(), token::normalize(phrase, language)];
    alikes.retain(|alike| {
        let words = token::normalize(alike, language);
        let is_new = !seen.contains(&words);
        seen.push(words);
        is_new
    });
    alikes
}
