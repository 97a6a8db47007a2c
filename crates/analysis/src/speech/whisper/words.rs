//! Joins tokens into words, and places the words in time.

use audio::Span;
use language::{Word, is_unspaced};

use super::languages::log_sum;
use super::search::Step;
use super::sound::{Sound, time_of};
use super::vocabulary::Vocabulary;

/// What counts in placing a boundary between words: whisper's timestamps, which are late at a sentence's end; how
/// well each word's length fits its spelling; and each frame of a pause that the boundary takes up.
const CLOCK_WEIGHT: f32 = 0.5;
const LENGTH_WEIGHT: f32 = 3.0;
const PAUSE_AFTER_CLAUSE: f32 = 0.4;
const PAUSE_AFTER_WORD: f32 = 0.12;

struct Spelled<'a> {
    text: String,
    log_probability: f32,
    /// Whisper's odds for the time at which the word before ended, unless both are in one token.
    clock: Option<&'a [f32]>,
}

pub(crate) fn words_of(steps: &[Step], vocabulary: &Vocabulary, sound: &Sound) -> Vec<Word> {
    let words = spell(steps, vocabulary);
    let boundaries = boundaries(&words, &sound.loud);
    let place = |(word, frames): (Spelled, &[usize])| {
        let mut loud = (frames[0]..frames[1]).filter(|&frame| sound.loud[frame]);
        let first = loud.next();
        let (start, end) = first.map_or((frames[0], frames[1]), |first| (first, loud.next_back().unwrap_or(first) + 1));
        let span = Span::new(time_of(start), time_of(end));
        Word { text: word.text, span, confidence: (word.log_probability.exp() * 1000.0).round() / 1000.0 }
    };
    words.into_iter().zip(boundaries.windows(2)).map(place).collect()
}

/// Bytes that make no character are dropped, and so is punctuation with no word.
fn spell<'a>(steps: &'a [Step], vocabulary: &Vocabulary) -> Vec<Spelled<'a>> {
    let spellings = || steps.iter().map(|step| vocabulary.spelling(step.token));
    let bytes: Vec<u8> = spellings().flatten().copied().collect();
    let owners: Vec<usize> = spellings().enumerate().flat_map(|(index, bytes)| vec![index; bytes.len()]).collect();
    let mut words: Vec<Spelled> = Vec::new();
    let (mut offset, mut apart) = (0, true);
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let range = offset..offset + character.len_utf8();
            offset = range.end;
            if character.is_whitespace() {
                apart = true;
                continue;
            }
            let stands_alone = is_unspaced(character);
            let opens = character.is_alphanumeric() || "$£€¥￥#".contains(character);
            if stands_alone || (apart && opens) {
                let step = &steps[owners[range.start]];
                let token_start = owners.partition_point(|&owner| owner < owners[range.start]);
                let leads = bytes[token_start..range.start].trim_ascii().is_empty();
                words.push(Spelled { text: String::new(), log_probability: 0.0, clock: leads.then_some(&step.clock) });
            }
            apart = stands_alone || (apart && !opens);
            let Some(word) = words.last_mut() else { continue };
            word.text.push(character);
            if opens {
                // Each byte bears its share of its token's log-probability.
                let share = |&owner: &usize| {
                    steps[owner].log_probability / vocabulary.spelling(steps[owner].token).trim_ascii().len() as f32
                };
                word.log_probability += owners[range].iter().map(share).sum::<f32>();
            }
        }
        offset += chunk.invalid().len();
    }
    words
}

/// Roughly how long a word takes to say, in syllables.
fn weight(word: &str) -> f32 {
    let of = |character: char| match character {
        _ if is_unspaced(character) => 1.0,
        _ if character.is_numeric() => 1.3,
        _ if character.is_alphabetic() => 0.25,
        _ => 0.0,
    };
    word.chars().map(of).sum::<f32>() + if ends_clause(word) { 0.6 } else { 0.1 }
}

fn ends_clause(word: &str) -> bool {
    word.ends_with(|character: char| !character.is_alphanumeric())
}

