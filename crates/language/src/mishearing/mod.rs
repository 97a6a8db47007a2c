//! What was heard against what was said: the error rate, the alignment, and the errors that matter.

use std::fmt::{self, Display};
use std::ops::Range;

use console::measure_text_width;
use serde::{Deserialize, Serialize};

use crate::{Language, Pair, Role, Token};

/// In terminal columns, without the labels.
const LINE_WIDTH: usize = 90;

/// Counts are of normalised tokens: words, or the characters of an unspaced script.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mishearings {
    pub language: Language,
    pub errors: usize,
    /// Of the reference.
    pub length: usize,
    pub substitutions: usize,
    pub deletions: usize,
    pub insertions: usize,
    /// The errors in negations, amounts, identifiers and keywords.
    pub important_errors: usize,
    pub same_sound_errors: usize,
    pub slips: Vec<Slip>,
    pub alignment: Vec<Step>,
}

/// Why an error matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Importance {
    Negation,
    Amount,
    Identifier,
    Keyword,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Same,
    Substitution,
    Deletion,
    Insertion,
}

/// One column of the alignment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub edit: Edit,
    pub said: Option<String>,
    pub heard: Option<String>,
    /// Set only on errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub importance: Option<Importance>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub same_sound: bool,
}

/// Errors that stand together, quoted from the original texts. A number is quoted whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    pub said: String,
    pub heard: String,
    pub errors: usize,
    pub importance: Vec<Importance>,
    pub same_sound: bool,
}

/// Compares what was heard (the hypothesis) with what was said (the reference).
pub fn compare(reference: &str, hypothesis: &str, language: Language, keywords: &[String]) -> Mishearings {
    let said = Side::new(reference, crate::tokenize(reference, language), language, keywords);
    let heard_tokens = crate::respace::respace(
        crate::marked::restate(crate::tokenize(hypothesis, language), &said.tokens),
        &said.tokens,
    );
    let heard = Side::new(hypothesis, heard_tokens, language, keywords);
    let mut pairs = crate::align(&said.tokens, &heard.tokens);
    pairs.retain(|pair| match *pair {
        Pair::Deleted(at) => !said.tokens[at].is_optional,
        Pair::Inserted(at) => !heard.tokens[at].is_optional,
        _ => true,
    });
    let mut alignment: Vec<Step> = pairs.iter().map(|&pair| step(pair, &said, &heard, language)).collect();
    let mut slips = Vec::new();
    for run in runs_of_errors(&pairs, &said, &heard) {
        let (said_at, heard_at): (Vec<_>, Vec<_>) = pairs[run.clone()].iter().map(|&pair| indices(pair)).unzip();
        slips.push(slip(&mut alignment[run], said.quote(&said_at), heard.quote(&heard_at), language));
    }
    let count = |is_counted: &dyn Fn(&Step) -> bool| alignment.iter().filter(|step| is_counted(step)).count();
    Mishearings {
        language,
        errors: count(&|step| step.edit != Edit::Same),
        length: count(&|step| step.said.is_some()),
        substitutions: count(&|step| step.edit == Edit::Substitution),
        deletions: count(&|step| step.edit == Edit::Deletion),
        insertions: count(&|step| step.edit == Edit::Insertion),
        important_errors: count(&|step| step.importance.is_some()),
        same_sound_errors: count(&|step| step.same_sound),
        slips,
        alignment,
    }
}

/// The reference or the hypothesis.
struct Side<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// In bytes.
    keywords: Vec<Range<usize>>,
}

impl<'a> Side<'a> {
    fn new(text: &'a str, tokens: Vec<Token>, language: Language, keywords: &[String]) -> Self {
        let keywords = keywords.iter().flat_map(|keyword| crate::find_phrase(text, keyword, language)).collect();
        Self { text, tokens, keywords }
    }

