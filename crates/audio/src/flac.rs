//! Encodes mono 16-bit FLAC.

use base::{Error, Result};
use flacenc::bitsink::ByteSink;
use flacenc::component::BitRepr;
use flacenc::error::Verify;
use flacenc::source::MemSource;

use super::{Clip, pcm};
use crate::Rate;

/// The encoder takes no more.
const HIGHEST_RATE: Rate = Rate(96_000);

/// A whole file's bytes, at the clip's level.
pub fn encode(clip: &Clip) -> Result<Vec<u8>> {
    if clip.rate.0 > HIGHEST_RATE.0 {
        return encode(&clip.resampled(HIGHEST_RATE));
    }
    let failed = |cause: &dyn std::fmt::Debug| Error::rig(format!("cannot encode FLAC: {cause:?}"));
    let samples: Vec<i32> = clip.samples.iter().map(|&sample| pcm::to_i16(sample).into()).collect();
    let config = flacenc::config::Encoder::default().into_verified().map_err(|(_, cause)| failed(&cause))?;
    let source = MemSource::from_samples(&samples, 1, 16, clip.rate.0 as usize);
    let block = config.block_size;
    let mut stream = flacenc::encode_with_fixed_block_size(&config, source, block).map_err(|cause| failed(&cause))?;
    // The encoder counts the short last block, which makes decoders take the blocks for variable ones.
    stream.stream_info_mut().set_block_sizes(block, block).map_err(|cause| failed(&cause))?;
    let mut sink = ByteSink::new();
    stream.write(&mut sink).map_err(|cause| failed(&cause))?;
    Ok(sink.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_length_comes_back_sample_for_sample() {
        let (mut random, file) = (fastrand::Rng::with_seed(11), tempfile::NamedTempFile::new().unwrap());
        for (length, rate) in [(1, 8000), (4096, 16_000), (4099, 22_050), (9000, 48_000)] {
            let clip = Clip::new(Rate(rate), (0..length).map(|_| f32::from(random.i16(..)) / 32768.0).collect());
            std::fs::write(file.path(), encode(&clip).unwrap()).unwrap();
            assert!(Clip::read(file.path()).unwrap() == clip, "{length} samples");
        }
    }
}
