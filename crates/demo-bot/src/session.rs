//! One call, as a transport sees it: audio in, and audio, "stop" and events out. Nothing here blocks.
//!
//! Audio is mono at [`Rate::ANALYSIS`], in blocks of any length. Times are on [`journal::now`]'s clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use audio::{Clip, Millis, Rate};
use base::{Error, Result};
use format::telemetry::BotEvent;
use line::Leg;

use super::cascade::{Cascade, Job, Outcome, Overlap, Utterance};
use super::input::{SpeechEvent, SpeechInput};
use super::journal::{self, Moment};
use super::monitor::Monitor;
use super::shop::Role;
use super::{Bot, Fault, voice, yield_to_audio};

/// Longer than a cough or an "uh-huh" with the 200 ms that it takes to notice its end.
const BARGE_IN: Millis = Millis(800.0);
/// Where calls have no start and end of their own, this much quiet ends one.
const IDLE: Millis = Millis(20_000.0);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Output {
    /// To be played after what is queued.
    Play(Vec<f32>),
    /// Drop what is queued.
    Stop,
    Event(BotEvent),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    /// Somebody has dialled: the bot greets, unless it waits for a wake word.
    Dialled(Role),
    /// The bot is always listening, and callers come and go.
    Standing,
}

pub(crate) struct Session {
    bot: Arc<Bot>,
    call: usize,
    jobs: Sender<Job>,
    outcomes: Receiver<Result<Outcome>>,
    utterances_begun: Arc<AtomicUsize>,
    input: SpeechInput,
    monitor: Monitor,
    /// Samples of speech that were handed out and have yet to be played.
    unplayed: usize,
    /// The reply was talked over, so the rest of it is dropped.
    interrupted: bool,
    /// The utterance in progress is the one that interrupted the reply.
    barged_in: bool,
    ends_when_idle: bool,
    last_sound: Option<Millis>,
    outputs: Vec<Output>,
}

impl Session {
    pub(crate) fn start(bot: &Arc<Bot>, opening: Opening) -> Self {
        let ((jobs, job_queue), (outcome_sender, outcomes)) = (channel(), channel());
        let utterances_begun = Arc::new(AtomicUsize::new(0));
        let role = if let Opening::Dialled(role) = opening { role } else { Role::Consumer };
        let call_info = bot.register.admit(None, role);
        let call = call_info.number;
        let cascade = Cascade::new(bot.clone(), call_info, outcome_sender, utterances_begun.clone());
        std::thread::spawn(move || {
            yield_to_audio();
            cascade.run(&job_queue);
        });
        let greets = opening != Opening::Standing && bot.settings.wake_word.is_none();
        let session = Self {
            bot: bot.clone(),
            call,
            jobs,
            outcomes,
            utterances_begun,
            input: SpeechInput::default(),
            monitor: Monitor::default(),
            unplayed: 0,
            interrupted: false,
            barged_in: false,
            ends_when_idle: !greets,
            last_sound: None,
            outputs: Vec::new(),
        };
        if greets {
            session.assign(Job::Greet);
        }
        session
    }

    /// The next samples that have gone out, silence included. The first sounded at `at`.
    pub(crate) fn played(&mut self, samples: &[f32], at: Millis) -> Result<()> {
        self.unplayed = self.unplayed.saturating_sub(samples.len());
        self.input.played(samples);
        for (moment, at) in self.monitor.push(samples, at) {
            self.last_sound = Some(at);
            self.bot.journal.mark(self.call, moment, at)?;
        }
        Ok(())
    }

    /// The next samples that have come in. The first sounded at `at`.
    pub(crate) fn heard(&mut self, samples: &[f32], at: Millis) -> Result<()> {
        for event in self.input.heard(samples, at) {
            match event {
                SpeechEvent::Began(at) => {
                    self.utterances_begun.fetch_add(1, Ordering::Release);
                    self.last_sound = None;
                    self.bot.journal.mark(self.call, Moment::CallerStarted, at)?;
                }
                SpeechEvent::Ended { clip, speech } => {
                    self.last_sound = Some(speech.end);
                    self.bot.journal.mark(self.call, Moment::CallerStopped, speech.end)?;
                    let number = self.utterances_begun.load(Ordering::Acquire);
                    let overlap = if std::mem::take(&mut self.barged_in) {
                        Overlap::StoppedTheBot
                    } else if self.unplayed > 0 {
                        Overlap::Unheeded
                    } else {
                        Overlap::None
                    };
                    self.assign(Job::Answer(Utterance { number, clip, speech, overlap }));
                }
            }
        }
        if self.unplayed > 0 && self.input.talked_for() >= BARGE_IN {
            (self.interrupted, self.barged_in) = (true, true);
            self.stop();
            self.bot.journal.mark(self.call, Moment::Interrupted, journal::now())?;
        }
        if self.ends_when_idle && self.unplayed == 0 && self.last_sound.take_if(|last| at - *last > IDLE).is_some() {
            self.assign(Job::StartAfresh);
        }
        Ok(())
    }

    /// What the transport must do now. Call it often.
    pub(crate) fn outputs(&mut self) -> Result<Vec<Output>> {
        loop {
            match self.outcomes.try_recv() {
                Ok(outcome) => self.take(outcome?)?,
                Err(TryRecvError::Empty) => return Ok(std::mem::take(&mut self.outputs)),
                Err(TryRecvError::Disconnected) => return Err(Error::rig("the demo bot stopped thinking")),
            }
        }
    }

    /// Carries out [`Session::outputs`] on a line of the rig's, which has no place for telemetry.
    pub(crate) fn play_on(&mut self, line: &mut impl Leg) -> Result<()> {
        for output in self.outputs()? {
            match output {
                Output::Play(samples) => line.play(&Clip::new(Rate::ANALYSIS, samples)),
                Output::Stop => line.cancel(),
                Output::Event(_) => {}
            }
        }
        Ok(())
    }

    fn take(&mut self, outcome: Outcome) -> Result<()> {
        match outcome {
            Outcome::Event(event) => {
                self.bot.journal.write(self.call, &event)?;
                self.outputs.push(Output::Event(event));
            }
            Outcome::Chime if self.bot.settings.has(Fault::Silence) => {}
            Outcome::Chime => {
                self.stop();
                let chime = voice::chime();
                self.monitor.expect_chime(Rate::ANALYSIS.time_of(chime.len()));
                self.outputs.push(Output::Play(chime));
            }
            Outcome::ReplyBegins => {
                self.stop();
                self.interrupted = false;
            }
            Outcome::Speech(_) if self.interrupted => {}
            Outcome::Speech(samples) => {
                self.unplayed += samples.len();
                self.outputs.push(Output::Play(samples));
            }
        }
        Ok(())
    }

    fn stop(&mut self) {
        if std::mem::take(&mut self.unplayed) > 0 {
            self.outputs.push(Output::Stop);
        }
    }

    fn assign(&self, job: Job) {
        // A cascade that has ended says why through its outcomes.
        let _ = self.jobs.send(job);
    }
}
