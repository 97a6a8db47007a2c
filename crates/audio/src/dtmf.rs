//! Telephone key tones (ITU-T Q.23).

use std::f32::consts::TAU;

use super::Clip;
use crate::{Millis, Rate};

/// The keypad, row by row.
pub const KEYS: &str = "123A456B789C*0#D";
/// How long a key is held, and the pause after it.
pub const KEY_TIME: Millis = Millis(120.0);
const ROW_HZ: [f32; 4] = [697.0, 770.0, 852.0, 941.0];
const COLUMN_HZ: [f32; 4] = [1209.0, 1336.0, 1477.0, 1633.0];

/// A character that is no key gives a pause.
pub fn tones(keys: &str) -> Clip {
    let rate = Rate::ANALYSIS;
    let length = rate.samples_in(KEY_TIME);
    let press = |key: char| {
        let place = KEYS.find(key);
        (0..2 * length).map(move |n| match place {
            Some(place) if n < length => {
                let phase = TAU * n as f32 / rate.0 as f32;
                0.25 * ((phase * ROW_HZ[place / 4]).sin() + (phase * COLUMN_HZ[place % 4]).sin())
            }
            _ => 0.0,
        })
    };
    Clip::new(rate, keys.chars().flat_map(press).collect())
}
