//! Plays clips or cases under worsening conditions, to a recogniser or down a line.
//! `docs/guides/asr.md` is the reference.

mod conditions;
mod items;
mod line;
mod recogniser;

use std::collections::HashMap;
use std::path::Path;

use audio::degrade::Degradation;
use base::{Error, Result, files};
pub(crate) use conditions::{Conditions, Options};
use format::corpus::Origin;
pub(crate) use items::{Played, read_items};
use judge::Fingerprint;
use judge::sweep::compare::unlike;
use judge::sweep::{Confusion, Curve, FILE, Figures, Group, Measure, Point, Search, Sweep, Trial};
pub(crate) use line::OverLine;
pub(crate) use recogniser::{Engine, Recogniser};

use crate::store::{RunFolder, read_sweep};

const CLEAN: &str = "clean";
/// Holds each condition's audio.
const CLIPS: &str = "clips";

/// One condition, for every item.
pub(crate) struct Round<'a> {
    pub(crate) condition: &'a str,
    pub(crate) degradation: &'a Degradation,
    pub(crate) seed: u64,
    pub(crate) items: &'a [Played],
    /// The sweep's.
    pub(crate) folder: &'a Path,
}

impl Round<'_> {
    /// Signs and decimal points tell conditions apart, and the digest covers whatever else is dropped.
    fn folder_name(&self) -> String {
        let is_kept = |character: &char| character.is_alphanumeric() || matches!(character, '-' | '.' | ' ');
        let words: String = self.condition.chars().filter(is_kept).take(60).collect();
        format!("{}_{}", words.replace(' ', "_"), &Fingerprint::digest(&self.condition)[..4])
    }
}

/// What a sweep tests.
pub(crate) trait Subject {
    fn name(&self) -> String;

    /// Gives a trial for each item, and the folder of their calls if there were any, relative to the sweep's.
    fn play(&mut self, round: &Round) -> Result<(Vec<Trial>, Option<String>)>;
}

pub(crate) struct Sweeper<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) items: &'a [Played],
    pub(crate) conditions: &'a Conditions,
    pub(crate) seed: u64,
    /// The share of failures past which a measure is broken.
    pub(crate) limit: f64,
    pub(crate) searches: bool,
    pub(crate) resume: bool,
    pub(crate) subject: &'a mut dyn Subject,
}

