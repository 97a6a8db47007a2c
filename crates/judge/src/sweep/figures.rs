//! Rates with intervals, in which a clip or a case is the independent unit and a word is not.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use clap::ValueEnum;
use language::Language;

use super::{Confusion, Counts, Estimate, Facet, Figures, Group, Item, Measure, Trial};
use crate::stats::{clustered_rate, wilson};

const MOST_CONFUSIONS: usize = 50;

impl Estimate {
    /// From each unit's count and what it is out of.
    pub fn of(units: &[(usize, usize)]) -> Option<Self> {
        let (count, of) = units.iter().fold((0, 0), |sum, unit| (sum.0 + unit.0, sum.1 + unit.1));
        let (value, unseen) = (count as f64 / of.max(1) as f64, wilson(0, units.len()).filter(|_| of > 0)?.high);
        // A few clips that are all alike show no spread, yet this share of all clips could be wholly unlike them.
        let (mut low, mut high) = (value * (1.0 - unseen), value + (1.0 - value).max(0.0) * unseen);
        let is_share = units.iter().all(|unit| unit.1 == 1 && unit.0 <= 1);
        if let Some(spread) = if is_share { wilson(count, of) } else { clustered_rate(units) } {
            (low, high) = (low.min(spread.low), high.max(spread.high));
        }
        Some(Self { value, low, high, count, of, units: units.len() })
    }

    /// With more as worse.
    pub fn failures(self, measure: Measure) -> Self {
        match measure {
            Measure::TaskSuccess => {
                let count = self.of - self.count;
                Self { value: count as f64 / self.of as f64, low: 1.0 - self.high, high: 1.0 - self.low, count, ..self }
            }
            _ => self,
        }
    }
}

impl Figures {
    pub fn of(trials: &[&Trial]) -> Self {
        let items = by_item(trials);
        let measures: BTreeSet<Measure> = items.values().flat_map(Counts::keys).copied().collect();
        let estimate = |measure| {
            let units: Vec<_> = items.values().filter_map(|counts| counts.get(&measure).copied()).collect();
            Some((measure, Estimate::of(&units)?))
        };
        Self {
            unmeasured: trials.iter().filter(|trial| trial.fault.is_some()).count(),
            rates: measures.into_iter().filter_map(estimate).collect(),
        }
    }
}

/// One item's trials under several conditions are one unit.
pub(super) fn by_item<'a>(trials: &[&'a Trial]) -> BTreeMap<&'a str, Counts> {
    let mut items: BTreeMap<&str, Counts> = BTreeMap::new();
    for trial in trials {
        for (&measure, (count, of)) in &trial.counts {
            let total = items.entry(&trial.item).or_default().entry(measure).or_default();
            *total = (total.0 + count, total.1 + of);
        }
    }
    items
}

impl Facet {
    fn of(self, item: &Item) -> String {
        let label = match self {
            Self::Emotion => item.emotion.clone(),
            Self::Anger => item.anger.map(|anger| anger.to_string()),
            Self::Origin => item.origin.map(|origin| origin.to_string()),
            Self::Accent => item.accent.clone(),
            Self::Language => Some(item.language.to_string()),
            Self::Speaker => item.speaker.clone(),
        };
        label.unwrap_or_else(|| "unlabelled".into())
    }
}

impl Group {
    pub fn all(items: &[Item], trials: &[&Trial]) -> Vec<Self> {
        let mut groups = Vec::new();
        for &by in Facet::value_variants() {
            let names: HashMap<&String, String> = items.iter().map(|item| (&item.name, by.of(item))).collect();
            let mut members: BTreeMap<&String, Vec<&Trial>> = names.values().map(|name| (name, Vec::new())).collect();
            trials.iter().for_each(|trial| members.entry(&names[&trial.item]).or_default().push(trial));
            if members.len() > 1 {
                for (name, trials) in members {
                    groups.push(Self { by, name: name.clone(), figures: Figures::of(&trials) });
                }
            }
        }
        groups
    }
}

impl Confusion {
    pub fn commonest(trials: &[&Trial]) -> Vec<Self> {
        let mut all: BTreeMap<[Vec<String>; 2], Self> = BTreeMap::new();
        for slip in trials.iter().flat_map(|trial| &trial.slips) {
            let key =
                [&slip.said, &slip.heard].map(|side| language::normalize(side, Language::ENGLISH.for_text(&slip.said)));
            let (said, heard, importance) =
                (slip.said.to_lowercase(), slip.heard.to_lowercase(), slip.importance.clone());
            all.entry(key).or_insert(Self { said, heard, count: 0, importance }).count += 1;
        }
        let mut all: Vec<Self> = all.into_values().collect();
        all.sort_by_key(|confusion| (std::cmp::Reverse(confusion.count), confusion.importance.is_empty()));
        all.truncate(MOST_CONFUSIONS);
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_covers_the_truth_however_the_errors_bunch() {
        let mut random = fastrand::Rng::with_seed(0x2545_F491_4F6C_DD1D);
        // The chance that a clip is lost whole, and that a word of another clip is wrong.
        for (clips, lost, slip) in [(8, 0.1, 0.0), (24, 0.04, 0.02), (24, 0.5, 0.1), (60, 0.0, 0.2), (200, 0.02, 0.01)]
        {
            let (truth, mut covered, mut width) = (lost + (1.0 - lost) * slip, 0, 0.0);
            for _ in 0..300 {
                let mut clip = || {
                    let (words, is_lost) = (random.usize(4..12), random.f64() < lost);
                    ((0..words).filter(|_| is_lost || random.f64() < slip).count(), words)
                };
                let found = Estimate::of(&(0..clips).map(|_| clip()).collect::<Vec<_>>()).unwrap();
                covered += usize::from((found.low..=found.high).contains(&truth));
                width += (found.high - found.low) / 300.0;
            }
            assert!(covered >= 277 && width < 2.0 / f64::from(clips).sqrt(), "{clips} clips: {covered}, {width}");
        }
    }

    #[test]
    fn longer_clips_and_more_conditions_add_no_certainty() {
        let counts = Counts::from([(Measure::ErrorRate, (0, 500))]);
        let trial = |item: usize| Trial { item: item.to_string(), counts: counts.clone(), ..Trial::default() };
        let trials: Vec<Trial> = (0..100).map(|index| trial(index % 5)).collect();
        let found = Figures::of(&trials.iter().collect::<Vec<_>>()).rates[&Measure::ErrorRate];
        assert!(found.units == 5 && found.high > 0.4, "{found:?}");
        assert_eq!([Estimate::of(&[]), Estimate::of(&[(2, 0)])], [None, None]);
        let looping = Estimate::of(&[(40, 5), (0, 5), (1, 5)]).unwrap();
        assert!(looping.low < 0.1 && looping.high > looping.value && looping.value > 2.0, "{looping:?}");
    }
}
