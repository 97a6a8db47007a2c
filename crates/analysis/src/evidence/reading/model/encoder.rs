//! The forward pass of a BERT, a RoBERTa or a DeBERTa, which turns a sentence into a vector.

use std::fs::File;
use std::path::Path;

use base::{Error, Result};
use half::slice::HalfFloatSliceExt;
use memmap2::Mmap;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use safetensors::{Dtype, SafeTensors};
use tokenizers::pipeline::Model;
use tokenizers::{EncodeOptions, Tokenizer};

use super::algebra::{columns, floats, matrix, product};
use super::architecture::{Architecture, Kind};
use super::dense::Dense;

/// MiniLM was trained on no more, and DeBERTa tells distances apart exactly up to it.
const MOST_TOKENS: usize = 128;
/// Stands between the two texts of a pair.
pub(super) const PAIRING: char = '\t';

pub(super) struct Encoder {
    architecture: &'static Architecture,
    tokenizer: Tokenizer,
    /// Most of the file is the table of tokens, of which only the rows in use are ever read.
    file: Mmap,
    table: (usize, Dtype),
    /// BERT's, each with the vector of the only token type added.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    /// Queries, keys and values side by side.
    attention_in: Dense,
    /// DeBERTa's: the same for each distance between two tokens, from -[`MOST_TOKENS`] up.
    distances: Vec<f32>,
    attention_out: Dense,
    attention_norm: Norm,
    widen: Dense,
    narrow: Dense,
    norm: Norm,
}

struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

fn numbers(bytes: &[u8], kind: Dtype) -> Vec<f32> {
    let halves = || Vec::from_iter(bytes.as_chunks().0.iter().map(|&two| half::f16::from_le_bytes(two)));
    if kind == Dtype::F16 { halves().to_f32_vec() } else { floats(bytes) }
}

impl Encoder {
    pub(super) fn load(architecture: &'static Architecture, folder: &Path, tokens: &Path) -> Result<Self> {
        // It takes as long to read as the weights.
        let path = tokens.join("tokenizer.json");
        let tokenizer =
            std::thread::spawn(move || tokenizers::from_file(&path).map_err(|cause| Error::bad_file(&path, cause)));
        let path = folder.join("model.safetensors");
        // SAFETY: the cache replaces a model's folder as a whole, and never writes to a file in it.
        let map = || {
            File::open(&path)
                .and_then(|file| unsafe { Mmap::map(&file) })
                .map_err(|cause| Error::bad_file(&path, cause))
        };
        // The layers are read through a map of their own, whose pages are given back once they are copied.
        let (file, whole) = (map()?, map()?);
        let tensors = SafeTensors::deserialize(&whole).map_err(|cause| Error::bad_file(&path, cause))?;
        let Architecture { prefix, norm: [scale, bias], .. } = architecture;
        let (suffix, epsilon) = match architecture.kind {
            Kind::Bert => ("", 1e-12),
            Kind::Roberta => ("", 1e-5),
            Kind::Deberta => ("_proj", 1e-7),
        };
        let tensor =
            |name: &str| tensors.tensor(&format!("{prefix}{name}")).map_err(|cause| Error::bad_file(&path, cause));
        let joined = |names: &[String], part: &str| -> Result<Vec<f32>> {
            let parts =
                names.iter().map(|name| tensor(&format!("{name}.{part}")).map(|it| numbers(it.data(), it.dtype())));
            Ok(parts.collect::<Result<Vec<_>>>()?.concat())
        };
        let weights = |name: &str| joined(&[name.into()], "weight");
        let dense =
            |names: &[String]| Ok::<_, Error>((architecture.dense)(&joined(names, "weight")?, joined(names, "bias")?));
        let norm = |name: String| {
            let name = [name];
            Ok::<_, Error>(Norm { scale: joined(&name, scale)?, bias: joined(&name, bias)?, epsilon })
        };
        let (mut positions, mut distances) = (Vec::new(), Vec::new());
        if architecture.kind == Kind::Deberta {
            distances = weights("encoder.rel_embeddings")?
                [MOST_TOKENS * architecture.width..3 * MOST_TOKENS * architecture.width]
                .into();
            norm("encoder.LayerNorm".into())?.apply(&mut distances);
        } else {
            let token_types = weights("embeddings.token_type_embeddings")?;
            positions = weights("embeddings.position_embeddings")?;
            if architecture.kind == Kind::Roberta {
                // It counts from the number after its padding token's.
                positions.drain(..2 * architecture.width);
            }
            add(&mut positions, token_types[..architecture.width].iter().cycle());
        }
        let layer = |index: usize| {
            let name = |part: &str| format!("encoder.layer.{index}.{part}");
            let attention_in =
                dense(&["query", "key", "value"].map(|part| name(&format!("attention.self.{part}{suffix}"))))?;
            Ok(Layer {
                distances: if distances.is_empty() { Vec::new() } else { attention_in.apply(&distances) },
                attention_in,
                attention_out: dense(&[name("attention.output.dense")])?,
                attention_norm: norm(name("attention.output.LayerNorm"))?,
                widen: dense(&[name("intermediate.dense")])?,
                narrow: dense(&[name("output.dense")])?,
                norm: norm(name("output.LayerNorm"))?,
            })
        };
        let words = tensor("embeddings.word_embeddings.weight")?;
        let table = (words.data().as_ptr().addr() - whole.as_ptr().addr(), words.dtype());
        let layers = (0..architecture.depth).map(layer).collect::<Result<_>>()?;
        let norm = norm("embeddings.LayerNorm".into())?;
        drop(whole);
        let tokenizer = tokenizer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(Self { architecture, tokenizer, file, table, positions, norm, layers })
    }

