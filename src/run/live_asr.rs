//! Transcribes the bot on a thread of its own, so that the line keeps flowing and the pause after a reply is not lost.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::Scope;

use analysis::evidence::{Transcriber, turns};
use audio::{Clip, Track};
use base::{Error, Result};
use language::{Language, turn_words};
use measure::has_ringback;

use super::capacity;
use super::turn_taking::Stretch;

pub(crate) type Understand<'a> = dyn Fn(&Clip) -> Result<Stretch> + Sync + 'a;

impl Stretch {
    pub(crate) fn of(clip: &Clip, transcriber: &mut Transcriber, language: Option<Language>) -> Result<Self> {
        let track = Track::from_clip(clip)?;
        let transcript = transcriber.transcribe_all(&track, language)?;
        let promise = turns::promise_in(&transcript, &track, transcriber)?;
        let somebody_speaks = !transcript.words.is_empty() || transcript.confidence == 0.0;
        let words = somebody_speaks.then(|| turn_words::punctuated(&transcript.words));
        Ok(Self { words, promise, has_ringback: has_ringback(clip) })
    }
}

pub(crate) struct LiveAsr {
    clips: Sender<(Clip, Sender<Result<Stretch>>)>,
    /// For the clip that was given last.
    result: Option<Receiver<Result<Stretch>>>,
}

impl LiveAsr {
    /// The thread ends when this is dropped.
    pub(crate) fn spawn<'scope>(scope: &'scope Scope<'scope, '_>, understand: &'scope Understand<'scope>) -> Self {
        let (clips, queue) = channel::<(Clip, Sender<Result<Stretch>>)>();
        scope.spawn(move || {
            // The bot may be speaking again, on this very machine, and its audio must come first.
            capacity::give_way(4);
            // Sending fails only for a clip that was abandoned.
            queue.into_iter().for_each(|(clip, result)| drop(result.send(understand(&clip))));
        });
        Self { clips, result: None }
    }

    pub(crate) fn start(&mut self, clip: Clip) {
        let (sender, result) = channel();
        // If the thread has gone, `poll` says so.
        drop(self.clips.send((clip, sender)));
        self.result = Some(result);
    }

    pub(crate) fn poll(&mut self) -> Option<Result<Stretch>> {
        let result = match self.result.as_ref()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(Error::rig("transcription crashed")),
            Ok(result) => result,
        };
        self.result = None;
        Some(result)
    }

    pub(crate) fn abandon(&mut self) {
        self.result = None;
    }
}
