//! Makes a stored graph quick to run.
//!
//! The files keep each normalisation apart from its convolution, so that training can go on from them.
//! Here the two and their ReLU become one `Layer`, and from the first of those on, channels lie last.

use std::sync::{Arc, LazyLock};

use tract_onnx::Onnx;
use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{AttributeProto, GraphProto, NodeProto, TensorProto};
use tract_onnx::tract_hir::internal::*;

use super::convolution::{Convolution, Slide};
use super::layer::Layer;
use super::product::Precision;

/// What `models/train/fitting.py` puts after the name of a kernel, which it stores in 16 bits.
const HALF: &str = ".half";
/// The axes of ONNX in the order of a layer's, and the other way round.
const CHANNELS_LAST: [i64; 4] = [0, 2, 3, 1];
const CHANNELS_FIRST: [i64; 4] = [0, 3, 1, 2];

fn stored<'a>(graph: &'a GraphProto, name: &str) -> TractResult<&'a TensorProto> {
    graph.initializer.iter().find(|tensor| tensor.name == name).with_context(|| format!("it has no {name}"))
}

fn floats(graph: &GraphProto, name: &str) -> TractResult<Vec<f32>> {
    Ok(stored(graph, name)?.raw_data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

/// A finite 16-bit float. It has no branch, and so is several times as quick as `f16::to_f32`.
fn widened(half: [u8; 2]) -> f32 {
    let bits = u32::from(u16::from_le_bytes(half));
    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * (1u128 << 112) as f32
}

/// The convolution that `nodes` begin with, and how many of them it stands for.
fn convolution(
    graph: &GraphProto,
    nodes: &[NodeProto],
    precision: Precision,
) -> TractResult<(Convolution, usize)> {
    let follows = |at: usize, kind: &str| {
        nodes.get(at).filter(|node| node.op_type == kind && node.input[0] == nodes[at - 1].output[0])
    };
    let (node, norm) = (&nodes[0], follows(1, "BatchNormalization"));
    let (factors, bias) = match norm {
        Some(norm) => {
            let [scale, bias, mean, variance] = [1, 2, 3, 4].map(|at| floats(graph, &norm.input[at]));
            let epsilon: f32 = norm.get_attr("epsilon")?;
            let factor = |(scale, variance): (f32, f32)| scale / (variance + epsilon).sqrt();
            let factors = Vec::from_iter(scale?.into_iter().zip(variance?).map(factor));
            let shifts =
                bias?.into_iter().zip(mean?).zip(&factors).map(|((bias, mean), by)| bias - mean * by);
            (factors.clone(), shifts.collect())
        }
        None => floats(graph, &node.input[2]).map(|bias| (vec![1.0; bias.len()], bias))?,
    };
    let halves = stored(graph, &format!("{}{HALF}", node.input[1]))?.raw_data.as_chunks().0;
    let mut kernel = Vec::with_capacity(halves.len());
    for (filter, factor) in halves.chunks(halves.len() / factors.len()).zip(factors) {
        kernel.extend(filter.iter().map(|&half| widened(half) * factor));
    }
    let pair = |name| node.get_attr_vec::<usize>(name);
    let (size, stride, dilation, padding) =
        (pair("kernel_shape")?, pair("strides")?, pair("dilations")?, pair("pads")?);
    let slide = |at: usize| Slide {
        size: size[at],
        stride: stride[at],
        dilation: dilation[at],
        padding: padding[at],
    };
    let count = 1 + usize::from(norm.is_some());
    let is_rectified = follows(count, "Relu").is_some();
    let layer = Convolution::new(&kernel, &bias, [0, 1].map(slide), is_rectified, precision);
    Ok((layer, count + usize::from(is_rectified)))
}

/// It is named after its output.
fn node(kind: &str, input: &[&str], output: &str) -> NodeProto {
    let (input, name) = (input.iter().map(|&name| name.to_owned()).collect(), output.to_owned());
    NodeProto { op_type: kind.to_owned(), input, output: vec![name.clone()], name, ..NodeProto::default() }
}

fn transpose(input: &str, axes: [i64; 4], output: &str) -> NodeProto {
    let (name, r#type) = ("perm".to_owned(), AttributeType::Ints as i32);
    let order = AttributeProto { name, r#type, ints: axes.to_vec(), ..AttributeProto::default() };
    NodeProto { attribute: vec![order], ..node("Transpose", &[input], output) }
}

/// Leaves a named node in the place of each layer.
fn rewrite(graph: &mut GraphProto, precision: Precision) -> TractResult<Vec<(String, Layer)>> {
    let (mut nodes, mut layers, mut rest) = (Vec::new(), Vec::new(), &graph.node[..]);
    while let Some(next) = rest.first() {
        let mut count = 1;
        match &*next.op_type {
            "Cast" => {}
            "Conv" => {
                let mut input = &*next.input[0];
                if layers.is_empty() {
                    nodes.push(transpose(std::mem::replace(&mut input, "first"), CHANNELS_LAST, "first"));
                }
                let layer;
                (layer, count) = convolution(graph, rest, precision)?;
                let output = &rest[count - 1].output[0];
                nodes.push(node("Identity", &[input], output));
                layers.push((output.clone(), Layer(Arc::new(layer))));
            }
            "Resize" => {
                let (mut resize, scales) = (next.clone(), format!("{} scales", next.name));
                nodes.push(node("Gather", &[&next.input[2], "axes"], &scales));
                resize.input[2] = scales;
                nodes.push(resize);
            }
            _ => nodes.push(next.clone()),
        }
        rest = &rest[count..];
    }
    let answer = std::mem::replace(&mut graph.output[0].name, "last".to_owned());
    nodes.push(transpose(&answer, CHANNELS_FIRST, "last"));
    let (name, data_type, int64_data) = ("axes".to_owned(), DataType::Int64 as i32, CHANNELS_LAST.to_vec());
    graph.initializer =
        vec![TensorProto { name, data_type, dims: vec![4], int64_data, ..TensorProto::default() }];
    graph.node = nodes;
    Ok(layers)
}

pub fn load(mut bytes: &[u8], precision: Precision) -> TractResult<InferenceModel> {
    static ONNX: LazyLock<Onnx> = LazyLock::new(|| tract_onnx::onnx().with_ignore_output_shapes(true));
    let mut stored = ONNX.proto_model_for_read(&mut bytes)?;
    let layers = rewrite(stored.graph.as_mut().context("it has no graph")?, precision)?;
    let mut model = ONNX.model_for_proto_model(&stored)?;
    for (name, layer) in layers {
        model.node_by_name_mut(name)?.op = Box::new(layer);
    }
    Ok(model)
}

#[cfg(test)]
mod tests {
    use tract_onnx::prelude::*;

    use super::Precision;

    #[test]
    fn every_finite_half_is_widened_exactly() {
        for half in (0..=u16::MAX).map(f16::from_bits).filter(|half| half.is_finite()) {
            assert_eq!(super::widened(half.to_le_bytes()).to_bits(), half.to_f32().to_bits());
        }
    }

    #[test]
    fn a_rewritten_network_answers_as_the_stored_one() {
        let reader = &include_bytes!("../../models/reader.onnx")[..];
        let finder = &include_bytes!("../../models/finder.onnx")[..];
        let (integers, floats) = ((Precision::Integers, 3e-3), (Precision::Floats, 2e-5));
        for (mut bytes, shape, (precision, share)) in
            [(reader, [1, 1, 40, 128], integers), (finder, [1, 1, 224, 96], floats)]
        {
            let pixels = Vec::from_iter((0..shape[2] * shape[3]).map(|at| (at * at % 97) as f32 / 97.0));
            let answer = |model: TractResult<InferenceModel>| {
                let model = model.unwrap().with_input_fact(0, f32::fact(shape).into()).unwrap();
                let plan = model.into_optimized().unwrap().into_runnable().unwrap();
                let output = plan.run(tvec![Tensor::from_shape(&shape, &pixels).unwrap().into()]).unwrap();
                output[0].try_as_plain_ram().unwrap().as_slice::<f32>().unwrap().to_vec()
            };
            let ours = answer(super::load(bytes, precision));
            let stored =
                answer(tract_onnx::onnx().with_ignore_output_shapes(true).model_for_read(&mut bytes));
            assert_eq!(ours.len(), stored.len());
            let largest = stored.iter().fold(0.0, |largest, stored| stored.abs().max(largest));
            let off =
                ours.iter().zip(&stored).fold(0.0, |off, (ours, stored)| (ours - stored).abs().max(off));
            assert!(off < share * largest, "{off} of {largest}");
        }
    }
}
