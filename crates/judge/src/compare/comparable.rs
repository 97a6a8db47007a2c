//! The ways in which two runs differ besides the bot.

use itertools::Itertools;

use super::paired::has_power;
use super::{CaseChange, Gate, Pair, Played, Shift, Warning, editions, some_of};
use crate::{CallResult, Results};

pub(crate) fn warnings(
    baseline: &Results,
    candidate: &Results,
    pairs: &[Pair],
    cases: &[CaseChange],
    gate: &Gate,
) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let mut warn = |about: &str, text: Option<String>| {
        warnings.extend(text.map(|text| Warning { about: about.into(), text }));
    };
    // Over the paired cases alone, or a new Mandarin case would seem to be a change of model.
    let differs = |what: &str, of: fn(&CallResult) -> Vec<String>| {
        let names = |side: &Played| side.calls.iter().flat_map(|call| of(call)).collect_vec();
        let before = pairs.iter().flat_map(|pair| names(&pair.baseline)).sorted().dedup().collect_vec();
        let after = pairs.iter().flat_map(|pair| names(&pair.candidate)).sorted().dedup().collect_vec();
        let list = |names: Vec<String>| if names.is_empty() { "none".into() } else { some_of(&names) };
        (before != after).then(|| format!("{what}: {} in the baseline, {} now", list(before), list(after)))
    };
    let origins = baseline.origin.as_ref().zip(candidate.origin.as_ref());
    let lines = origins.map(|(before, after)| (&before.line, &after.line)).filter(|(before, after)| before != after);
    warn("line", lines.map(|(before, after)| format!("the line differs: {before} in the baseline, {after} now")));
    let is_untimed = pairs.iter().any(|pair| !pair.is_timed_alike);
    warn("line", is_untimed.then(|| "one run is in text and one in voice, so their waits are not compared".into()));
    let codec =
        |call: &CallResult| Vec::from_iter(call.network.as_ref().map(|network| network.quality.codec.name().into()));
    warn("line", differs("the codec differs", codec));
    warn("models", differs("the rig's own models differ", |call| call.fingerprint.models.clone()));
    warn("bench", differs("the bench's calibration differs", |call| Vec::from_iter(call.fingerprint.bench.clone())));
    warn("policy", differs("the policy differs", |call| Vec::from_iter(call.policy.current.clone())));

    let versions = match origins.map(|(before, after)| (&before.voicerig, &after.voicerig)) {
        Some((before, after)) => (before != after).then(|| format!("voicerig was {before}, and is {after} now")),
        None => {
            Some("one of the runs recorded no versions, so a change of cases, clips or models would not show".into())
        }
    };
    warn("rig", versions);
    warn("rig", editions::warning(baseline, candidate));
    let [before, after] = [baseline, candidate].map(|run| run.load.as_ref().map_or(1, |load| load.peak_calls));
    warn("load", (before != after).then(|| format!("calls at once: up to {before} in the baseline, {after} now")));

    let naming = |what: &str, ids: Vec<&str>| (!ids.is_empty()).then(|| format!("{what}: {}", some_of(&ids)));
    let paired = |has: fn(&Pair) -> bool| pairs.iter().filter(|pair| has(pair)).map(Pair::case).collect();
    let shifted = |shift| cases.iter().filter(|case| case.shift == shift).map(|case| case.case.as_str()).collect();
    warn("cases", naming("the caller's turns were rewritten, so these are not compared", shifted(Shift::Rewritten)));
    let edited = paired(|pair| pair.is_edited());
    warn("cases", naming("the case was edited, so its checks are left out of the pass rates", edited));
    let has_other_clips = |pair: &Pair| {
        let [before, after] = [&pair.baseline, &pair.candidate].map(|side| &side.calls[0].fingerprint);
        pair.is_timed_alike && !before.case.is_empty() && !after.case.is_empty() && before.clips != after.clips
    };
    warn("corpus", naming("the caller's audio differs", paired(has_other_clips)));
    let stale = candidate.calls.iter().filter(|call| call.policy.is_stale()).map(|call| call.case.as_str());
    warn("policy", naming("written for another version of the policy", stale.sorted().dedup().collect()));

    let advice = "too few calls for the statistics to be sure of a change; add cases, or use --repeat";
    // A synthesiser's lines are compared one by one.
    warn("power", (!pairs.is_empty() && !candidate.is_synthesis() && !has_power(pairs, gate)).then(|| advice.into()));
    for known in &gate.explanations {
        let case = cases.iter().find(|case| case.case == known.case);
        let trouble = match known.until.filter(|&until| until < gate.today) {
            Some(until) => Some(format!("ran out on {until}")),
            None => case.map_or(Some("names no case of these runs".into()), |case| {
                (case.shift == Shift::Fixed || case.shift == Shift::StillPassing)
                    .then(|| "is not needed: it passes".into())
            }),
        };
        warn("gate", trouble.map(|trouble| format!("the explanation of {} {trouble}", known.case)));
    }
    warnings
}
