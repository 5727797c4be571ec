"""Trains the cell reader on drawn cells and, once `real_cells.py` has cut them, on real ones."""

import argparse
import pickle
from collections import Counter
from itertools import accumulate
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import cells
from alphabet import SCRIBBLE, classes, text_of
from fitting import fit
from hand import Picture
from networks import Reader
from paths import REAL_CELLS
from real_cells import RealCell
from splicing import Splicer

BATCH = 48
REAL_IN_BATCH = 22
Example = tuple[Picture, str]


class Examples:
    def __init__(self, without: list[str]) -> None:
        stored = pickle.loads(REAL_CELLS.read_bytes()) if REAL_CELLS.exists() else []
        self.real = [cell for cell in map(RealCell._make, stored) if cell.set not in without]
        sizes = Counter(cell.set for cell in self.real)
        # A small set brings other hands and forms, so its cells come up more often.
        self.odds = list(accumulate(sizes[cell.set] ** -0.3 * (1 if cell.label else 0.3) for cell in self.real))
        empty = [cell.patch for cell in self.real if not cell.label]
        self.empties = np.stack(empty) if empty else None
        self.splicer = Splicer(self.real)
        self.drawn: list[Example] = []

    def batch(self, rng: Random) -> list[tuple[Example, float]]:
        """Examples, each with how hard to wear it."""
        real = rng.choices(self.real, cum_weights=self.odds, k=REAL_IN_BATCH) if self.real else []
        real = [self.splicer.splice(rng, cell) if rng.random() < 0.35 else cell for cell in real]
        patches = [cells.closer(rng, c.patch, c.centres) if c.centres and rng.random() < 0.4 else c.patch for c in real]
        chosen = [((patch, cell.label), 1.0) for patch, cell in zip(patches, real, strict=True)]
        while len(self.drawn) < 400:
            self.drawn += cells.strip(rng, self.empties)
        rng.shuffle(self.drawn)
        chosen += [(self.drawn.pop(), 0.55) for _ in range(BATCH - len(real))]
        # Writing that is upside down is no move, which is how a page's orientation is told.
        index = rng.randrange(2 * BATCH)
        if index < BATCH and len(chosen[index][0][1]) > 1 and "-" not in chosen[index][0][1]:
            chosen[index] = ((chosen[index][0][0][::-1, ::-1].copy(), SCRIBBLE), 0.55)
        return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=21_000, help="the length of the schedule")
    parser.add_argument("--until", type=int, help="stop at this step")
    parser.add_argument("--without", nargs="*", default=[], help="sets to leave out")
    args = parser.parse_args()
    network, examples = Reader(), Examples(args.without)
    test = [cell for seed in range(80) for cell in cells.strip(Random(seed), held_out=True)]

    def loss_at(step: int) -> Tensor:
        rng = Random(step)
        batch = examples.batch(rng)
        pixels = np.stack([cells.worn(rng, patch, wear) for (patch, _), wear in batch])
        labels = [classes(label) for (_, label), _ in batch]
        frames = network(torch.from_numpy(pixels)[:, None])[0][:, :, 0].permute(2, 0, 1).log_softmax(2)
        flat = torch.tensor([c for label in labels for c in label])
        lengths = torch.full((BATCH,), len(frames)), torch.tensor([len(label) for label in labels])
        return functional.ctc_loss(frames, flat, *lengths, reduction="sum", zero_infinity=True) / BATCH

    def report(average: nn.Module) -> str:
        pixels = torch.from_numpy(np.stack([cells.window(patch) for patch, _ in test]))[:, None]
        read = [best for part in torch.split(pixels, BATCH) for best in average(part)[0][:, :, 0].argmax(1).tolist()]
        right = sum(classes(text_of(best)) == classes(label) for best, (_, label) in zip(read, test, strict=True))
        return f"held-out drawn cells {right / len(test):.1%}"

    fit("reader", network, torch.zeros(1, 1, 40, 128), (args.until or args.steps, args.steps), loss_at, report, 0.55)


if __name__ == "__main__":
    main()
