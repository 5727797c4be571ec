"""Cuts and labels the real cells of training sheets, and of any cases exported from a review.

The program itself finds and cuts the cells. A transcript can be wrong, and a game's moves do not
say how they were spelled, so each cell gets the candidate label that the current reader finds most
likely. These labels are model-labelled corrections of the datasets' own.
"""

import argparse
import csv
import difflib
import json
import math
import pickle
import re
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import notation
from alphabet import SCRIBBLE, classes, text_of
from archives import pictures
from fitting import load_onnx
from hand import Picture
from networks import READERS, Reader
from paths import BINARY, DATA, REAL_CELLS, WORK
from wear import PATCH, window

Case = dict[str, Any]
Candidates = dict[str, float]  # label, and its log prior

# A label that the reader finds this much less likely than its own reading is taken to be misplaced.
HOPELESS = 22.0
EMPTIES_PER_SHEET = 10
RAREST = 0.002


class RealCell(NamedTuple):
    patch: Picture
    label: str
    sheet: str
    set: str
    is_held_out: bool
    centres: list[float]  # of each symbol, in pixels of the patch


def cut(pages: list[Path], *flags: str) -> Iterator[tuple[Picture, list[Case]]]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([BINARY, "tool", "cut", *flags, folder, *pages], check=True)
        for index in range(len(pages)):
            patches = np.fromfile(f"{folder}/{index}.bin", np.uint8).reshape(-1, *PATCH[::-1])
            yield patches, json.loads(Path(f"{folder}/{index}.json").read_text("utf-8"))


def is_held_out(case: Case) -> bool:
    """One game in five of the training sheets is kept from the readers, to fit the decoder on."""
    return zlib.crc32(str(case.get("game", case["id"])).encode()) % 5 == 0


@cache
def spellings(san: str, language: str) -> Candidates:
    """The ways to write a move whose piece may have come from any file."""
    letters, usual = notation.letters(language), notation.usual_signs()
    used = {"capture": "x" in san, "check": "+" in san, "mate": "#" in san, "promotion": "=" in san}
    names = [name for name, is_used in used.items() if is_used]
    found: Candidates = {}
    for picks in product(*(notation.choices(name).items() for name in names)):
        chosen: dict[str, Any] = {name: text for name, (text, _) in zip(names, picks, strict=True)}
        share = math.prod(share for _, share in picks)
        for file in san[0] if san[0] in notation.FILES else notation.FILES:
            for text, weight in notation.spellings(san, file + "1", usual._replace(**chosen)).items():
                label = "".join(letters.get(c, c) for c in text)
                # The rank that it came from is not known, and neither is what it took.
                if weight * share > RAREST and file + "1" not in text.replace(san.rstrip("+#")[-2:], ""):
                    found[label] = max(found.get(label, -math.inf), math.log(weight * share))
    bare = {san.split("=")[0]: math.log(notation.bare_promotion())} if used["promotion"] else {}
    return bare | found or {san: 0.0}


def candidates(case: Case, ply: int, cell: Case, copies: list[Case]) -> Candidates:
    if "moves" in case:
        return spellings(case["moves"][ply], case["language"])
    written = case["written"][ply].replace(" ", "")
    found: Candidates = {}
    for other in copies:
        found |= {text: -4.0 for text in other["written"][ply : ply + 1] if text}
    if cell["move"]:
        found |= {text: prior - 2.0 for text, prior in spellings(cell["move"], case["language"]).items()}
    # The transcripts' own typing errors, such as "N4", are seldom well-formed moves.
    is_move = re.fullmatch(r"(O-O(-O)?|[KQRBNP]?[a-h]?[1-8]?x?[a-h][1-8](=?[QRBN])?)[+#]*", written)
    return found | {written: 0.0 if is_move else -4.0} if written else {}


def align(truth: list[str], read: list[str]) -> dict[int, int]:
    """The cell of each ply. Either list may have entries that the other lacks."""
    gap, limit = 0.9, 8
    best = {(0, 0): (0.0, (0, 0))}
    for i in range(len(truth) + 1):
        for j in range(max(0, i - limit), min(len(read), i + limit) + 1):
            options = [(best[at][0] - gap, at) for at in ((i - 1, j), (i, j - 1)) if at in best]
            if (i - 1, j - 1) in best:
                likeness = difflib.SequenceMatcher(None, truth[i - 1], read[j - 1]).ratio()
                options.append((best[i - 1, j - 1][0] + likeness, (i - 1, j - 1)))
            if options:
                best[i, j] = max(options)
    at = max((key for key in best if key[0] == len(truth) or key[1] == len(read)), key=lambda key: best[key][0])
    pairs, likeness = {}, best[at][0] / max(1, at[0])
    while at != (0, 0):
        before = best[at][1]
        if before == (at[0] - 1, at[1] - 1):
            pairs[before[0]] = before[1]
        at = before
    return pairs if likeness > 0.3 else {}


