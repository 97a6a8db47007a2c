//! Mandarin text to Kokoro's phonemes: IPA, with an arrow for each tone.

use std::collections::HashMap;
use std::sync::LazyLock;

use base::Result;
use pinyin::ToPinyin;

use super::kokoro;

/// Words and their pinyin, for characters with more than one reading.
static READINGS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let entries =
        include_str!("readings.txt").lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(','));
    entries.filter_map(|entry| entry.trim().split_once(' ')).collect()
});
const LONGEST_WORD: usize = 4;

const NUMERALS: &str = "零〇一二两三四五六七八九十百千万幺";
const VOWELS: &str = "aeiouyɤəɚɛʊɨɔ";
const PRONOUNS: &str = "我你您他她们咱";

/// Two-letter initials come first, so that the first match is the right one.
#[rustfmt::skip]
const INITIALS: [(&str, &str); 21] = [
    ("zh", "ꭧ"), ("ch", "ꭧʰ"), ("sh", "ʂ"), ("r", "ɻ"), ("z", "ʦ"), ("c", "ʦʰ"), ("s", "s"),
    ("j", "ʨ"), ("q", "ʨʰ"), ("x", "ɕ"), ("b", "p"), ("p", "pʰ"), ("m", "m"), ("f", "f"),
    ("d", "t"), ("t", "tʰ"), ("n", "n"), ("l", "l"), ("g", "k"), ("k", "kʰ"), ("h", "x"),
];

/// `_` is the place of the tone.
#[rustfmt::skip]
const FINALS: [(&str, &str); 39] = [
    ("a", "a_"), ("ai", "ai_"), ("an", "a_n"), ("ang", "a_ŋ"), ("ao", "au_"), ("o", "wo_"), ("ou", "ou_"), ("ong", "ʊ_ŋ"),
    ("e", "ɤ_"), ("ei", "ei_"), ("en", "ə_n"), ("eng", "ə_ŋ"), ("er", "ɚ_"),
    ("i", "i_"), ("ia", "ja_"), ("ian", "jɛ_n"), ("iang", "ja_ŋ"), ("iao", "jau_"), ("ie", "je_"), ("in", "i_n"),
    ("ing", "i_ŋ"), ("iong", "jʊ_ŋ"), ("iu", "jou_"), ("iou", "jou_"),
    ("u", "u_"), ("ua", "wa_"), ("uai", "wai_"), ("uan", "wa_n"), ("uang", "wa_ŋ"), ("ui", "wei_"), ("uei", "wei_"),
    ("un", "wə_n"), ("uen", "wə_n"), ("ueng", "wə_ŋ"), ("uo", "wo_"),
    ("ü", "y_"), ("üe", "ɥe_"), ("üan", "ɥɛ_n"), ("ün", "y_n"),
];

#[derive(Debug)]
struct Syllable {
    character: char,
    /// Pinyin without the tone.
    sound: &'static str,
    /// 1 to 4, or 0 for the neutral tone.
    tone: u8,
    /// The length of the listed word that it came from, or 1.
    word_length: usize,
    starts_word: bool,
}

/// The phonemes of a clause whose numbers are written in characters. Runs of Latin letters are said as English.
pub(crate) fn phonemes(clause: &str) -> Result<String> {
    let characters: Vec<char> = clause.chars().collect();
    let is_chinese = |character: &char| character.to_pinyin().is_some();
    let mut parts = Vec::new();
    for run in characters.chunk_by(|left, right| is_chinese(left) == is_chinese(right)) {
        if is_chinese(&run[0]) {
            let syllables = read(run);
            parts.extend(words(&syllables).into_iter().map(|word| word.iter().map(ipa).collect::<String>()));
        } else if run.iter().any(|character| character.is_alphanumeric()) {
            parts.push(kokoro::phonemes(&run.iter().collect::<String>(), language::Language::ENGLISH)?);
        }
    }
    Ok(parts.join(" "))
}

