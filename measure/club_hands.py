"""Asks whether learning from a club's checked games would read its later sheets better.

The club is half of the real sheets that the readers never saw. It has checked the first half of each, and the second
halves stand for later sheets by the same hands. The other sheets are the strangers. It needs `real_cells.py`'s cells,
and a build with `--features tools`.
"""

import copy
import difflib
import os
import pickle
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

import program
import wear
from alphabet import classes, text_of
from fitting import export, load_onnx
from networks import READERS, Reader
from paths import MODELS, REAL_CELLS
from real_cells import RealCell

BATCH = 32


def frames(reader: Reader, cells: list[RealCell]) -> Tensor:
    with torch.no_grad():
        parts = (cells[at : at + BATCH] for at in range(0, len(cells), BATCH))
        return torch.cat([reader.frames([wear.window(cell.patch) for cell in part]) for part in parts])


def read(scores: Tensor) -> list[list[int]]:
    return [classes(text_of(best)) for best in scores.argmax(2).tolist()]


def wrong(scores: Tensor, cells: list[RealCell]) -> int:
    return sum(own != classes(cell.label) for own, cell in zip(read(scores), cells, strict=True))


def tuned(reader: Reader, checked: list[RealCell], is_whole: bool) -> Reader:
    """Trained on for a short while: all layers, or the last alone."""
    rng, learner = Random(0), copy.deepcopy(reader)
    learner.body.requires_grad_(is_whole)
    optimiser = torch.optim.Adam(learner.parameters(), 3e-5 if is_whole else 3e-4)
    for _ in range(150):
        batch = rng.choices(checked, k=BATCH)
        scores = learner.frames([wear.worn(rng, cell.patch, 0.4) for cell in batch]).transpose(0, 1)
        labels = [classes(cell.label) for cell in batch]
        lengths = torch.full((BATCH,), len(scores)), torch.tensor([len(label) for label in labels])
        loss = functional.ctc_loss(scores, torch.tensor(sum(labels, [])), *lengths, zero_infinity=True)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    return learner


def confusions(scores: Tensor, checked: list[RealCell]) -> Tensor:
    """For each shape that is read, how often each was meant."""
    counts, pairs = 3 * torch.eye(scores.shape[2]), Counter[tuple[int, int]]()
    for own, cell in zip(read(scores), checked, strict=True):
        if len(own) == len(classes(cell.label)):
            pairs.update(zip(own, classes(cell.label), strict=True))
    for (seen, meant), count in pairs.items():
        counts[seen, meant] += count
    return counts / counts.sum(1, keepdim=True)


def decoded(readers: dict[str, Reader], sheets: list[list[RealCell]]) -> dict[str, list[int]]:
    """For each second half, as the program reads it with these readers: all moves, the wrong and the flagged."""
    names, counts = {sheet[0].sheet for sheet in sheets if sheet}, {}
    with tempfile.TemporaryDirectory() as folder:
        for name, reader in readers.items():
            export(reader, torch.zeros(1, 1, reader.height, wear.WINDOW[0]), Path(folder, f"{name}.onnx"))
        os.environ["SCORESHEET_MODELS"] = folder
        for case in (case for case in program.cases(split="train") if case["id"] in names):
            truth = [move.rstrip("+#") for move in case.get("moves") or case["written"]]
            moves = program.read(*(program.SHEETS / page for page in case["pages"]))["moves"][len(truth) // 2 :]
            truth, own = truth[len(truth) // 2 :], [move["san"].rstrip("+#") for move in moves]
            right = sum(block.size for block in difflib.SequenceMatcher(None, truth, own, False).get_matching_blocks())
            counts[case["id"]] = [len(truth), len(truth) - right, sum(move["doubtful"] for move in moves[: len(truth)])]
    return counts


def main() -> None:
    torch.set_flush_denormal(True)
    cells = [cell for cell in map(RealCell._make, pickle.loads(REAL_CELLS.read_bytes())) if cell.is_held_out]
    sheets = [[cell for cell in own if len(cell.label) > 1] for _, own in groupby(cells, lambda cell: cell.sheet)]
    readers = {name: Reader(READERS[name]).eval() for name in ("reader", "second-reader")}
    for name, reader in readers.items():
        load_onnx(reader, MODELS / f"{name}.onnx")
    reader, errors = readers["reader"], Counter[tuple[str, str]]()
    before, after = decoded({}, sheets), dict[str, list[int]]()
    for half in (0, 1):
        club = sheets[half::2]
        checked = [cell for sheet in club for cell in sheet[: len(sheet) // 2]]
        last, whole = (tuned(reader, checked, is_whole) for is_whole in (False, True))
        both = {"reader": last, "second-reader": tuned(readers["second-reader"], checked, is_whole=False)}
        after |= decoded(both, club)
        table = confusions(frames(reader, checked), checked)
        for who, theirs in (("the same hands", club), ("strangers", sheets[1 - half :: 2])):
            later = [cell for sheet in theirs for cell in sheet[len(sheet) // 2 :]]
            plain = frames(reader, later)
            methods = {"unchanged": plain, "a table of confusions": plain.exp() @ table}
            methods |= {"the last layer trained": frames(last, later), "all layers trained": frames(whole, later)}
            errors.update({(method, who): wrong(scores, later) for method, scores in methods.items()})
    print(f"wrong cells, of {sum(len(sheet) - len(sheet) // 2 for sheet in sheets)} on {len(sheets)} sheets:")
    for (method, who), count in sorted(errors.items()):
        print(f"  {method}, {who}: {count}")
    print("moves, the wrong and the flagged, before and after the last layers are trained:")
    for name in (name for name in before if before[name][1] != after[name][1]):
        print(f"  {name}:", before[name], after[name])
    print("  all:", *([sum(column) for column in zip(*counts.values(), strict=True)] for counts in (before, after)))


if __name__ == "__main__":
    main()
