"""Trains a cell reader, on a graphics card if there is one. The first and the second also learn from the teacher."""

import argparse
import pickle
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

import wear
from alphabet import classes, text_of
from cell_examples import BATCH, Batch, Example, Examples, strip
from fitting import fit, load_onnx
from networks import READERS, TEACHER, Reader
from paths import REAL_CELLS, stored
from real_cells import RealCell

PUPILS = ("reader", "second-reader")
# The teacher's share in a pupil's loss, and the temperature at which their frames are compared.
TAUGHT, SOFTER = 0.7, 2.0
# A real cell's loss grows only slowly past the first, as its label can be wrong. Any other's does past
# the second, for some cannot be read at all.
MISLABELLED, ILLEGIBLE = 8.0, 3.0


def misreading(frames: Tensor, batch: Batch) -> Tensor:
    lengths = torch.full((len(frames),), frames.shape[1]), batch.labels.count_nonzero(1)
    labels, knee = batch.labels.to(frames.device), torch.where(batch.is_real, MISLABELLED, ILLEGIBLE).to(frames.device)
    losses = functional.ctc_loss(frames.transpose(0, 1), labels, *lengths, reduction="none", zero_infinity=True)
    return ((losses / knee).log1p() * knee).mean()


def disagreement(frames: Tensor, taught: Tensor) -> Tensor:
    own, other = ((scores / SOFTER).log_softmax(2) for scores in (frames, taught))
    return functional.kl_div(own, other, reduction="batchmean", log_target=True) * SOFTER


def share_right(reader: Reader, test: list[Example]) -> float:
    right = 0
    for at in range(0, len(test), BATCH):
        patches, labels = zip(*test[at : at + BATCH], strict=True)
        read = reader.frames(list(map(wear.window, patches))).argmax(2).tolist()
        right += sum(classes(text_of(best)) == classes(label) for best, label in zip(read, labels, strict=True))
    return right / len(test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=READERS)
    parser.add_argument("--steps", type=int, default=8000, help="the length of the schedule")
    parser.add_argument("--until", type=int, help="stop at this step")
    parser.add_argument("--rate", type=float, default=0.05, help="the learning rate; 0.7 suits 20 batches a step")
    parser.add_argument("--batches", type=int, default=1, help=f"a step has so many of {BATCH} cells")
    parser.add_argument("--workers", type=int, default=0, help="other processes that draw the batches")
    args = parser.parse_args()
    real = list(map(RealCell._make, pickle.loads(REAL_CELLS.read_bytes())))
    is_descriptive = args.name == "descriptive-reader"
    tests = {
        "drawn": [cell for seed in range(80) for cell in strip(Random(seed), is_descriptive, held_out=True)],
        "real": [(cell.patch, cell.label) for cell in real if cell.is_held_out and cell.label][::5],
    }
    examples = Examples([cell for cell in real if not cell.is_held_out], is_descriptive)
    batches = iter(DataLoader(examples, args.batches, num_workers=args.workers))
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network, teacher = Reader(READERS[args.name]).to(device), Reader(TEACHER).to(device).eval()
    load_onnx(teacher, stored("teacher"))

    def loss_at(_: Random) -> Tensor:
        batch = Batch(*(part.flatten(0, 1) for part in next(batches)))
        frames = network.frames(batch.windows)
        if args.name not in PUPILS:
            return misreading(frames, batch)
        with torch.no_grad():
            taught = teacher.frames(batch.windows, is_rough=True)
        return misreading(frames, batch).lerp(disagreement(frames, taught), TAUGHT)

    def report(average: nn.Module) -> str:
        assert isinstance(average, Reader)
        return "held-out cells: " + ", ".join(f"{k} {share_right(average, test):.1%}" for k, test in tests.items())

    example = torch.zeros(1, 1, network.height, wear.WINDOW[0])
    fit(args.name, network, example, (args.until or args.steps, args.steps), loss_at, report, args.rate)


if __name__ == "__main__":
    main()
