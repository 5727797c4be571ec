"""Labels the cells of the training sheets for the finder, with the finder itself.

A page is kept only if the cells that were found hold its transcript in order. Each column is then
straightened, so that the finder learns from the form's regularity and not from its own noise.
"""

import json
import pickle
from collections import Counter

import cv2
import numpy as np
from numpy.typing import NDArray

from forms import Box
from paths import DATA, REAL_PAGES
from real_cells import align, cut
from sheets import Sheet
from train_finder import ROW

# Pages of a set with fewer are repeated up to about this many.
PAGES_PER_SET = 60


def straightened(column: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """Fits smooth edges to a column of boxes, unless its rows are uneven."""
    rows = np.arange(len(column))
    height = np.median(np.diff(column[:, 1]))
    middle = (column[:, 1] + column[:, 3]) / 2
    if np.abs(np.diff(middle) / height - 1).max() > 0.3:
        return None

    def line(values: NDArray[np.float64]) -> NDArray[np.float64]:
        half = len(values) // 2
        slope = np.median((values[half : 2 * half] - values[:half]) / half)
        return np.asarray(np.median(values - slope * rows) + slope * rows)

    middle = np.asarray(np.polyval(np.polyfit(rows, middle, 3 if len(rows) > 15 else 1), rows), np.float64)
    pitch = np.gradient(middle)
    return np.stack([line(column[:, 0]), middle - pitch / 2, line(column[:, 2]), middle + pitch / 2], axis=1)


def boxes_of(corners: NDArray[np.float64]) -> NDArray[np.float64] | None:
    sides = [corners[:, [0, 3], 0], corners[:, [0, 1], 1], corners[:, [1, 2], 0], corners[:, [2, 3], 1]]
    rows = np.stack([side.mean(axis=1) for side in sides], axis=1).reshape(-1, 2, 4)
    blocks = np.split(rows, np.flatnonzero(np.diff(rows[:, 0, 1]) < 0) + 1)
    # A footer can pass for one more row.
    blocks = [block[: min(map(len, blocks))] for block in blocks]
    if len(blocks[0]) < 6:
        return None
    columns = [straightened(block[:, side]) for block in blocks for side in (0, 1)]
    whole = [column for column in columns if column is not None]
    widths = [np.median(column[:, 2] - column[:, 0]) for column in whole]
    if len(whole) < len(columns) or max(widths) > 1.3 * min(widths):
        return None
    return np.concatenate([np.stack(whole[i : i + 2], axis=1).reshape(-1, 4) for i in range(0, len(whole), 2)])


def main() -> None:
    listing = DATA / "sheets/train.jsonl"
    cases = [json.loads(line) for line in listing.read_text("utf-8").splitlines()]
    files = [listing.parent / case["pages"][0] for case in cases]
    found = []
    for case, file, (_, cells) in zip(cases, files, cut(files), strict=True):
        truth = case.get("moves") or case["written"]
        pairs = align(truth, [cell["text"] for cell in cells])
        if sum(ply == cell for ply, cell in pairs.items()) < 0.9 * len(truth) or len(cells) % 2:
            continue
        if (boxes := boxes_of(np.array([cell["corners"] for cell in cells]))) is not None:
            scale = ROW / float(np.median(boxes[:, 3] - boxes[:, 1]))
            paper = cv2.resize(
                np.asarray(cv2.imread(str(file), 0)), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
            )
            written = [ply < len(truth) or bool(cell["text"]) for ply, cell in enumerate(cells[: len(boxes)])]
            cells_there = [Box(*box) for box in (boxes * scale).tolist()]
            found.append((case["set"], Sheet(np.asarray(paper, np.uint8), ROW, cells_there, written, is_real=True)))
    # A set is one form, so a count of cells that is rare in it is a mistake.
    counts, sizes = Counter((name, len(sheet.cells)) for name, sheet in found), Counter(name for name, _ in found)
    kept = [(name, sheet) for name, sheet in found if counts[name, len(sheet.cells)] > 0.25 * sizes[name]]
    REAL_PAGES.write_bytes(
        pickle.dumps([s for name, sheet in kept for s in [sheet] * max(1, PAGES_PER_SET // sizes[name])])
    )
    print("real pages:", dict(counts))


if __name__ == "__main__":
    main()
