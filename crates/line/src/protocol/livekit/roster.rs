//! Which participant of a room is the bot, and which of its tracks is its voice.

use super::signal::{MICROPHONE, Participant, Subscription, Track};

const AGENT: i32 = 4;
const DISCONNECTED: i32 = 3;
/// The names that LiveKit Agents gives its tracks.
const SESSION_TRACK: &str = "roomio_audio";
const BACKGROUND_TRACK: &str = "background_audio";
const SESSION_STATE: &str = "lk.agent.state";

pub(crate) struct Bot {
    identity: String,
    pub(crate) voice: String,
    microphones: Vec<String>,
    /// A session has its track before it listens.
    pub(crate) is_starting: bool,
    pub(crate) has_left: bool,
}

pub(crate) struct Roster {
    pub(crate) caller: String,
    pub(crate) bot: Option<Bot>,
}

fn microphones(participant: &Participant) -> impl Iterator<Item = &Track> {
    participant.tracks.iter().filter(|track| track.source == MICROPHONE && track.name != BACKGROUND_TRACK)
}

impl Roster {
    /// Gives the changes that leave the rig subscribed to the bot's voice alone.
    pub(crate) fn meet(&mut self, mut others: Vec<Participant>) -> Vec<Subscription> {
        others
            .retain(|it| it.identity != self.caller && self.bot.as_ref().is_none_or(|bot| bot.identity == it.identity));
        if let Some(bot) = &mut self.bot {
            bot.has_left |= others.iter().any(|other| other.state == DISCONNECTED);
        }
        others.retain(|other| other.state != DISCONNECTED);
        others.sort_by_key(|other| other.kind != AGENT);
        // A new session leaves the old one's track behind, and the server lists them in any order.
        let age =
            |track: &&Track| self.bot.as_ref().map(|bot| (bot.microphones.contains(&track.id), bot.voice != track.id));
        let Some((other, voice)) = others.iter().find_map(|other| Some((other, microphones(other).min_by_key(age)?)))
        else {
            return Vec::new();
        };
        let state = other.attributes.get(SESSION_STATE);
        let former = self.bot.replace(Bot {
            identity: other.identity.clone(),
            voice: voice.id.clone(),
            microphones: microphones(other).map(|track| track.id.clone()).collect(),
            is_starting: voice.name == SESSION_TRACK && state.is_none_or(|state| state == "initializing"),
            has_left: false,
        });
        let change = |track, subscribes| Subscription { tracks: vec![track], subscribes };
        match former.map(|bot| bot.voice) {
            None => vec![change(voice.id.clone(), true)],
            Some(former) if former == voice.id => Vec::new(),
            Some(former) => vec![change(former, false), change(voice.id.clone(), true)],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_voice_is_the_newest_microphone_of_the_bot_until_that_leaves() {
        let mut roster = Roster { caller: "caller".into(), bot: None };
        let mut meet = |identity: &str, state, names: &[&str]| {
            let tracks = names.iter().map(|&name| Track { id: name.into(), name: name.into(), source: MICROPHONE });
            let other =
                Participant { identity: identity.into(), state, tracks: tracks.collect(), ..Default::default() };
            let changes = roster.meet(vec![other]).into_iter();
            let changes = changes.map(|it| format!("{}{}", if it.subscribes { '+' } else { '-' }, it.tracks[0]));
            (changes.collect::<String>(), roster.bot.as_ref().is_some_and(|bot| bot.has_left))
        };
        assert_eq!(meet("caller", 2, &["own"]), ("".into(), false));
        assert_eq!(meet("bot", 2, &[BACKGROUND_TRACK, "a"]), ("+a".into(), false));
        assert_eq!(meet("bot", 2, &["a", "b"]), ("-a+b".into(), false));
        assert_eq!(meet("bot", 2, &["a", "b"]), ("".into(), false));
        assert_eq!(meet("visitor", DISCONNECTED, &["c"]), ("".into(), false));
        assert_eq!(meet("bot", DISCONNECTED, &["b"]), ("".into(), true));
    }
}
