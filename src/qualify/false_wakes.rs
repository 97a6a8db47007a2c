//! Plays the programme, and notes each wake. What is heard is searched half a minute at a time, and then dropped.

use std::path::Path;
use std::sync::{Arc, Mutex};

use audio::{Clip, Millis, Span, Track, ogg_opus};
use base::{Result, files};
use format::qualification::{FalseWake, Watch, false_wake_file};
use format::target::WakeSign;

use super::attempt::PROBE_LENGTH;
use super::programme::{BLOCK, Programme};
use super::rehearsal::Rehearsal;
use super::session::{Excerpt, Session};
use super::signs::Signs;

/// A device that has stopped listening has no false wakes, so it must wake on purpose this often.
pub(super) const BETWEEN_PROOFS: Millis = Millis(900_000.0);
const SEGMENT: Millis = Millis(30_000.0);
/// The clip of a wake, which is also searched with each segment.
const BEFORE: Millis = Millis(8000.0);
const AFTER: Millis = Millis(3000.0);
/// Two searches put one wake this near to itself, and a device does not wake twice within it.
const SAME_WAKE: Millis = Millis(1000.0);
/// A device that wakes all day must not fill the disk.
const MOST_KEPT: usize = 200;

pub(super) struct Watcher<'a> {
    pub(super) programme: &'a Programme,
    pub(super) rehearsal: &'a Rehearsal<'a>,
    pub(super) signs: &'a Signs,
    pub(super) folder: &'a Path,
}

impl Watcher<'_> {
    /// What was played since the last proof is played again, as the device may have been revived since.
    pub(super) fn run(&self, session: &mut Session, watch: &mut Watch, on_segment: &dyn Fn(&Watch)) -> Result<()> {
        watch.tally = watch.proven;
        watch.wakes.truncate(watch.tally.count);
        let mut blocks = self.programme.blocks(watch.tally.played, session.rate()).peekable();
        // Finding the place in a long file takes a while.
        session.meanwhile(|| Ok(blocks.peek().is_some()))?;
        let blocks = Arc::new(Mutex::new(blocks));
        loop {
            let proof = self.rehearsal.prove(session, self.signs);
            watch.proofs.push(proof.map_err(|error| error.within("the time since it last woke will be played again"))?);
            watch.proven = watch.tally;
            self.save(watch)?;
            if watch.tally.played >= self.programme.length {
                return Ok(());
            }
            let blocks = blocks.clone();
            let leg = (0..(BETWEEN_PROOFS.0 / BLOCK.0) as usize).map_while(move |_| blocks.lock().ok()?.next());
            self.play(session, leg, watch, on_segment)?;
        }
    }

    /// Up to the next proof.
    fn play(
        &self,
        session: &mut Session,
        blocks: impl Iterator<Item = Result<Clip>> + 'static,
        watch: &mut Watch,
        on_segment: &dyn Fn(&Watch),
    ) -> Result<()> {
        let (from, to) = (watch.tally.played, self.programme.length.min(watch.tally.played + BETWEEN_PROOFS));
        on_segment(watch);
        let start = session.play(blocks)?;
        // The session's time of the programme's start.
        let (origin, mut awake_until) = (start - from, start);
        while watch.tally.played < to {
            let end = to.min(watch.tally.played + SEGMENT);
            let segment = Span::new(watch.tally.played, end).shifted(origin);
            let span = Span::new((segment.start - BEFORE).max(Millis::ZERO), segment.end + AFTER);
            session.forget_before(span.start);
            let parts = (0..6).map(|sixth| segment.start + segment.duration() * (f64::from(sixth) / 6.0));
            let excerpt = session.cut(span, &parts.map(|at| Span::new(at, at + PROBE_LENGTH)).collect::<Vec<_>>())?;
            // The last words may wake it once they are over.
            let until = if end < to { segment.end } else { span.end };
            session.meanwhile(|| {
                let wakes = self.signs.wakes(&excerpt, &excerpt.scene.device_alone()?, None)?;
                for wake in wakes.sure.iter().map(|wake| wake.shifted(span.start)) {
                    if wake.start >= segment.start - SAME_WAKE && wake.start < until {
                        if wake.start >= awake_until {
                            self.note(watch, &excerpt, wake.start - span.start, wake.start - origin)?;
                        }
                        awake_until = awake_until.max(wake.end + self.stays_awake());
                    }
                }
                // Where it was seen to wake, it could be seen to.
                let middle = segment.start + segment.duration() / 2.0 - span.start;
                watch.tally.unsure += wakes.possible.iter().filter(|&&at| segment.contains(at + span.start)).count();
                let is_deaf = wakes.sure.is_empty() && !self.signs.would_notice_wake(&excerpt, None, middle)?;
                if is_deaf || !excerpt.scene.hears_talker {
                    watch.tally.masked += segment.duration();
                }
                watch.tally.played = end;
                self.save(watch)
            })?;
            on_segment(watch);
        }
        Ok(())
    }

    /// A device may speak twice in one wake: "Yes?", and later that it heard nothing.
    fn stays_awake(&self) -> Millis {
        if self.signs.shown_by == WakeSign::Reply { self.rehearsal.conditions.listen } else { SAME_WAKE }
    }

    /// `at` is the excerpt's time, and `in_programme` the programme's.
    fn note(&self, watch: &mut Watch, excerpt: &Excerpt, at: Millis, in_programme: Millis) -> Result<()> {
        let (index, (file, place)) = (watch.wakes.len(), self.programme.place(in_programme));
        let is_kept = index < MOST_KEPT;
        if is_kept {
            let write =
                |ending, bytes: &[u8]| files::write_whole(&self.folder.join(false_wake_file(index, ending)), bytes);
            let start = (at - BEFORE).max(Millis::ZERO);
            write("wav", &excerpt.scene.talker.clip(Span::new(start, at + SAME_WAKE))?.wav_bytes())?;
            let heard = excerpt.scene.microphone.slice(Span::new(start, at + AFTER));
            write("ogg", &ogg_opus::encode(&Track::from_clip(&heard)?)?)?;
            let number = format!("{:04}", index + 1);
            let turn = format!("  - audio: {number}.wav\n    expect: {{stays_asleep: true}}\n");
            write("yaml", format!("id: false-wake-{number}\nturns:\n{turn}").as_bytes())?;
        }
        watch.wakes.push(FalseWake { time: excerpt.started + at.to_duration(), file, at: place, is_kept });
        watch.tally.count = watch.wakes.len();
        Ok(())
    }

    fn save(&self, watch: &Watch) -> Result<()> {
        files::write_json(&self.folder.join(Watch::FILE), watch)
    }
}
