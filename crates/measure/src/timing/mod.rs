//! Who spoke when in a finished call, and how long each reply took. `docs/reference.md#timing` defines every figure.

mod floor;
mod noticed;
#[cfg(test)]
mod room_tests;
mod stop;
#[cfg(test)]
mod tests;
mod turn;

use audio::{Decibels, Millis, Span, Track};
use base::Result;
pub use floor::{SHORT_REMARK, excuse, is_talked_through, overlaps_bot};
use format::evidence::{Echo, TimingCaveat, TurnTiming};
use stop::Room;
pub use stop::Stop;
pub use turn::{BACK_CHANNEL, DEAD_AIR, stop_of};
use turn::{Prompt, extent, starting_within};

use crate::activity::Activity;
use crate::activity::frames::{Bands, Frames};
use crate::echo::{self, Effort, Source};

const NEVER: Millis = Millis(f64::INFINITY);

/// Both sides of a call, on one clock.
pub struct Timeline<'a> {
    caller: Activity,
    bot: Activity,
    /// The bot's sounds that a listener would notice.
    noticed: Vec<Span>,
    duration: Millis,
    bot_track: &'a Track,
    /// The caller's echo, and the bot's track without it.
    cancelled: Option<(Echo, Track)>,
    /// What is left of that echo, frame by frame. It is kept only for a room.
    residue: Vec<Bands>,
    /// Where the caller sounds and no echo was found.
    missed: Vec<Span>,
}

impl<'a> Timeline<'a> {
    pub fn survey(caller: &Track, bot: &'a Track) -> Result<Self> {
        Self::survey_with(caller, bot, Effort::Quick)
    }

    /// `effort` goes into cancelling the caller's echo.
    pub fn survey_with(caller: &Track, bot: &'a Track, effort: Effort) -> Result<Self> {
        let caller_frames = Frames::measure(caller)?;
        let mut caller_activity = Activity::find(caller, &caller_frames, &[])?;
        let played = Source { track: caller, frames: &caller_frames, sounds: &caller_activity.sounds };
        let (cancelled, bot_frames, residue, missed) = match echo::cancel(&played, bot, effort)? {
            Some(found) => (Some((found.echo, found.track)), found.frames, found.residue, found.missed),
            None => (None, Frames::measure(bot)?, Vec::new(), caller_activity.sounds.clone()),
        };
        drop(caller_frames);
        let bot_alone = cancelled.as_ref().map_or(bot, |(_, track)| track);
        let bot_activity = Activity::find(bot_alone, &bot_frames, &residue)?;
        let is_room = cancelled.as_ref().is_some_and(|(echo, _)| echo.reverberation.is_some());
        let residue = Some(residue).filter(|_| is_room).unwrap_or_default();
        // In a recording made elsewhere, the bot may echo on the caller's track too, and would pass for a turn.
        let spoken = Source { track: bot_alone, frames: &bot_frames, sounds: &bot_activity.speech_spans() };
        let is_overlapped = |span: Span| turn::spoken_within(&caller_activity.speech, span) > span.duration() / 2.0;
        if bot_activity.speech.iter().any(|speech| is_overlapped(speech.span))
            && let Some(found) = echo::cancel(&spoken, caller, Effort::Quick)?
            && found.echo.delay >= Millis::ZERO
            && found.echo.level < Decibels(-6.0)
        {
            caller_activity = Activity::find(&found.track, &found.frames, &found.residue)?;
        }
        let (noticed, duration) = (noticed::sounds(&bot_activity, &bot_frames), caller.duration().max(bot.duration()));
        Ok(Self {
            caller: caller_activity,
            bot: bot_activity,
            noticed,
            duration,
            bot_track: bot,
            cancelled,
            residue,
            missed,
        })
    }

    pub fn duration(&self) -> Millis {
        self.duration
    }

    /// The bot's audio with the caller's echo cancelled.
    pub fn bot_alone(&self) -> &Track {
        self.cancelled.as_ref().map_or(self.bot_track, |(_, track)| track)
    }

    /// The caller's echo on the bot's track, if there is one.
    pub fn echo(&self) -> Option<Echo> {
        self.cancelled.as_ref().map(|(echo, _)| *echo)
    }

    /// Whether the bot seems to speak over a turn whose echo was not found. If it has one, that speech may be the caller's.
    pub fn may_mistake_caller(&self, turn: &TurnTiming) -> bool {
        let caller = Span::new(turn.caller_start, turn.caller_end);
        let mut uncancelled = self.missed.iter().filter_map(|missed| missed.overlap(caller));
        turn.caller_spoke && uncancelled.any(|span| turn::spoken_within(&self.bot.speech, span) > Millis::ZERO)
    }

    /// When a bot that was interrupted fell silent at its loudspeaker. The room rings on after that, and the caller's
    /// echo tells for how long.
    pub fn silent_in_room(&self, turn: &TurnTiming) -> Result<Option<Stop>> {
        let Some(heard) = stop_of(turn) else { return Ok(None) };
        let Some(reverberation) = self.echo().and_then(|echo| echo.reverberation) else { return Ok(Some(heard)) };
        let end = heard.at;
        let remarks = turn::remarks(starting_within(&self.bot.speech, Span::new(Millis::ZERO, end)));
        let remark = Span::new(remarks.last().map_or(end, |(span, _)| span.start), end);
        // Later than this, a sound is an answer; and a chime is no part of the voice.
        let next =
            turn.reply_start.into_iter().chain(self.bot.tones.iter().map(|tone| tone.start).filter(|&at| at > end));
        let limit = next.fold(turn.caller_end.min(end + turn::DEAD_AIR), |limit, next| limit.min(next - Millis(100.0)));
        Stop::in_room(self.bot_alone(), remark, limit, &Room { reverberation, residue: &self.residue }).map(Some)
    }

