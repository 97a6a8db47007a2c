//! A promoted case's audio, on its way into a folder beside the case.

use std::path::{Path, PathBuf};

use audio::Clip;
use base::{Error, Result};
use format::case::Case;

use super::Exchange;

/// Where a sound belongs in a case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Turn(usize),
    FollowUp(usize),
    Answer(usize),
    BadReply,
}

pub(crate) struct Sound {
    pub(crate) place: Place,
    pub(crate) clip: Clip,
    /// If not, it is only kept to be listened to.
    pub(crate) is_played: bool,
}

pub(crate) struct Sounds(pub Vec<Sound>);

impl Place {
    /// The words and the file of what the caller says there.
    pub(crate) fn in_case(self, case: &mut Case) -> Option<(Option<&mut String>, &mut Option<PathBuf>)> {
        match self {
            Self::Turn(index) => case.turns.get_mut(index).map(|turn| (turn.user.as_mut(), &mut turn.audio)),
            Self::FollowUp(index) => case.turns[index].then.as_mut().map(|then| (then.user.as_mut(), &mut then.audio)),
            Self::Answer(index) => {
                case.standing_answers.get_mut(index).map(|answer| (Some(&mut answer.user), &mut answer.audio))
            }
            Self::BadReply => None,
        }
    }

    pub(crate) fn name(self) -> String {
        match self {
            Self::Turn(index) => format!("turn-{}", index + 1),
            Self::FollowUp(index) => format!("turn-{}-then", index + 1),
            Self::Answer(index) => format!("answer-{}", index + 1),
            Self::BadReply => "bad-reply".into(),
        }
    }
}

impl Sounds {
    pub(crate) fn of(case: &mut Case, exchanges: &mut [Exchange]) -> Result<Self> {
        let turns = (0..case.turns.len()).flat_map(|index| [Place::Turn(index), Place::FollowUp(index)]);
        let mut sounds = Vec::new();
        for place in turns.chain((0..case.standing_answers.len()).map(Place::Answer)) {
            let cut = if let Place::Turn(index) = place { exchanges[index].clip.take() } else { None };
            let file = place.in_case(case).and_then(|(_, file)| file.clone());
            let clip = cut.map(Ok).or_else(|| file.map(|file| Clip::read(&file))).transpose()?;
            sounds.extend(clip.map(|clip| Sound { place, clip, is_played: true }));
        }
        let reply = exchanges.last_mut().and_then(|last| last.reply_clip.take());
        sounds.extend(reply.map(|clip| Sound { place: Place::BadReply, clip, is_played: false }));
        // Until it is saved, a turn without words would not be a turn.
        for sound in &sounds {
            if let Some((words, file)) = sound.place.in_case(case) {
                *file = words.is_none().then(|| "unsaved".into());
            }
        }
        Ok(Self(sounds))
    }

    pub(crate) fn save(self, case: &mut Case, folder: &Path, name: &str) -> Result<()> {
        for Sound { place, clip, is_played } in self.0 {
            std::fs::create_dir_all(folder.join(name)).map_err(|cause| Error::cannot_write(folder, cause))?;
            let relative = format!("{name}/{}.wav", place.name());
            clip.write(&folder.join(&relative))?;
            match place.in_case(case).filter(|_| is_played) {
                Some((_, file)) => *file = Some(relative.into()),
                None => case.promoted.iter_mut().for_each(|promoted| promoted.listen.push(relative.clone())),
            }
        }
        Ok(())
    }
}
