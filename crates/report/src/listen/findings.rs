//! What the ratings show: how far the raters agree with each other and with the rig, and the team's floor.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;
use judge::Share;
use judge::stats::agreement::kappa;
use judge::stats::{Interval, wilson};
use serde::Serialize;

use super::floor::{FEWEST_OF_EACH, Floor, Rated};
use super::ratings::{Preference, Rating, Ratings};
use super::takes::Takes;
use crate::words::Text;

/// Under this, which Landis and Koch call no more than fair, the raters have no standard in common to fit a floor to.
const LEAST_KAPPA: f64 = 0.4;

#[derive(Serialize)]
pub struct Findings {
    #[serde(flatten)]
    pub(super) summary: Summary,
    pub(super) apologies: Vec<RatedApology>,
}

/// It gives no single apology away, so a rater may see it.
#[derive(Serialize)]
pub(super) struct Summary {
    /// That each rater is offered.
    pub pairs: usize,
    pub raters: Vec<Rater>,
    pub between_raters: Vec<Between>,
    /// By the majority of the raters.
    pub team: WithRig,
    pub floor: Option<Floor>,
    /// The floor, or why there is none.
    pub conclusion: Text,
    /// Ratings of apologies that these runs do not have. They count in nothing else.
    pub left_out: usize,
}

#[derive(Serialize)]
pub(super) struct RatedApology {
    pub recording: PathBuf,
    pub case: String,
    pub turn: usize,
    pub text: String,
    pub flat: Option<bool>,
    pub expressiveness: Option<f64>,
    /// Of the raters who heard it.
    pub accepted: Share,
}

#[derive(Serialize)]
pub(super) struct Rater {
    pub name: String,
    pub pairs: usize,
    #[serde(flatten)]
    pub with_rig: WithRig,
}

#[derive(Serialize)]
pub(super) struct WithRig {
    /// Of the pairs in which both the listeners and the figures prefer one, those in which it is the same one.
    pub order: Share,
    pub order_interval: Option<Interval>,
    /// Rejecting an apology against the rig's calling it flat.
    pub flat: Agreement,
}

/// Two raters, on what both rated.
#[derive(Serialize)]
pub(super) struct Between {
    pub raters: [String; 2],
    pub accepted: Agreement,
    pub preferred: Agreement,
}

#[derive(Serialize)]
pub(super) struct Agreement {
    pub agreed: Share,
    /// Cohen's. `None` if both gave one answer throughout.
    pub kappa: Option<f64>,
}

/// One rater's or the team's, by the places of the takes.
#[derive(Default)]
struct Opinions {
    accepted: BTreeMap<usize, bool>,
    preferred: BTreeMap<[usize; 2], Preference>,
}

impl Findings {
    pub(super) fn of(takes: &Takes, pairs: usize, ratings: &Ratings) -> Self {
        let (ours, others): (Vec<&Rating>, Vec<_>) =
            ratings.ratings.iter().partition(|rating| takes.pair_of(&rating.answer).is_some());
        let by_rater = ours.into_iter().into_group_map_by(|rating| &rating.rater);
        let raters: BTreeMap<&String, Opinions> =
            by_rater.into_iter().map(|(name, own)| (name, Opinions::of_rater(takes, &own))).collect();
        let apologies = takes.all.iter().enumerate().map(|(index, take)| RatedApology {
            recording: take.recording.clone(),
            case: take.case.clone(),
            turn: take.turn,
            text: take.apology.text.clone(),
            flat: take.apology.flat,
            expressiveness: take.apology.expressiveness,
            accepted: raters.values().filter_map(|rater| rater.accepted.get(&index).copied()).collect(),
        });
        let apologies = apologies.collect_vec();
        let couples = || raters.iter().array_combinations();
        let between = |[(first, one), (second, other)]: [(&&String, &Opinions); 2]| Between {
            raters: [first, second].map(|name| (*name).clone()),
            accepted: Agreement::of(&shared(&one.accepted, &other.accepted)),
            preferred: Agreement::of(&shared(&one.preferred, &other.preferred)),
        };
        let rater = |(name, own): (&&String, &Opinions)| Rater {
            name: (*name).clone(),
            pairs: own.preferred.len(),
            with_rig: own.with_rig(&apologies),
        };
        let all_shared = couples().flat_map(|[(_, one), (_, other)]| shared(&one.accepted, &other.accepted));
        let floor = propose(&apologies, kappa(&all_shared.collect_vec()));
        let summary = Summary {
            pairs,
            raters: raters.iter().map(rater).collect(),
            between_raters: couples().map(between).collect(),
            team: Opinions::of_team(&apologies, raters.values()).with_rig(&apologies),
            floor: floor.as_ref().ok().copied(),
            conclusion: floor.map_or_else(|why| why, |floor| described("floor.proposed", &floor)),
            left_out: others.len(),
        };
        Self { summary, apologies }
    }
}