    /// What the bot said before the first of `turns`, to its end if the caller broke in.
    pub fn greeting(&self, turns: &[TurnTiming]) -> Option<Span> {
        let first = turns.first();
        let until = first.map_or(NEVER, |turn| stop_of(turn).map_or(turn.caller_start, |stop| stop.at));
        extent(starting_within(&self.bot.speech, Span::new(Millis::ZERO, until)))
    }

    /// The turns, as found from the audio alone.
    pub fn turns(&self) -> Vec<TurnTiming> {
        let mut turns = self.turns_without(&self.back_channels(SHORT_REMARK));
        for turn in turns.iter_mut().filter(|turn| turn.caller_span().duration() < SHORT_REMARK && overlaps_bot(turn)) {
            let follows_bot = self.remark_before(turn).is_some_and(|it| turn.caller_start - it.end < SHORT_REMARK);
            turn.caveat = turn.caveat.or(follows_bot.then_some(TimingCaveat::MayBeBackChannel));
        }
        turns
    }

    /// The caller's remarks, shorter than `longest`, that their timing shows to be no turns.
    pub fn back_channels(&self, longest: Millis) -> Vec<Span> {
        floor::back_channels(&self.caller.speech, &self.bot.speech, longest)
    }

    /// The turns that the rest of the caller's speech makes.
    pub fn turns_without(&self, back_channels: &[Span]) -> Vec<TurnTiming> {
        let mut caller = self.caller.speech.clone();
        caller.retain(|speech| !back_channels.iter().any(|span| span.contains(speech.span.start)));
        let mut turns = self.timed(&floor::prompts(&caller, &self.bot.speech), |_, _| false, NEVER);
        floor::qualify(&mut turns, self.duration);
        turns
    }

    /// The last remark that the bot began before the turn, to its end if the caller broke in.
    pub fn remark_before(&self, turn: &TurnTiming) -> Option<Span> {
        let until = stop_of(turn).map_or(turn.caller_start, |stop| stop.at);
        turn::remarks(starting_within(&self.bot.speech, Span::new(Millis::ZERO, until))).last().map(|(span, _)| span)
    }

    #[cfg(test)]
    fn turns_at(&self, played: &[Span]) -> Vec<TurnTiming> {
        self.turns_in_call(played, |_, _| false, None)
    }

    /// Exactly one turn for each span in which the rig played a clip. The spans are in order, and may include the
    /// clips' leading and trailing silence. A turn that `is_owed` a reply gets the speech that begins over the next
    /// one, and speech from `bot_until` on is somebody else's.
    pub fn turns_in_call(
        &self,
        played: &[Span],
        is_owed: impl Fn(usize, &TurnTiming) -> bool,
        bot_until: Option<Millis>,
    ) -> Vec<TurnTiming> {
        let inside: Vec<Vec<_>> = played.iter().map(|&clip| self.caller.speech_within(clip)).collect();
        let prompts = played.iter().zip(&inside).map(|(&clip, speech)| {
            let sounds = self.caller.sounds.iter().filter_map(|sound| sound.overlap(clip));
            let sound = sounds.reduce(|first, last| Span::new(first.start, last.end));
            Prompt { span: extent(speech).or(sound).unwrap_or(Span::new(clip.start, clip.start)), speech }
        });
        self.timed(&prompts.collect::<Vec<_>>(), is_owed, bot_until.unwrap_or(NEVER))
    }

    /// The bot's sounds that start within `span` and hold no speech, such as chimes and music.
    pub fn other_sounds(&self, span: Span) -> Vec<Span> {
        /// Anything shorter is a click.
        const SHORTEST: Millis = Millis(60.0);
        /// A breath before speech, or a room's ring after it, belongs to the speech.
        const FRINGE: Millis = Millis(300.0);
        let mut others = Vec::new();
        for sound in self.bot.sounds.iter().filter_map(|sound| sound.overlap(span)) {
            let mut start = sound.start;
            for speech in self.bot.speech.iter().filter_map(|speech| speech.span.widened(FRINGE).overlap(sound)) {
                others.push(Span::new(start, speech.start));
                start = start.max(speech.end);
            }
            others.push(Span::new(start, sound.end));
        }
        others.retain(|sound| sound.duration() >= SHORTEST);
        others
    }

    /// What the bot began to say during the caller's turn that is not part of the reply.
    pub fn speech_before_reply(&self, turn: &TurnTiming) -> Option<Span> {
        let from = turn.earlier_reply_end.or(stop_of(turn).map(|stop| stop.at)).unwrap_or(turn.caller_start);
        extent(starting_within(&self.bot.speech, Span::new(from, turn.reply_start.unwrap_or(turn.caller_end))))
    }

    fn timed(&self, prompts: &[Prompt], is_owed: impl Fn(usize, &TurnTiming) -> bool, end: Millis) -> Vec<TurnTiming> {
        let start_of = |index: usize| prompts.get(index).map_or(end, |prompt| prompt.span.start);
        let mut late_end = None;
        let timing = |(index, prompt)| {
            let earlier_end = late_end;
            let timing = turn::of(prompt, earlier_end, start_of(index + 1), &self.bot, &self.noticed);
            let next = prompts.get(index + 1).filter(|_| is_owed(index, &timing));
            late_end = next.and_then(|next| turn::early_remark_end(next.span, start_of(index + 2), &self.bot.speech));
            late_end.map_or(timing, |end| turn::of(prompt, earlier_end, end, &self.bot, &self.noticed))
        };
        prompts.iter().enumerate().map(timing).collect()
    }
}
