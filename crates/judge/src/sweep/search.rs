//! Finds by bisection where a measure's failures first pass a limit. It never goes past the harshest level asked for.

use super::{Axis, BreakingPoint, Curve, Estimate, Measure, Point};

/// Noise this far down stands for none.
const MILDEST_SNR: f64 = 40.0;

/// One measure along one direction of a curve.
pub struct Search {
    axis: Axis,
    measure: Measure,
    limit: f64,
    /// Whether higher levels are the harsher ones.
    rises: bool,
    clean: Estimate,
    /// From mild to harsh, with their failures.
    points: Vec<(f64, Estimate)>,
    tried: Vec<f64>,
}

impl Axis {
    /// The level that changes nothing, and the step at which a search ends. `None` where there are no levels.
    pub fn scale(self) -> Option<(f64, f64)> {
        match self {
            Self::Snr => Some((f64::INFINITY, 1.0)),
            Self::Reverberation => Some((0.0, 0.1)),
            Self::Gain | Self::Clipping | Self::Loss => Some((0.0, 2.0)),
            Self::Speed => Some((1.0, 0.05)),
            Self::Pitch => Some((0.0, 1.0)),
            Self::Room | Self::Codec => None,
        }
    }
}

impl Search {
    /// One for each measure that matters and each direction in which the curve leaves the clean condition.
    pub fn all(clean: &Point, curve: &Curve, limit: f64) -> Vec<Self> {
        let Some((neutral, _)) = curve.axis.scale() else { return Vec::new() };
        let (rates, mut searches) = (&clean.figures.rates, Vec::new());
        let size = |measure| rates.get(&measure).map(|rate| rate.of);
        let keywords =
            (size(Measure::KeywordErrors) != size(Measure::IdentifierErrors)).then_some(Measure::KeywordErrors);
        let measures =
            [Some(Measure::ErrorRate), keywords, Some(Measure::IdentifierErrors), Some(Measure::TaskSuccess)];
        for (measure, rises) in measures.into_iter().flatten().flat_map(|measure| [(measure, false), (measure, true)]) {
            // Where requests failed, the clips that are left may be the easy ones.
            let failures = |point: &Point| {
                let rate =
                    point.figures.rates.get(&measure).filter(|_| point.figures.unmeasured <= clean.figures.unmeasured);
                rate.map(|rate| rate.failures(measure))
            };
            let side = curve.points.iter().filter_map(|point| Some((point.level?, failures(point)?)));
            let mut points: Vec<_> =
                side.filter(|(level, _)| *level != neutral && (*level > neutral) == rises).collect();
            points.sort_by(|a, b| if rises { a.0.total_cmp(&b.0) } else { b.0.total_cmp(&a.0) });
            if let Some(clean) = failures(clean).filter(|_| !points.is_empty()) {
                let tried = curve.points.iter().filter_map(|point| point.level).collect();
                searches.push(Self { axis: curve.axis, measure, limit, rises, clean, points, tried });
            }
        }
        searches
    }

    /// `None` once the breaking point is found, or there is none to find.
    pub fn next_level(&self) -> Option<f64> {
        let ((neutral, step), (holds, fails)) = (self.axis.scale()?, self.bracket());
        let (holds, fails) = (holds.unwrap_or(neutral), fails.filter(|_| self.clean.value <= self.limit)?);
        if holds.is_infinite() && fails >= MILDEST_SNR - step {
            return Some(MILDEST_SNR).filter(|level| *level > fails && !self.tried.contains(level));
        }
        let holds = if holds.is_infinite() { MILDEST_SNR } else { holds };
        let middle = (((holds + fails) / 2.0 / step).round() * step * 100.0).round() / 100.0;
        let is_open = (holds - fails).abs() > step * 1.001 && holds.min(fails) < middle && middle < holds.max(fails);
        Some(middle).filter(|level| is_open && !self.tried.contains(level))
    }

    /// The last level before the first that fails, and that one.
    fn bracket(&self) -> (Option<f64>, Option<f64>) {
        let held = self.points.iter().take_while(|(_, failures)| failures.value <= self.limit).count();
        (self.points[..held].last().map(|point| point.0), self.points.get(held).map(|point| point.0))
    }

