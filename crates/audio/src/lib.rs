//! Decoding, writing and basic signal processing. Samples are `f32`, with full scale at ±1.

mod clip;
pub mod codec;
mod decode;
pub mod degrade;
mod dereverberate;
pub mod dtmf;
pub mod flac;
mod fourier;
pub mod g711;
mod level;
mod live_resample;
pub mod ogg_opus;
pub mod pcm;
mod percentiles;
pub mod pitch;
mod resample;
mod reshape;
pub mod speech_level;
mod time;
mod track;
mod wav;

pub use clip::Clip;
pub use codec::Codec;
pub use decode::{Decoder, Layout};
pub use dereverberate::dereverberate;
pub use fourier::{Complex, Fourier, hann};
pub use level::{Decibels, mean_power};
pub use live_resample::LiveResampler;
pub use pcm::PcmReader;
pub use percentiles::{Percentiles, median_by, quantile, quantile_by};
pub use pitch::{Hertz, Semitones};
pub use resample::Resampler;
pub use reshape::{Shape, reshape};
pub use time::{Millis, Rate, Span, today};
pub use track::{Track, TrackWriter};
pub use wav::WavWriter;
