//! A target made ready to call.

use std::collections::BTreeMap;

use super::Interrupt;
use super::demo_process::DemoProcess;
use super::telemetry::TelemetrySources;
use super::text;
use crate::bench::Bench;
use crate::caller::Script;
use crate::error::{Error, Result};
use crate::line::text::TextLine;
use crate::line::{self, Dialer, Line};
use crate::recording::TargetInfo;
use crate::target::{Insight, Target};
use crate::text::Language;

pub struct Connection {
    pub info: TargetInfo,
    pub telemetry: TelemetrySources,
    pub bench: Option<Bench>,
    route: Route,
}

enum Route {
    Line(Box<dyn Dialer>),
    Text(Box<TextLine>),
    /// The demo bot speaks one language per process.
    Demo(BTreeMap<Language, DemoProcess>),
}

impl Connection {
    /// Finds what can be found wrong before a call. The demo bot is started for `languages`.
    pub fn open(target: &Target, languages: &[Language]) -> Result<Self> {
        let (address, settings) = (target.address.clone(), &target.settings);
        let bench = Bench::open(target)?;
        let route = if let Some(bench) = &bench {
            Route::Line(bench.dialer()?)
        } else if address.url.scheme() == "demo" {
            let start = |&language| Ok((language, DemoProcess::start(language, address.options.clone())?));
            Route::Demo(languages.iter().map(start).collect::<Result<_>>()?)
        } else if target.is_text() {
            Route::Text(Box::new(text::open(target)?))
        } else {
            Route::Line(line::dialer(address)?)
        };
        let telemetry = TelemetrySources::open(settings)?;
        let possible = match &route {
            Route::Line(dialer) if !telemetry.any() => dialer.shows(),
            Route::Text(_) => &[Insight::Stages][..],
            _ => &Insight::ALL,
        };
        let info = TargetInfo {
            name: target.name.clone(),
            is_text: target.is_text(),
            shows: settings.shows.clone().unwrap_or_else(|| possible.into()),
            wake_sign: settings.wake.as_ref().map(|wake| wake.shown_by),
            device_checks: settings.checks.keys().cloned().collect(),
            glossary: settings.glossary.clone(),
            bench: bench.as_ref().and_then(Bench::info),
        };
        if info.shows.iter().any(|insight| !possible.contains(insight)) {
            return Err(Error::input(
                "the target `shows` what its line cannot tell, and has no `telemetry_log` or `telemetry_listen`",
            ));
        }
        Ok(Self { info, telemetry, bench, route })
    }

    /// Brings the caller to the bench's stated level.
    pub fn set_level(&self, script: &mut Script) -> Result<()> {
        self.bench.iter().try_for_each(|bench| script.clips_mut().try_for_each(|clip| bench.set_level(clip)))
    }

    pub fn await_quiet(&self, interrupt: &Interrupt) -> Result<()> {
        self.bench.iter().try_for_each(|bench| bench.await_quiet(|| interrupt.is_requested()))
    }

    pub fn text_line(&self) -> Option<&TextLine> {
        if let Route::Text(line) = &self.route { Some(line) } else { None }
    }

    /// The demo bot takes a while to load its models.
    pub fn wait_until_ready(&mut self) -> Result<()> {
        match &mut self.route {
            Route::Demo(bots) => bots.values_mut().try_for_each(DemoProcess::wait_until_ready),
            _ => Ok(()),
        }
    }

    pub fn dial(&self, language: Option<Language>) -> Result<Box<dyn Line>> {
        match &self.route {
            Route::Line(dialer) => dialer.dial(),
            Route::Text(_) => Err(Error::input("this needs audio, and the target takes text")),
            Route::Demo(bots) => {
                let language = language.unwrap_or(Language::English);
                bots.get(&language).ok_or_else(|| Error::rig(format!("no demo bot speaks {language}")))?.dial()
            }
        }
    }
}
