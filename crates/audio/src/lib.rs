//! Decoding, writing and basic signal processing. Samples are `f32`, with full scale at ±1.

mod clip;
pub mod codec;
mod decode;
pub mod degrade;
pub mod dtmf;
pub mod flac;
mod fourier;
pub mod g711;
mod level;
mod live_resample;
pub mod ogg_opus;
pub mod pcm;
pub mod percentiles;
pub mod pitch;
mod resample;
pub mod reshape;
pub mod speech_level;
pub mod time;
mod track;
mod wav;

pub use clip::Clip;
pub use decode::{Decoder, Layout};
pub use fourier::{Complex, Fourier, hann};
pub use level::{Decibels, mean_power};
pub use live_resample::LiveResampler;
pub use resample::Resampler;
pub use track::{Track, TrackWriter};
pub use wav::WavWriter;