    fn importance(&self, at: usize) -> Option<Importance> {
        let Token { source, role, .. } = &self.tokens[at];
        let is_keyword = self.keywords.iter().any(|keyword| keyword.start < source.end && source.start < keyword.end);
        let of_role = role.map(|role| match role {
            Role::Negation => Importance::Negation,
            Role::Amount => Importance::Amount,
            Role::Identifier => Importance::Identifier,
        });
        of_role.or(is_keyword.then_some(Importance::Keyword))
    }

    fn quote(&self, indices: &[Option<usize>]) -> String {
        let sources = || indices.iter().flatten().map(|&at| &self.tokens[at].source);
        let stretch = sources().map(|source| source.start).min().zip(sources().map(|source| source.end).max());
        stretch.map_or("", |(start, end)| &self.text[start..end]).into()
    }

    /// Whether two tokens come from one number or contraction.
    fn share_source(&self, first: Option<usize>, second: Option<usize>) -> bool {
        first.zip(second).is_some_and(|(first, second)| self.tokens[first].source == self.tokens[second].source)
    }
}

fn indices(pair: Pair) -> (Option<usize>, Option<usize>) {
    match pair {
        Pair::Same(said, heard) | Pair::Substituted(said, heard) => (Some(said), Some(heard)),
        Pair::Deleted(said) => (Some(said), None),
        Pair::Inserted(heard) => (None, Some(heard)),
    }
}

fn step(pair: Pair, said: &Side, heard: &Side, language: Language) -> Step {
    let (said_at, heard_at) = indices(pair);
    let edit = match pair {
        Pair::Same(..) => Edit::Same,
        Pair::Substituted(..) => Edit::Substitution,
        Pair::Deleted(_) => Edit::Deletion,
        Pair::Inserted(_) => Edit::Insertion,
    };
    let importance = said_at.and_then(|at| said.importance(at)).or(heard_at.and_then(|at| heard.importance(at)));
    let said = said_at.map(|at| said.tokens[at].text.clone());
    let heard = heard_at.map(|at| heard.tokens[at].text.clone());
    let same_sound = edit == Edit::Substitution
        && crate::same_sound(said.as_deref().as_slice(), heard.as_deref().as_slice(), language);
    Step { edit, said, heard, importance: importance.filter(|_| edit != Edit::Same), same_sound }
}

/// Runs of errors, each widened to the whole of any number or contraction that it touches.
fn runs_of_errors(pairs: &[Pair], said: &Side, heard: &Side) -> Vec<Range<usize>> {
    let is_error = |pair: &Pair| !matches!(pair, Pair::Same(..));
    let mut runs: Vec<Range<usize>> = Vec::new();
    let (mut last_said, mut last_heard) = ((None, 0), (None, 0));
    for (at, pair) in pairs.iter().enumerate() {
        let (said_at, heard_at) = indices(*pair);
        let tied_to = [
            said.share_source(last_said.0, said_at).then_some(last_said.1),
            heard.share_source(last_heard.0, heard_at).then_some(last_heard.1),
            (at > 0 && is_error(pair) && is_error(&pairs[at - 1])).then(|| at - 1),
        ];
        let mut start = tied_to.into_iter().flatten().min().unwrap_or(at);
        while let Some(run) = runs.pop_if(|run| run.end > start) {
            start = start.min(run.start);
        }
        runs.push(start..at + 1);
        last_said = said_at.map_or(last_said, |_| (said_at, at));
        last_heard = heard_at.map_or(last_heard, |_| (heard_at, at));
    }
    runs.retain(|run| pairs[run.clone()].iter().any(is_error));
    runs
}

/// Also marks the steps where only the run as a whole sounds the same, as "you are" and "your" do.
fn slip(steps: &mut [Step], said: String, heard: String, language: Language) -> Slip {
    let said_words: Vec<_> = steps.iter().filter_map(|step| step.said.as_deref()).collect();
    let heard_words: Vec<_> = steps.iter().filter_map(|step| step.heard.as_deref()).collect();
    let same_sound = crate::same_sound(&said_words, &heard_words, language);
    let mut errors = 0;
    for step in steps.iter_mut().filter(|step| step.edit != Edit::Same) {
        step.same_sound |= same_sound;
        errors += 1;
    }
    let mut importance: Vec<_> = steps.iter().filter_map(|step| step.importance).collect();
    importance.sort();
    importance.dedup();
    Slip { said, heard, errors, importance, same_sound }
}

