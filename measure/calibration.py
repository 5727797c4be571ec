"""Compares the confidence of moves with how often they are right, on the sheets with a true game."""

import difflib

from program import SHEETS, Json, cases, conclude, on_all_cores, read

BANDS = [(0.0, 0.5), (0.5, 0.8), (0.8, 0.9), (0.9, 0.99), (0.99, 1.0)]


def judged(case: Json) -> list[tuple[float, bool]]:
    moves = read(*(SHEETS / page for page in case["pages"]))["moves"]
    moves = moves if case.get("complete", True) else moves[: len(case["moves"])]
    truth, found = (
        [(ply % 2, san.rstrip("+#")) for ply, san in enumerate(game)]
        for game in (case["moves"], [m["san"] for m in moves])
    )
    blocks = difflib.SequenceMatcher(None, found, truth, False).get_matching_blocks()
    right = {block.a + step for block in blocks for step in range(block.size)}
    return [(move["confidence"], ply in right) for ply, move in enumerate(moves)]


def main() -> None:
    moves = [move for game in on_all_cores(judged, [case for case in cases() if "moves" in case]) for move in game]
    for low, high in BANDS:
        band = [is_right for confidence, is_right in moves if low < confidence <= high]
        print(f"confidence {low} to {high}: {sum(band)} of {len(band)} right")
    conclude(f"over 0.99: {sum(band) / len(band):.2%} right", sum(band) >= 0.99 * len(band))


if __name__ == "__main__":
    main()
