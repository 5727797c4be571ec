"""Checks the games that `batch` makes of the `hcs` pages shuffled with empty forms, and of the `rough` photos."""

import argparse
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from random import Random

from PIL import Image

from program import DATA, SHEETS, cases, conclude, report, run


def check(name: str, pile: Path, truth: list[str]) -> None:
    """`truth` has each page's game, and nothing for an empty form."""
    run("batch", pile, "-o", pile.with_name(f"{name}-out"))
    rows = report(pile.with_name(f"{name}-out"))
    found, real = defaultdict(set), defaultdict(set)
    for game, row in zip(truth, rows, strict=True):
        found[row["game"]].add(game)
        real[game].add(row["game"])
    pairs = [game for game in real if game and truth.count(game) > 1]
    missed = [game for game in pairs if len(real[game]) > 1 or "" in real[game]]
    mixed = [sorted(games) for number, games in found.items() if number and (len(games) > 1 or "" in games)]
    empty = sum(row["status"] == "empty" for game, row in zip(truth, rows, strict=True) if not game)
    figures = f"{len(pairs) - len(missed)} of {len(pairs)} pairs found {missed}, wrongly joined {mixed}"
    conclude(
        f"pile as a {name}: {figures}, {empty} of {truth.count('')} empty forms",
        not missed and not mixed and empty == truth.count(""),
    )


def check_photos() -> None:
    """Two of them are of one game, in different alphabets and poor hands."""
    photos = [case for case in cases("rough") if len(case["pages"]) == 1 and "copy" not in case]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "photos")
        folder.mkdir()
        for number, case in enumerate(photos):
            shutil.copy(SHEETS / case["pages"][0], folder / f"{number}{Path(case['pages'][0]).suffix}")
        check("set of photos", folder, [" ".join(case["moves"][:30]) for case in photos])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev")
    rng = Random(0)
    pages = [(SHEETS / case["pages"][0], case["game"]) for case in cases("hcs", split=parser.parse_args().split)]
    pages += [(file, "") for file in sorted(DATA.glob("blank/hcs_*"))]
    rng.shuffle(pages)
    pictures = [
        Image.open(file).convert("L").rotate(rng.choice([0, 0, 90, 180, 270]), expand=True) for file, _ in pages
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder, pdf = Path(scratch, "scans"), Path(scratch, "scans.pdf")
        folder.mkdir()
        for number, picture in enumerate(pictures):
            picture.save(folder / f"{number}.jpg", quality=90)
        pictures[0].save(pdf, save_all=True, append_images=pictures[1:], resolution=170)
        for name, pile in (("folder", folder), ("PDF", pdf)):
            check(name, pile, [game for _, game in pages])
    check_photos()


if __name__ == "__main__":
    main()
