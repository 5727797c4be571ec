"""Trains a cell reader on drawn cells, on real words, and on the cells that `real_cells.py` has cut."""

import argparse
import pickle
from collections import Counter
from itertools import accumulate
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import archive_hands
import cells
import marks
import wear
import words
from alphabet import SCRIBBLE, classes, text_of
from fitting import fit
from hand import Picture
from networks import READERS, Reader
from paths import REAL_CELLS
from real_cells import RealCell
from splicing import Splicer

BATCH = 48
# Real cells and real words in a batch. No real cell is in descriptive notation.
REAL_IN_BATCH = {False: (22, 1), True: (8, 1)}
# A drawn cell's or a word's loss grows only slowly past this, for some of them cannot be read at all.
ILLEGIBLE = 3.0
Example = tuple[Picture, str]


def strip(rng: Random, is_descriptive: bool, empties: Picture | None = None, held_out: bool = False) -> list[Example]:
    return cells.strip(rng, empties, held_out, archive_hands.writer(rng, held_out) if is_descriptive else None)


class Examples:
    def __init__(self, real: list[RealCell], is_descriptive: bool) -> None:
        self.real, self.is_descriptive = real, is_descriptive
        sizes = Counter(cell.set for cell in real)
        # A small set brings other hands and forms, so its cells come up more often.
        self.odds = list(accumulate(sizes[cell.set] ** -0.3 * (1 if cell.label else 0.3) for cell in real))
        self.empties = np.stack([cell.patch for cell in real if not cell.label])
        self.splicer = Splicer(real)
        self.drawn: list[Example] = []

    def varied(self, rng: Random, cell: RealCell) -> Example:
        cell = self.splicer.splice(rng, cell) if rng.random() < 0.35 else cell
        patch, label, kind = cell.patch, cell.label, rng.random()
        if not cell.centres:
            return patch, label
        if kind < 0.1:
            return marks.beside(rng, patch, cell.centres), label
        if kind < 0.14:
            patch = marks.over(rng, patch, cell.centres)
        elif kind < 0.16:
            patch, label = marks.struck(rng, patch, cell.centres), SCRIBBLE
        elif kind < 0.26:
            patch = marks.crowded(rng, patch, rng.choice(self.real).patch)
        return wear.closer(rng, patch, cell.centres) if rng.random() < 0.45 else patch, label

    def batch(self, rng: Random) -> list[tuple[Example, float]]:
        """Examples, each with how hard to wear it."""
        real_cells, real_words = REAL_IN_BATCH[self.is_descriptive]
        real = rng.choices(self.real, cum_weights=self.odds, k=real_cells)
        chosen = [(self.varied(rng, cell), 0.4 if rng.random() < 0.15 else 1.0) for cell in real]
        papers = [self.empties[rng.randrange(len(self.empties))] for _ in range(real_words)]
        chosen += [(words.cell(rng, paper), 0.55) for paper in papers]
        while len(self.drawn) < 400:
            self.drawn += strip(rng, self.is_descriptive, self.empties)
        rng.shuffle(self.drawn)
        chosen += [(self.drawn.pop(), 0.6) for _ in range(BATCH - len(chosen))]
        for index, ((patch, label), strength) in enumerate(chosen):
            if rng.random() < (0.05 if label else 0.35):
                chosen[index] = (marks.showing_through(rng, patch, rng.choice(self.real).patch), label), strength
            elif index < real_cells and rng.random() < 0.25:
                chosen[index] = (marks.ruled(rng, patch), label), strength
        # Writing that is upside down is no move, which is how a page's orientation is told.
        index = rng.randrange(2 * BATCH)
        if index < BATCH and len(chosen[index][0][1]) > 1 and "-" not in chosen[index][0][1]:
            chosen[index] = ((chosen[index][0][0][::-1, ::-1].copy(), SCRIBBLE), 0.55)
        return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=READERS)
    parser.add_argument("--steps", type=int, default=21_000, help="the length of the schedule")
    parser.add_argument("--until", type=int, help="stop at this step")
    parser.add_argument("--rate", type=float, default=0.55, help="the learning rate; 0.2 suits a short schedule")
    args = parser.parse_args()
    real = list(map(RealCell._make, pickle.loads(REAL_CELLS.read_bytes())))
    network, is_descriptive = Reader(READERS[args.name]), args.name == "descriptive-reader"
    examples = Examples([cell for cell in real if not cell.is_held_out], is_descriptive)
    tests = {
        "drawn": [cell for seed in range(80) for cell in strip(Random(seed), is_descriptive, held_out=True)],
        "real": [(cell.patch, cell.label) for cell in real if cell.is_held_out and cell.label][::5],
    }

    def loss_at(rng: Random) -> Tensor:
        batch = examples.batch(rng)
        frames = network.frames([wear.worn(rng, patch, strength) for (patch, _), strength in batch]).transpose(0, 1)
        labels = [classes(label) for (_, label), _ in batch]
        flat = torch.tensor([c for label in labels for c in label])
        lengths = torch.full((BATCH,), len(frames)), torch.tensor([len(label) for label in labels])
        losses = functional.ctc_loss(frames, flat, *lengths, reduction="none", zero_infinity=True)
        real_cells = REAL_IN_BATCH[is_descriptive][0]
        return (losses[:real_cells].sum() + (losses[real_cells:] / ILLEGIBLE).log1p().sum() * ILLEGIBLE) / BATCH

    def share_right(average: Reader, test: list[Example]) -> float:
        right = 0
        for at in range(0, len(test), BATCH):
            patches, labels = zip(*test[at : at + BATCH], strict=True)
            read = average.frames(list(map(wear.window, patches))).argmax(2).tolist()
            right += sum(classes(text_of(best)) == classes(label) for best, label in zip(read, labels, strict=True))
        return right / len(test)

    def report(average: nn.Module) -> str:
        assert isinstance(average, Reader)
        return "held-out cells: " + ", ".join(f"{k} {share_right(average, test):.1%}" for k, test in tests.items())

    example = torch.zeros(1, 1, network.height, wear.WINDOW[0])
    fit(args.name, network, example, (args.until or args.steps, args.steps), loss_at, report, args.rate)


if __name__ == "__main__":
    main()
