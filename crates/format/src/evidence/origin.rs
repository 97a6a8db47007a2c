//! Whose voice a call was made with. Synthesised anger is milder than a person's, so a result must say which it had.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::case::{Case, FollowUp, Utterance};
use crate::corpus::Origin;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallerOrigin {
    Human,
    /// Some utterances were a person's, and some were not known to be.
    Mixed,
    Synthesised,
    /// No manifest gives a clip's origin, and none is known to be a person's.
    Unknown,
}

impl CallerOrigin {
    /// `played` has the standing answers of each turn that was played. `None` if the caller never spoke.
    pub fn of(case: &Case, clips: &BTreeMap<PathBuf, Origin>, played: &[&[String]]) -> Option<Self> {
        let turns = case.turns.iter().take(played.len());
        let turns = turns.flat_map(|turn| [turn.utterance(), turn.then.as_ref().and_then(FollowUp::utterance)]);
        let was_given = |words: &String| played.iter().any(|answers| answers.contains(words));
        let answers = case.standing_answers.iter().filter(|answer| was_given(&answer.user));
        let answers = answers.map(|answer| Utterance::of(Some(&answer.user), answer.audio.as_deref()));
        let origin = |utterance| match utterance {
            Utterance::Synthesised(_) => Self::Synthesised,
            Utterance::Recorded(clip) => match clips.get(clip) {
                Some(Origin::Human) => Self::Human,
                Some(Origin::Synthesised) => Self::Synthesised,
                None => Self::Unknown,
            },
        };
        turns.chain(answers).flatten().map(origin).reduce(Self::with)
    }

    fn with(self, other: Self) -> Self {
        if self != other && self.min(other) <= Self::Mixed { Self::Mixed } else { self.max(other) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::evidence::CallerOrigin::{Human, Mixed, Synthesised, Unknown};

    #[test]
    fn only_a_manifest_makes_a_clip_human() {
        let clips = [("person.wav".into(), Origin::Human), ("made.wav".into(), Origin::Synthesised)].into();
        let [person, made, stray] = ["person.wav", "made.wav", "stray.wav"].map(|name| json!({ "audio": name }));
        let (text, keys) = (json!({ "user": "Hello" }), json!({ "keys": "1" }));
        let origin = |turns: &[&Value], played| {
            let case = serde_json::from_value(json!({ "id": "case", "turns": turns })).unwrap();
            CallerOrigin::of(&case, &clips, &vec![&[][..]; played])
        };
        assert_eq!(origin(&[&text, &made], 2), Some(Synthesised));
        assert_eq!(origin(&[&person, &keys], 2), Some(Human));
        assert_eq!(origin(&[&made, &stray], 2), Some(Unknown));
        assert_eq!(origin(&[&stray, &person, &text], 3), Some(Mixed));
        assert_eq!([origin(&[&text, &person], 1), origin(&[&keys], 1)], [Some(Synthesised), None]);
    }
}