pub(crate) fn is_one_syllable(phonemes: &str) -> bool {
    let tones = phonemes.matches(['→', '↗', '↓', '↘']).count();
    let vowel_runs = phonemes.split(|symbol| !VOWELS.contains(symbol)).filter(|run| !run.is_empty()).count();
    tones == 1 && vowel_runs == 1 && !phonemes.contains(' ')
}

/// Listed words, and between them the stretches that are not listed.
fn words(syllables: &[Syllable]) -> Vec<&[Syllable]> {
    syllables.chunk_by(|left, right| !right.starts_word || (left.word_length == 1 && right.word_length == 1)).collect()
}

fn read(characters: &[char]) -> Vec<Syllable> {
    let mut syllables: Vec<Syllable> = Vec::new();
    while syllables.len() < characters.len() {
        let rest = &characters[syllables.len()..];
        let listed = (1..=LONGEST_WORD.min(rest.len()))
            .rev()
            .find_map(|length| READINGS.get(rest[..length].iter().collect::<String>().as_str()));
        let usual = rest[0].to_pinyin().map_or("", |reading| reading.with_tone_num_end());
        let readings: Vec<&str> = listed.unwrap_or(&usual).split(' ').collect();
        for (index, reading) in readings.iter().enumerate() {
            let sound = reading.trim_end_matches(|last: char| last.is_ascii_digit());
            let tone = reading[sound.len()..].parse().unwrap_or(0);
            let word_length = readings.len();
            syllables.push(Syllable { character: rest[index], sound, tone, word_length, starts_word: index == 0 });
        }
    }
    read_particles(&mut syllables);
    change_tones(&mut syllables);
    syllables
}

/// The readings of 得 and 地 that depend on grammar rather than on the word.
fn read_particles(syllables: &mut [Syllable]) {
    for index in (0..syllables.len()).filter(|&index| syllables[index].word_length == 1).collect::<Vec<_>>() {
        let before = |steps: usize| index.checked_sub(steps).map(|place| syllables[place].character);
        let has_sequel = index + 1 < syllables.len();
        let must = before(1).is_none_or(|previous| PRONOUNS.contains(previous) || "就还总也都可又".contains(previous));
        let doubled = before(1).is_some() && before(1) == before(2);
        (syllables[index].sound, syllables[index].tone) = match syllables[index].character {
            '得' if must && has_sequel => ("dei", 3),
            '得' => ("de", 0),
            '地' if doubled && has_sequel => ("de", 0),
            _ => continue,
        };
    }
}

/// Tone sandhi, each change decided by the unchanged tone of the next syllable.
fn change_tones(syllables: &mut [Syllable]) {
    for index in 1..syllables.len() {
        let (next, next_tone) = (syllables[index].character, syllables[index].tone);
        let previous = index.checked_sub(2).map(|place| syllables[place].character);
        let syllable = &mut syllables[index - 1];
        // 一 keeps its tone in ordinals, dates and strings of digits, and at the end of a word.
        let is_digit = previous
            .is_some_and(|previous| NUMERALS.contains(previous) || "第周期统唯之".contains(previous))
            || (NUMERALS.contains(next) && !"百千万".contains(next))
            || "月号楼".contains(next);
        syllable.tone = match (syllable.character, syllable.tone, next_tone) {
            ('不', 4, 4) => 2,
            ('一', 1, 4 | 0) if !is_digit => 2,
            ('一', 1, _) if !is_digit => 4,
            (_, 3, 3) => 2,
            (_, tone, _) => tone,
        };
    }
}

