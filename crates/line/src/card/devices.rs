//! Lists sound devices and finds one by name.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use base::{Error, Result, suggestion};
use cpal::traits::{DeviceTrait, HostTrait};
use itertools::Itertools;
use serde::Serialize;

const PULSEAUDIO: &str = "PulseAudio";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum Direction {
    Input,
    Output,
}

#[derive(Debug, Clone, Serialize)]
pub struct DeviceInfo {
    pub host: String,
    pub direction: Direction,
    pub name: String,
    pub description: String,
    pub channels: u16,
    pub rate: u32,
    pub format: String,
    pub default: bool,
}

/// A device and the configuration that it prefers.
pub struct Found {
    pub device: cpal::Device,
    pub config: cpal::SupportedStreamConfig,
    pub info: DeviceInfo,
}

/// The named audio system, or the machine's default.
/// Each direction has a connection of its own, so that the input's batching does not hold up the output. They are
/// kept for the next call: cpal never closes one to PulseAudio, which refuses clients beyond 64.
pub(crate) fn host_for(name: Option<&str>, direction: Direction) -> Result<Arc<cpal::Host>> {
    static KEPT: Mutex<[Option<Arc<cpal::Host>>; 2]> = Mutex::new([None, None]);
    let kept = &mut KEPT.lock().unwrap_or_else(PoisonError::into_inner)[direction as usize];
    let fits = |host: &&Arc<cpal::Host>| name.is_none_or(|name| host.id().name().eq_ignore_ascii_case(name));
    if let Some(host) = kept.as_ref().filter(fits).filter(|host| host.devices().is_ok()) {
        return Ok(host.clone());
    }
    let host = Arc::new(super::signals::blocked_during(|| connect(name))?);
    *kept = is_pulseaudio(&host).then(|| host.clone());
    Ok(host)
}

pub(crate) fn is_pulseaudio(host: &cpal::Host) -> bool {
    host.id().name() == PULSEAUDIO
}

fn connect(name: Option<&str>) -> Result<cpal::Host> {
    const SERVER_TIMEOUT: Duration = Duration::from_secs(2);
    let (hosts, started) = (cpal::available_hosts(), Instant::now());
    let Some(name) = name else {
        return match hosts.iter().find(|id| id.name() == PULSEAUDIO).map(|&id| reach(id)) {
            Some(Ok(host)) => Ok(host),
            // A server that hangs still owns the devices; ALSA's would be other ones. Where there is no server, the refusal
            // comes at once.
            Some(Err(error)) if started.elapsed() >= SERVER_TIMEOUT => Err(error),
            _ => Ok(cpal::default_host()),
        };
    };
    let Some(&id) = hosts.iter().find(|id| id.name().eq_ignore_ascii_case(name)) else {
        let hint = suggestion(name, hosts.iter().map(|id| id.name()));
        return Err(Error::input(format!("no audio host `{name}` is running; {hint}")));
    };
    reach(id)
}

/// cpal gives a server two seconds to answer and then turns to ALSA's devices, and a busy machine can take longer.
fn reach(id: cpal::HostId) -> Result<cpal::Host> {
    const RETRIES: usize = 3;
    let host = (0..RETRIES).fold(cpal::host_from_id(id), |host, _| host.or_else(|_| cpal::host_from_id(id)));
    host.map_err(|cause| Error::rig(format!("cannot reach {}: {cause}", id.name())))
}

/// Every device that can be opened now.
pub fn list(host: Option<&str>) -> Result<Vec<DeviceInfo>> {
    let host = host_for(host, Direction::Output)?;
    let devices = [usable(&host, Direction::Output)?, usable(&host, Direction::Input)?];
    Ok(devices.into_iter().flatten().map(|found| found.info).collect())
}

/// By exact name or description, or failing that by a part that only one device has. With no name, the default.
pub fn find(host: &cpal::Host, direction: Direction, name: Option<&str>) -> Result<Found> {
    let Some(name) = name else {
        let found = default_device(host, direction).and_then(|device| describe(host, direction, true, device));
        let missing =
            format!("there is no default {direction} device; `voicerig devices` lists those that can be named");
        return found.ok_or(Error::Input(missing));
    };
    let mut devices = usable(host, direction)?;
    let wanted = name.to_lowercase();
    let matching =
        |test: &dyn Fn(&DeviceInfo) -> bool| devices.iter().positions(|found| test(&found.info)).collect_vec();
    let has_part =
        |info: &DeviceInfo| [&info.name, &info.description].iter().any(|text| text.to_lowercase().contains(&wanted));
    let by_precision = [
        matching(&|info| info.name == name),
        matching(&|info| info.description.to_lowercase() == wanted),
        // PulseAudio names the monitor of a card's output after the card, just as it does the card's own input.
        matching(&|info| has_part(info) && !info.name.ends_with(".monitor")),
        matching(&has_part),
    ];
    match by_precision.into_iter().find(|matches| !matches.is_empty()).unwrap_or_default()[..] {
        [only] => Ok(devices.swap_remove(only)),
        [] => {
            let hint = suggestion(name, devices.iter().map(|found| found.info.name.as_str()));
            let missing = format!("{} has no {direction} device called `{name}`", host.id().name());
            Err(Error::input(format!("{missing}; {hint} (see `voicerig devices`)")))
        }
        ref several => {
            let names = several.iter().map(|&index| &devices[index].info.name).join(", ");
            Err(Error::input(format!("`{name}` fits several {direction} devices: {names}")))
        }
    }
}

fn default_device(host: &cpal::Host, direction: Direction) -> Option<cpal::Device> {
    match direction {
        Direction::Input => host.default_input_device(),
        Direction::Output => host.default_output_device(),
    }
}

fn usable(host: &cpal::Host, direction: Direction) -> Result<Vec<Found>> {
    let default = default_device(host, direction);
    let devices = host.devices().map_err(|cause| Error::rig(format!("cannot list sound devices: {cause}")))?;
    Ok(devices.filter_map(|device| describe(host, direction, default.as_ref() == Some(&device), device)).collect())
}

fn describe(host: &cpal::Host, direction: Direction, default: bool, device: cpal::Device) -> Option<Found> {
    let config = match direction {
        Direction::Input => device.default_input_config(),
        Direction::Output => device.default_output_config(),
    }
    .ok()?;
    let info = DeviceInfo {
        host: host.id().name().to_lowercase(),
        direction,
        name: device.id().ok()?.id().into(),
        description: device.description().ok()?.name().into(),
        channels: config.channels(),
        rate: config.sample_rate(),
        format: config.sample_format().to_string(),
        default,
    };
    Some(Found { device, config, info })
}