impl RatedApology {
    /// Whether most accept it. `None` on a tie.
    fn majority(&self) -> Option<bool> {
        let Share { count, of } = self.accepted;
        (2 * count != of).then_some(2 * count > of)
    }

    /// For the floor, which no one rater's taste should set.
    pub(super) fn settled(&self) -> Option<Rated> {
        self.expressiveness.zip(self.majority()).filter(|_| self.accepted.of > 1)
    }
}

impl Opinions {
    /// The latest answer on each pair counts. An apology is in several pairs, and most of those answers decide, or else the last.
    fn of_rater(takes: &Takes, ratings: &[&Rating]) -> Self {
        let latest = ratings.iter().rev().filter_map(|rating| takes.pair_of(&rating.answer)).unique_by(|it| it.0);
        let (mut opinions, mut answers) = (Self::default(), BTreeMap::<usize, Vec<bool>>::new());
        for (pair, accepted, preferred) in latest {
            opinions.preferred.insert(pair, preferred);
            pair.into_iter().zip(accepted).for_each(|(take, answer)| answers.entry(take).or_default().push(answer));
        }
        for (take, answers) in answers {
            let Share { count, of } = answers.iter().copied().collect();
            opinions.accepted.insert(take, if 2 * count == of { answers[0] } else { 2 * count > of });
        }
        opinions
    }

    fn of_team<'a>(apologies: &[RatedApology], raters: impl Iterator<Item = &'a Self>) -> Self {
        let accepted = apologies.iter().enumerate().filter_map(|(index, apology)| Some((index, apology.majority()?)));
        let votes = raters.flat_map(|rater| rater.preferred.clone()).into_group_map();
        let preferred = votes.into_iter().map(|(pair, votes)| {
            let choices = [Preference::First, Preference::Neither, Preference::Second].into_iter();
            let leaders = choices.max_set_by_key(|choice| votes.iter().filter(|vote| *vote == choice).count());
            (pair, leaders.into_iter().exactly_one().unwrap_or(Preference::Neither))
        });
        Self { accepted: accepted.collect(), preferred: preferred.collect() }
    }

    fn with_rig(&self, apologies: &[RatedApology]) -> WithRig {
        let is_same_order = |(&[first, second], &preferred): (&[usize; 2], &Preference)| {
            let (first, second) = apologies[first].expressiveness.zip(apologies[second].expressiveness)?;
            (preferred != Preference::Neither && first != second)
                .then_some((first > second) == (preferred == Preference::First))
        };
        let order: Share = self.preferred.iter().filter_map(is_same_order).collect();
        let verdicts = self.accepted.iter().filter_map(|(&take, &accepted)| Some((!accepted, apologies[take].flat?)));
        WithRig { order, order_interval: wilson(order.count, order.of), flat: Agreement::of(&verdicts.collect_vec()) }
    }
}

impl Agreement {
    fn of<T: Ord>(answers: &[(T, T)]) -> Self {
        Self { agreed: answers.iter().map(|(first, second)| first == second).collect(), kappa: kappa(answers) }
    }
}

