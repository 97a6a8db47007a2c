//! The expressiveness that best parts what a team accepts from what it rejects.

use itertools::Itertools;
use judge::Share;
use judge::stats::wilson;
use serde::Serialize;

/// Of accepted apologies, and of rejected ones.
pub(super) const FEWEST_OF_EACH: usize = 5;
/// Of each kind, a floor must get this share right.
const LEAST_RIGHT: f64 = 0.75;

/// An apology's figure, and whether the team accepts it.
pub(super) type Rated = (f64, bool);

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(super) struct Floor {
    pub value: u8,
    /// Any floor from `low` to `high` fits as well.
    pub low: u8,
    pub high: u8,
    /// Each apology is tried against a floor fitted without it. Of the accepted ones, those that pass,
    pub passes_accepted: Share,
    /// and of the rejected ones, those that fail.
    pub fails_rejected: Share,
}

impl Floor {
    pub(super) fn fit(rated: &[Rated]) -> Self {
        let held_out = |is_accepted: bool| -> Share {
            let of_kind = rated.iter().enumerate().filter(|(_, apology)| apology.1 == is_accepted);
            let is_right = |(index, apology): (usize, &Rated)| {
                is_right(middle(best_floors(&[&rated[..index], &rated[index + 1..]].concat())), apology)
            };
            of_kind.map(is_right).collect()
        };
        let (low, high) = best_floors(rated);
        Self { value: middle((low, high)), low, high, passes_accepted: held_out(true), fails_rejected: held_out(false) }
    }

    /// Whether it is right often enough to gate on, and more often than chance explains.
    pub(super) fn is_sound(&self) -> bool {
        let [passes, fails] = [self.passes_accepted, self.fails_rejected];
        [passes, fails].iter().all(|share| share.count as f64 >= LEAST_RIGHT * share.of as f64)
            && wilson(passes.count + fails.count, passes.of + fails.of).is_some_and(|interval| interval.low > 0.5)
    }
}

fn is_right(floor: u8, &(figure, is_accepted): &Rated) -> bool {
    (figure >= f64::from(floor)) == is_accepted
}

fn middle((low, high): (u8, u8)) -> u8 {
    low.midpoint(high)
}

/// The widest range of floors that do best. Both kinds weigh the same, or a few rejected apologies would not count.
fn best_floors(rated: &[Rated]) -> (u8, u8) {
    let accepted = rated.iter().filter(|(_, is_accepted)| *is_accepted).count();
    let weight = |apology: &Rated| if apology.1 { rated.len() - accepted } else { accepted };
    let merit = |floor: &u8| -> usize { rated.iter().filter(|apology| is_right(*floor, apology)).map(weight).sum() };
    let best = (1..=100).max_set_by_key(merit).into_iter().map(|floor| (floor, floor));
    let ranges = best.coalesce(|a, b| if a.1 + 1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) });
    ranges.max_by_key(|(low, high)| high - low).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(rejected: &[u8], accepted: &[u8]) -> Vec<Rated> {
        let kind = |figures: &[u8], is_accepted| figures.iter().map(|&it| (it.into(), is_accepted)).collect_vec();
        [kind(rejected, false), kind(accepted, true)].concat()
    }

    #[test]
    fn a_floor_lies_midway_between_the_kinds_and_is_tried_on_what_it_was_not_fitted_to() {
        let floor = Floor::fit(&rated(&[5, 9, 14, 18, 20], &[40, 44, 60, 70, 90]));
        assert_eq!((floor.low, floor.value, floor.high, floor.is_sound()), (21, 30, 40, true));
        // Without the 38, the floor would lie under it.
        let floor = Floor::fit(&rated(&[5, 9, 14, 18, 38], &[40, 44, 60, 70, 90]));
        assert_eq!((floor.value, floor.fails_rejected), (39, Share { count: 4, of: 5 }));
        assert!(!Floor::fit(&rated(&[40, 44, 60, 70, 90], &[5, 9, 14, 18, 20])).is_sound());
    }

    #[test]
    fn ratings_that_have_nothing_to_do_with_the_figure_seldom_give_a_floor() {
        let figures = [4, 11, 23, 30, 42, 55, 61, 74, 83, 95];
        let sound = figures.into_iter().combinations(FEWEST_OF_EACH).map(|rejected| {
            let accepted = figures.into_iter().filter(|figure| !rejected.contains(figure)).collect_vec();
            Floor::fit(&rated(&rejected, &accepted)).is_sound()
        });
        let sound: Share = sound.collect();
        assert!(sound.of == 252 && (1..=12).contains(&sound.count), "{sound:?}");
    }
}
