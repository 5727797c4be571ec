"""Counts generated pages on which every written move gets its own cell, in the right order."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import cv2
import numpy as np

import drawing
import sheets
import spelling
from hand import Hand
from photos import Plane
from program import conclude, on_all_cores, read

BARS = {"form": 0.97, "running text": 0.9}


def holds(cell: Plane, point: list[float]) -> bool:
    return cv2.pointPolygonTest(cell, point, False) >= 0


def trial(seed: int, folder: Path) -> tuple[str, bool]:
    rng = Random(f"page {seed}")
    hand, habits = (
        Hand(rng, held_out=True),
        spelling.Habits(rng, rng.choice(["en", "de", "es", "ru", "fr"]), plain=True),
    )
    moves = [habits.spell(san).drawn for san in rng.choice(spelling.games())[: rng.randint(12, 110)]]
    kind = {0: "lined or plain paper", 1: "running text"}.get(seed % 10, "form")
    if kind == "form":
        header = {side: f"{spelling.name(rng)} {spelling.name(rng)}" for side in ("White", "Black")}
        sheet = drawing.filled(hand, moves, header | {"Date": spelling.date(rng)})
    else:
        sheet = sheets.on_paper(hand, drawing.ROW, moves, running=kind == "running text", neat=True)
    file = folder / f"{seed}.jpg"
    middles = drawing.save(rng, sheet, file, rng.random(), rng.choice([0, 0, 0, 1, 2, 3]), rng.uniform(0.55, 0.9))
    cells = [np.array(cell["corners"], np.float32) for cell in read(file)["cells"]]
    written = middles[: len(moves)].tolist()
    is_right = len(cells) >= len(written) and all(
        holds(cell, middle) for cell, middle in zip(cells, written, strict=False)
    )
    if is_right:
        file.unlink()
    return kind, is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=10_000, help="the first seed; those below 10,000 are for tuning")
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--keep", type=Path, help="a folder for the pages that fail")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        results = on_all_cores(lambda seed: trial(seed, folder), range(args.first, args.first + args.pages))
    right, drawn = Counter(kind for kind, is_right in results if is_right), Counter(kind for kind, _ in results)
    kinds = ", ".join(f"{kind} {right[kind]}/{count}" for kind, count in drawn.items())
    holds_bars = all(right[kind] >= bar * drawn[kind] for kind, bar in BARS.items())
    conclude(f"layout: {right.total()} of {args.pages} pages ({kinds})", holds_bars)


if __name__ == "__main__":
    main()
