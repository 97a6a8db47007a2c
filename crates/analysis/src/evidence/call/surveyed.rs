//! A recording in voice, aligned and surveyed, as each part of the gathering sees it.

use audio::Track;
use base::Result;
use format::case::Case;
use format::evidence::{PhraseEvidence, Transcript};
use format::recording::Recording;

use super::alignment::Alignment;
use super::telemetry::CallTelemetry;
use crate::evidence::{Transcriber, phrase};
use measure::Timeline;

pub(super) struct Call<'a> {
    pub telemetry: CallTelemetry,
    pub recording: &'a Recording,
    pub case: &'a Case,
    pub caller: &'a Track,
    pub bot: &'a Track,
    pub timeline: &'a Timeline<'a>,
    pub(crate) alignment: &'a Alignment<'a>,
    pub transcriber: &'a mut Transcriber,
}

impl Call<'_> {
    /// The strongest finding in any of the transcripts.
    pub(crate) fn listen_for(
        &mut self,
        wanted: &str,
        said: &[Transcript],
        track: &Track,
    ) -> Result<Option<PhraseEvidence>> {
        let findings = said.iter().map(|transcript| phrase::listen_for(wanted, transcript, track, self.transcriber));
        Ok(PhraseEvidence::of_parts(findings.collect::<Result<_>>()?))
    }
}
