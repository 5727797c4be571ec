"""The networks. All are plain convolutions, which `tract` runs quickly."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from alphabet import SHAPES
from letters import LETTERS

Pair = tuple[int, int]
# Where the processor has 16-bit floats, training is nearly twice as fast with them.
HAS_BFLOAT = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def has_bfloat(tensor: Tensor) -> bool:
    return HAS_BFLOAT or tensor.is_cuda


def answer(network: nn.Module, pixels: Tensor, is_rough: bool = False) -> Tensor:
    """It is rough in training too."""
    pixels = pixels.to(next(network.parameters()).device).float().contiguous(memory_format=torch.channels_last)
    with torch.autocast(pixels.device.type, torch.bfloat16, (network.training or is_rough) and has_bfloat(pixels)):
        scores: Tensor = network(pixels)
    return scores.float()


def _frames(network: nn.Module, pixels: Tensor, is_rough: bool) -> Tensor:
    return answer(network, pixels, is_rough)[:, :, 0].permute(0, 2, 1).log_softmax(2)


def block(inputs: int, outputs: int, kernel: Pair = (3, 3), stride: Pair = (1, 1), dilation: int = 1) -> nn.Sequential:
    padding = (kernel[0] // 2 * dilation, kernel[1] // 2 * dilation)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, body: nn.Module) -> None:
        super().__init__()
        self.body = body

    def forward(self, features: Tensor) -> Tensor:
        changed: Tensor = features + self.body(features)
        return changed


def standardised(pixels: Tensor) -> Tensor:
    """Ink positive and of even strength, so that pencil and felt pen look alike."""
    ink = pixels.mean(dim=(2, 3), keepdim=True) - pixels
    return torch.tanh(ink / (6 * ink.abs().mean(dim=(2, 3), keepdim=True) + 0.03)) * 3


class Size(NamedTuple):
    """How large a reader is."""

    height: int  # It sees this many rows in the middle of a window.
    widths: list[int]  # The channels of each stage. Each halves the rows.
    depths: list[int]  # The residual layers of each stage but the first.
    features: int  # The channels of a frame.
    dilations: list[int]  # One for each layer that looks along the frames.


SMALL = Size(40, [32, 64, 96], [1, 1], 176, [1, 2, 4])
LARGE = Size(48, [32, 56, 88, 128], [1, 2, 2], 192, [1, 2, 4, 3, 1])
# Too large for the program. The two others learn from it.
TEACHER = Size(48, [64, 128, 192, 256], [2, 3, 3], 384, [1, 2, 4, 3, 1])
READERS = {"reader": SMALL, "second-reader": LARGE, "descriptive-reader": SMALL, "teacher": TEACHER}


class Reader(nn.Module):
    """A cell's window in; for each of 32 frames, class scores."""

    def __init__(self, size: Size) -> None:
        super().__init__()
        self.height, widths, depths, features, dilations = size
        layers: list[nn.Module] = [block(1, widths[0], (5, 5), (2, 2))]
        for stage, (inputs, outputs) in enumerate(pairwise(widths)):
            layers.append(block(inputs, outputs, stride=(2, 1 if stage else 2)))
            layers += [Residual(block(outputs, outputs)) for _ in range(depths[stage])]
        self.body = nn.Sequential(
            *layers,
            nn.Conv2d(widths[-1], features, (self.height >> len(widths), 1), bias=False),
            nn.BatchNorm2d(features),
            nn.ReLU(inplace=True),
            *(Residual(block(features, features, (1, 3), dilation=d)) for d in dilations),
        )
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Conv2d(features, len(SHAPES) + 1, 1)

    def frames(self, windows: list[NDArray[np.float32]] | Tensor, is_rough: bool = False) -> Tensor:
        """Log probabilities, by window, frame and class."""
        top = (len(windows[0]) - self.height) // 2
        return _frames(self, torch.as_tensor(np.asarray(windows))[:, None, top : top + self.height], is_rough)

    def forward(self, pixels: Tensor) -> Tensor:
        features = self.body(standardised(pixels).contiguous(memory_format=torch.channels_last))
        scores: Tensor = self.head(self.dropout(features))
        return scores


class LineReader(nn.Module):
    """Lines of text side by side in, each standardised; for every fourth pixel, the scores of the letters."""

    HEIGHT, FEATURES = SMALL.height, SMALL.features

    def __init__(self) -> None:
        super().__init__()
        self.body = Reader(SMALL).body
        self.context = nn.Sequential(
            *(Residual(block(self.FEATURES, self.FEATURES, (1, 3), dilation=d)) for d in (3, 1))
        )
        self.letters = nn.Conv2d(self.FEATURES, len(LETTERS) + 1, 1)

    def frames(self, strips: Tensor) -> Tensor:
        """Log probabilities, by strip, frame and class."""
        return _frames(self, strips, is_rough=False)

    def forward(self, ink: Tensor) -> Tensor:
        scores: Tensor = self.letters(self.context(self.body(ink)))
        return scores


class Finder(nn.Module):
    """A page in; at every fourth pixel, `maps` figures on what lies there. `widths` are those of the five scales."""

    def __init__(self, maps: int = 12, widths: tuple[int, ...] = (16, 24, 40, 64, 80)) -> None:
        super().__init__()
        first, fine, middle, coarse, whole = widths
        self.fine = nn.Sequential(block(1, first, (5, 5), (2, 2)), block(first, fine, stride=(2, 2)))
        self.middle = nn.Sequential(block(fine, middle, stride=(2, 2)), Residual(block(middle, middle)))
        self.coarse = nn.Sequential(block(middle, coarse, stride=(2, 2)), Residual(block(coarse, coarse)))
        self.whole = nn.Sequential(
            block(coarse, whole, stride=(2, 2)),
            *(Residual(block(whole, whole, dilation=d)) for d in (1, 2, 3)),
            block(whole, coarse, (1, 1)),
        )
        self.coarse_up = nn.Sequential(Residual(block(coarse, coarse)), block(coarse, middle, (1, 1)))
        self.middle_up = nn.Sequential(Residual(block(middle, middle, dilation=2)), block(middle, fine, (1, 1)))
        self.head = nn.Sequential(block(fine, 32), nn.Conv2d(32, maps, 1))

    def forward(self, ink: Tensor) -> Tensor:
        def doubled(features: Tensor) -> Tensor:
            return functional.interpolate(features, scale_factor=2.0)

        fine = self.fine(ink)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = self.coarse_up(coarse + doubled(self.whole(coarse)))
        middle = self.middle_up(middle + doubled(coarse))
        maps: Tensor = self.head(fine + doubled(middle))
        return maps