impl Sweeper<'_> {
    /// Saves after every condition. If one cannot be played, the sweep ends there and says why under `stopped`.
    pub(crate) fn execute(mut self) -> Result<Sweep> {
        let mut sweep = Sweep {
            subject: self.subject.name(),
            seed: self.seed,
            base: self.conditions.base_names.clone(),
            recordings: self.conditions.recordings.clone(),
            synthesised_only: self.items.iter().all(|played| played.item.origin == Some(Origin::Synthesised)),
            items: self.items.iter().map(|played| played.item.clone()).collect(),
            ..Sweep::default()
        };
        let earlier = self.earlier(&sweep)?;
        let outcome = self.play_all(&mut sweep, &earlier);
        match outcome {
            Err(error) if sweep.trials.is_empty() => return Err(error),
            outcome => self.save(&mut sweep, outcome.err().map(|error| error.to_string()), &earlier)?,
        }
        Ok(sweep)
    }

    /// What `--resume` need not play again.
    fn earlier(&self, sweep: &Sweep) -> Result<Sweep> {
        match (self.folder.join(FILE).is_file(), self.resume) {
            (true, true) => {}
            (true, false) => {
                let advice = "it holds a sweep already; name another folder, or finish that sweep with --resume";
                return Err(Error::bad_file(self.folder, advice));
            }
            // A sweep that was cut short in its first condition has only that condition's clips and calls.
            (false, true) if self.folder.join(CLIPS).is_dir() => return Ok(Sweep::default()),
            (false, _) => return RunFolder::check_free(self.folder).map(|()| Sweep::default()),
        }
        let earlier = read_sweep(self.folder)?;
        let mut differences = unlike(&earlier, sweep);
        differences.extend((earlier.subject != sweep.subject).then(|| format!("it tested {}", earlier.subject)));
        differences.extend((earlier.items != sweep.items).then(|| "it played other clips or cases".into()));
        match differences.first() {
            Some(difference) => Err(Error::bad_file(self.folder, format!("that is another sweep: {difference}"))),
            None => Ok(earlier),
        }
    }

    fn play_all(&mut self, sweep: &mut Sweep, earlier: &Sweep) -> Result<()> {
        let conditions = self.conditions;
        sweep.clean = self.point(CLEAN.into(), &conditions.base, sweep, earlier)?;
        sweep.clean.label = CLEAN.into();
        for series in &conditions.series {
            let curve = Curve { name: series.name.clone(), axis: series.axis, points: vec![], breaking_points: vec![] };
            let (index, mut planned) = (sweep.curves.len(), series.steps.iter().cloned());
            sweep.curves.push(curve);
            loop {
                self.save(sweep, Some("it was cut short".into()), earlier)?;
                let searches = Search::all(&sweep.clean, &sweep.curves[index], self.limit);
                let sought = searches.iter().find_map(Search::next_level).filter(|_| self.searches);
                let next = planned.next().map(|step| (step, false));
                let Some((step, searched)) = next.or_else(|| Some((series.at(sought?), true))) else {
                    sweep.curves[index].breaking_points = searches.iter().map(Search::result).collect();
                    break;
                };
                let point = self.point(format!("{} {}", series.name, step.label), &step.degradation, sweep, earlier)?;
                sweep.curves[index].insert(Point { label: step.label, level: step.level, searched, ..point });
            }
        }
        Ok(())
    }

    fn point(
        &mut self,
        condition: String,
        degradation: &Degradation,
        sweep: &mut Sweep,
        earlier: &Sweep,
    ) -> Result<Point> {
        let kept: Vec<Trial> = earlier.trials.iter().filter(|trial| trial.condition == condition).cloned().collect();
        let (trials, run) = if kept.len() == self.items.len() && kept.iter().all(|trial| trial.fault.is_none()) {
            (kept, earlier.points().find(|point| point.condition == condition).and_then(|point| point.run.clone()))
        } else {
            let Self { seed, items, folder, .. } = *self;
            self.subject.play(&Round { condition: &condition, degradation, seed, items, folder })?
        };
        if trials.iter().all(|trial| trial.fault.is_some()) {
            let reason = trials.iter().find_map(|trial| trial.fault.clone()).unwrap_or_default();
            return Err(Error::rig(format!("nothing could be measured under `{condition}`: {reason}")));
        }
        let all: Vec<&Trial> = trials.iter().collect();
        let (figures, groups) = (Figures::of(&all), Group::all(&sweep.items, &all));
        sweep.trials.extend(trials);
        Ok(Point { condition, run, figures, groups, ..Point::default() })
    }

    fn save(&self, sweep: &mut Sweep, stopped: Option<String>, earlier: &Sweep) -> Result<()> {
        let searched: HashMap<&String, bool> = sweep.points().map(|point| (&point.condition, point.searched)).collect();
        let asked_for: Vec<&Trial> =
            sweep.trials.iter().filter(|trial| searched.get(&trial.condition) == Some(&false)).collect();
        (sweep.groups, sweep.confusions) = (Group::all(&sweep.items, &asked_for), Confusion::commonest(&asked_for));
        sweep.black_box = !sweep.clean.figures.rates.contains_key(&Measure::ErrorRate);
        sweep.stopped = stopped;
        // A resumed sweep does not replace its file until it has caught up with it.
        if sweep.stopped.is_some() && sweep.trials.len() < earlier.trials.len() {
            return Ok(());
        }
        std::fs::create_dir_all(self.folder).map_err(|cause| Error::cannot_write(self.folder, cause))?;
        files::write_json(&self.folder.join(FILE), sweep)
    }
}
