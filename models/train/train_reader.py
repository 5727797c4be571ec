"""Trains a cell reader, on a graphics card if there is one. The first and the second also learn from the teacher."""

import pickle
from random import Random

import torch
from torch import Tensor, nn

import wear
from alphabet import classes, text_of
from cell_examples import BATCH, Example, Examples, strip
from fitting import DEVICE, fit, load_onnx, options
from losses import misreading, with_teaching
from networks import READERS, TEACHER, Reader
from paths import REAL_CELLS, stored
from real_cells import RealCell
from supply import Supply

PUPILS = ("reader", "second-reader")
# A real cell's loss grows only slowly past the first, as its label can be wrong. Any other's does past
# the second, for some cannot be read at all.
MISLABELLED, ILLEGIBLE = 8.0, 3.0


def share_right(reader: Reader, test: list[Example]) -> float:
    right = 0
    for at in range(0, len(test), BATCH):
        patches, labels = zip(*test[at : at + BATCH], strict=True)
        read = reader.frames(list(map(wear.window, patches))).argmax(2).tolist()
        right += sum(classes(text_of(best)) == classes(label) for best, label in zip(read, labels, strict=True))
    return right / len(test)


def main() -> None:
    parser = options(__doc__, steps=8000, rate=0.05)
    parser.add_argument("name", choices=READERS)
    args = parser.parse_args()
    real = list(map(RealCell._make, pickle.loads(REAL_CELLS.read_bytes())))
    is_descriptive = args.name == "descriptive-reader"
    tests = {
        "drawn": [cell for seed in range(80) for cell in strip(Random(seed), is_descriptive, held_out=True)],
        "real": [(cell.patch, cell.label) for cell in real if cell.is_held_out and cell.label][::5],
    }
    examples = Examples([cell for cell in real if not cell.is_held_out], is_descriptive)
    supply = Supply(examples.batch, args.workers)
    network, teacher = Reader(READERS[args.name]).to(DEVICE), Reader(TEACHER).to(DEVICE).eval()
    load_onnx(teacher, stored("teacher"))

    def loss_at(rng: Random) -> Tensor:
        windows, labels, is_real = supply.take(rng, args.batches)
        frames, knee = network.frames(windows), torch.where(is_real, MISLABELLED, ILLEGIBLE)
        loss = misreading(frames, torch.full((len(frames),), frames.shape[1]), labels, knee)
        if args.name not in PUPILS:
            return loss
        with torch.no_grad():
            taught = teacher.frames(windows, is_rough=True)
        return with_teaching(loss, frames, taught)

    def report(average: nn.Module) -> str:
        assert isinstance(average, Reader)
        return "held-out cells: " + ", ".join(f"{k} {share_right(average, test):.1%}" for k, test in tests.items())

    example = torch.zeros(1, 1, network.height, wear.WINDOW[0])
    fit(args.name, network, example, args, loss_at, report)


if __name__ == "__main__":
    main()
