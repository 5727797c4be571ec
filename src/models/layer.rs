//! Our convolution as an operator of `tract`.

use std::sync::Arc;

use tract_onnx::tract_hir::internal::*;

use super::convolution::Convolution;

/// It takes and gives one picture, with the channels last.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer(pub Arc<Convolution>);

impl Eq for Layer {}

impl Layer {
    fn shape(&self, input: Option<&[usize]>) -> TractResult<[usize; 4]> {
        let Some(&[1, height, width, _]) = input else { bail!("a layer takes one picture of a known size") };
        Ok([1, self.0.down.outputs(height), self.0.across.outputs(width), self.0.outputs])
    }
}

impl Op for Layer {
    fn name(&self) -> StaticName {
        "Layer".into()
    }

    op_as_typed_op!();
}

impl EvalOp for Layer {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let mut output = Tensor::zero::<f32>(&self.shape(Some(inputs[0].shape()))?)?;
        let input = inputs[0].try_as_plain_ram()?;
        self.0.apply(input.as_slice()?, inputs[0].shape()[2], output.try_as_plain_ram_mut()?.as_slice_mut()?);
        Ok(tvec![output.into()])
    }
}

impl TypedOp for Layer {
    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        Ok(tvec![f32::fact(self.shape(inputs[0].shape.as_concrete())?)])
    }

    as_op!();
}

impl InferenceRulesOp for Layer {
    fn rules<'r, 'p: 'r, 's: 'r>(
        &'s self,
        solver: &mut Solver<'r>,
        inputs: &'p [TensorProxy],
        outputs: &'p [TensorProxy],
    ) -> TractResult<()> {
        solver.equals(&outputs[0].datum_type, f32::datum_type())?;
        solver.given(&inputs[0].shape, move |solver, shape| {
            let shape = self.shape(ShapeFact::from_dims(shape).as_concrete())?;
            solver.equals(&outputs[0].shape, ShapeFactoid::from(shape))
        })
    }

    as_op!();
    to_typed!();
}
