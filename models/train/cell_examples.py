"""What the cell readers learn from: drawn cells, real words, and the cells that `real_cells.py` has cut."""

from collections import Counter
from itertools import accumulate
from random import Random

import numpy as np

import archive_hands
import cells
import marks
import wear
import words
from alphabet import SCRIBBLE, classes
from hand import Picture
from real_cells import RealCell
from splicing import Splicer
from supply import Batch

BATCH = 48
# Real cells and real words in a batch. No real cell is in descriptive notation.
REAL_IN_BATCH = {False: (22, 1), True: (8, 1)}
# No label has more shapes.
LONGEST = 32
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

    def chosen(self, rng: Random) -> list[tuple[Example, float]]:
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

    def batch(self, rng: Random) -> Batch:
        """The windows, their labels filled up with blanks, and which of them are real cells."""
        chosen = self.chosen(rng)
        windows = [wear.worn(rng, patch, strength) for (patch, _), strength in chosen]
        labels = [(classes(label) + [0] * LONGEST)[:LONGEST] for (_, label), _ in chosen]
        is_real = np.arange(BATCH) < REAL_IN_BATCH[self.is_descriptive][0]
        return np.array(windows, np.float16), np.array(labels), is_real
