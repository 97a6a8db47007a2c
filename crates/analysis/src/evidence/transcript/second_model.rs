//! The larger model that hears again what would not pass.

use base::{Error, Result};
use language::Language;

use super::Transcriber;

const USUAL: &str = "large-v3-turbo";
const OFF: &str = "off";

impl Transcriber {
    /// A model's name or path, or `off`. `None` leaves the choice to `VOICERIG_SECOND_OPINION`, or the usual model.
    pub fn with_second_opinion(self, choice: Option<String>) -> Self {
        let choice = choice.or_else(|| std::env::var("VOICERIG_SECOND_OPINION").ok().filter(|name| !name.is_empty()));
        Self { second_model: Some(choice.unwrap_or(USUAL.into())).filter(|name| name != OFF), ..self }
    }

    /// Finds a mistake in the second model's name now, without fetching it.
    pub(super) fn check_second_model(&self) -> Result<()> {
        self.second_model.as_deref().map_or(Ok(()), models::check_whisper_name)
    }

    /// Does some work again with the second model, which is fetched now if need be. `None` if there is none, or it
    /// cannot be had, and the first model's words stand.
    pub fn again<T>(&mut self, language: Language, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let Some(model) = self.second_model.clone().filter(|model| model != self.model_for(language)) else {
            return Ok(None);
        };
        match self.load(model) {
            Ok(_) => {}
            Err(error @ Error::Input(_)) => return Err(error),
            Err(error) => {
                eprintln!("warning: going on without a second opinion, which `--second-opinion off` skips: {error}");
                self.second_model = None;
                return Ok(None);
            }
        }
        self.hear_again(true);
        let done = work(self);
        self.hear_again(false);
        done.map(Some)
    }

    /// While this is on, the second model takes the first one's place.
    pub(crate) fn hear_again(&mut self, is_on: bool) {
        self.is_hearing_again = is_on;
    }

    /// The second model, while it has the first one's place.
    pub fn stand_in(&self) -> Option<&str> {
        self.second_model.as_deref().filter(|_| self.is_hearing_again)
    }
}
