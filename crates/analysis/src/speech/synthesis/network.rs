//! Runs an ONNX model in steps, so that values inside it can be corrected on the way.

use std::path::Path;
use std::sync::Arc;

use base::{Error, Result, threads};
use rten::{Model, NodeId, RunOptions, ThreadPool, Value};
use rten_tensor::Tensor;

pub(crate) struct Network {
    model: Model,
    threads: Arc<ThreadPool>,
}

impl Network {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let model = Model::load_file(path).map_err(|cause| Error::rig(format!("{}: {cause}", path.display())))?;
        Ok(Self { model, threads: Arc::new(ThreadPool::with_num_threads(threads::count()?)) })
    }

    pub(crate) fn pass(&self) -> Pass<'_> {
        Pass { network: self, known: Vec::new() }
    }
}

/// One trip through a network. What is known already is not computed again.
pub(crate) struct Pass<'a> {
    network: &'a Network,
    known: Vec<(NodeId, Value)>,
}

impl Pass<'_> {
    pub(crate) fn set(&mut self, node: &str, value: impl Into<Value>) -> Result<()> {
        self.known.push((self.node(node)?, value.into()));
        Ok(())
    }

    /// Computes `nodes` together, and keeps them for the later steps.
    pub(crate) fn keep(&mut self, nodes: &[&str]) -> Result<()> {
        let nodes = nodes.iter().map(|node| self.node(node)).collect::<Result<Vec<_>>>()?;
        let values = self.compute(&nodes)?;
        self.known.extend(nodes.into_iter().zip(values));
        Ok(())
    }

    /// Changes the numbers at `node`; all that follows is computed from the changed ones.
    pub(crate) fn edit(&mut self, node: &str, change: impl FnOnce(&mut [f32])) -> Result<()> {
        let tensor = self.take(node)?;
        let shape = rten_tensor::Layout::shape(&tensor).to_vec();
        let mut numbers = tensor.into_data();
        change(&mut numbers);
        self.set(node, Tensor::from_data(&shape, numbers))
    }

    /// The waveform at `node`.
    pub(crate) fn finish(mut self, node: &str) -> Result<Vec<f32>> {
        let samples = self.take(node)?.into_data();
        if samples.iter().any(|sample| !sample.is_finite()) {
            return Err(failure("it gave numbers that are not sound"));
        }
        Ok(samples)
    }

    fn take(&mut self, node: &str) -> Result<Tensor<f32>> {
        let node = self.node(node)?;
        let value = match self.known.iter().position(|(known, _)| *known == node) {
            Some(index) => self.known.swap_remove(index).1,
            None => self.compute(&[node])?.remove(0),
        };
        value.try_into().map_err(failure)
    }

    fn compute(&self, nodes: &[NodeId]) -> Result<Vec<Value>> {
        let inputs = self.known.iter().map(|(node, value)| (*node, value.into())).collect();
        let options = RunOptions::default().with_thread_pool(Some(self.network.threads.clone()));
        self.network.model.run(inputs, nodes, Some(options)).map_err(failure)
    }

    fn node(&self, name: &str) -> Result<NodeId> {
        self.network.model.node_id(name).map_err(failure)
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::rig(format!("the speech synthesis model failed: {cause}"))
}
