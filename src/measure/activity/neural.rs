//! A small neural voice detector, fed at the level that it was trained on.

const FRAME: usize = 256;
/// The power that the loudest moment is brought to: -16 dB relative to full scale.
const LOUDEST: f32 = 0.025;

pub struct NeuralDetector {
    network: Box<earshot::Detector>,
    pending: Vec<f32>,
    voice: f32,
}

impl NeuralDetector {
    pub fn new() -> Self {
        Self { network: Box::default(), pending: Vec::with_capacity(FRAME), voice: 0.0 }
    }

    /// Takes the next samples of a sound whose loudest moment has the power `loudest`. Gives, from 0 to 1, how much
    /// the sound some 40 ms ago is like a voice.
    pub fn push(&mut self, samples: &[f32], loudest: f32) -> f32 {
        let gain = (LOUDEST / loudest.max(1e-9)).sqrt();
        for sample in samples {
            self.pending.push((sample * gain).clamp(-1.0, 1.0));
            if self.pending.len() == FRAME {
                self.voice = self.network.predict_f32(&self.pending);
                self.pending.clear();
            }
        }
        self.voice
    }
}