    pub fn result(&self) -> BreakingPoint {
        let is_sound = self.clean.value <= self.limit;
        let (holds_at, fails_at) = if is_sound {
            self.bracket()
        } else {
            (None, self.axis.scale().map(|it| it.0).filter(|it| it.is_finite()))
        };
        let (subject, ending) = match self.measure {
            Measure::IdentifierErrors => ("order numbers", ""),
            Measure::ErrorRate => ("recognition", "s"),
            Measure::TaskSuccess => ("tasks", ""),
            _ => ("keywords", ""),
        };
        let label = |level| self.axis.label(level);
        let (beyond, as_far) = if self.rises { ("above", "up to") } else { ("below", "down to") };
        let finding = match (holds_at, fails_at) {
            _ if !is_sound => format!("{subject} fail{ending} even in the clean condition"),
            (Some(holds), Some(_)) => format!("{subject} fail{ending} {beyond} {}", label(holds)),
            (None, Some(fails)) => format!("{subject} fail{ending} at {} already", label(fails)),
            (holds, None) => format!("{subject} hold{ending} {as_far} {}", label(holds.unwrap_or_default())),
        };
        let surely_held = self.points.iter().take_while(|(_, failures)| is_sound && failures.high <= self.limit);
        BreakingPoint {
            measure: self.measure,
            limit: self.limit,
            holds_at,
            fails_at,
            surely_holds_at: surely_held.last().map(|point| point.0),
            surely_fails_at: self.points.iter().find(|(_, failures)| failures.low > self.limit).map(|point| point.0),
            finding,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sweep::Figures;

    /// Gives the findings, and how many levels the search added.
    fn searched(axis: Axis, levels: &[f64], fails: impl Fn(f64) -> bool) -> (Vec<String>, usize) {
        let point = |level: f64| {
            let estimate = Estimate::of(&[(usize::from(fails(level)), 1); 30]).unwrap();
            let rates = [(Measure::KeywordErrors, estimate), (Measure::IdentifierErrors, estimate)].into();
            Point { level: Some(level), figures: Figures { unmeasured: 0, rates }, ..Point::default() }
        };
        let (clean, points) = (point(axis.scale().unwrap().0), levels.iter().map(|&level| point(level)).collect());
        let mut curve = Curve { name: String::new(), axis, points, breaking_points: Vec::new() };
        while let Some(level) = Search::all(&clean, &curve, 0.2).iter().find_map(Search::next_level) {
            curve.points.push(point(level));
        }
        let findings = Search::all(&clean, &curve, 0.2).iter().map(|it| it.result().finding).collect();
        (findings, curve.points.len() - levels.len())
    }

    #[test]
    fn the_search_ends_on_the_true_level_in_few_steps() {
        for (edge, levels) in (-4..=40).flat_map(|edge| [(edge, &[20.0, 10.0, -5.0][..]), (edge, &[-5.0])]) {
            let (findings, added) = searched(Axis::Snr, levels, |snr| snr < f64::from(edge));
            assert!(findings == [format!("order numbers fail below {edge} dB")] && added <= 7, "{findings:?}, {added}");
        }
        let (findings, _) = searched(Axis::Speed, &[0.5, 2.0], |speed| !(0.69..1.36).contains(&speed));
        assert_eq!(findings, ["order numbers fail below 0.7×", "order numbers fail above 1.35×"]);
    }

    #[test]
    fn no_breaking_point_is_made_up_where_there_is_none() {
        assert_eq!(searched(Axis::Snr, &[10.0, 0.0], |_| false), (vec!["order numbers hold down to 0 dB".into()], 0));
        assert_eq!(
            searched(Axis::Loss, &[10.0], |_| true),
            (vec!["order numbers fail even in the clean condition".into()], 0)
        );
        assert_eq!(searched(Axis::Snr, &[10.0], f64::is_finite).0, ["order numbers fail at 40 dB already"]);
    }
}
