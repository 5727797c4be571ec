"""What the line reader learns from: the lines of drawn headers, real cells, and numbers cut from those."""

from collections.abc import Iterator
from random import Random

import numpy as np

import headers
import letters
from filling import Page
from forms import Box
from line_windows import HEIGHT, window
from photos import Plane
from real_cells import RealCell
from splicing import Splicer
from supply import Batch
from wear import PATCH, ROW

# A batch has so many strips of lines side by side. Then the pixels of a strip, between two lines, and of a frame.
STRIPS, WIDTH, GAP, FRAME = 5, 1024, 16, 4
# A line is at least as wide as a gap, and no label has more letters.
MOST_LINES, LONGEST = WIDTH // (2 * GAP), 62
Example = tuple[Plane, str]


def false_lines(rng: Random, page: Page) -> Iterator[Example]:
    """Rules, logos, signatures and bare paper, which the spotter may take for writing."""
    for _ in range(2):
        left, top = rng.uniform(0, page.paper.shape[1] - page.row), rng.uniform(0, len(page.paper) - page.row)
        high = page.row * rng.uniform(0.4, 1.1)
        box = Box(left, top, left + high * rng.choice([0.5, 1, 2, 4]), top + high)
        near = (line.box for line in page.lines if line.box.top < box.bottom and line.box.bottom > box.top)
        if not any(other.left < box.right + high and other.right > box.left - high for other in near):
            yield window(rng, page.paper, box, 1), ""


def drawn(rng: Random, held_out: bool = False, real: float = 0.3, print_share: float = 0.24) -> Iterator[Example]:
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
    return window(rng, cell.patch, box, 0.8), cell.label


class Examples:
    def __init__(self, real: list[RealCell]) -> None:
        # The cell reader has one shape for the letter O and for zero.
        self.real = [c for c in real if c.centres and letters.can_spell(c.label) and not {*c.label} & {*"O0"}]
        self.splicer = Splicer(self.real)
        self.pool: list[Example] = []

    def of_cells(self, rng: Random) -> Iterator[Example]:
        for cell in rng.sample(self.real, min(len(self.real), 2)):
            yield from_cell(rng, cell)
            if rng.random() < 0.6 and (number := self.splicer.number(rng, cell)):
                yield from_cell(rng, number)

    def batch(self, rng: Random) -> Batch:
        """The strips; and for each line on them its first frame, its number of frames, and its letters."""
        while len(self.pool) < 300:
            self.pool += [*drawn(rng), *self.of_cells(rng)]
        rng.shuffle(self.pool)
        strips = np.zeros((STRIPS, 1, HEIGHT, WIDTH), np.float16)
        lines = np.zeros((STRIPS, MOST_LINES, 2 + LONGEST), np.int16)
        for strip, listed in zip(strips, lines, strict=True):
            left = 0
            for line in listed:
                fitting = (at for at, (seen, _) in enumerate(self.pool) if left + seen.shape[1] <= WIDTH)
                if (at := next(fitting, None)) is None:
                    break
                seen, text = self.pool.pop(at)
                width, label = seen.shape[1], letters.classes(text)[:LONGEST]
                strip[0, :, left : left + width] = seen
                line[: 2 + len(label)] = left // FRAME, width // FRAME, *label
                left += width + GAP
        return strips, lines
