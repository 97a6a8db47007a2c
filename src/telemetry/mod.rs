//! What comes beside the line: telemetry in a log file or over HTTP, and the number of calls in progress.

mod crowd;
mod log;
pub(crate) mod otlp;
mod receiver;

use std::path::PathBuf;
use std::time::Instant;

use audio::Millis;
use base::Result;
use crowd::{Crowd, Presence};
use format::recording::{Entry, Event, Recorder};
use format::target::Settings;
use log::TelemetryLog;
use net::Secrets;
use receiver::Receiver;

use crate::interrupt::Interrupt;

/// OpenTelemetry's exporters send a batch every five seconds unless told otherwise.
const USUAL_WAIT: Millis = Millis(6000.0);
/// A batch may come as several requests.
const END_OF_BATCH: Millis = Millis(300.0);
const POLL: Millis = Millis(10.0);

#[derive(Default)]
pub(crate) struct TelemetrySources {
    crowd: Crowd,
    log: Option<PathBuf>,
    receiver: Option<Receiver>,
    wait: Option<Millis>,
}

impl TelemetrySources {
    pub(crate) fn open(settings: &Settings) -> Result<Self> {
        let receiver = settings.telemetry_listen.as_deref().map(Receiver::listen).transpose()?;
        Ok(Self { log: settings.telemetry_log.clone(), receiver, wait: settings.telemetry_wait, ..Self::default() })
    }

    pub(crate) fn any(&self) -> bool {
        self.log.is_some() || self.receiver.is_some()
    }

    /// For a call that is about to begin.
    pub(crate) fn feed(&self) -> TelemetryFeed {
        self.receiver.iter().for_each(Receiver::begin_call);
        let log = self.log.as_deref().map(TelemetryLog::follow);
        TelemetryFeed { presence: Some(self.crowd.join()), log, receiver: self.receiver.clone(), wait: self.wait }
    }
}

/// One call's telemetry.
pub(crate) struct TelemetryFeed {
    /// `None` once the call has ended.
    presence: Option<Presence>,
    log: Option<TelemetryLog>,
    receiver: Option<Receiver>,
    wait: Option<Millis>,
}

impl TelemetryFeed {
    pub(crate) fn read_new(&mut self) -> Vec<Event> {
        let logged =
            self.log.iter_mut().flat_map(TelemetryLog::read_new).map(|telemetry| Event::Telemetry { telemetry });
        let received = self.receiver.iter().flat_map(|receiver| std::mem::take(&mut receiver.inbox().events));
        let crowd = self.presence.as_mut().and_then(Presence::change);
        crowd.into_iter().chain(logged.chain(received).filter_map(without_secrets)).collect()
    }

    /// Records how many calls are in progress as this one starts.
    pub(crate) fn begin(&mut self, recorder: &mut Recorder) -> Result<()> {
        let change = self.presence.as_mut().and_then(Presence::change);
        change.map_or(Ok(()), |event| recorder.note(&Entry { at: Millis::ZERO, event }))
    }

    /// Records what is still on its way when the call has ended, which was at `ended` and at `end` on its clock.
    pub(crate) fn linger(
        &mut self,
        recorder: &mut Recorder,
        end: Millis,
        ended: Instant,
        interrupt: &Interrupt,
    ) -> Result<()> {
        self.presence = None;
        recorder.note(&Entry { at: end, event: Event::Ended })?;
        loop {
            let is_over = interrupt.is_requested() || self.has_all(ended);
            for event in self.read_new() {
                recorder.note(&Entry { at: end + ended.elapsed().into(), event })?;
            }
            if is_over {
                return Ok(());
            }
            interrupt.sleep(POLL);
        }
    }

    fn has_all(&self, ended: Instant) -> bool {
        let waited = Millis::from(ended.elapsed());
        match (self.wait, self.receiver.as_ref().map(Receiver::inbox)) {
            (Some(wait), _) => waited >= wait,
            (None, None) => true,
            (None, Some(_)) if waited >= USUAL_WAIT => true,
            (None, Some(inbox)) => match inbox.last_export {
                Some(export) => export > ended && Millis::from(export.elapsed()) >= END_OF_BATCH,
                None => inbox.has_had_events,
            },
        }
    }
}

fn without_secrets(event: Event) -> Option<Event> {
    let mut json = serde_json::to_value(event).ok()?;
    Secrets::default().hide_within(&mut json["telemetry"]);
    serde_json::from_value(json).ok()
}
