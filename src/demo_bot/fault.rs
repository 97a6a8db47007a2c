//! Faults that can be switched on, each of which spoils one thing.

use std::str::FromStr;

use clap::ValueEnum;

use crate::error::{Error, Result};
use crate::protocol::telemetry::Stage;
use crate::time::Millis;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    Delay(Stage, Millis),
    FlatVoice,
    BadMic,
    RedLine,
    Forget,
    Silence,
}

const NAMED: [(&str, Fault); 5] = [
    ("flat-voice", Fault::FlatVoice),
    ("bad-mic", Fault::BadMic),
    ("red-line", Fault::RedLine),
    ("forget", Fault::Forget),
    ("silence", Fault::Silence),
];

const LONGEST_DELAY_MS: u32 = 60_000;

impl FromStr for Fault {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(delay) = text.strip_prefix("delay=") {
            let parsed = delay.split_once(':').and_then(|(stage, length)| {
                let length = length.parse().ok().filter(|&length: &u32| length <= LONGEST_DELAY_MS)?;
                Some(Self::Delay(Stage::from_str(stage, true).ok()?, Millis(length.into())))
            });
            return parsed.ok_or_else(|| {
                Error::input(format!(
                    "a delay is written like delay=asr:1500, with the stage mic, asr, nlu, policy or tts, \
                     and up to {LONGEST_DELAY_MS} milliseconds"
                ))
            });
        }
        NAMED.into_iter().find(|(name, _)| *name == text).map(|(_, fault)| fault).ok_or_else(|| {
            let names = NAMED.map(|(name, _)| name).join(", ");
            Error::input(format!("no fault is called {text:?}; the faults are delay=STAGE:MS, {names}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faults_are_read_or_refused_with_the_choices() {
        assert_eq!("delay=nlu:250".parse(), Ok(Fault::Delay(Stage::Nlu, Millis(250.0))));
        assert_eq!("bad-mic".parse(), Ok(Fault::BadMic));
        for text in
            ["", "delay", "delay=asr", "delay=llm:5", "delay=asr:-1", "delay=asr:NaN", "delay=asr:99999999", "flat"]
        {
            assert!(text.parse::<Fault>().unwrap_err().to_string().contains("delay="), "{text}");
        }
    }
}
