//! The forward pass of paraphrase-multilingual-MiniLM-L12-v2, a small BERT that turns a sentence into a vector.

use std::fs::File;
use std::path::Path;

use base::{Error, Result};
use memmap2::Mmap;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use safetensors::SafeTensors;
use tokenizers::pipeline::Model;
use tokenizers::{EncodeOptions, Tokenizer};

use super::algebra::{Dense, columns, floats, matrix, product};

/// Of a token's vector.
pub(crate) const WIDTH: usize = 384;
/// The layers, from 1, whose means make a sentence's vector. The last alone is trained to blur who did what, and with
/// each example left out in turn it finds a tenth fewer of the Mandarin red lines.
const POOLED: [usize; 3] = [8, 10, 12];
pub(crate) const SENTENCE_WIDTH: usize = WIDTH * POOLED.len();
const LAYERS: usize = 12;
const HEAD_WIDTH: usize = 32;

pub(crate) struct Encoder {
    tokenizer: Tokenizer,
    /// Four fifths of the file is the table of tokens, of which only the rows in use are ever read.
    file: Mmap,
    table_start: usize,
    /// Each with the vector of the only token type added.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    /// Queries, keys and values side by side.
    attention_in: Dense,
    attention_out: Dense,
    attention_norm: Norm,
    widen: Dense,
    narrow: Dense,
    norm: Norm,
}

struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Encoder {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let path = folder.join("model.safetensors");
        // SAFETY: the cache replaces a model's folder as a whole, and never writes to a file in it.
        let mapped = File::open(&path).and_then(|file| unsafe { Mmap::map(&file) });
        let file = mapped.map_err(|cause| Error::bad_file(&path, cause))?;
        let tensors = SafeTensors::deserialize(&file).map_err(|cause| Error::bad_file(&path, cause))?;
        let bytes = |name: &str| Ok(tensors.tensor(name).map_err(|cause| Error::bad_file(&path, cause))?.data());
        let joined = |names: &[String], part: &str| -> Result<Vec<f32>> {
            let parts = names.iter().map(|name| bytes(&format!("{name}.{part}")).map(floats));
            Ok(parts.collect::<Result<Vec<_>>>()?.concat())
        };
        let dense = |names: &[String]| Ok(Dense::new(&joined(names, "weight")?, joined(names, "bias")?));
        let norm = |name: &[String]| Ok(Norm { scale: joined(name, "weight")?, bias: joined(name, "bias")? });
        let layer = |index: usize| {
            let name = |part: &str| format!("encoder.layer.{index}.{part}");
            Ok(Layer {
                attention_in: dense(&["query", "key", "value"].map(|part| name(&format!("attention.self.{part}"))))?,
                attention_out: dense(&[name("attention.output.dense")])?,
                attention_norm: norm(&[name("attention.output.LayerNorm")])?,
                widen: dense(&[name("intermediate.dense")])?,
                narrow: dense(&[name("output.dense")])?,
                norm: norm(&[name("output.LayerNorm")])?,
            })
        };
        let mut positions = floats(bytes("embeddings.position_embeddings.weight")?);
        let token_types = floats(bytes("embeddings.token_type_embeddings.weight")?);
        positions.iter_mut().zip(token_types[..WIDTH].iter().cycle()).for_each(|(position, added)| *position += added);
        let table_start = bytes("embeddings.word_embeddings.weight")?.as_ptr().addr() - file.as_ptr().addr();
        let layers = (0..LAYERS).map(layer).collect::<Result<_>>()?;
        let norm = norm(&["embeddings.LayerNorm".into()])?;
        let path = folder.join("tokenizer.json");
        let tokenizer = tokenizers::from_file(&path).map_err(|cause| Error::bad_file(&path, cause))?;
        Ok(Self { tokenizer, file, table_start, positions, norm, layers })
    }

    pub(crate) fn vocabulary(&self) -> &[(String, f64)] {
        if let Model::Unigram(model) = self.tokenizer.get_model() { model.vocab() } else { &[] }
    }

    /// The tokenizer's file cuts a text to the 128 tokens that the model was trained on.
    fn tokens(&self, text: &str) -> Vec<u32> {
        let options = EncodeOptions::default().without_padding().with_encode_special_tokens(true);
        let encoded = self.tokenizer.encode(text, &options).wait().expect("a unigram model can spell any text");
        encoded[0].ids().into()
    }

    /// Each text's vector. The texts go through together, since reading the weights takes as long as a
    /// short clause's arithmetic.
    pub(crate) fn encode(&self, texts: &[&str]) -> Vec<Vec<f32>> {
        let (mut state, mut sentences) = (Vec::new(), Vec::new());
        for text in texts {
            let start = state.len();
            for (token, position) in self.tokens(text).into_iter().zip(self.positions.chunks(WIDTH)) {
                let row = floats(&self.file[self.table_start + token as usize * WIDTH * 4..][..WIDTH * 4]);
                state.extend(row.iter().zip(position).map(|(token, position)| token + position));
            }
            sentences.push(start..state.len());
        }
        self.norm.apply(&mut state);
        let mut vectors = vec![Vec::with_capacity(SENTENCE_WIDTH); texts.len()];
        for (number, layer) in (1..).zip(&self.layers) {
            let (projected, mut attended) = (layer.attention_in.apply(&state), vec![0.0; state.len()]);
            for sentence in &sentences {
                attend(&projected[3 * sentence.start..3 * sentence.end], &mut attended[sentence.clone()]);
            }
            layer.attention_out.add_to(&mut state, &attended);
            layer.attention_norm.apply(&mut state);
            let mut wide = layer.widen.apply(&state);
            Gelu {}.map_mut(&mut wide);
            layer.narrow.add_to(&mut state, &wide);
            layer.norm.apply(&mut state);
            for (vector, sentence) in vectors.iter_mut().zip(&sentences).filter(|_| POOLED.contains(&number)) {
                vector.extend(mean(&state[sentence.clone()], WIDTH));
            }
        }
        vectors
    }
}

/// Of the rows.
pub(crate) fn mean(rows: &[f32], width: usize) -> Vec<f32> {
    let count = rows.len() / width;
    product(matrix(&vec![1.0; count], count), matrix(rows, width), 1.0 / count as f32)
}

/// Self-attention within one sentence.
fn attend(projected: &[f32], attended: &mut [f32]) {
    let tokens = attended.len() / WIDTH;
    for head in (0..WIDTH).step_by(HEAD_WIDTH) {
        let [queries, keys, values] =
            [0, 1, 2].map(|part| columns(&projected[part * WIDTH + head..], HEAD_WIDTH, 3 * WIDTH));
        let mut weights = product(queries, keys.transposed(), (HEAD_WIDTH as f32).sqrt().recip());
        for row in weights.chunks_mut(tokens) {
            Softmax::new_mut(row).dispatch();
        }
        let mixed = product(matrix(&weights, tokens), values, 1.0);
        for (row, part) in attended.chunks_mut(WIDTH).zip(mixed.chunks(HEAD_WIDTH)) {
            row[head..head + HEAD_WIDTH].copy_from_slice(part);
        }
    }
}

impl Norm {
    fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_mut(WIDTH) {
            let mean = Sum::new(row).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + 1e-12).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}
