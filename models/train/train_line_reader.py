"""Trains the reader of a header's lines on drawn headers, real words and real cells."""

import argparse
import pickle
from collections.abc import Iterator
from itertools import groupby
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import headers
import letters
from fitting import fit, load_onnx
from forms import Box
from hand import Picture
from line_windows import HEIGHT, window
from networks import HAS_BFLOAT, LineReader
from paths import MODELS, REAL_CELLS
from photos import Plane
from real_cells import RealCell
from wear import PATCH, ROW

# Pixels of a batch, and between two lines of it.
WIDTH, GAP = 5120, 16
Example = tuple[Plane, str]


def false_lines(rng: Random, page: headers.Page) -> Iterator[Example]:
    """Rules, logos, signatures and bare paper, which the spotter may take for writing."""
    for _ in range(2):
        left, top = rng.uniform(0, page.paper.shape[1] - page.row), rng.uniform(0, len(page.paper) - page.row)
        high = page.row * rng.uniform(0.4, 1.1)
        box = Box(left, top, left + high * rng.choice([0.5, 1, 2, 4]), top + high)
        near = (line.box for line in page.lines if line.box.top < box.bottom and line.box.bottom > box.top)
        if not any(other.left < box.right + high and other.right > box.left - high for other in near):
            yield window(rng, page.paper, box, 1), ""


def drawn(rng: Random, held_out: bool = False, real: float = 0.35, print_share: float = 0.24) -> Iterator[Example]:
    row = rng.choice([32, 40, 48, 60])
    page = headers.around(rng, np.full((4, rng.randint(16, 26) * row), 255, np.uint8), [], row, held_out, real)
    for line in page.lines:
        times = rng.random() < print_share / (1 + len(line.text) // 16) if line.is_print else 1 + line.text[0].isdigit()
        for _ in range(times):
            seen = window(rng, page.paper, line.box, 0.5 if held_out else 0.8 if line.is_print else 1)
            yield -seen if line.is_print and rng.random() < 0.06 else seen, line.text
    if not held_out:
        yield from false_lines(rng, page)


def from_cell(rng: Random, cell: RealCell) -> Example:
    middle, half = PATCH[1] / 2 + 2, ROW * rng.uniform(0.27, 0.38)
    box = Box(cell.centres[0] - 18, middle - half, cell.centres[-1] + 18, middle + half)
    patch: Picture = cell.patch
    return window(rng, patch, box, 0.8), cell.label


def frames_of(network: nn.Module, windows: list[Plane]) -> list[Tensor]:
    """Each window's log probabilities, by frame and class."""
    strip = np.hstack([np.pad(seen, ((0, 0), (0, GAP))) for seen in windows])
    strip = np.pad(strip, ((0, 0), (0, -strip.shape[1] % WIDTH)))
    with torch.autocast("cpu", torch.bfloat16, enabled=network.training and HAS_BFLOAT):
        scores = network(torch.from_numpy(strip)[None, None].contiguous(memory_format=torch.channels_last))
    sizes = [(seen.shape[1] + GAP) // 4 for seen in windows]
    parts = scores[0, :, 0].T.float().log_softmax(1)[: sum(sizes)].split(sizes)
    return [part[: -GAP // 4] for part in parts]


def share_right(network: nn.Module, test: list[Example]) -> float:
    read = [
        frames for at in range(0, len(test), 50) for frames in frames_of(network, [w for w, _ in test[at : at + 50]])
    ]
    texts = ([c for c, _ in groupby(frames.argmax(1).tolist()) if c] for frames in read)
    return sum(text == letters.classes(label) for text, (_, label) in zip(texts, test, strict=True)) / len(test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=16_000)
    network, steps = LineReader(), parser.parse_args().steps
    if not (MODELS / "line-reader.onnx").exists():
        load_onnx(network, MODELS / "reader.onnx")
    cells = list(map(RealCell._make, pickle.loads(REAL_CELLS.read_bytes()))) if REAL_CELLS.exists() else []
    # The cell reader has one shape for the letter O and for zero.
    cells = [c for c in cells if c.centres and letters.can_spell(c.label) and not {*c.label} & {*"O0"}]
    pool: list[Example] = []
    made, real = ([e for seed in range(40) for e in drawn(Random(seed), True, share, 0)] for share in (0, 1))
    tests = {
        "drawn numbers": [e for e in made if e[1][0].isdigit()],
        "drawn words": [e for e in made if not e[1][0].isdigit()],
        "real words": [e for e in real if e[1][0].isalpha() and e[1][-1].isalpha()],
    }

    def loss_at(rng: Random) -> Tensor:
        while len(pool) < 500:
            pool.extend(drawn(rng))
        rng.shuffle(pool)
        batch = [from_cell(rng, cell) for cell in rng.sample(cells, min(len(cells), 5))]
        while sum(seen.shape[1] + GAP for seen, _ in [*batch, pool[-1]]) <= WIDTH:
            batch.append(pool.pop())
        frames, labels = frames_of(network, [seen for seen, _ in batch]), [letters.classes(text) for _, text in batch]
        flat = torch.tensor([c for label in labels for c in label])
        lengths = torch.tensor(list(map(len, frames))), torch.tensor(list(map(len, labels)))
        padded = nn.utils.rnn.pad_sequence(frames)
        return functional.ctc_loss(padded, flat, *lengths, reduction="sum", zero_infinity=True) / 40

    def report(average: nn.Module) -> str:
        return "held out: " + ", ".join(f"{name} {share_right(average, test):.1%}" for name, test in tests.items())

    fit("line-reader", network, torch.zeros(1, 1, HEIGHT, 64), (steps, steps), loss_at, report, 0.4)


if __name__ == "__main__":
    main()