fn ipa(syllable: &Syllable) -> String {
    let sound = match syllable.sound {
        "n" | "ng" | "m" | "hm" | "hng" => "en",
        "ê" => "ei",
        "yo" => "you",
        sound => sound,
    };
    let (initial, initial_ipa) =
        INITIALS.into_iter().find(|(initial, _)| sound.starts_with(initial)).unwrap_or(("", ""));
    let rest = &sound[initial.len()..];
    // Pinyin's spelling rules, undone.
    let rhyme = match initial {
        "j" | "q" | "x" if rest.starts_with('u') => rest.replacen('u', "ü", 1),
        "" => [("yu", "ü"), ("yi", "i"), ("y", "i"), ("wu", "u"), ("w", "u")]
            .into_iter()
            .find_map(|(written, spoken)| Some(format!("{spoken}{}", rest.strip_prefix(written)?)))
            .unwrap_or_else(|| rest.into()),
        _ => rest.into(),
    };
    let rhyme_ipa = match (initial, rhyme.as_str()) {
        ("zh" | "ch" | "sh" | "r" | "z" | "c" | "s", "i") => "ɨ_",
        ("", "o") => "ɔ_",
        _ => FINALS.into_iter().find(|(written, _)| *written == rhyme).map_or("", |(_, ipa)| ipa),
    };
    let arrow = ["", "→", "↗", "↓", "↘"].get(usize::from(syllable.tone)).unwrap_or(&"");
    format!("{initial_ipa}{}", rhyme_ipa.replace('_', arrow))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_pinyin(text: &str, expected: &str) {
        let syllables = read(&text.chars().collect::<Vec<_>>());
        let pinyin: Vec<String> = syllables.iter().map(|it| format!("{}{}", it.sound, it.tone)).collect();
        assert_eq!(pinyin.join(" "), expected, "{text}");
    }

    #[test]
    fn heteronyms_are_read_by_their_neighbours() {
        assert_pinyin("还没还款", "hai2 mei2 huan2 kuan3");
        assert_pinyin("银行不行", "yin2 hang2 bu4 xing2");
        assert_pinyin("重要重新", "zhong4 yao4 chong2 xin1");
        assert_pinyin("店长说太长了", "dian4 zhang3 shuo1 tai4 chang2 le0");
        assert_pinyin("我得走得快", "wo2 dei2 zou3 de0 kuai4");
        assert_pinyin("得到了解", "de2 dao4 liao2 jie3");
        assert_pinyin("受不了", "shou4 bu4 liao3");
        assert_pinyin("慢慢地说地址", "man4 man4 de0 shuo1 di4 zhi3");
        assert_pinyin("认为为您", "ren4 wei2 wei4 nin2");
        assert_pinyin("出差太差", "chu1 chai1 tai4 cha4");
        assert_pinyin("空调调查", "kong1 tiao2 diao4 cha2");
    }

    #[test]
    fn tones_change_before_their_neighbours() {
        assert_pinyin("你好", "ni2 hao3");
        assert_pinyin("不对", "bu2 dui4");
        assert_pinyin("一个一天", "yi2 ge4 yi4 tian1");
        assert_pinyin("第一次", "di4 yi1 ci4");
        assert_pinyin("一二三", "yi1 er4 san1");
        assert_pinyin("一百", "yi4 bai3");
    }

    #[test]
    fn every_listed_word_has_a_syllable_for_each_character() {
        for (word, pinyin) in READINGS.iter() {
            let length = word.chars().count();
            assert!(length <= LONGEST_WORD && length == pinyin.split(' ').count(), "{word}");
        }
    }

    #[test]
    fn every_common_character_becomes_symbols_that_the_model_knows() {
        let vocabulary = kokoro::read_vocabulary(&models::ensure("kokoro").unwrap()).unwrap();
        let listed = READINGS.keys().map(|word| word.chars().collect());
        let alone = ('\u{4E00}'..='\u{9FA5}').filter(|character| character.to_pinyin().is_some()).map(|one| vec![one]);
        for syllable in listed.chain(alone).flat_map(|word: Vec<char>| read(&word)) {
            let phonemes = ipa(&syllable);
            assert!(phonemes.contains(|symbol| VOWELS.contains(symbol)), "{syllable:?}");
            assert!(phonemes.chars().all(|symbol| vocabulary.contains_key(&symbol)), "{syllable:?}");
        }
    }

    #[test]
    fn english_words_are_said_in_english() {
        assert_eq!(phonemes("去app看").unwrap(), "ʨʰy↘ ˈæp kʰa↘n");
    }
}