/// The frames between which the words lie: the best fit to whisper's timestamps, the words' lengths and the pauses.
fn boundaries(words: &[Spelled], loud: &[bool]) -> Vec<usize> {
    // The search runs over loud frames only, so that a pause takes none of a word's time.
    let frames: Vec<usize> = (0..loud.len()).filter(|&frame| loud[frame]).chain([loud.len()]).collect();
    let places = frames.len();
    let frames_per_weight = (places - 1) as f32 / words.iter().map(|word| weight(&word.text)).sum::<f32>();
    let pause_before = |place: usize| place.checked_sub(1).map_or(0, |last| frames[last] + 1)..=frames[place];

    let mut scores = vec![f32::NEG_INFINITY; places];
    scores[0] = 0.0;
    let mut starts: Vec<Vec<usize>> = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let expected = weight(&word.text) * frames_per_weight;
        let fit = |length: usize| -LENGTH_WEIGHT * ((length as f32 + 0.5) / (expected + 0.5)).ln().powi(2);
        let fits: Vec<f32> = (0..(expected * 5.0) as usize + 10).map(fit).collect();
        let clock = words.get(index + 1).and_then(|next| next.clock).map(|clock| (clock, log_sum(clock)));
        let best_start = |end: usize| {
            let options = (0..=end).rev().zip(&fits).map(|(start, fit)| (scores[start] + fit, start));
            let (score, start) = options.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::NEG_INFINITY, 0));
            let pause = pause_before(end);
            let pause_frames = (pause.end() - pause.start()).min(15) as f32;
            let per_frame = if ends_clause(&word.text) { PAUSE_AFTER_CLAUSE } else { PAUSE_AFTER_WORD };
            let rest = if start == end { 0.0 } else { pause_frames * per_frame };
            let timely = clock.map_or(0.0, |(clock, total)| (log_sum(&clock[pause]) - total).max(-8.0));
            (score + rest + CLOCK_WEIGHT * timely, start)
        };
        let (next_scores, word_starts) = (0..places).map(best_start).unzip();
        scores = next_scores;
        starts.push(word_starts);
    }
    let mut chosen = vec![places - 1];
    for word_starts in starts.iter().rev() {
        chosen.push(word_starts[chosen[chosen.len() - 1]]);
    }
    chosen.into_iter().rev().map(|place| frames[place]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words of these tokens, laid over noise with gaps in it.
    fn words(spellings: &[&[u8]], random: &mut fastrand::Rng) -> (Vec<Word>, Sound) {
        let levels: Vec<f32> = (0..random.usize(0..40)).map(|_| random.f32().round()).chain([1.0; 5]).collect();
        let sound = Sound::new(&levels.iter().flat_map(|&level| [level; 320]).collect::<Vec<_>>()).unwrap();
        let step = |token| {
            let clock = (0..=sound.frames()).map(|_| -20.0 * random.f32()).collect();
            Step { token, log_probability: -0.1, clock }
        };
        let steps: Vec<Step> = (0..spellings.len()).map(step).collect();
        let vocabulary = Vocabulary::new(spellings.iter().map(|spelling| spelling.to_vec()).collect());
        (words_of(&steps, &vocabulary, &sound), sound)
    }

    #[test]
    fn a_character_split_over_tokens_is_joined_and_a_stray_byte_dropped() {
        let spellings: [&[u8]; 8] =
            [b"\xE6\xB2", b"\xA1\xE8", b"\xB4\xA7", "，".as_bytes(), b"\xE6", b" i", b"Phone", b" $5."];
        let (words, _) = words(&spellings, &mut fastrand::Rng::with_seed(1));
        assert_eq!(words.iter().map(|word| &word.text).collect::<Vec<_>>(), ["没", "货，", "iPhone", "$5."]);
    }

    #[test]
    fn any_tokens_give_words_in_order_inside_the_sound() {
        let pieces: [&[u8]; 8] = [b" so", b"rry", b".", b" ", b"\xE6\xB2", b"\xA1", "我们".as_bytes(), b" 1234567890"];
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..500 {
            let spellings: Vec<&[u8]> = (0..random.usize(..30)).map(|_| random.choice(pieces).unwrap()).collect();
            let (words, sound) = words(&spellings, &mut random);
            let times = words.iter().flat_map(|word| [word.span.start, word.span.end]);
            assert!(times.chain([time_of(sound.frames())]).is_sorted(), "{words:?}");
            assert!(words.iter().all(|word| (0.0..=1.0).contains(&word.confidence)), "{words:?}");
        }
    }
}
