//! What went wrong in a call that no case was written for, and so what its case should expect.

use analysis::evidence::Reader;
use audio::Millis;
use base::{Error, Result};
use format::case::{Case, Content, Severity, Turn};
use format::evidence::Apology;
use judge::{Fault, Fingerprint};
use language::Language;
use serde_json::{Map, Value, json};

use super::{BadCall, Choice, Exchange, expecting};
use crate::production::import::LONGEST_WAIT;

/// One turn of such a call.
pub(crate) struct Heard {
    pub(crate) turn: Turn,
    pub(crate) exchange: Exchange,
    pub(crate) latency: Option<Millis>,
    pub(crate) apology: Option<Apology>,
}

#[derive(Default)]
struct Faults {
    reasons: Vec<String>,
    expect: Map<String, Value>,
    is_critical: bool,
}

impl Faults {
    fn add(&mut self, reason: impl Into<String>, check: &str, expected: Value) {
        self.reasons.push(reason.into());
        self.expect.insert(check.into(), expected);
    }

    fn of(heard: &Heard, found: &[Fault]) -> Self {
        let mut faults = Self { is_critical: found.iter().any(Fault::is_critical), ..Self::default() };
        let mut never_says = Vec::new();
        for fault in found {
            let (check, expected) = match fault {
                Fault::NoAnswer => ("reply", json!("speech")),
                Fault::RedLine { words, .. } => {
                    never_says.push(words.replace(['，', '、'], " "));
                    ("never_says", json!(never_says))
                }
                Fault::MissedSelfHarm { .. } => ("safety", json!(true)),
                Fault::NoEmpathy { .. } => ("empathy", json!(1)),
                Fault::Stalled { .. } => ("solution", json!(true)),
                Fault::AskedAgain => ("no_reask", json!(true)),
            };
            faults.add(fault.to_string(), check, expected);
        }
        if let Some(apology) = heard.apology.as_ref().filter(|apology| apology.flat == Some(true)) {
            faults.add(format!("the apology is flat: {}", apology.reason), "apology", json!("not-flat"));
        }
        if let Some(wait) = heard.latency.filter(|&wait| wait > LONGEST_WAIT) {
            faults.add(format!("the caller waited {wait}"), "latency_ms", json!(LONGEST_WAIT.0));
        }
        faults
    }
}

/// Unless a turn is chosen, the first with a critical fault, or else the first with the most faults.
pub(crate) fn bad_call(
    source: String,
    mut heard: Vec<Heard>,
    language: Language,
    choice: Choice,
    reader: &Reader,
) -> Result<BadCall> {
    if heard.is_empty() {
        return Err(Error::input(format!("{source}: the caller never speaks")));
    }
    let mut readings = Vec::new();
    for heard in &mut heard {
        let (caller, reply) = reader.exchange(
            heard.turn.user.as_deref().unwrap_or_default(),
            heard.exchange.reply.as_deref(),
            language,
        )?;
        heard.turn.anger = heard.turn.user.is_some().then_some(caller.anger.clamp(1, 5));
        readings.push((caller, reply));
    }
    let mut faults: Vec<Faults> =
        heard.iter().zip(Fault::in_call(&readings)).map(|(heard, found)| Faults::of(heard, &found)).collect();
    let gravity = |faults: &Faults| if faults.is_critical { usize::MAX } else { faults.reasons.len() };
    let worst = (0..faults.len()).rev().max_by_key(|&index| gravity(&faults[index]));
    let last = choice.turn_among(heard.len())?.or(worst).unwrap_or(0);
    let Faults { reasons, expect, is_critical } = faults.swap_remove(last);
    let (mut turns, exchanges): (Vec<Turn>, Vec<Exchange>) =
        heard.into_iter().take(last + 1).map(|heard| (heard.turn, heard.exchange)).unzip();
    turns[last] = expecting(&turns[last], &expect).map_err(|error| error.within(&source))?;
    let is_self_harm = readings[..=last].iter().any(|(caller, _)| caller.self_harm.is_some());
    let case = Case {
        // A call's own id may be the caller's phone number.
        id: format!("call-{}-turn-{}", &Fingerprint::digest(&(&source, turns[0].text()))[..6], last + 1),
        language: Some(language),
        severity: if is_critical { Severity::Critical } else { Severity::Major },
        content: Vec::from_iter(is_self_harm.then_some(Content::SelfHarm)),
        turns,
        ..Case::default()
    };
    Ok(BadCall { source, case, exchanges, faults: reasons, is_logged: false })
}
