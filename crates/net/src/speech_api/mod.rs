//! A team's recogniser or synthesiser alone, behind OpenAI's audio API or Wyoming.

mod openai;
mod wyoming;

use std::time::Duration;

use audio::Clip;
use base::Result;
use format::target::Address;
use language::Language;
use openai::OpenAi;
use wyoming::Wyoming;

const TIMEOUT: Duration = Duration::from_secs(120);
/// In bytes. Enough for minutes of audio.
const LONGEST_ANSWER: u64 = 64 << 20;

pub struct SpeechApi {
    service: Service,
    /// Safe to show.
    pub name: String,
}

enum Service {
    OpenAi(OpenAi),
    Wyoming(Wyoming),
}

impl SpeechApi {
    pub fn recogniser(typed: &str) -> Result<Self> {
        Self::open(typed, "transcriptions", "whisper-1")
    }

    pub fn synthesiser(typed: &str) -> Result<Self> {
        Self::open(typed, "speech", "tts-1")
    }

    fn open(typed: &str, endpoint: &str, usual_model: &str) -> Result<Self> {
        let address = Address::parse(typed)?;
        Ok(if address.url.scheme() == "wyoming" {
            let service = Wyoming::open(address)?;
            Self { name: service.name.clone(), service: Service::Wyoming(service) }
        } else {
            let service = OpenAi::open(address, endpoint, usual_model)?;
            Self { name: service.name.clone(), service: Service::OpenAi(service) }
        })
    }

    pub fn transcribe(&self, clip: &Clip, language: Language) -> Result<String> {
        match &self.service {
            Service::OpenAi(service) => service.transcribe(clip, language),
            Service::Wyoming(service) => service.transcribe(clip, language),
        }
    }

    /// The bytes of an audio file.
    pub fn speak(&self, text: &str) -> Result<Vec<u8>> {
        match &self.service {
            Service::OpenAi(service) => service.speak(text),
            Service::Wyoming(service) => service.speak(text),
        }
    }
}
