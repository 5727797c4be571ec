//! Folds each normalisation into the convolution before it.
//!
//! The files keep them apart, so that training can go on from them. `tract` would fold them too,
//! but slowly, and again for each size of input.

use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{GraphProto, TensorProto};
use tract_onnx::prelude::f16;

/// What `models/train/fitting.py` puts after the name of a kernel, which it stores in 16 bits.
const HALF: &str = ".half";

fn store(tensor: &mut TensorProto, values: impl Iterator<Item = f32>) {
    (tensor.data_type, tensor.float_data) = (DataType::Float as i32, values.collect());
    tensor.raw_data = Default::default();
}

/// None if the node is no such convolution.
fn fold(graph: &mut GraphProto, at: usize) -> Option<()> {
    let [convolution, norm] = graph.node.get(at..at + 2)? else { return None };
    let ([_, kernel], [input, figures @ ..]) = (&convolution.input[..], &norm.input[..]) else { return None };
    if convolution.op_type != "Conv"
        || norm.op_type != "BatchNormalization"
        || *input != convolution.output[0]
    {
        return None;
    }
    let place = |name: &str| graph.initializer.iter().position(|tensor| tensor.name == name);
    let values = |figure: usize| {
        let bytes = &graph.initializer[place(figures.get(figure)?)?].raw_data;
        Some(Vec::from_iter(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))))
    };
    let (scale, bias, mean, variance) = (values(0)?, values(1)?, values(2)?, values(3)?);
    let epsilon = norm.attribute.iter().find(|attribute| attribute.name == "epsilon")?.f;
    let (kernel, shift, output) =
        (place(&format!("{kernel}{HALF}"))?, place(&figures[1])?, norm.output.clone());

    let factors = Vec::from_iter(
        scale.iter().zip(variance).map(|(scale, variance)| scale / (variance + epsilon).sqrt()),
    );
    let bytes = std::mem::take(&mut graph.initializer[kernel].raw_data);
    let filters = bytes.as_chunks().0.chunks(bytes.len() / 2 / factors.len()).zip(&factors);
    let weights = filters.flat_map(|(filter, factor)| {
        filter.iter().map(move |&half| f16::from_le_bytes(half).to_f32() * factor)
    });
    store(&mut graph.initializer[kernel], weights);
    store(
        &mut graph.initializer[shift],
        bias.iter().zip(mean).zip(&factors).map(|((bias, mean), factor)| bias - mean * factor),
    );
    graph.node[at].input.truncate(1);
    graph.node[at].input.extend([kernel, shift].map(|tensor| graph.initializer[tensor].name.clone()));
    graph.node[at].output = output;
    graph.node.remove(at + 1);
    Some(())
}

pub fn fold_all(graph: &mut GraphProto) {
    for at in (0..graph.node.len()).rev() {
        fold(graph, at);
    }
    let used = Vec::from_iter(graph.node.iter().flat_map(|node| node.input.clone()));
    graph.node.retain(|node| node.op_type != "Cast" || used.contains(&node.output[0]));
    graph.initializer.retain(|tensor| used.contains(&tensor.name));
}

#[cfg(test)]
mod tests {
    use tract_onnx::prelude::*;

    use super::fold_all;

    #[test]
    fn a_folded_network_answers_as_the_stored_one() {
        let (onnx, shape) = (tract_onnx::onnx().with_ignore_output_shapes(true), [1, 1, 40, 128]);
        let mut stored =
            onnx.proto_model_for_read(&mut &include_bytes!("../../models/reader.onnx")[..]).unwrap();
        let pixels = Vec::from_iter((0..40 * 128).map(|at| (at * at % 97) as f32 / 97.0));
        let answer = |stored: &tract_onnx::pb::ModelProto| {
            let model =
                onnx.model_for_proto_model(stored).unwrap().with_input_fact(0, f32::fact(shape).into());
            let plan = model.unwrap().into_optimized().unwrap().into_runnable().unwrap();
            let output = plan.run(tvec![Tensor::from_shape(&shape, &pixels).unwrap().into()]).unwrap();
            output[0].try_as_plain_ram().unwrap().as_slice::<f32>().unwrap().to_vec()
        };
        let before = answer(&stored);
        let graph = stored.graph.as_mut().unwrap();
        fold_all(graph);
        assert!(graph.node.iter().all(|node| node.op_type != "BatchNormalization"));
        assert!(before.iter().zip(answer(&stored)).all(|(before, after)| (before - after).abs() < 1e-3));
    }
}
