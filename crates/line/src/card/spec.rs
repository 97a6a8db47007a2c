//! Which devices and channels a sound-card line uses.

use std::sync::Arc;

use audio::{Clip, Millis, Rate};
use base::{Error, Result};
use format::target::{Address, Options};

use super::devices::{self, DeviceInfo, Direction, Found};

/// Long enough to ride out a busy machine without real-time priority.
const DEFAULT_BUFFER: Millis = Millis(80.0);

/// Channels are counted from 0 here, and from 1 where users type them.
#[derive(Debug, Clone)]
pub struct CardSpec {
    pub host: Option<String>,
    pub input: Option<String>,
    pub output: Option<String>,
    pub input_channel: usize,
    /// `None` plays the caller on every channel but the noise's.
    pub output_channel: Option<usize>,
    /// The channel of the input device that hears the rig's own output. Over the air, that is `input_channel`.
    pub loopback_channel: Option<usize>,
    /// Played round and round on an output channel of its own.
    pub noise: Option<(usize, Arc<Clip>)>,
    pub rate: Option<Rate>,
    pub buffer: Millis,
}

impl CardSpec {
    /// From `device:?input=…&output=…`.
    pub fn parse(url: &str) -> Result<Self> {
        Self::from_options(Address::parse(url)?.options)
    }

    pub fn from_options(mut options: Options) -> Result<Self> {
        let mut channel = |name| options.number(name, 1..=64).map(|number| number.map(|number| number as usize - 1));
        let spec = Self {
            input_channel: channel("input_channel")?.unwrap_or(0),
            output_channel: channel("output_channel")?,
            loopback_channel: channel("loopback_channel")?,
            host: options.text("host"),
            input: options.text("input"),
            output: options.text("output"),
            noise: None,
            rate: options.number("rate", 8_000..=384_000)?.map(Rate),
            buffer: options.time("buffer_ms", 5..=500)?.unwrap_or(DEFAULT_BUFFER),
        };
        options.finish()?;
        Ok(spec)
    }

    /// The output and the input that it names now.
    pub fn devices(&self) -> Result<(DeviceInfo, DeviceInfo)> {
        self.find_devices().map(|(output, input)| (output.info, input.info))
    }

    /// The output and the input device, checked for the channels asked of them.
    pub(super) fn find_devices(&self) -> Result<(Found, Found)> {
        let find = |direction, name: &Option<String>| {
            devices::find(&*devices::host_for(self.host.as_deref(), direction)?, direction, name.as_deref())
        };
        let (output, input) = (find(Direction::Output, &self.output)?, find(Direction::Input, &self.input)?);
        let noise_channel = self.noise.as_ref().map(|(channel, _)| *channel);
        let wanted = [
            (&output, self.output_channel),
            (&output, noise_channel),
            (&input, Some(self.input_channel)),
            (&input, self.loopback_channel),
        ];
        for (found, channel) in wanted {
            if let Some(channel) = channel.filter(|&channel| channel >= usize::from(found.info.channels)) {
                let (name, count) = (&found.info.name, found.info.channels);
                return Err(Error::input(format!("`{name}` has no channel {}: it has {count}", channel + 1)));
            }
        }
        if noise_channel.is_some() && (noise_channel == self.output_channel || output.info.channels == 1) {
            return Err(Error::input("the noise needs an output channel apart from the caller's"));
        }
        Ok((output, input))
    }
}
