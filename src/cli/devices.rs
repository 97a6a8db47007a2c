//! `voicerig devices`

use base::Result;
use line::card::devices;

use super::{Exit, output};

/// List the sound devices that a `device:` target can name
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  voicerig devices\n  voicerig run cases --target 'device:?output=USB&input=USB' --out run"
)]
pub(crate) struct Arguments {
    /// The audio system, such as pulseaudio or alsa [default: the machine's preferred one]
    #[arg(long)]
    host: Option<String>,
    /// Print one JSON object per device
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let devices = devices::list(arguments.host.as_deref())?;
    if devices.is_empty() {
        output::note("No sound device was found. `--target demo` and network targets need none.");
    }
    let width = devices.iter().map(|device| device.name.chars().count()).max().unwrap_or(0);
    for device in &devices {
        let devices::DeviceInfo { host, direction, name, description, channels, rate, format, default } = device;
        let default = if *default { " (default)" } else { "" };
        output::show(arguments.json, device, || {
            format!("{direction:6}  {name:width$}  {channels} ch  {rate} Hz  {format}  {host}  {description}{default}")
        })?;
    }
    Ok(Exit::Passed)
}
