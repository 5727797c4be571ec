//! Runs an ONNX network with `tract`.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tract_onnx::prelude::*;

use super::product::Precision;
use super::{Bytes, graph};
use crate::error::{Error, Result};

type Shape = [usize; 4];
type Plan = Arc<OnceLock<Result<Arc<TypedRunnableModel>>>>;

/// `tract` is fastest with a plan made for one input shape. This many are kept.
const PLANS: usize = 24;

pub struct Network {
    bytes: Bytes,
    precision: Precision,
    model: OnceLock<Result<InferenceModel>>,
    plans: Mutex<Vec<(Shape, Plan)>>,
}

fn failed(cause: TractError) -> Error {
    Error::bug(format!("the neural network failed: {cause:#}"))
}

impl Network {
    pub fn new(bytes: Bytes, precision: Precision) -> Self {
        Self { bytes, precision, model: OnceLock::new(), plans: Mutex::new(Vec::new()) }
    }

    /// It only has to change with the weights, and a strong hash of them would slow every start.
    pub fn id(&self) -> String {
        format!("{:08x}", crc32fast::hash(&self.bytes))
    }

    pub fn model(&self) -> Result<InferenceModel> {
        self.model.get_or_init(|| graph::load(&self.bytes, self.precision).map_err(failed)).clone()
    }

    /// Gets ready for inputs of one shape.
    pub fn prepare(&self, shape: Shape) -> Result<Arc<TypedRunnableModel>> {
        let plan = {
            let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
            let known = plans.iter().position(|(known, _)| *known == shape).map(|at| plans.remove(at).1);
            let plan = known.unwrap_or_default();
            plans.insert(0, (shape, Arc::clone(&plan)));
            plans.truncate(PLANS);
            plan
        };
        let make = || {
            let model = self.model()?;
            let model = model.with_input_fact(0, f32::fact(shape).into());
            model.and_then(|model| model.into_optimized()?.into_runnable()).map_err(failed)
        };
        plan.get_or_init(make).clone()
    }

    /// The network's output, flat.
    pub fn run(&self, shape: Shape, input: &[f32]) -> Result<Vec<f32>> {
        let plan = self.prepare(shape)?;
        let run = || -> TractResult<Vec<f32>> {
            let outputs = plan.run(tvec![Tensor::from_shape(&shape, input)?.into()])?;
            Ok(outputs[0].try_as_plain_ram()?.as_slice::<f32>()?.to_vec())
        };
        run().map_err(failed)
    }
}
