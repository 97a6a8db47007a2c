//! One side of a recorded call, cut into its turns.

use std::path::Path;

use analysis::evidence::Transcriber;
use audio::{Millis, Span, Track};
use base::{Error, Result};
use format::corpus::{Entry, UNCHECKED_TEXT};
use itertools::Itertools;
use language::Language;
use measure::Timeline;
use measure::activity::speech_spans;

use super::{Cut, Found};
use crate::corpus::{Observer, files};

const MARGIN: Millis = Millis(200.0);

pub(crate) struct Side<'a> {
    /// From 0. Needed where the file has two channels.
    pub(crate) channel: Option<usize>,
    /// A longer pause ends a turn, even if the other side has not spoken.
    pub(crate) pause: Millis,
    pub(crate) language: Option<Language>,
    pub(crate) transcriber: Option<&'a mut Transcriber>,
}

pub(crate) fn find(
    path: &Path,
    Side { channel, pause, language, mut transcriber }: Side,
    observer: &Observer,
) -> Result<Vec<Found>> {
    let tracks = Track::read_channels(path)?;
    let (track, turns) = match (&tracks[..], channel) {
        ([only], None | Some(0)) => (only, vec![Span::new(Millis::ZERO, only.duration())]),
        ([_, _], Some(channel)) => {
            let turns = Timeline::survey(&tracks[channel], &tracks[1 - channel])?.turns();
            (&tracks[channel], turns.iter().map(|turn| Span::new(turn.caller_start, turn.caller_end)).collect())
        }
        ([_, _], None) => {
            return Err(Error::bad_file(path, "it is stereo; choose a side with --channel left or right"));
        }
        ([_], _) => return Err(Error::bad_file(path, "it is mono, so it has no right channel")),
        _ => return Err(Error::bad_file(path, format!("it has {} channels; give mono or stereo", tracks.len()))),
    };
    let speech = speech_spans(track)?;
    let spans: Vec<Span> = turns.into_iter().flat_map(|turn| parted(turn, &speech, pause)).collect();
    let name = files::name_part(&path.file_stem().unwrap_or_default().to_string_lossy());
    let name =
        channel.filter(|_| tracks.len() > 1).map_or(name.clone(), |it| format!("{name}-{}", ["left", "right"][it]));
    let mut found = Vec::new();
    for (index, span) in spans.iter().map(|span| span.widened(MARGIN)).enumerate() {
        let mut entry = Entry { file: format!("{name}/turn-{:03}.flac", index + 1), language, ..Entry::default() };
        observer(index, spans.len(), &entry.file);
        entry.other.push(("start_ms".into(), format!("{:.0}", span.start.0)));
        if let Some(transcriber) = transcriber.as_deref_mut() {
            let heard = transcriber.transcribe(track, span, language)?;
            (entry.text, entry.language) = (heard.text, Some(heard.language));
            entry.other.push((UNCHECKED_TEXT.into(), "yes".into()));
        }
        found.push(Found { entry, path: path.into(), cut: Some(Cut { span, channel }), is_public: false });
    }
    Ok(found)
}

/// The speech within a turn, joined over its short pauses.
fn parted(turn: Span, speech: &[Span], pause: Millis) -> Vec<Span> {
    let parts = speech.iter().filter_map(|speech| speech.overlap(turn));
    let join = |last: Span, next: Span| {
        if next.start - last.end <= pause { Ok(Span { end: next.end, ..last }) } else { Err((last, next)) }
    };
    parts.coalesce(join).collect()
}