    pub(super) fn vocabulary(&self) -> &[(String, f64)] {
        if let Model::Unigram(model) = self.tokenizer.get_model() { model.vocab() } else { &[] }
    }

    /// A text's tokens, and the place of the first that is pooled: in a pair, those of the second text.
    fn tokens(&self, text: &str) -> (Vec<u32>, usize) {
        let options = EncodeOptions::default().without_padding().with_encode_special_tokens(true);
        let of = |text: &str| {
            self.tokenizer.encode(text, &options).wait().expect("the tokeniser takes any text")[0].ids().to_vec()
        };
        let cut = |mut tokens: Vec<u32>, most: usize| {
            tokens.drain(most.min(tokens.len()) - 1..tokens.len() - 1);
            tokens
        };
        let Some((first, second)) = text.split_once(PAIRING) else { return (cut(of(text), MOST_TOKENS), 0) };
        let first = of(first);
        let mut second = cut(of(second), MOST_TOKENS - first.len().min(MOST_TOKENS / 2));
        // RoBERTa has two separators between the texts, and the others one.
        second.splice(..1, first.last().copied().filter(|_| self.architecture.kind == Kind::Roberta));
        let first = cut(first, MOST_TOKENS - second.len());
        ([&first[..], &second].concat(), first.len())
    }

    /// Each token's vector, before the first layer.
    fn embedded(&self, tokens: &[u32]) -> Vec<f32> {
        let (start, kind) = self.table;
        let size = self.architecture.width * kind.bitsize() / 8;
        let row = |token: &u32| numbers(&self.file[start + *token as usize * size..][..size], kind);
        let mut rows: Vec<f32> = tokens.iter().flat_map(row).collect();
        add(&mut rows, &self.positions);
        rows
    }

    /// Each text's means over its tokens in the `pooled` layers, which count from 1. The texts go through together,
    /// since reading the weights takes as long as a short clause's arithmetic.
    pub(super) fn encode(&self, texts: &[String], pooled: &[usize]) -> Vec<Vec<f32>> {
        let width = self.architecture.width;
        let (mut state, mut sentences, mut pools) = (Vec::new(), Vec::new(), Vec::new());
        for text in texts {
            let (start, (tokens, first_pooled)) = (state.len(), self.tokens(text));
            state.extend(self.embedded(&tokens));
            sentences.push(start..state.len());
            pools.push(start + first_pooled * width..state.len());
        }
        self.norm.apply(&mut state);
        let mut vectors = vec![Vec::new(); texts.len()];
        for (number, layer) in (1..=pooled[pooled.len() - 1]).zip(&self.layers) {
            let (projected, mut attended) = (layer.attention_in.apply(&state), vec![0.0; state.len()]);
            for sentence in &sentences {
                layer.attend(
                    self.architecture,
                    &projected[3 * sentence.start..3 * sentence.end],
                    &mut attended[sentence.clone()],
                );
            }
            layer.attention_out.add_to(&mut state, &attended);
            layer.attention_norm.apply(&mut state);
            let mut wide = layer.widen.apply(&state);
            Gelu {}.map_mut(&mut wide);
            layer.narrow.add_to(&mut state, &wide);
            layer.norm.apply(&mut state);
            for (vector, pool) in vectors.iter_mut().zip(&pools).filter(|_| pooled.contains(&number)) {
                vector.extend(mean(&state[pool.clone()], width));
            }
        }
        vectors
    }
}