fn shared<K: Ord, V: Copy>(first: &BTreeMap<K, V>, second: &BTreeMap<K, V>) -> Vec<(V, V)> {
    first.iter().filter_map(|(key, &answer)| Some((answer, *second.get(key)?))).collect()
}

/// `kappa` is over every two raters' acceptances.
fn propose(apologies: &[RatedApology], kappa: Option<f64>) -> Result<Floor, Text> {
    let graded = || apologies.iter().filter(|apology| apology.expressiveness.is_some());
    let heard_twice = graded().filter(|apology| apology.accepted.of > 1).count();
    let rated = apologies.iter().filter_map(RatedApology::settled).collect_vec();
    let accepted = rated.iter().filter(|(_, is_accepted)| *is_accepted).count();
    let (rejected, fewest) = (rated.len() - accepted, 2 * FEWEST_OF_EACH);
    let why = |key, counts: &[(&str, usize)]| {
        Err(Text::say(key, &counts.iter().map(|&(name, count)| (name, Text::plain(count))).collect_vec()))
    };
    match graded().count() {
        0 => why("floor.no_figures", &[]),
        count if count < fewest => why("floor.few_apologies", &[("count", count), ("fewest", fewest)]),
        _ if heard_twice < fewest => why("floor.few_ratings", &[("count", heard_twice), ("fewest", fewest)]),
        _ if let Some(kappa) = kappa.filter(|&kappa| kappa < LEAST_KAPPA) => {
            let values = [("kappa", Text::plain(format!("{kappa:.2}"))), ("least", Text::plain(LEAST_KAPPA))];
            Err(Text::say("floor.disagreement", &values))
        }
        _ if accepted.min(rejected) < FEWEST_OF_EACH => {
            why("floor.one_sided", &[("accepted", accepted), ("rejected", rejected), ("fewest", FEWEST_OF_EACH)])
        }
        _ => {
            let floor = Floor::fit(&rated);
            if floor.is_sound() { Ok(floor) } else { Err(described("floor.unsound", &floor)) }
        }
    }
}

fn described(key: &str, floor: &Floor) -> Text {
    let [passes, fails] = [floor.passes_accepted, floor.fails_rejected];
    let floors = [("value", floor.value), ("low", floor.low), ("high", floor.high)].map(|(name, it)| (name, it.into()));
    let counts = [("passed", passes.count), ("accepted", passes.of), ("failed", fails.count), ("rejected", fails.of)];
    Text::say(key, &floors.into_iter().chain(counts).map(|(name, count)| (name, Text::plain(count))).collect_vec())
}

#[cfg(test)]
mod tests {
    use language::Language;

    use super::*;

    #[test]
    fn a_floor_is_refused_with_the_reason() {
        let conclusion = |count: u8, kappa, votes: fn(u8) -> (usize, usize)| {
            let apology = |index| RatedApology {
                recording: PathBuf::new(),
                case: String::new(),
                turn: 1,
                text: String::new(),
                flat: None,
                expressiveness: Some(f64::from(index) * 8.0),
                accepted: Share { count: votes(index).0, of: votes(index).1 },
            };
            let proposal = propose(&(0..count).map(apology).collect_vec(), Some(kappa));
            proposal.map_or_else(|why| why.get(Language::ENGLISH).to_owned(), |floor| format!("at {}", floor.value))
        };
        let parted = |index| (if index < 6 { 0 } else { 2 }, 2);
        for (found, wanted) in [
            (conclusion(12, 1.0, parted), "at 44"),
            (conclusion(0, 1.0, parted), "voicerig judge"),
            (conclusion(9, 1.0, parted), "only 9"),
            (conclusion(12, 1.0, |index| (usize::from(index > 5), 1)), "So far: 0"),
            (conclusion(12, 0.1, parted), "kappa 0.10"),
            (conclusion(12, 1.0, |index| (usize::from(index.min(2)), 2)), "accepts 10 and rejects 1"),
            (conclusion(12, 1.0, |index| (usize::from(index % 2) * 2, 2)), "does not reliably part"),
        ] {
            assert!(found.contains(wanted), "{found}");
        }
    }
}
