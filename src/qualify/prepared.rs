//! A plan with everything read and checked, so that nothing in it can stop a night's run halfway.

use std::path::Path;

use audio::{Decibels, Millis};
use base::{Error, Result};
use format::qualification::{Cell, Noise, NoiseKind, Outline, Plan, WatchPlan};
use format::target::{self, WakeSign};
use itertools::{Itertools, iproduct};
use judge::Fingerprint;

use super::programme::Programme;
use super::station::Station;
use super::utterances::Utterances;

pub(crate) struct Prepared {
    pub(super) plan: Plan,
    /// One for each position.
    pub(super) stations: Vec<Station>,
    pub(super) utterances: Utterances,
    pub(super) programme: Option<Programme>,
    pub(crate) outline: Outline,
}

/// Where a cell lies in the plan.
pub(super) struct Place<'a> {
    pub(super) position: usize,
    pub(super) noise: &'a Noise,
    pub(super) level: Decibels,
}

impl Prepared {
    /// `target` stands in for the plan's own.
    pub(crate) fn read(
        path: &Path,
        target: Option<&str>,
        config: Option<&Path>,
        on_file: impl Fn(&Path),
    ) -> Result<Self> {
        let plan = Plan::read(path)?;
        let mut stations = Vec::new();
        for position in &plan.positions {
            let name = position.target.as_deref().or(target).or(plan.target.as_deref());
            let name = name.ok_or_else(|| Error::bad_file(path, "it names no `target`; add one, or use --target"))?;
            stations.push(Station::open(target::resolve(name, config)?)?);
        }
        let (first, sign) = (&stations[0], stations[0].wake.shown_by);
        let problems = [
            (
                stations.iter().any(|it| (it.wake.shown_by, &it.wake.word) != (sign, &first.wake.word)),
                "the targets of its positions must agree in `wake.word` and `wake.shown_by`",
            ),
            (
                sign == WakeSign::Reply && plan.noises.iter().any(|noise| noise.kind == NoiseKind::Playback),
                "a reply cannot be told from the device's own playback; set the target's `wake.shown_by` to \"chime\" \
                 or \"command\"",
            ),
        ];
        if let Some((_, problem)) = problems.into_iter().find(|(applies, _)| *applies) {
            return Err(Error::bad_file(path, problem));
        }
        let utterances = Utterances::read(&plan, first)?;
        for station in &stations {
            utterances.check_level(station, loudest(&plan))?;
            plan.noises.iter().try_for_each(|noise| station.card_with(noise, plan.weighting)?.devices().map(drop))?;
        }
        let programme = plan.false_wakes.as_ref().map(|it| Programme::measure(it, plan.weighting, first, on_file));
        let programme = programme.transpose()?;
        let outline = outline(path, &plan, &stations, &utterances, programme.as_ref())?;
        Ok(Self { plan, stations, utterances, programme, outline })
    }
}

pub(super) fn loudest(plan: &Plan) -> Decibels {
    Decibels(plan.levels.iter().map(|level| level.0).fold(f32::MIN, f32::max))
}

/// In the order of the cells. A position is the slowest to change, and a level the quickest.
pub(super) fn places(plan: &Plan) -> impl Iterator<Item = Place<'_>> {
    iproduct!(0..plan.positions.len(), &plan.noises, &plan.levels).map(|(position, noise, &level)| Place {
        position,
        noise,
        level,
    })
}

fn outline(
    path: &Path,
    plan: &Plan,
    stations: &[Station],
    utterances: &Utterances,
    programme: Option<&Programme>,
) -> Result<Outline> {
    let (lines, station) = (utterances.lines(plan), &stations[0]);
    let cell = |Place { position, noise, level }| Cell {
        position: plan.positions[position].name.clone(),
        level,
        noise: noise.name(),
        limits: noise.limits,
        trials: lines.len(),
    };
    let watch = |(it, programme): (&format::qualification::FalseWakes, &Programme)| WatchPlan {
        level: it.level,
        length: programme.length,
        max_per_day: it.max_per_day,
    };
    let false_wakes = plan.false_wakes.as_ref().zip(programme).map(watch);
    let sum = |path: &Path| base::checksum::of_file(path).map_err(|cause| Error::bad_file(path, cause));
    let noises: Vec<String> = plan.noises.iter().filter_map(|noise| noise.audio.as_deref()).map(sum).try_collect()?;
    let conditions =
        places(plan).map(|it| (&plan.positions[it.position].name, it.noise.kind, it.noise.level, it.level));
    let pauses: Vec<Millis> = lines.iter().map(|line| line.pause.unwrap_or(station.wake.gap)).collect();
    let material = (
        (conditions.collect_vec(), plan.weighting, plan.listen, station.wake.shown_by, pauses),
        (utterances.digests()?, noises, false_wakes.map(|it| it.level)),
    );
    Ok(Outline {
        name: plan.name.clone().unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into()),
        source: plan.source.clone(),
        firmware: station.target.settings.bot_version.clone(),
        sign: station.wake.shown_by,
        weighting: plan.weighting,
        decide_by: plan.decide_by,
        material: Fingerprint::digest(&material),
        programme: programme.into_iter().flat_map(Programme::digests).collect(),
        targets: stations.iter().map(|it| (it.target.name.clone(), it.target.settings.bot_version.clone())).collect(),
        cells: places(plan).map(cell).collect(),
        false_wakes,
    })
}
