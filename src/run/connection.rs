//! A target made ready to call.

use std::collections::BTreeMap;

use base::{Error, Result};
use chrono::{SubsecRound, Utc};
use format::case::{Case, CaseFile};
use format::recording::{Header, LineInfo, TargetInfo};
use format::target::{Kind, Observable, Role, Target};
use language::Language;
use line::text::TextLine;
use line::{Dialer, Leg};
use strum::VariantArray;

use super::clips::ClipDigests;
use super::demo_process::DemoProcess;
use super::{Interrupt, command_line};
use crate::bench::Bench;
use crate::caller::Script;
use crate::telemetry::TelemetrySources;

pub(crate) struct Connection {
    pub(crate) info: TargetInfo,
    pub(crate) telemetry: TelemetrySources,
    pub(crate) bench: Option<Bench>,
    pub(super) clips: ClipDigests,
    route: Route,
    /// The demo bot, where it takes text.
    text_demo: Option<DemoProcess>,
    /// For the roles that have been [admitted](Self::admit).
    role_routes: BTreeMap<String, Option<Route>>,
}

enum Route {
    Line(Box<dyn Dialer>),
    Text(Box<TextLine>),
    /// The demo bot speaks one language per process.
    Demo(BTreeMap<Language, DemoProcess>),
    /// To those processes, as a role.
    ByLanguage(BTreeMap<Language, Box<dyn Dialer>>),
}

impl Connection {
    /// Finds what can be found wrong before a call. The demo bot is started for `languages`.
    pub(crate) fn open(target: &Target, languages: &[Language]) -> Result<Self> {
        let (address, settings) = (&target.address, &target.settings);
        let bench = Bench::open(target)?;
        let mut text_demo = None;
        let route = if let Some(bench) = &bench {
            Route::Line(bench.dialer()?)
        } else if address.kind() == Kind::Demo && target.is_text() {
            let bot = text_demo.insert(DemoProcess::start(None, address.options.clone())?);
            bot.wait_until_ready()?;
            Route::to(&Target { address: bot.address()?, ..target.clone() })?
        } else if address.kind() == Kind::Demo {
            if let Some(other) = languages.iter().find(|language| !Language::BUNDLED.contains(language)) {
                let name = other.name();
                return Err(Error::input(format!("the demo bot speaks English and Mandarin, and a case is in {name}")));
            }
            let start = |&language| Ok((language, DemoProcess::start(Some(language), address.options.clone())?));
            Route::Demo(languages.iter().map(start).collect::<Result<_>>()?)
        } else {
            Route::to(target)?
        };
        let telemetry = TelemetrySources::open(settings)?;
        let (possible, declared) = route.observables(telemetry.any());
        let is_sure =
            |observable: &Observable| Observable::SPEECH.contains(observable) || declared.contains(observable);
        let (sure, unsure): (Vec<Observable>, Vec<Observable>) = possible.iter().copied().partition(is_sure);
        let permissions = settings.roles.iter().filter_map(|(name, role)| Some((name.clone(), role.may_call.clone()?)));
        let info = TargetInfo {
            name: target.name.clone(),
            is_text: target.is_text(),
            shows: settings.shows.clone().unwrap_or(sure),
            may_show: if settings.shows.is_none() { unsure } else { Vec::new() },
            permissions: permissions.collect(),
            risky: settings.risky.clone(),
            wake_sign: settings.wake.as_ref().map(|wake| wake.shown_by),
            device_checks: settings.checks.keys().cloned().collect(),
            glossary: settings.glossary.clone(),
            policy: target.policy.clone(),
            ignores_red_lines: settings.red_lines == Some(false),
            ignores: settings.ignores.clone(),
            bench: bench.as_ref().and_then(Bench::info),
            synthesis: None,
        };
        if info.shows.iter().any(|observable| !possible.contains(observable)) {
            return Err(Error::input(
                "the target `shows` what its line cannot tell, and has no `telemetry_log` or `telemetry_listen`",
            ));
        }
        let (clips, role_routes) = Default::default();
        Ok(Self { info, telemetry, bench, clips, route, text_demo, role_routes })
    }

