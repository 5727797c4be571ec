"""New real cells, made of parts of others by the same hand."""

import re
from collections import defaultdict
from random import Random

import numpy as np
from numpy.typing import NDArray

from real_cells import RealCell
from wear import PATCH, ROW

# A move can be cut before its square, or inside it.
MOVE = re.compile(r"(.*)([a-h])([1-8])[+#]?")


class Splicer:
    def __init__(self, real: list[RealCell]) -> None:
        self.parts: dict[tuple[str, int], list[tuple[RealCell, int]]] = defaultdict(list)
        for cell in real:
            move = MOVE.fullmatch(cell.label)
            for group in (2, 3) if move and len(cell.centres) == len(cell.label) else ():
                if move and move.start(group):
                    self.parts[cell.sheet, group].append((cell, move.start(group)))

    @staticmethod
    def _seam(cell: RealCell, index: int) -> int:
        """The column with least ink between a symbol and the one before it."""
        before, after = cell.centres[index - 1 : index + 1]
        start, end = int(before + 0.2 * (after - before)), int(before + 0.8 * (after - before)) + 1
        band = cell.patch[(PATCH[1] - ROW) // 2 : (PATCH[1] + ROW) // 2 + 4, start - 1 : end + 1]
        return start + int(np.convolve(band.sum(axis=0, dtype=np.int32), [1, 1, 1], "valid").argmax())

    def splice(self, rng: Random, cell: RealCell) -> RealCell:
        """A new cell by the writer of `cell`, or `cell` itself if there is nothing to make one of."""
        parts = self.parts.get((cell.sheet, rng.choice((2, 2, 3))))
        if not parts:
            return cell
        (left, i), (right, j) = rng.choice(parts), rng.choice(parts)
        a, b = self._seam(left, i), self._seam(right, j)
        if abs(a - b) > 60:
            return cell
        moved = right.patch[:, (np.arange(PATCH[0]) + b - a).clip(0, PATCH[0] - 1)]
        gain = np.median(left.patch[::4, a - 8 : a + 8]) / max(1.0, float(np.median(moved[::4, a - 8 : a + 8])))
        share = ((np.arange(PATCH[0], dtype=np.float32) - a) / 4 + 0.5).clip(0, 1)
        patch = left.patch * (1 - share) + moved * (share * np.float32(gain))
        label, centres = left.label[:i] + right.label[j:], left.centres[:i] + [x + a - b for x in right.centres[j:]]
        return cell._replace(patch=patch.clip(0, 255).astype(np.uint8), label=label, centres=centres)

    def number(self, rng: Random, cell: RealCell) -> RealCell | None:
        """The ranks of some moves by the writer of `cell`, side by side on paper like theirs."""
        parts = [(c, i) for c, i in self.parts.get((cell.sheet, 3), []) if i == len(c.label) - 1]
        if not parts:
            return None
        pieces: list[NDArray[np.floating]] = []
        centres, label = [], ""
        for move, index in rng.choices(parts, k=rng.choice([1, 2, 2, 2, 3, 4])):
            seam, centre = self._seam(move, index), move.centres[index]
            piece = move.patch[:, seam : int(2 * centre - seam) + rng.randint(5, 14)]
            centres.append(sum(other.shape[1] for other in pieces) + centre - seam + ROW)
            pieces.append(piece * (200 / max(1.0, float(np.median(piece)))))
            label += move.label[index]
        patch = np.pad(np.hstack(pieces), ((0, 0), (ROW, ROW)), "maximum", stat_length=((1, 1), (12, 12)))
        return cell._replace(patch=patch.clip(0, 255).astype(np.uint8), label=label, centres=centres)
