//! A reacting caller's side of a call in voice. The line flows on while it listens and thinks, and that is recorded.

use analysis::speech::Synthesiser;
use base::Result;
use format::case::{ReplyKind, Turn};

use super::{Conversation, Taken};
use crate::caller::reacting::{Reacting, Utterance};
use crate::caller::{Sound, Step};
use crate::run::live::{EventLog, Stop};

impl Conversation<'_, '_> {
    /// Goes on from the last scripted turn until the caller has finished.
    pub(super) fn react(&mut self, caller: &mut Reacting) -> Result<(), Stop> {
        let (script, bench, synthesiser) = (self.script, self.bench, Synthesiser::new());
        for index in script.turns.len().. {
            let think = || -> Result<_> {
                let Some(Utterance { turn, prepared }) = caller.next()? else { return Ok(None) };
                let mut improvised = prepared.is_none().then(|| script.improvise(&turn, &synthesiser)).transpose()?;
                if let (Some(Sound::Clip(clip)), Some(bench)) = (&mut improvised, bench) {
                    bench.set_level(clip)?;
                }
                Ok(Some((turn, prepared, improvised)))
            };
            let thought = self.pause(think)?;
            self.call.note_events(caller)?;
            let Some((turn, prepared, improvised)) = self.call.or_rig_fault(thought)? else { break };
            let Some(sound) = improvised.as_ref().or(prepared.map(|place| &script.lines[place])) else { break };
            self.reacting_turn(caller, index, turn, sound, None)?;
        }
        Ok(())
    }

    /// Plays a turn, and has the caller take in the reply.
    pub(super) fn reacting_turn(
        &mut self,
        caller: &mut Reacting,
        index: usize,
        turn: Turn,
        sound: &Sound,
        next: Option<&Step>,
    ) -> Result<(), Stop> {
        let (mut taken, expects_words) = (Taken::default(), turn.expected_reply() == Some(ReplyKind::Speech));
        let outcome = self.turn(index, &turn, sound, next, &mut taken);
        let Some(since) = taken.since else { return outcome };
        self.call.record_turn(index, turn);
        let heard = match outcome {
            Ok(()) if !expects_words || next.is_some_and(|next| next.turn.barge_in.is_some()) => caller.hear(None),
            Ok(()) => self.pause(|| caller.hear(Some(&taken.replies)))?,
            // The bot's last words count too, and there is no line left to keep flowing.
            Err(Stop::Ended) if self.call.ending().is_some() => {
                if !taken.is_understood {
                    let said = (self.understand)(&self.call.heard_since(since));
                    taken.understood(self.call.or_rig_fault(said)?.words.unwrap_or_default());
                }
                caller.hear(taken.replies.iter().any(|reply| !reply.is_empty()).then_some(&taken.replies[..]))
            }
            Err(_) => Ok(()),
        };
        self.call.or_rig_fault(heard)?;
        self.call.note_events(caller)?;
        outcome
    }
}