    /// Gets ready to call as the case's role. A role that no case has needs no credentials.
    pub(crate) fn admit(&mut self, target: &Target, case: &Case) -> Result<()> {
        let known = case.role.as_ref().and_then(|name| target.settings.roles.get_key_value(name));
        let Some((name, role)) = known.filter(|(name, _)| !self.role_routes.contains_key(*name)) else { return Ok(()) };
        let route = match &self.route {
            _ if !role.has_options() => Ok(None),
            Route::Demo(bots) => {
                let dialer = |(&language, bot): (&Language, &DemoProcess)| Ok((language, bot.dialer(role)?));
                bots.iter().map(dialer).collect::<Result<_>>().map(|dialers| Some(Route::ByLanguage(dialers)))
            }
            _ if target.address.kind() == Kind::SoundCard => {
                Err(Error::input("a sound card carries no `options`; sign in with a hook, which gets VOICERIG_ROLE"))
            }
            _ => {
                let mut target = target.clone();
                if let Some(bot) = &self.text_demo {
                    target.address = bot.address()?;
                }
                target.address.options = role.laid_over(target.address.options);
                Route::to(&target).map(Some)
            }
        };
        self.role_routes.insert(name.clone(), route.map_err(|error| error.within(format!("role `{name}`")))?);
        Ok(())
    }

    /// No call is ever made with another role's credentials.
    fn route(&self, case: &Case) -> Result<&Route> {
        let Some(role) = &case.role else { return Ok(&self.route) };
        let own = self.role_routes.get(role).ok_or_else(|| Error::input(format!("the target has no role `{role}`")))?;
        Ok(own.as_ref().unwrap_or(&self.route))
    }

    /// Telemetry that comes beside the line cannot be told from that of a call that overlaps, and a guess would
    /// blame the bot for another call's words. Gives whether there was any to give up.
    pub(crate) fn keep_to_the_line(&mut self) -> bool {
        let (possible, _) = self.route.observables(false);
        self.info.shows.retain(|observable| possible.contains(observable));
        self.info.may_show.retain(|observable| possible.contains(observable));
        std::mem::take(&mut self.telemetry).any()
    }

    /// For a call that starts now.
    pub(crate) fn header(&self, file: &CaseFile, line: Option<LineInfo>) -> Header {
        Header {
            case: file.case.clone(),
            case_file: file.path.clone(),
            target: self.info.clone(),
            line,
            started: Some(Utc::now().trunc_subsecs(6)),
            clips: self.clips.of_case(&file.case),
            clip_origins: BTreeMap::new(),
        }
    }

    /// Brings the caller to the bench's stated level.
    pub(crate) fn set_level(&self, script: &mut Script) -> Result<()> {
        self.bench.iter().try_for_each(|bench| script.clips_mut().try_for_each(|clip| bench.set_level(clip)))
    }

    pub(crate) fn await_quiet(&self, interrupt: &Interrupt) -> Result<()> {
        self.bench.iter().try_for_each(|bench| bench.await_quiet(|| interrupt.is_requested()))
    }

    /// `None` for a target that takes audio.
    pub(crate) fn text_line(&self, case: &Case) -> Result<Option<&TextLine>> {
        Ok(if let Route::Text(line) = self.route(case)? { Some(line) } else { None })
    }

    /// The demo bot takes a while to load its models.
    pub(crate) fn wait_until_ready(&mut self) -> Result<()> {
        match &mut self.route {
            Route::Demo(bots) => bots.values_mut().try_for_each(DemoProcess::wait_until_ready),
            _ => Ok(()),
        }
    }

    pub(crate) fn dial(&self, case: &Case) -> Result<Box<dyn Leg>> {
        let language = case.language().unwrap_or_default();
        let no_bot = || Error::rig(format!("no demo bot speaks {language}"));
        match self.route(case)? {
            Route::Line(dialer) => dialer.dial(),
            Route::Text(_) => Err(Error::input("this needs audio, and the target takes text")),
            Route::Demo(bots) => bots.get(&language).ok_or_else(no_bot)?.dialer(&Role::default())?.dial(),
            Route::ByLanguage(dialers) => dialers.get(&language).ok_or_else(no_bot)?.dial(),
        }
    }
}

impl Route {
    /// What a bot can tell this way, and what of its dialogue it is known to tell.
    fn observables(&self, has_telemetry_beside: bool) -> (Vec<Observable>, &[Observable]) {
        match self {
            Self::Line(dialer) if !has_telemetry_beside => (dialer.shows().into(), &[]),
            Self::Line(_) | Self::ByLanguage(_) => (Observable::VARIANTS.into(), &[]),
            Self::Text(line) => {
                let carried = if has_telemetry_beside { Observable::DIALOGUE.into() } else { line.carries() };
                ([vec![Observable::Stages], carried].concat(), line.declared())
            }
            Self::Demo(_) => (Observable::VARIANTS.into(), &Observable::DIALOGUE),
        }
    }

    fn to(target: &Target) -> Result<Self> {
        Ok(match target.address.kind() {
            Kind::Command => Self::Text(Box::new(command_line::open(target)?)),
            Kind::Http => Self::Text(Box::new(line::http::open(target.address.clone())?)),
            _ => Self::Line(line::dialer(target.address.clone())?),
        })
    }
}
