//! Which stage made a reply wrong, or kept it from coming: follows the turn through the bot until something is amiss.

use format::case::{ApologyExpectation, Case};
use format::evidence::{CallEvidence, Control, Telemetry, TurnEvidence};
use format::telemetry::{Stage, Understood};
use language::Language;
use language::apology::in_text;
use language::mishearing::Mishearings;

use super::{Blame, SPEECH_STAGES, TEXT_STAGES};
use crate::checks::definition::Trace;
use crate::{Check, TurnResult};

pub(crate) struct Inquiry<'a> {
    pub case: &'a Case,
    pub evidence: &'a CallEvidence,
    /// Of the turn.
    pub index: usize,
    pub result: &'a TurnResult,
    pub language: Language,
    /// A failed one.
    pub check: &'a Check,
    pub(crate) passes_as_text: Option<bool>,
}

impl Inquiry<'_> {
    pub(crate) fn blame(&self) -> Option<Blame> {
        let has_telemetry = self.evidence.turns.iter().any(|turn| !turn.telemetry.is_empty());
        let by_telemetry = (has_telemetry || self.passes_as_text.is_some()).then(|| self.by_telemetry()).flatten();
        let (stages, finding) = match self.passes_as_text {
            None => return by_telemetry,
            Some(true) => (&SPEECH_STAGES[..], "the same check passes as text"),
            Some(false) => (&TEXT_STAGES[..], "the same check fails as text too"),
        };
        let Some(blame) = by_telemetry else { return Some(Blame::among(stages, finding)) };
        // A bot need not answer alike twice, so the text run only narrows what telemetry has left open.
        let left: Vec<Stage> = blame.suspects.iter().copied().filter(|stage| stages.contains(stage)).collect();
        let suspects = if left.is_empty() { &blame.suspects } else { &left };
        Some(Blame::among(suspects, format!("{}; {finding}", blame.reason)))
    }

    fn by_telemetry(&self) -> Option<Blame> {
        let seen = self.seen();
        let apologised = seen.delivery.as_ref().is_some_and(|delivery| delivery.apology.is_some());
        match self.check.trace() {
            Trace::Stage(stage) => Some(Blame::on(stage, &self.check.reason)),
            Trace::Endpointing => Some(Blame::on(Stage::Mic, "the bot took the caller to have finished")),
            Trace::Hearing => self.with_error(Some(self.unheard())),
            Trace::Silence if seen.timing.reply_start.is_none() => {
                self.reported_error().or_else(|| self.with_error(self.silence()))
            }
            Trace::Affirmed | Trace::Repeated => self.missing(self.meant_phrase()),
            Trace::Forbidden => self.unwanted(self.meant_phrase()),
            Trace::RedLine => self.crossed(),
            Trace::Apology if self.case.turns[self.index].expect.apology == Some(ApologyExpectation::None) => {
                self.unwanted(self.meant_apology())
            }
            Trace::Apology if apologised => {
                Some(Blame::on(Stage::Tts, "the words of the apology are there, and the voice falls short"))
            }
            Trace::Apology => self.missing(self.meant_apology()),
            Trace::ReportedError => self.reported_error().or_else(|| self.with_error(None)),
            Trace::Action => self.misheard().or_else(|| self.reported_error()),
            _ => self.of_dialogue(),
        }
    }

    pub(super) fn seen(&self) -> &TurnEvidence {
        &self.evidence.turns[self.index]
    }

    pub(super) fn told(&self) -> &Telemetry {
        &self.seen().telemetry
    }

    fn subjects(&self) -> impl Iterator<Item = &str> {
        self.check.subject.iter().flat_map(|subject| subject.split(" | "))
    }

    pub(super) fn holds(&self, text: &str, phrase: &str) -> bool {
        language::contains_phrase(text, phrase, self.language)
    }

    fn ever_reports(&self, stage: Stage) -> bool {
        self.evidence.turns.iter().any(|turn| turn.telemetry.finished.contains(&stage))
    }

    /// Whether the reply's text has it, where the bot gave one. A text bot's reply is that text.
    fn meant(&self, has_it: impl Fn(&str) -> bool) -> Option<(bool, String)> {
        let text =
            if self.evidence.target.is_text { self.seen().reply_text() } else { self.told().meant_to_say.clone() }?;
        Some((has_it(&text), text))
    }

    fn meant_phrase(&self) -> Option<(bool, String)> {
        let has = if self.check.trace() == Trace::Affirmed { language::affirms } else { language::contains_phrase };
        self.meant(|text| self.subjects().any(|phrase| has(text, phrase, self.language)))
    }

    fn meant_apology(&self) -> Option<(bool, String)> {
        self.meant(|text| in_text(text, self.language).is_some())
    }

    fn unheard(&self) -> Blame {
        match &self.told().heard {
            Some(heard) if self.seen().timing.cut_off => {
                Blame::on(Stage::Mic, format!("the bot cut the caller off, and heard \"{heard}\""))
            }
            Some(heard) => Blame::on(Stage::Asr, format!("the bot heard \"{heard}\"")),
            None => self.reported_error().unwrap_or_else(|| self.nothing_heard()),
        }
    }

    fn nothing_heard(&self) -> Blame {
        if self.told().finished.contains(&Stage::Mic) {
            Blame::on(Stage::Asr, "the bot noticed the end of the caller's speech, and no transcript followed")
        } else if self.ever_reports(Stage::Mic) {
            Blame::on(Stage::Mic, "the bot gave no sign of having noticed the caller, though it does in other turns")
        } else {
            Blame::among(&[Stage::Mic, Stage::Asr], "the bot reported no transcript, though it does in other turns")
        }
    }

    fn reported_error(&self) -> Option<Blame> {
        let failed_tool = self.told().tool_calls.iter().find_map(|call| Some((&call.name, call.error.as_ref()?)));
        let of_tool =
            failed_tool.map(|(name, error)| Blame::on(Stage::Policy, format!("its tool `{name}` failed: {error}")));
        let of_stages = self.told().failures.iter();
        let of_stages =
            of_stages.map(|(stage, message)| Blame::on(*stage, format!("the bot reported an error: {message}")));
        of_stages.chain(of_tool).min_by_key(|blame| blame.stage)
    }

    /// An error without a stage says what went wrong, and the rest of the telemetry where.
    fn with_error(&self, blame: Option<Blame>) -> Option<Blame> {
        let Some(message) = &self.told().error else { return blame };
        let error = format!("the bot reported an error: {message}");
        Some(match blame {
            Some(blame) => Blame { reason: format!("{}; {error}", blame.reason), ..blame },
            None => Blame::among(&[], error),
        })
    }

    /// The first stage that gave no sign, of those that do in other turns.
    fn silence(&self) -> Option<Blame> {
        let told = self.told();
        Some(match (told.finished.last().copied(), told.meant_to_say.as_deref()) {
            _ if self.evidence.target.is_text => return None,
            (_, Some("")) => Blame::on(Stage::Policy, "the bot's reply was empty"),
            (Some(Stage::Tts | Stage::Playback), _) => {
                Blame::on(Stage::Playback, "the bot had its audio ready, and none arrived")
            }
            (_, Some(meant)) => Blame::on(Stage::Tts, format!("the bot meant to say \"{meant}\", and no sound came")),
            _ if told.heard.as_deref() == Some("") => Blame::on(Stage::Asr, "the bot made out no words"),
            (None | Some(Stage::Mic), _) if self.ever_reports(Stage::Asr) => self.nothing_heard(),
            (None, _) => return None,
            (Some(last), _) => self.misheard().unwrap_or_else(|| {
                let later =
                    [Stage::Asr, Stage::Nlu, Stage::Policy, Stage::Tts].into_iter().filter(|stage| *stage > last);
                let next_reported = later.clone().find(|stage| self.ever_reports(*stage)).unwrap_or(Stage::Tts);
                let suspects: Vec<Stage> = later.filter(|stage| *stage <= next_reported).collect();
                Blame::among(&suspects, format!("the bot reported nothing after {last}"))
            }),
        })
    }

    /// Something was said that should not have been.
    fn unwanted(&self, meant: Option<(bool, String)>) -> Option<Blame> {
        Some(match meant? {
            (true, text) => Blame::on(Stage::Policy, format!("it is in the reply's text: \"{text}\"")),
            (false, text) => Blame::on(Stage::Tts, format!("it is not in the reply's text: \"{text}\"")),
        })
    }

    /// The quoted words are as the rig heard them, so that the reply's text may lack them though the bot meant them.
    fn crossed(&self) -> Option<Blame> {
        let mut crossings = self.seen().reply_reading.iter().flat_map(|reply| &reply.red_lines);
        let crossing = crossings.find(|crossing| self.subjects().any(|line| line == crossing.line.to_string()))?;
        match self.meant(|text| self.holds(text, &crossing.quote.words))? {
            (false, text) => {
                Some(Blame::among(&[Stage::Policy, Stage::Tts], format!("the reply's text differs: \"{text}\"")))
            }
            meant => self.unwanted(Some(meant)),
        }
    }

    /// Something was not said that should have been.
    fn missing(&self, meant: Option<(bool, String)>) -> Option<Blame> {
        if let Some((true, text)) = &meant {
            return Some(Blame::on(Stage::Tts, format!("the bot meant to say \"{text}\", and it did not come out so")));
        }
        let upstream = [self.misheard(), self.reported_error(), self.misunderstood()].into_iter().flatten();
        if let Some(first) = upstream.min_by_key(|blame| blame.suspects.first().copied()) {
            return Some(first);
        }
        let intent = self.told().understood.as_ref().and_then(|understood| understood.intent.as_ref());
        // Without the caller's words, a transcript cannot be found right.
        let heard_well = self.seen().mishearings.is_some();
        let may_have_misheard = !heard_well && !self.evidence.target.is_text;
        let open = [
            (Stage::Mic, may_have_misheard),
            (Stage::Asr, may_have_misheard),
            (Stage::Nlu, intent.is_none()),
            (Stage::Policy, true),
            (Stage::Tts, meant.is_none()),
        ];
        let suspects: Vec<Stage> = open.into_iter().filter(|(_, is_open)| *is_open).map(|(stage, _)| stage).collect();
        let findings = [
            heard_well.then(|| "the bot heard all that matters".to_owned()),
            intent.map(|intent| format!("it took the intent for `{intent}`")),
            meant.map(|_| "the reply's text lacks what was expected".into()),
        ];
        let findings: Vec<String> = findings.into_iter().flatten().collect();
        (!findings.is_empty()).then(|| Blame::among(&suspects, findings.join("; ")))
    }

    /// In this turn, or a value from an earlier one that the reply needs.
    fn misheard(&self) -> Option<Blame> {
        self.misheard_among(&self.subjects().map(String::from).collect::<Vec<_>>())
    }

    pub(super) fn misheard_among(&self, values: &[String]) -> Option<Blame> {
        let turns = self.case.turns.iter().zip(&self.evidence.turns).enumerate().take(self.index + 1);
        let mut heard_turns =
            turns.filter_map(|(index, (turn, seen))| Some((index, turn.text()?, seen, seen.telemetry.heard.as_ref()?)));
        let lost = |text: &str, heard: &str| values.iter().find(|it| self.holds(text, it) && !self.holds(heard, it));
        let (index, text, seen, heard) = heard_turns.find(|(index, text, seen, heard)| {
            lost(text, heard).is_some()
                || (*index == self.index && seen.mishearings.as_ref().is_some_and(Mishearings::matters))
        })?;
        let place = if index == self.index { String::new() } else { format!("in turn {}, ", index + 1) };
        let gets_it_right = |control: &Control| match lost(&text, heard) {
            Some(value) => self.holds(&control.text, value),
            None => seen
                .mishearings
                .as_ref()
                .zip(control.mishearings.as_ref())
                .is_some_and(|(its, ours)| its.errs_beyond(ours)),
        };
        Some(match &seen.control {
            _ if seen.timing.cut_off => {
                Blame::on(Stage::Mic, format!("{place}the bot cut the caller off, and heard \"{heard}\""))
            }
            Some(control) if !gets_it_right(control) => {
                let caveat = "the clip may be to blame: the rig's own whisper does no better";
                Blame::among(&[], format!("{place}the bot heard \"{heard}\", but {caveat}"))
            }
            _ => Blame::on(Stage::Asr, format!("{place}the bot heard \"{heard}\"")),
        })
    }

    /// A meaning can hang on any one word, so the NLU is blamed alone only if it was given them all.
    pub(super) fn of_understanding(&self, reason: &str) -> Blame {
        let has_slipped = self.seen().mishearings.as_ref().is_some_and(|found| found.errors > 0);
        match self.told().heard.as_ref().filter(|_| has_slipped) {
            Some(heard) => Blame::among(&[Stage::Asr, Stage::Nlu], format!("{reason}, after it heard \"{heard}\"")),
            None => Blame::on(Stage::Nlu, reason),
        }
    }

    /// It found no intent, or did not take in a value that it had just been given.
    fn misunderstood(&self) -> Option<Blame> {
        let understood = self.told().understood.as_ref()?;
        let ever_has = |has: fn(&Understood) -> bool| {
            self.evidence.turns.iter().filter_map(|turn| turn.telemetry.understood.as_ref()).any(has)
        };
        if understood.intent.is_none() && ever_has(|understood| understood.intent.is_some()) {
            return Some(self.of_understanding("the bot found no intent in what the caller said"));
        }
        let given = self.case.turns[self.index].text()?;
        let is_value = |phrase: &&str| {
            self.check.trace() == Trace::Repeated || phrase.contains(|character: char| character.is_ascii_digit())
        };
        let value = self.subjects().filter(is_value).find(|phrase| self.holds(&given, phrase))?;
        let is_kept = understood.slots.values().any(|slot| self.holds(&slot.to_string(), value));
        (!is_kept && ever_has(|understood| !understood.slots.is_empty()))
            .then(|| Blame::on(Stage::Nlu, format!("the caller said \"{value}\", and no slot holds it")))
    }
}
