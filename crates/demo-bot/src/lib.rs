//! The bundled bot: a shop's support line, built as a cascade that knows only the audio it hears.
//!
//! A transport ([`websocket`], [`sip`], [`card`]) moves audio to and from a [`session::Session`], which finds utterances and
//! hands them to a [`cascade::Cascade`]. [`dialogue::Dialogue`] is the part that works on text alone.

pub mod card;
mod cascade;
pub mod chat;
mod cue;
mod dialogue;
mod fault;
mod input;
mod journal;
mod manner;
mod memory;
mod microphone;
mod monitor;
mod policy;
mod recorded;
mod register;
mod script;
mod session;
mod shop;
pub mod sip;
mod understanding;
mod voice;
pub mod websocket;
mod wire;

use std::sync::{Arc, Mutex};

use analysis::speech::Recogniser;
use base::{Error, Result};
pub use fault::Fault;
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};
pub use journal::Journal;
use language::Language;
use measure::Listener;
use register::Register;
use voice::Voice;

const WHISPER_MODEL: &str = "base";

#[derive(Debug, Clone)]
pub struct Settings {
    pub language: Language,
    pub faults: Vec<Fault>,
    pub wake_word: Option<String>,
    pub confirm_number: bool,
}

impl Settings {
    fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }
}

/// What all calls share.
pub struct Bot {
    settings: Settings,
    recogniser: Mutex<Recogniser>,
    voice: Voice,
    journal: Journal,
    register: Register,
}

impl Bot {
    /// Loads whisper, and makes ready the common phrases or, with `every_phrase`, all of them.
    pub fn prepare(settings: Settings, journal: Journal, every_phrase: bool) -> Result<Arc<Self>> {
        if settings.wake_word.as_ref().is_some_and(|word| language::normalize(word, settings.language).is_empty()) {
            return Err(Error::input("the wake word holds no word"));
        }
        // On a thread of its own, since the models' threads inherit the priority of the one that starts them.
        let preparing = std::thread::spawn(move || {
            // Twice, so that a bot that is getting ready also yields to one that is in a call.
            yield_to_audio();
            yield_to_audio();
            Listener::prepare()?;
            // Whisper's threads spin while they wait for each other, so several are far slower on a busy machine.
            let recogniser = Mutex::new(Recogniser::load(WHISPER_MODEL)?.with_threads(1));
            let voice = Voice::new(&settings)?;
            let fragments = voice.fragments_to_prepare(every_phrase);
            let style = ProgressStyle::with_template("preparing the demo bot's voice {bar:24} {pos}/{len}")
                .map_err(Error::rig)?;
            let bar = ProgressBar::new(fragments.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
            fragments.iter().progress_with(bar).try_for_each(|fragment| voice.say(fragment).map(drop))?;
            Ok(Arc::new(Self { settings, recogniser, voice, journal, register: Register::default() }))
        });
        preparing.join().map_err(|_| Error::rig("the demo bot failed while getting ready"))?
    }
}

/// Lowers the calling thread's priority, so that recognition and synthesis never starve audio, the bot's or a rig's.
/// Only Linux keeps a nice value for each thread.
fn yield_to_audio() {
    #[cfg(target_os = "linux")]
    // SAFETY: `nice` takes a number and touches no memory. If it fails, the priority stays as it was.
    unsafe {
        libc::nice(5);
    }
}