def log_likelihoods(frames: Tensor, labels: list[str]) -> list[float]:
    targets = [classes(label) for label in labels]
    flat = torch.tensor([c for target in targets for c in target], dtype=torch.long)
    lengths = torch.full((len(labels),), len(frames)), torch.tensor([len(target) for target in targets])
    return (
        -functional.ctc_loss(frames[:, None].expand(-1, len(labels), -1), flat, *lengths, reduction="none")
    ).tolist()


def labelled(reader: Reader, case: Case, found: list[tuple[Picture, Candidates]]) -> Iterator[RealCell]:
    if not found:
        return
    for (patch, options), frames in zip(found, reader.frames([window(patch) for patch, _ in found]), strict=True):
        best = frames.argmax(1).tolist()
        own, *fits = log_likelihoods(frames, [text_of(best), *options])
        fit, label = max(zip(fits, options, strict=True), key=lambda pair: pair[0] + options[pair[1]])
        if own - fit < (HOPELESS if len(label) > 1 else 8):
            starts = [t for t, c in enumerate(best) if c and (t == 0 or best[t - 1] != c)]
            centres = [36.0 + 8 * t for t in starts] if len(starts) == len(label) else []
            yield RealCell(patch.copy(), label, case["id"], case["set"], is_held_out(case), centres)


def from_sheets(reader: Reader, listing: Path) -> Iterator[RealCell]:
    cases = [json.loads(line) for line in listing.read_text("utf-8").splitlines()]
    pages = cut([listing.parent / page for case in cases for page in case["pages"]])
    for case in cases:
        own = [next(pages) for _ in case["pages"]]
        patches, read = np.concatenate([p for p, _ in own]), [cell for _, page in own for cell in page]
        truth = case.get("moves") or case["written"]
        copies = [c for c in cases if c is not case and "game" in case and c.get("game") == case["game"]]
        pairs = align(truth, [cell["text"] for cell in read])
        found = [
            (patches[at], options) for ply, at in pairs.items() if (options := candidates(case, ply, read[at], copies))
        ]
        if pairs and case.get("complete", True):
            unused = patches[max(pairs.values()) + 4 :]
            found += [(patch, {"": 0.0, SCRIBBLE: 0.0}) for patch in unused[:: len(unused) // EMPTIES_PER_SHEET + 1]]
        if len(pairs) < 0.9 * len(truth):
            print(f"{case['id']}: only {len(pairs)} of {len(truth)} plies have a cell")
        yield from labelled(reader, case, found)


def from_single_cells(reader: Reader) -> Iterator[RealCell]:
    folder = DATA / "cells/chessreader"
    with (folder / "labels.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    right = 0
    for row, (patches, read) in zip(rows, cut([folder / row["file"] for row in rows], "--single"), strict=True):
        right += read[0]["text"] == row["move"]
        case = {"id": f"chessreader-{row['game']}", "set": "chessreader"}
        yield from labelled(reader, case, [(patches[0], spellings(row["move"], "en"))])
    print(f"chessreader: {right} of {len(rows)} cells read exactly ({right / len(rows):.1%})")


def from_written_cells(reader: Reader) -> Iterator[RealCell]:
    """Cells that are labelled as they are written."""
    more = list(pictures(DATA / "cells/chessreader_more.npz"))
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{index}.png") for index in range(len(more))]
        for file, (picture, _, _) in zip(files, more, strict=True):
            cv2.imwrite(str(file), cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC))
        for (_, label, writer), (patches, _) in zip(more, cut(files, "--single"), strict=True):
            small = re.sub(r"[A-H](?=[A-H]?[1-8])", lambda file: file[0].lower(), label[1:])
            case = {"id": f"chessreader-more-{writer}", "set": "chessreader"}
            yield from labelled(reader, case, [(patches[0], {label[0] + small: 0.0})])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, help="more cases in the scorer's format")
    parser.add_argument("--single-cells", action="store_true", help="measure on, and add, cells/chessreader")
    args = parser.parse_args()
    reader = Reader(READERS["reader"]).eval()
    load_onnx(reader, WORK / "reader.onnx")
    with torch.no_grad():
        found = [
            cell for listing in [DATA / "sheets/train.jsonl", *args.cases] for cell in from_sheets(reader, listing)
        ]
        found += [*from_single_cells(reader), *from_written_cells(reader)] if args.single_cells else []
    REAL_CELLS.with_suffix(".part").write_bytes(pickle.dumps([tuple(cell) for cell in found]))
    REAL_CELLS.with_suffix(".part").replace(REAL_CELLS)
    print(f"{len(found)} real cells, {sum(not cell.label for cell in found)} of them empty")


if __name__ == "__main__":
    main()
