//! `voicerig phone`

use std::time::Duration;

use base::Result;

use super::{Exit, output};
use crate::android::{Number, Phone, Stream};

/// Work an Android phone through adb, as a target's hooks do: dial, answer, hang up and set the volume
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// The phone, as `adb devices` names it [default: the only one]
    #[arg(long, global = true, env = "ANDROID_SERIAL")]
    serial: Option<String>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say whether the phone is idle, ringing, dialling, off hook or connected
    #[command(after_help = "Example:\n  voicerig phone status")]
    Status,
    /// Call a number, and wait until it is answered
    #[command(after_help = "Example:\n  voicerig phone dial '+1 202 555 0100'")]
    Dial {
        /// A comma pauses, and what follows it is sent as keys
        #[arg(env = "BOT_NUMBER", hide_env_values = true)]
        number: String,
        /// How long the other end may ring
        #[arg(long, value_name = "MS", default_value_t = 30_000)]
        wait_ms: u64,
    },
    /// Wait until the phone rings, and answer
    #[command(after_help = "Example:\n  voicerig phone answer --wait-ms 20000")]
    Answer {
        /// How long the call may take to come
        #[arg(long, value_name = "MS", default_value_t = 45_000)]
        wait_ms: u64,
    },
    /// End the call, if there is one
    #[command(after_help = "Example:\n  voicerig phone hang-up")]
    HangUp,
    /// Set the volume to the nearest of the phone's steps
    #[command(after_help = "Examples:\n  voicerig phone volume 80\n  voicerig phone volume 50 --stream media")]
    Volume {
        #[arg(value_parser = clap::value_parser!(u8).range(0..=100))]
        percent: u8,
        #[arg(long, default_value = "call")]
        stream: Stream,
    },
}

pub(crate) fn execute(Arguments { action, serial }: Arguments) -> Result<Exit> {
    let phone = Phone { serial: serial.filter(|serial| !serial.is_empty()) };
    match action {
        Action::Status => output::print(phone.state()?),
        Action::Dial { number, wait_ms } => phone.dial(&Number::parse(&number)?, Duration::from_millis(wait_ms))?,
        Action::Answer { wait_ms } => phone.answer(Duration::from_millis(wait_ms))?,
        Action::HangUp => phone.hang_up()?,
        Action::Volume { percent, stream } => {
            let (step, highest) = phone.set_volume(stream, percent)?;
            output::print(format!("step {step} of {highest}"));
        }
    }
    Ok(Exit::Passed)
}
