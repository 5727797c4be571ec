"""Reads drawn sheets in each distinct set of piece letters, in glyphs and fonts that training never saw."""

import argparse
import difflib
import tempfile
from pathlib import Path
from random import Random

import drawing
import spelling
from alphabet import LANGUAGES
from hand import Hand
from program import conclude, on_all_cores, read


def trial(code: str, seed: int, folder: Path) -> tuple[int, int, bool]:
    """The moves that are right, all moves, and whether the language is."""
    rng = Random(f"{code} {seed}")
    habits = spelling.Habits(rng, code, plain=True)
    truth = rng.choice([game for game in spelling.games() if 60 <= len(game) <= 100])
    file = folder / f"{code}-{seed}.jpg"
    drawing.save(rng, drawing.filled(Hand(rng, held_out=True), [habits.spell(san).drawn for san in truth]), file, 0.2)
    reading = read(file)
    moves = [move["san"] for move in reading["moves"]]
    right = sum(block.size for block in difflib.SequenceMatcher(None, truth, moves, False).get_matching_blocks())
    if right < 0.9 * len(truth) or code not in reading["languages"][0]:
        print(f"{file.name}: {right} of {len(truth)} moves, read as {reading['languages'][0][:1]}")
    return right, max(len(truth), len(moves)), code in reading["languages"][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=100, help="the first seed; those below 100 are for tuning")
    parser.add_argument("--each", type=int, default=3, help="sheets for each set of letters")
    parser.add_argument("--keep", type=Path, help="a folder for the sheets")
    args = parser.parse_args()
    roles = ["king", "queen", "rook", "bishop", "knight"]
    sets = {str([language[role] for role in roles]): code for code, language in reversed(LANGUAGES.items())}
    trials = [(code, seed) for code in sorted(sets.values()) for seed in range(args.first, args.first + args.each)]
    with tempfile.TemporaryDirectory() as scratch:
        results = on_all_cores(lambda pair: trial(*pair, args.keep or Path(scratch)), trials)
    right, moves, languages = (sum(column) for column in zip(*results, strict=True))
    figures = f"{len(sets)} sets of letters: {right / moves:.1%} of moves, {languages} of {len(trials)} languages"
    conclude(figures, right >= 0.97 * moves and languages >= 0.98 * len(trials))


if __name__ == "__main__":
    main()
