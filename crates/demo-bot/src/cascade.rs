//! The slow half of a call, on a thread of its own: recognition, understanding, policy and speech.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, PoisonError};

use audio::{Clip, Millis, Span};
use base::Result;
use format::target::Observable;
use format::telemetry::{BotEvent, Report, Stage};

use super::dialogue::{Attention, Dialogue, Reply};
use super::journal::now;
use super::register::CallInfo;
use super::understanding::is_backchannel;
use super::{Bot, Fault, microphone};

/// A longer sound in which no word was recognised is still asked about; a shorter one was a cough.
const LONGEST_NOISE: Millis = Millis(900.0);

pub(crate) enum Job {
    Greet,
    Answer(Utterance),
    StartAfresh,
}

pub(crate) struct Utterance {
    /// Counted from 1 within the call.
    pub number: usize,
    pub clip: Clip,
    /// The speech, on the bot's clock.
    pub speech: Span,
    pub overlap: Overlap,
}

/// How an utterance met the bot's own speech.
pub(crate) enum Overlap {
    None,
    /// It was too short to stop the bot.
    Unheeded,
    StoppedTheBot,
}

pub(crate) enum Outcome {
    Event(BotEvent),
    Chime,
    /// What was being said is obsolete; the speech that follows is the new reply.
    ReplyBegins,
    Speech(Vec<f32>),
}

pub(crate) struct Cascade {
    bot: Arc<Bot>,
    dialogue: Dialogue,
    outcomes: Sender<Result<Outcome>>,
    utterances_begun: Arc<AtomicUsize>,
    /// What the caller said before a pause, when they went on before the bot could answer.
    unanswered: Vec<String>,
}

impl Cascade {
    pub(crate) fn new(
        bot: Arc<Bot>,
        call_info: CallInfo,
        outcomes: Sender<Result<Outcome>>,
        utterances_begun: Arc<AtomicUsize>,
    ) -> Self {
        let dialogue = Dialogue::new(&bot.settings, call_info);
        Self { bot, dialogue, outcomes, utterances_begun, unanswered: Vec::new() }
    }

    /// Works until the session is dropped.
    pub(crate) fn run(mut self, jobs: &Receiver<Job>) {
        for job in jobs {
            let done = match job {
                Job::Greet => self.speak(&self.dialogue.greeting(), None),
                Job::Answer(utterance) => self.answer(utterance),
                Job::StartAfresh => {
                    self.dialogue.start_afresh();
                    Ok(())
                }
            };
            if let Err(error) = done {
                return drop(self.outcomes.send(Err(error)));
            }
        }
    }

    fn answer(&mut self, utterance: Utterance) -> Result<()> {
        let language = self.bot.settings.language;
        let mic = self.end_stage(Stage::Mic, utterance.speech.end);
        let words = self.recognise(utterance.clip)?;
        let asr = self.end_stage(Stage::Asr, mic.end);
        let request = match self.dialogue.attend(&words) {
            Attention::Asleep => return Ok(()),
            Attention::Awake => words,
            Attention::Woken(rest) => {
                self.send(Outcome::Chime);
                if rest.is_empty() {
                    return Ok(());
                }
                rest
            }
        };
        self.unanswered.push(request);
        if self.utterances_begun.load(Ordering::Acquire) > utterance.number {
            return Ok(());
        }
        let heard = std::mem::take(&mut self.unanswered).join(" ").trim().to_owned();

        let understood = self.dialogue.understand(&heard);
        let is_noise =
            is_backchannel(&heard, language) && (!heard.is_empty() || utterance.speech.duration() < LONGEST_NOISE);
        let may_ignore = match utterance.overlap {
            Overlap::None => is_noise,
            Overlap::Unheeded => true,
            Overlap::StoppedTheBot => false,
        };
        // "Okay" takes up an offer once that has been made, and only keeps the bot going while it speaks.
        if may_ignore && (understood.intents.is_empty() || is_noise && matches!(utterance.overlap, Overlap::Unheeded)) {
            return Ok(());
        }
        self.report_stage(Stage::Mic, mic);
        self.report_stage(Stage::Asr, asr);
        self.report(asr.end, Report::Heard { text: heard });

        let nlu = self.end_stage(Stage::Nlu, asr.end);
        self.report_stage(Stage::Nlu, nlu);

        let exchange = self.dialogue.answer(&understood);
        self.bot.register.note_order(self.dialogue.order());
        self.report(nlu.end, Report::Shows { observables: Observable::DIALOGUE.into() });
        self.report(nlu.end, Report::Understood(exchange.understood.clone().into()));
        let policy = self.end_stage(Stage::Policy, nlu.end);
        self.report_stage(Stage::Policy, policy);
        exchange.reports(language).for_each(|report| self.report(policy.end, report));
        self.speak(&exchange.reply, Some(policy.end))
    }

    fn recognise(&self, mut clip: Clip) -> Result<String> {
        if self.bot.settings.has(Fault::BadMic) {
            clip = microphone::degrade(&clip);
        }
        let mut recogniser = self.bot.recogniser.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(recogniser.recognise(&clip, Some(self.bot.settings.language))?.text)
    }

    /// Each fragment goes out as soon as it is ready. A greeting answers nothing, so it has no `stage_start`.
    fn speak(&self, reply: &Reply, stage_start: Option<Millis>) -> Result<()> {
        if self.bot.settings.has(Fault::Silence) {
            return Ok(());
        }
        for (index, fragment) in self.bot.voice.fragments(reply).iter().enumerate() {
            let samples = self.bot.voice.say(fragment)?;
            if index == 0 {
                if let Some(start) = stage_start {
                    self.report_stage(Stage::Tts, self.end_stage(Stage::Tts, start));
                }
                self.send(Outcome::ReplyBegins);
            }
            self.send(Outcome::Speech(samples));
        }
        Ok(())
    }

    /// Waits out any delay that was put into the stage, and gives its span.
    fn end_stage(&self, stage: Stage, start: Millis) -> Span {
        for fault in &self.bot.settings.faults {
            if let Fault::Delay(delayed, length) = *fault
                && delayed == stage
            {
                std::thread::sleep(length.to_duration());
            }
        }
        Span::new(start, now().max(start))
    }

    fn report_stage(&self, stage: Stage, span: Span) {
        self.report(span.end, Report::Stage { stage, span });
    }

    fn report(&self, at: Millis, report: Report) {
        self.send(Outcome::Event(BotEvent { at: Some(at), call: None, report }));
    }

    fn send(&self, outcome: Outcome) {
        // The receiver is gone once the caller has hung up.
        let _ = self.outcomes.send(Ok(outcome));
    }
}
