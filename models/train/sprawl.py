"""Real moves as a large hand would have written them: across the rules, and into the moves around them."""

from collections import defaultdict
from random import Random

import cv2
import numpy as np

import marks
from hand import Picture
from photos import Plane
from real_cells import RealCell
from wear import PATCH, ROW

# Anything straight that is as long as this is a rule.
RULE = np.ones((1, 61), np.uint8)


def _writing(cell: RealCell) -> Plane:
    """How dark a cell's move is, from 0 to 1, cut to its ink and without the form's rules."""
    patch = cell.patch
    bare = [cv2.morphologyEx(patch, cv2.MORPH_CLOSE, kernel) for kernel in (RULE, RULE.T)]
    depth = (1 - patch / np.maximum(np.minimum(*bare), 1).astype(np.float32) - 0.05).clip(0)
    top = (PATCH[1] - ROW) // 2 + 1
    depth = depth[top : top + ROW + 6, max(0, int(cell.centres[0]) - 22) : int(cell.centres[-1]) + 26]
    depth = (depth / max(float(np.quantile(depth[::2], 0.975)), 0.05) * 1.15 - 0.15).clip(0, 1)
    rows = np.cumsum((depth**3).sum(axis=1))
    first, last = np.searchsorted(rows, rows[-1] * np.array([0.03, 0.97]))
    return np.asarray(depth[max(0, first - 5) : last + 6], np.float32)


def _put(layer: Plane, writing: Plane, left: float, middle: float, size: tuple[float, float]) -> None:
    place = [[size[0] / writing.shape[1], 0, left], [0, size[1] / len(writing), middle - size[1] / 2]]
    np.maximum(layer, cv2.warpAffine(writing, np.array(place), PATCH), out=layer)


def by_sheet(cells: list[RealCell]) -> dict[str, list[RealCell]]:
    """The cells that can be sprawled."""
    found = defaultdict(list)
    for cell in cells:
        if len(cell.centres) > 1:
            found[cell.sheet].append(cell)
    return found


def sprawled(rng: Random, cell: RealCell, others: list[RealCell]) -> Picture:
    """`others` are moves by the same hand."""
    layer = np.zeros(PATCH[::-1], np.float32)
    height, drift = ROW * rng.uniform(0.95, 1.45), ROW * rng.choice([0.1, 0.28]) * rng.uniform(-1, 1)
    pitch = rng.uniform(42, 85)

    def write(move: RealCell, row: int, left: float | None = None, right: float | None = None) -> tuple[float, float]:
        width = min(pitch * (len(move.label) + 0.4), rng.uniform(215, 255))
        start = right - width if right else left or 40 + (252 - width) * rng.random() ** 1.5
        middle = PATCH[1] / 2 + drift + ROW * (row + rng.uniform(-0.1, 0.1))
        _put(layer, _writing(move), start, middle, (width, height * rng.uniform(0.88, 1.12)))
        return start, start + width

    start, end = write(cell, 0)
    for row in (-1, 1):
        if rng.random() < 0.9:
            write(rng.choice(others), row)
    if rng.random() < 0.4:
        write(rng.choice(others), 0, right=min(start + 5, rng.uniform(45, 75)))
        write(rng.choice(others), 0, left=max(end + 5, rng.uniform(260, 290)))
    # Enlarging has widened the pen.
    thinned = cv2.erode(layer, np.ones((2, rng.randint(1, 3)), np.uint8)) if rng.random() < 0.6 else layer
    depth = (thinned + layer) / 2 if rng.random() < 0.5 else thinned
    depth *= rng.uniform(0.55, 0.95)
    return marks.ruled(rng, np.asarray(235 * (1 - depth), np.uint8))
