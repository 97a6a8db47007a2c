//! Opens a saved call.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use audio::{Millis, Span, Track};
use base::{Error, Result, files};

use super::{Anchor, Clock, EVENTS_FILE, Entry, Event, HEADER_FILE, Header, Pacing, Side, TrackName};

pub struct Recording {
    pub folder: PathBuf,
    pub header: Header,
    /// Everything but the anchors.
    pub entries: Vec<Entry>,
    /// `None` where the track has no clock of its own.
    pub caller_clock: Option<Clock>,
    pub bot_clock: Option<Clock>,
}

impl Recording {
    pub fn open(folder: &Path) -> Result<Self> {
        let header: Header = files::read_json(&folder.join(HEADER_FILE))?;
        let path = folder.join(EVENTS_FILE);
        let file = File::open(&path).map_err(|cause| Error::bad_file(&path, cause))?;
        let mut entries = Vec::new();
        let (mut caller, mut bot): (Vec<Anchor>, Vec<Anchor>) = Default::default();
        for (index, line) in BufReader::new(file).lines().enumerate() {
            let entry: std::io::Result<Entry> = line.and_then(|line| Ok(serde_json::from_str(&line)?));
            match entry.map_err(|cause| Error::input(format!("{}:{}: {cause}", path.display(), index + 1)))? {
                Entry { event: Event::Anchor { side: Side::Caller, anchor }, .. } => caller.push(anchor),
                Entry { event: Event::Anchor { side: Side::Bot, anchor }, .. } => bot.push(anchor),
                entry => entries.push(entry),
            }
        }
        let caller_clock = header.line.and_then(|line| Clock::fit(&caller, line.caller_rate));
        let bot_clock = header.line.and_then(|line| Clock::fit(&bot, line.bot_rate));
        Ok(Self { folder: folder.into(), header, entries, caller_clock, bot_clock })
    }

    /// A track on its own clock.
    pub fn track(&self, name: TrackName) -> Result<Track> {
        Track::read_mono(&self.folder.join(name.file()))
    }

    pub fn pacing(&self) -> Option<Pacing> {
        self.entries.iter().find_map(|entry| if let Event::Paced(pacing) = entry.event { Some(pacing) } else { None })
    }

    /// The longest hold-up of the rig's that touched this stretch.
    pub fn longest_hold_up(&self, span: Span) -> Millis {
        const USUAL_FRAME: Millis = Millis(20.0);
        let frame = self.pacing().map_or(USUAL_FRAME, |pacing| pacing.frame.max(USUAL_FRAME));
        let hold_ups = self.entries.iter().filter_map(|entry| match entry.event {
            Event::Late { by } if entry.at - by - frame <= span.end && span.start < entry.at + frame => Some(by),
            _ => None,
        });
        hold_ups.fold(Millis::ZERO, Millis::max)
    }

    /// By how much hold-ups of the rig's may have moved the two ends of a wait.
    pub fn lateness_of_wait(&self, from: Millis, to: Millis) -> Millis {
        [from, to].into_iter().map(|time| self.longest_hold_up(Span::new(time, time))).sum()
    }

    /// Whether the rig, its devices or the telephone network let this call down, so that it is worth making again.
    pub fn has_rig_fault(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry.event, Event::RigFault { .. } | Event::NotConnected(_)))
            || [&self.caller_clock, &self.bot_clock].into_iter().flatten().any(|clock| clock.dropout.is_some())
    }
}
