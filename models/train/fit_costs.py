"""Fits the decoder's costs and the confidence on the held-out games of the training sheets.

Each sheet counts as it is, several times more as a poor photo of a blotted sheet, and twice with its
writing moved across the rules. Some also count with rows cut off, where it is no loss to stop, and the
poor photos also with the other player's.

Where the truth is a transcript, the moves stand for it that the decoder is sure of both from the
transcript alone and with the picture: model-labelled.
"""

import argparse
import difflib
import json
import math
import subprocess
from itertools import combinations, compress, pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paths import BINARY, DATA, MODELS, WORK
from real_cells import Case, is_held_out
from spoiling import drifted, spoiled

Costs = dict[str, Any]
SHEETS = DATA / "sheets"
# A cost changes only if that saves this much loss, since near ties in the search move it a little anyway.
GAIN = 12.0
# The truth leaves out the writers' slips, and has no illegal move.
NOT_SEARCHED = ("slips", "illegal", "confidence", "doubtful")
BANDS = [0.0, 0.5, 0.9, 0.97, 0.99, 1.0]
SPOILED = 5
FOLDS = 6


class Sheet(NamedTuple):
    game: str
    pictures: list[Path]
    language: str
    moves: list[str]
    known: list[bool]  # for each move, and for the end
    kind: str
    without: range = range(0)


class Judged(NamedTuple):
    clues: NDArray[np.float64]
    right: NDArray[np.bool_]
    lost: int


class Decoder:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([BINARY, "tool", "trial"], stdin=pipe, stdout=pipe, encoding="utf-8", bufsize=1)

    def moves(self, sheets: list[dict[str, str]], language: str, costs: Costs, without: range = range(0)) -> list[Case]:
        assert self.process.stdin and self.process.stdout
        question = {"sheets": sheets, "language": language, "without": list(without)}
        self.process.stdin.write(json.dumps(question | {"costs": costs}) + "\n")
        return list(json.loads(self.process.stdout.readline()))

    def judge(self, sheet: Sheet, costs: Costs) -> Judged:
        moves = self.moves([{"picture": str(file)} for file in sheet.pictures], sheet.language, costs, sheet.without)
        moves = moves if sheet.known[-1] else moves[: len(sheet.moves)]
        read, truth = (
            [(ply % 2, san.rstrip("+#")) for ply, san in enumerate(game)]
            for game in ([move["san"] for move in moves], sheet.moves)
        )
        kept, right, lost = [], [], 0
        for tag, start, end, first, last in difflib.SequenceMatcher(None, read, truth, False).get_opcodes():
            # To count an unknown move only when it agrees would teach that strained readings are right.
            if tag == "equal":
                kept += [move["clues"] for move in compress(moves[start:end], sheet.known[first:last])]
                right += [True] * sum(sheet.known[first:last])
            elif all(sheet.known[max(0, first - 1) : last + 1]):
                kept += [move["clues"] for move in moves[start:end]]
                right += [False] * (end - start)
                lost += max(0, (min(last, sheet.without.start) if sheet.without else last) - first - (end - start))
        return Judged(np.array(kept).reshape(-1, len(costs["confidence"])), np.array(right, bool), lost)


