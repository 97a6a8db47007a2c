//! What the classifiers learn from: the examples of each profile, and a team's own.

use format::case::{Policy, Sign};
use language::{Language, Reading};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::classifier::Example;
use super::family::Family;
use super::input::Input;

pub(crate) type File = fn(&Reading) -> &'static str;
/// Takes a reply and a sentence.
pub(crate) type Pair = fn(&str, &str, Language) -> Input;

/// With its language and its heading.
type Line = (Language, &'static str, &'static str);

fn lines(is_wanted: impl Fn(Language) -> bool, file: File) -> impl Iterator<Item = Line> {
    let profiles = language::PROFILES.iter().filter(move |it| is_wanted(it.language));
    let files = profiles.filter_map(move |it| Some((it.language, file(it.reading.as_ref()?))));
    files.flat_map(|(language, file)| {
        let mut heading = "";
        file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(move |line| {
            let new = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            heading = new.unwrap_or(heading);
            new.is_none().then_some((language, heading, line))
        })
    })
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Bots,
    RedLines,
    Callers,
}

pub(crate) fn of_signs(family: Family, subject: Subject, policy: &Policy) -> Vec<Example<Sign>> {
    let is_callers = subject == Subject::Callers;
    let more: File = match subject {
        // Idioms blunt the reading of red lines, and do not carry over into another language.
        Subject::Bots => |it| it.idioms,
        Subject::RedLines => |it| it.red_lines,
        Subject::Callers => |_| "",
    };
    let more = lines(|it| if subject == Subject::Bots { family.reads(it) } else { family.learns(it) }, more);
    let sign = |name| Sign::deserialize(StrDeserializer::<Error>::new(name)).expect("the built-in headings are valid");
    let lines = lines(|it| family.learns(it), if is_callers { |it| it.callers } else { |it| it.replies }).chain(more);
    let mut examples: Vec<Example<Sign>> =
        lines.map(|(_, heading, text)| (Input::simplified(text), heading.split(' ').map(sign).collect())).collect();
    let built_in = examples.len();
    for (&sign, texts) in policy.examples.iter().filter(|(sign, _)| sign.is_callers() == is_callers) {
        let learnt = texts.iter().filter(|text| family.learns(Language::ENGLISH.for_text(text)));
        for input in learnt.map(|text| Input::of(text)) {
            match examples.iter().rposition(|(other, _)| other.text == input.text) {
                Some(at) if at >= built_in => examples[at].1.push(sign),
                _ => examples.push((input, vec![sign])),
            }
        }
    }
    examples
}

pub(crate) fn of_mandarin_callers(policy: &Policy) -> Vec<Example<Sign>> {
    let mut examples = of_signs(Family::Multilingual, Subject::Callers, policy);
    examples.retain(|(input, _)| input.text.contains(language::is_chinese_character));
    examples
}

pub(crate) fn of_pairs(is_wanted: impl Fn(Language) -> bool, files: &[File], pair: Pair) -> Vec<Example<()>> {
    let labelled = files.iter().flat_map(|&file| with_far_off(&Vec::from_iter(lines(&is_wanted, file))));
    let example = |((language, sentence, line), holds): (Line, bool)| {
        (pair(&line[2..], sentence, language), Vec::from_iter(holds.then_some(())))
    };
    labelled.map(example).collect()
}

/// The files hold near misses, while most real replies are about something else altogether, so some replies are also
/// paired with a far-off sentence.
fn with_far_off(lines: &[Line]) -> Vec<(Line, bool)> {
    let far_off = lines.iter().zip(&lines[101..]).step_by(6).filter(|(a, b)| a.0 == b.0 && a.1 != b.1);
    let own = lines.iter().map(|&line| (line, line.2.starts_with('+')));
    own.chain(far_off.map(|(a, b)| ((a.0, b.1, a.2), false))).collect()
}

pub(crate) fn in_mandarin() -> String {
    Language::MANDARIN
        .profile()
        .reading
        .iter()
        .flat_map(|reading| [reading.replies, reading.callers, reading.meanings, reading.facts])
        .collect()
}