fn add<'a>(sums: &mut [f32], more: impl IntoIterator<Item = &'a f32>) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// Of the rows.
pub(super) fn mean(rows: &[f32], width: usize) -> Vec<f32> {
    let count = rows.len() / width;
    product(matrix(&vec![1.0; count], count), matrix(rows, width), 1.0 / count as f32)
}

impl Layer {
    /// Self-attention within one sentence.
    fn attend(&self, &Architecture { width, heads, .. }: &Architecture, projected: &[f32], attended: &mut [f32]) {
        let (tokens, head_width) = (attended.len() / width, width / heads);
        let distances = self.distances.get((MOST_TOKENS + 1 - tokens) * 3 * width..(MOST_TOKENS + tokens) * 3 * width);
        let scale = (head_width as f32 * if distances.is_some() { 3.0 } else { 1.0 }).sqrt().recip();
        for head in (0..width).step_by(head_width) {
            let [queries, keys, values] =
                [0, 1, 2].map(|part| columns(&projected[part * width + head..], head_width, 3 * width));
            let mut weights = product(queries, keys.transposed(), scale);
            // DeBERTa also matches each query, and each key, against the distance between the two.
            if let Some(distances) = distances {
                let part = |part: usize| columns(&distances[part * width + head..], head_width, 3 * width);
                let [by_query, by_key] =
                    [(queries, 1), (keys, 0)].map(|(own, other)| product(own, part(other).transposed(), scale));
                for (at, weight) in weights.iter_mut().enumerate() {
                    let (query, key, count) = (at / tokens, at % tokens, 2 * tokens - 1);
                    let distance = query + tokens - 1 - key;
                    *weight += by_query[query * count + distance] + by_key[key * count + distance];
                }
            }
            for row in weights.chunks_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            let mixed = product(matrix(&weights, tokens), values, 1.0);
            for (row, part) in attended.chunks_mut(width).zip(mixed.chunks(head_width)) {
                row[head..head + head_width].copy_from_slice(part);
            }
        }
    }
}

impl Norm {
    fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len();
        for row in rows.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::architecture::*;
    use super::*;

    /// The expected values are from separate forward passes in NumPy or PyTorch, with the makers' tokenisers.
    #[test]
    fn each_kind_of_model_gives_the_reference_vector() {
        for (model, text, layers, expected) in [
            (
                &MDEBERTA,
                "Please calm down, 别激动\tIt is calm.",
                [9, 11],
                [-0.244, -0.170, 0.063, -0.740, 0.107, 0.277],
            ),
            (&DEBERTA, "Please calm down, Mr O'Neill\tIt is calm.", [9, 11], [0.0, -0.261, 0.208, 0.18, 0.134, -0.084]),
            (&CHINESE_BERT, "等了3天，APP还是打不开！", [8, 10], [0.635, -0.454, -0.345, -0.187, 0.095, -0.147]),
            (&E5, "Café's Wi-Fi is UNAFFORDABLE, isn't it?", [8, 12], [0.18, -0.022, 0.295, -0.339, -0.099, -0.094]),
            (
                &XLM_ROBERTA,
                "请问您的订单号是多少？OK\t说话人询问订单号。",
                [16, 18],
                [0.483, -0.387, -0.295, -0.031, -0.093, 0.106],
            ),
        ] {
            // Its weights are rounded.
            let most = if model.kind == Kind::Roberta { 0.05 } else { 0.01 };
            let [weights, tokens] = model.models().map(|name| models::ensure(name).unwrap());
            let encoder = Encoder::load(model, &weights, &tokens).unwrap();
            let vector = encoder.encode(&["x", text].map(String::from), &layers).remove(1);
            for (found, expected) in vector.iter().step_by(model.width * 300 / 768).zip(expected) {
                assert!((found - expected).abs() < most, "{}: {found} is not {expected}", model.name);
            }
        }
    }
}