def chances(clues: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(1 / (1 + np.exp(-clues @ weights)), np.float64)


def is_sure(move: Case) -> bool:
    """The search finds it sure, and a sheet has it as it was played."""
    _, log_odds, departure, *_ = move["clues"]
    return bool(log_odds > 3 and departure < 0.9)


def held_out(decoder: Decoder, costs: Costs) -> list[Sheet]:
    cases = [case for line in (SHEETS / "train.jsonl").open(encoding="utf-8") if is_held_out(case := json.loads(line))]
    (WORK / "spoiled").mkdir(exist_ok=True)
    sheets = []
    for case in cases:
        moves = case.get("moves", [])
        known = [True] * len(moves) + [case.get("complete", True)]
        picture = SHEETS / case["pages"][0]
        if "written" in case:
            text = {"transcript": " ".join(text.replace(" ", "") or "_" for text in case["written"])}
            alone, both = (
                decoder.moves(some, case["language"], costs)[: len(case["written"])]
                for some in ([text], [text, {"picture": str(picture)}])
            )
            moves = [move["san"] for move in both]
            known = [a["san"] == b["san"] and is_sure(a) and is_sure(b) for a, b in zip(alone, both, strict=False)]
            known += [False] * (len(moves) - len(known))
            known.append(len(moves) == len(case["written"]) and all(known[-2:]))
        rng, game = Random(case["id"]), str(case.get("game", case["id"]))
        sheet = Sheet(game, [picture], case["language"], moves, known, "as they are")
        poor = [spoiled(rng, picture, WORK / f"spoiled/{case['id']}-{time}.jpg") for time in range(SPOILED)]
        sheets += [sheet, *(sheet._replace(pictures=[file], kind="spoiled") for file in poor)]
        if len(moves) > 40 and rng.random() < 0.6:
            start = 2 * rng.randint(8, len(moves) // 2 - 10)
            sheets.append(sheet._replace(kind="cut", without=range(start, start + 2 * rng.randint(2, 5))))
        moved = [drifted(rng, picture, WORK / f"spoiled/{case['id']}-moved{way}.jpg", way) for way in (1, -1)]
        sheets += [sheet._replace(pictures=[file], kind="drifted") for file in moved]
    return sheets + pairs([sheet for sheet in sheets if sheet.kind == "spoiled"])


def pairs(poor: list[Sheet]) -> list[Sheet]:
    """Each has `SPOILED` photos in a row. One player may have written on after the other."""
    return [
        own._replace(pictures=own.pictures + other.pictures, known=[*own.known[:-1], False], kind="pairs")
        for (at, own), (other_at, other) in combinations(enumerate(poor), 2)
        if own.game == other.game and (other_at - at) % SPOILED == 0
    ]


def logistic(judged: list[Judged]) -> NDArray[np.float64]:
    """By Newton's method, with a weak pull towards zero."""
    clues, right = np.concatenate([j.clues for j in judged]), np.concatenate([j.right for j in judged])
    weights = np.zeros(clues.shape[1])
    for _ in range(30):
        chance = chances(clues, weights)
        curve = (clues.T * chance * (1 - chance)) @ clues + 0.3 * np.eye(len(weights))
        weights += np.linalg.solve(curve, clues.T @ (right - chance) - 0.3 * weights)
    return weights


def loss(judged: list[Judged]) -> float:
    """Wrong and lost moves, and the log loss of the best confidence. One derailed sheet counts for less."""
    weights, total = logistic(judged), 0.0
    for clues, right, lost in judged:
        chance = chances(clues, weights)
        own = int((~right).sum()) + lost - float(np.log(np.where(right, chance, 1 - chance)).sum())
        total += 50 * math.log1p(own / 50)
    return total


def left_out(sheets: list[Sheet], judged: list[Judged], temperature: float) -> list[NDArray[np.float64]]:
    """Each sheet's confidences by a fit without its game. The posterior limits them, as in `confidence.rs`."""
    games = sorted({sheet.game for sheet in sheets})
    folds = [games.index(sheet.game) % FOLDS for sheet in sheets]
    fits = [logistic(list(compress(judged, (own != fold for own in folds)))) for fold in range(FOLDS)]
    return [
        np.minimum(
            chances(clues, fits[fold]),
            np.maximum(*(chances(clues[:, 1:2], np.array([power])) for power in (1, temperature))),
        )
        for fold, (clues, _, _) in zip(folds, judged, strict=True)
    ]


def show(name: str, judged: list[Judged], chance: NDArray[np.float64]) -> None:
    right = np.concatenate([j.right for j in judged])
    print(f"{name}: {right.sum()} of {len(right)} moves right, {sum(j.lost for j in judged)} lost")
    for low, high in pairwise(BANDS):
        band = (low < chance) & (chance <= high)
        print(f"  {low} to {high}: {right[band].sum()} of {band.sum()} right, {chance[band].sum():.1f} expected")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the costs to fit; default: all")
    parser.add_argument("--rounds", type=int, default=2, help="passes over the costs; 0 fits only the confidence")
    args, file = parser.parse_args(), WORK / "costs.json"
    costs: Costs = json.loads((file if file.exists() else MODELS / "costs.json").read_text("utf-8"))
    decoder = Decoder()
    sheets = held_out(decoder, costs)
    judged = [decoder.judge(sheet, costs) for sheet in sheets]
    print(f"{len(sheets)} sheets, loss {loss(judged):.1f}", flush=True)
    for name in (args.names or [name for name in costs if name not in NOT_SEARCHED]) * args.rounds:
        step = {"temperature": 1.2, "vagueness": 1.5, "prior": 1.25}.get(name, 3.0)
        for factor in (step, 1 / step):
            before = costs
            while True:
                tried = costs | {name: float(f"{costs[name] * factor:.3g}")}
                found = [decoder.judge(sheet, tried) for sheet in sheets]
                print(f"{name} {tried[name]}: {loss(found):.1f}", flush=True)
                if loss(found) > loss(judged) - GAIN:
                    break
                costs, judged = tried, found
                file.write_text(json.dumps(costs, indent=2) + "\n", "utf-8")
            if costs is not before:
                break
    costs |= {"confidence": logistic(judged).round(3).tolist()}
    file.write_text(json.dumps(costs, indent=2) + "\n", "utf-8")
    confidences = left_out(sheets, judged, costs["temperature"])
    for kind in dict.fromkeys(sheet.kind for sheet in sheets):
        chosen = [sheet.kind == kind for sheet in sheets]
        show(kind, list(compress(judged, chosen)), np.concatenate(list(compress(confidences, chosen))))


if __name__ == "__main__":
    main()
