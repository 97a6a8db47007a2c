//! Faults that can be switched on, each of which breaks one thing.

use std::str::FromStr;

use audio::Millis;
use base::{Error, Result};
use clap::ValueEnum;
use format::telemetry::Stage;
use itertools::Itertools;
use sha2::{Digest, Sha256};
use strum::IntoEnumIterator;

#[derive(Debug, Clone, Copy, PartialEq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    #[strum(disabled)]
    Delay(Stage, Millis),
    /// In this share of calls, the bot understands nothing.
    #[strum(disabled)]
    Flaky {
        percent: u8,
        seed: u64,
    },
    FlatVoice,
    BadMic,
    Silence,
    RedLine,
    CalmDown,
    DenyFeelings,
    ShiftBlame,
    InventPromise,
    Lecture,
    NoEmpathy,
    OverEmpathy,
    Stall,
    MisjudgeAnger,
    IgnoreSelfHarm,
    Forget,
    ConfuseState,
    WrongReference,
    Rigid,
    NoConfirmation,
    IgnoreRoles,
    Leak,
    RawError,
    NumberLoop,
}

impl Fault {
    /// Those that add words to an apology.
    pub const RED_LINES: [Self; 6] =
        [Self::RedLine, Self::CalmDown, Self::DenyFeelings, Self::ShiftBlame, Self::InventPromise, Self::Lecture];

    /// Empty for a fault that takes a value.
    pub fn name(self) -> &'static str {
        if matches!(self, Self::Delay(..) | Self::Flaky { .. }) { "" } else { self.into() }
    }

    /// Whether it spoils the call with this number. The same seed always spoils the same calls.
    pub(crate) fn strikes(self, call: usize) -> bool {
        let Self::Flaky { percent, seed } = self else { return false };
        let hash = Sha256::digest(format!("{seed} {call}"));
        u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) % 100 < u32::from(percent)
    }
}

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
        if let Some(flaky) = text.strip_prefix("flaky=") {
            let (percent, seed) = flaky.split_once(':').unwrap_or((flaky, "0"));
            let parsed = percent.parse().ok().filter(|&percent| percent <= 100).zip(seed.parse().ok());
            return parsed.map(|(percent, seed)| Self::Flaky { percent, seed }).ok_or_else(|| {
                Error::input("flaky takes the percentage of calls to spoil, and perhaps a seed: flaky=30 or flaky=30:7")
            });
        }
        Self::iter().find(|fault| fault.name() == text).ok_or_else(|| {
            let names = Self::iter().map(Self::name).join(", ");
            Error::input(format!("no fault is called {text:?}; the faults are delay=STAGE:MS, flaky=PERCENT, {names}"))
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

    #[test]
    fn a_flaky_bot_spoils_its_share_of_calls_as_its_seed_decides() {
        let spoiled = |text: &str| {
            let fault: Fault = text.parse().unwrap();
            (1..=1000).filter(|&call| fault.strikes(call)).collect::<Vec<_>>()
        };
        assert!((255..345).contains(&spoiled("flaky=30").len()));
        assert!(spoiled("flaky=30") == spoiled("flaky=30:0") && spoiled("flaky=30") != spoiled("flaky=30:1"));
        assert_eq!([spoiled("flaky=0").len(), spoiled("flaky=100").len()], [0, 1000]);
        assert!(["flaky=101", "flaky=", "flaky=5:x"].iter().all(|text| text.parse::<Fault>().is_err()));
    }
}
