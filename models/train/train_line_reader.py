"""Trains the reader of a header's lines."""

import pickle
from itertools import groupby
from random import Random

import torch
from torch import Tensor, nn

import letters
from fitting import DEVICE, fit, load_onnx, options
from line_examples import FRAME, Example, Examples, drawn
from line_windows import HEIGHT, WIDEST
from losses import misreading
from networks import LineReader
from paths import REAL_CELLS, stored
from real_cells import RealCell
from supply import Supply

# A line's loss grows only slowly past this, for some cannot be read at all.
ILLEGIBLE = 10.0


def share_right(reader: LineReader, test: list[Example]) -> float:
    right = 0
    for at in range(0, len(test), 50):
        windows, labels = zip(*test[at : at + 50], strict=True)
        padded = [nn.functional.pad(torch.from_numpy(seen), (0, WIDEST - seen.shape[1])) for seen in windows]
        read = reader.frames(torch.stack(padded)[:, None]).argmax(2).tolist()
        for best, seen, label in zip(read, windows, labels, strict=True):
            right += [c for c, _ in groupby(best[: seen.shape[1] // FRAME]) if c] == letters.classes(label)
    return right / len(test)


def loss_of_lines(frames: Tensor, lines: Tensor) -> Tensor:
    """Takes each line's own frames out of its strip's."""
    strip, place = lines[:, :, 1].nonzero(as_tuple=True)
    listed = lines[strip, place].long()
    firsts, lengths, labels = listed[:, 0] + strip * frames.shape[1], listed[:, 1], listed[:, 2:]
    own = torch.arange(WIDEST // FRAME) < lengths[:, None]
    taken = frames.flatten(0, 1)[(firsts[:, None] + torch.arange(own.shape[1]))[own].to(frames.device)]
    padded = frames.new_zeros(*own.shape, frames.shape[2]).masked_scatter(own[..., None].to(frames.device), taken)
    return misreading(padded, lengths, labels, torch.tensor(ILLEGIBLE))


def main() -> None:
    args = options(__doc__, steps=16_000, rate=0.05).parse_args()
    made, real = ([e for seed in range(60) for e in drawn(Random(seed), True, share, 0)] for share in (0, 1))
    tests = {
        "drawn numbers": [e for e in made if e[1][0].isdigit()],
        "drawn words": [e for e in made if not e[1][0].isdigit()],
        "real numbers": [e for e in real if e[1].isdigit()],
        "real words": [e for e in real if e[1][0].isalpha() and e[1][-1].isalpha()],
    }
    cells = list(map(RealCell._make, pickle.loads(REAL_CELLS.read_bytes()))) if REAL_CELLS.exists() else []
    supply = Supply(Examples(cells).batch, args.workers)
    network = LineReader().to(DEVICE)
    if not stored("line-reader").exists():
        load_onnx(network, stored("reader"))

    def loss_at(rng: Random) -> Tensor:
        strips, lines = supply.take(rng, args.batches)
        return loss_of_lines(network.frames(strips), lines)

    def report(average: nn.Module) -> str:
        assert isinstance(average, LineReader)
        return "held out: " + ", ".join(f"{name} {share_right(average, test):.1%}" for name, test in tests.items())

    fit("line-reader", network, torch.zeros(1, 1, HEIGHT, 64), args, loss_at, report)


if __name__ == "__main__":
    main()
