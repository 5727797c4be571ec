"""Reads what an archive holds, drawn by held-out writers: descriptive notation, and several sheets on one scan."""

import argparse
import difflib
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import chess.pgn
import cv2
import numpy as np

import drawing
import spelling
from archive_hands import ScriptHand
from hand import Hand
from program import conclude, described, on_all_cores, read, run


def right(truth: list[str], moves: list[str]) -> int:
    return sum(block.size for block in difflib.SequenceMatcher(None, truth, moves, False).get_matching_blocks())


def a_game(rng: Random) -> list[str]:
    return rng.choice([game for game in spelling.games() if 40 <= len(game) <= 100 and "--" not in game])


def descriptive(seed: int, folder: Path) -> tuple[int, int, bool]:
    """The moves that are right, all moves, and whether the notation is. One sheet in three is in joined-up letters."""
    rng = Random(f"descriptive {seed}")
    truth, language, knight = a_game(rng), rng.choice(["en", "en", "es"]), rng.choice(["N", "Kt"])
    hand = (Hand if seed % 3 else ScriptHand)(rng, held_out=True)
    file = folder / f"descriptive-{seed}.jpg"
    drawing.save(
        rng, drawing.filled(hand, [move.replace("N", knight) for move in described(truth, language)]), file, 0.2
    )
    reading = read(file)
    moves = [move["san"] for move in reading["moves"]]
    if right(truth, moves) < 0.9 * len(truth):
        print(f"{file.name}: {right(truth, moves)} of {len(truth)} moves, {reading.get('notation')}")
    return right(truth, moves), max(len(truth), len(moves)), reading.get("notation") == "descriptive"


def crowded(seed: int, folder: Path) -> tuple[int, bool]:
    """The number of sheets, and whether each gave its game, but for a few moves, and nothing else gave one."""
    rng = Random(f"crowded {seed}")
    count, is_turned, file = rng.choice([2, 2, 3, 4]), rng.random() < 0.6, folder / f"crowded-{seed}.jpg"
    truths, scans = [a_game(rng) for _ in range(count)], []
    for truth in truths:
        habits = spelling.Habits(rng, rng.choice(["en", "de", "es"]), plain=True)
        sheet = drawing.filled(Hand(rng, held_out=True), [habits.spell(san).drawn for san in truth])
        drawing.save(rng, sheet, file, 0, rng.randrange(4) * is_turned, 1250 / max(sheet.paper.shape))
        scans.append(np.asarray(cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)))
    across = 2 if count > 2 else rng.choice([1, 2, 2])
    down, right_by = (max(scan.shape[axis] for scan in scans) + rng.randint(0, 60) for axis in (0, 1))
    glass = np.full((down * -(-count // across), right_by * across), rng.choice([20, 225, 245]), np.uint8)
    for at, scan in enumerate(scans):
        glass[at // across * down :, at % across * right_by :][: scan.shape[0], : scan.shape[1]] = scan
    cv2.imwrite(str(file), glass)
    run("batch", file, "-o", folder / f"crowded-{seed}")
    with (folder / f"crowded-{seed}/games.pgn").open(encoding="utf-8") as pgn:
        games = [[node.san() for node in game.mainline()] for game in iter(lambda: chess.pgn.read_game(pgn), None)]
    found = sum(any(right(truth, game) >= 0.9 * max(len(truth), len(game)) for game in games) for truth in truths)
    if not found == len(games) == count:
        print(f"{file.name}: {found} of {count} games among {len(games)}")
    return count, found == len(games) == count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=5000, help="the first seed; those below 5,000 are for tuning")
    parser.add_argument("--sheets", type=int, default=120, help="in descriptive notation")
    parser.add_argument("--scans", type=int, default=30, help="of several sheets")
    parser.add_argument("--keep", type=Path, help="a folder for the pictures")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        scans = on_all_cores(lambda seed: crowded(seed, folder), range(args.first, args.first + args.scans))
        sheets = on_all_cores(lambda seed: descriptive(seed, folder), range(args.first, args.first + args.sheets))
    whole, drawn = Counter(count for count, is_right in scans if is_right), Counter(count for count, _ in scans)
    print(
        f"scans: {whole.total()} of {len(scans)};",
        ", ".join(f"of {n} sheets {whole[n]}/{drawn[n]}" for n in sorted(drawn)),
    )
    if sheets:
        good, moves, detected = (sum(column) for column in zip(*sheets, strict=True))
        conclude(
            f"descriptive: {good / moves:.1%} of moves, {detected} of {len(sheets)} detected", good >= 0.97 * moves
        )


if __name__ == "__main__":
    main()
