//! Calls whose evidence is written out, and what the judge makes of them.

mod barge_in;
mod cards;
mod meaning;
mod memory;
mod table;
mod tools;

use audio::Millis;
use format::case::Case;
use format::evidence::{CallEvidence, Transcript, TurnEvidence};
use format::target::Observable;
use format::telemetry::Stage;
use language::Language;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{CallResult, Controls, Outcome, assign_blame, judge_call};

/// A text call to a bot that shows all.
struct Call {
    case: Case,
    evidence: CallEvidence,
}

fn parsed<T: DeserializeOwned>(yaml: &str) -> T {
    serde_saphyr::from_str(yaml).unwrap_or_else(|error| panic!("{yaml}: {error}"))
}

impl Call {
    /// `fields` are the case's own. Each turn is the inside of two YAML mappings: the case's turn, and what came back,
    /// with `said`, `reading`, `state`, `calls` and the caller's `agrees`.
    fn new(fields: &str, turns: &[(&str, &str)]) -> Self {
        let user = |turn: &str| if turn.contains("user:") { "" } else { "user: Hello, " };
        let written: Vec<String> = turns.iter().map(|(turn, _)| format!("{{{}{turn}}}", user(turn))).collect();
        let case = parsed(&format!("id: case\n{fields}\nturns: [{}]", written.join(", ")));
        let mut evidence =
            CallEvidence { turns: turns.iter().map(|(_, came)| seen(came)).collect(), ..CallEvidence::default() };
        (evidence.target.is_text, evidence.target.shows) = (true, Observable::DIALOGUE.into());
        Self { case, evidence }
    }

    fn judged(&self) -> CallResult {
        let mut result = judge_call(&self.case, &self.evidence, String::new());
        assign_blame(&mut result, &self.case, &self.evidence, Controls::default());
        result
    }

    /// The outcomes of the checks of this name, in order.
    fn outcomes(&self, name: &str) -> Vec<Outcome> {
        self.judged().all_checks().filter(|check| check.name == name).map(|check| check.outcome).collect()
    }

    /// Those that the last turn's failure is put down to.
    fn suspects(&self) -> Vec<Stage> {
        self.judged().turns.pop().unwrap().blame.unwrap().suspects
    }
}

fn seen(came: &str) -> TurnEvidence {
    fn part<T: DeserializeOwned + Default>(value: &Value) -> T {
        if value.is_null() { T::default() } else { serde_json::from_value(value.clone()).unwrap() }
    }
    // SURE and UNSURE stand for quoted words.
    let came = came.replace("UNSURE", "{words: some words}").replace("SURE", "{words: some words, sure: true}");
    let came: Value = parsed(&format!("{{{came}}}"));
    let said = came["said"].as_str().unwrap_or("All right.");
    let mut turn = TurnEvidence {
        said: vec![Transcript::written(said, Language::ENGLISH.for_text(said))],
        reply_reading: Some(part(&came["reading"])),
        caller_reading: part(&json!({ "anger": 1, "agrees": came["agrees"] })),
        ..TurnEvidence::default()
    };
    turn.timing.reply_start = Some(Millis(100.0));
    turn.telemetry.understood = Some(part(&came["state"]));
    turn.telemetry.tool_calls = part(&came["calls"]);
    turn.telemetry.finished = [Stage::Nlu].into();
    turn
}

/// Each row is a turn's expectation, what came back, and the outcomes of the check that the expectation names first.
#[track_caller]
fn assert_outcomes(rows: &[(&str, &str, &[Outcome])]) {
    let misjudged = rows.iter().filter_map(|(expect, came, outcomes)| {
        let found =
            Call::new("", &[(&format!("expect: {{{expect}}}"), came)]).outcomes(expect.split(':').next().unwrap());
        (found != *outcomes).then(|| format!("{expect} | {came}: {found:?}"))
    });
    assert_eq!(misjudged.collect::<Vec<_>>(), [""; 0]);
}
