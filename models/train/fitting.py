"""The training loop of the networks: optimiser, averaged weights, checkpoints and ONNX export."""

import argparse
import copy
import math
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn

from networks import has_bfloat
from paths import WORK, stored

DEVICE = "cuda" if torch.cuda.device_count() else "cpu"
# Seconds between two checkpoints.
REPORT_EVERY = 60
HALF = ".half"
# Stored weights are rounded to about so many steps in their standard deviation, which moves them by 1% of it.
STEPS_IN_SPREAD = 32


def _orthogonal(update: Tensor) -> Tensor:
    """The Newton-Schulz step of the Muon optimiser. PyTorch's own takes no convolutions."""
    matrix: Tensor = update.reshape(len(update), -1)
    matrix = (matrix / (matrix.norm() + 1e-7)).to(torch.bfloat16 if has_bfloat(matrix) else torch.float32)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix.float().reshape(update.shape)


def load_onnx(network: nn.Module, file: Path) -> None:
    stored = onnx.load(file).graph.initializer
    weights = {tensor.name.removesuffix(HALF): torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in stored}
    missing = network.load_state_dict(weights, strict=False).missing_keys
    if missing := [key for key in missing if not key.endswith("num_batches_tracked")]:
        print(f"{file} does not have {', '.join(missing)}; they start afresh")


def _halve(graph: onnx.GraphProto) -> None:
    """Stores the kernels as rounded 16-bit floats, which keeps the packed crate within the registry's limit."""
    for tensor in graph.initializer:
        if len(tensor.dims) == 4:
            name, kernel = tensor.name, onnx.numpy_helper.to_array(tensor)
            step = 2 ** np.log2(kernel.std() / STEPS_IN_SPREAD).round()
            tensor.CopyFrom(onnx.numpy_helper.from_array(((kernel / step).round() * step).astype("f2"), name + HALF))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


def export(network: nn.Module, example: Tensor, file: Path) -> None:
    """Keeps the normalisation layers unfolded, so that training can go on from the file."""
    part = file.with_suffix(".part")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            copy.deepcopy(network).cpu().eval(),
            (example,),
            part,
            input_names=["pixels"],
            dynamic_axes={"pixels": {0: "batch", 2: "height", 3: "width"}},
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load(part)
    for node in model.graph.node:
        node.doc_string = ""
    _halve(model.graph)
    onnx.save(model, part, format="protobuf")
    part.replace(file)


def options(about: str | None, steps: int, rate: float, has_supply: bool = True) -> argparse.ArgumentParser:
    """Those that `fit` and a `Supply` take."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--steps", type=int, default=steps, help="the length of the schedule")
    parser.add_argument("--minutes", type=float, default=math.inf, help="hasten the schedule to end within this time")
    parser.add_argument("--rate", type=float, default=rate, help="the learning rate; 0.7 suits 20 batches a step")
    if has_supply:
        parser.add_argument("--batches", type=int, default=1, help="the batches of one step")
        parser.add_argument("--workers", type=int, default=0, help="other processes that draw the batches")
    return parser


def fit(
    name: str,
    network: nn.Module,
    example: Tensor,
    schedule: argparse.Namespace,
    loss_at: Callable[[Random], Tensor],
    report: Callable[[nn.Module], str],
) -> None:
    """Trains to the end of the schedule, and keeps `name`.onnx in the work folder current.

    It goes on from the checkpoint if there is one, or else from the weights in `models`.
    """
    cv2.setNumThreads(0)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    hidden = [p for p in network.parameters() if p.ndim == 4 and p[0].numel() >= len(p) > 15 and p.shape[1] > 1]
    hidden = [p for p in hidden if p is not list(network.parameters())[-2]]
    rest = [p for p in network.parameters() if all(p is not q for q in hidden)]
    adam = torch.optim.AdamW(rest, weight_decay=0.01, betas=(0.9, 0.98))
    momenta, step = [torch.zeros_like(p) for p in hidden], 0
    checkpoint = WORK / f"{name}.pt"
    if not checkpoint.exists() and stored(name).exists():
        load_onnx(network, stored(name))
    average = copy.deepcopy(network).eval()
    if checkpoint.exists():
        saved = torch.load(checkpoint, next(network.parameters()).device)
        network.load_state_dict(saved["network"])
        average.load_state_dict(saved["average"])
        adam.load_state_dict(saved["adam"])
        momenta, step = saved["momenta"], saved["step"]
    # Weights that are trained further get examples that they have not seen.
    origin = next(network.parameters()).sum().item()
    means = [
        (mean, network.state_dict()[key]) for key, mean in average.state_dict().items() if mean.is_floating_point()
    ]
    started = reported = time.monotonic()
    losses, done = [], step / schedule.steps
    while done < 1:
        step += 1
        done = max(step / schedule.steps, (time.monotonic() - started) / 60 / schedule.minutes)
        pace = schedule.rate * min(step / 100, 1.0, 0.02 + (1 - done) / 0.6)
        loss = loss_at(Random(f"{origin} {step}"))
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        # Now and then the 16-bit kernels give a gradient that is not a number.
        for weight in network.parameters():
            assert weight.grad is not None
            weight.grad.nan_to_num_(0, 0, 0)
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        adam.param_groups[0]["lr"] = 3e-3 * pace
        adam.step()
        with torch.no_grad():
            for weight, momentum in zip(hidden, momenta, strict=True):
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 0.07)
                update = _orthogonal(weight.grad.lerp(momentum, 0.93))
                weight.mul_(1 - 4e-4 * pace).sub_(update, alpha=0.012 * pace)
            for mean, now in means:
                mean.lerp_(now, max(0.008, 5 / (step + 4)))
        losses.append(loss.detach())
        if done >= 1 or time.monotonic() - reported > REPORT_EVERY:
            state = {"network": network.state_dict(), "average": average.state_dict(), "step": step}
            torch.save(state | {"adam": adam.state_dict(), "momenta": momenta}, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            export(average, example, WORK / f"{name}.onnx")
            with torch.no_grad():
                figures = report(average)
            print(f"step {step} loss {torch.stack(losses).mean():.3f} {figures}", flush=True)
            reported, losses = time.monotonic(), []