impl Mishearings {
    /// Whether it gets something wrong that another transcript of the same text gets right: a word that matters, or
    /// where none of those is wrong, more of the words.
    pub fn errs_beyond(&self, other: &Self) -> bool {
        let word = |step: &Step| step.said.clone().or(step.heard.clone());
        let is_shared = |own: &Step| {
            let mut errors = other.alignment.iter().filter(|step| step.edit != Edit::Same);
            errors.any(|step| word(step) == word(own) && (own.same_sound || !step.same_sound))
        };
        match self.important_errors {
            0 => self.errors > other.errors,
            _ => self.alignment.iter().any(|step| step.importance.is_some() && !is_shared(step)),
        }
    }

    /// Errors for each token said, which can exceed one. There is no rate when nothing was said.
    pub fn rate(&self) -> Option<f64> {
        (self.length > 0).then(|| self.errors as f64 / self.length as f64)
    }

    /// Whether they may have misled a bot: an important word is wrong, or a large share of all.
    pub fn matters(&self) -> bool {
        const GARBLED: f64 = 0.3;
        self.important_errors > 0 || (self.errors > 0 && self.errors as f64 >= GARBLED * self.length as f64)
    }

    /// One line: "1 error in 5 words (20.0%), 1 important".
    pub fn summary(&self) -> String {
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let mut line = format!("{} in {}", counted(self.errors, "error"), counted(self.length, self.language.unit()));
        line.extend(self.rate().map(|rate| format!(" ({:.1}%)", 100.0 * rate)));
        line.extend((self.important_errors > 0).then(|| format!(", {} important", self.important_errors)));
        line.extend((self.same_sound_errors > 0).then(|| format!(", {} same-sound", self.same_sound_errors)));
        line
    }

    /// Plain lines for a terminal: said above heard, `^` under each error and `!` under each important one.
    pub fn side_by_side(&self) -> String {
        let mut blocks = vec![[String::new(), String::new(), String::new()]];
        for step in &self.alignment {
            let (said, heard) = (step.said.as_deref().unwrap_or("-"), step.heard.as_deref().unwrap_or("-"));
            let width = measure_text_width(said).max(measure_text_width(heard));
            let mark = match (step.edit, step.importance) {
                (Edit::Same, _) => " ",
                (_, None) => "^",
                (_, Some(_)) => "!",
            };
            if blocks.last().is_some_and(|[.., marks]| !marks.is_empty() && marks.len() + width > LINE_WIDTH) {
                blocks.push(Default::default());
            }
            for (line, cell) in blocks.last_mut().into_iter().flatten().zip([said, heard, &mark.repeat(width)]) {
                line.push_str(&console::pad_str(cell, width + 1, console::Alignment::Left, None));
            }
        }
        let labelled = |[said, heard, marks]: &[String; 3]| {
            format!("said   {}\nheard  {}\n       {marks}", said.trim_end(), heard.trim_end()).trim_end().to_owned()
        };
        blocks.iter().map(labelled).collect::<Vec<_>>().join("\n\n")
    }
}

impl Display for Slip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.said.as_str(), self.heard.as_str()) {
            (said, "") => write!(formatter, "{said:?} was not heard")?,
            ("", heard) => write!(formatter, "{heard:?} was heard but not said")?,
            (said, heard) => write!(formatter, "{said:?} was heard as {heard:?}")?,
        }
        let reasons = self.importance.iter().map(|importance| match importance {
            Importance::Negation => "negation",
            Importance::Amount => "amount",
            Importance::Identifier => "identifier",
            Importance::Keyword => "keyword",
        });
        let notes: Vec<_> = reasons.chain(self.same_sound.then_some("same sound")).collect();
        if notes.is_empty() { Ok(()) } else { write!(formatter, " ({})", notes.join(", ")) }
    }
}

#[cfg(test)]
mod tests;
