"""Reads drawn headers on random forms, in held-out hands and fonts, without and with a list of players."""

import argparse
import json
import re
import tempfile
import unicodedata
from collections import defaultdict
from pathlib import Path
from random import Random

import drawing
import headers
from phrases import Phrases
from program import Json, conclude, on_all_cores, read
from sheets import Sheet

PLAYERS = ["White", "Black"]
FIGURES = ["Date", "Round", "Board", "WhiteElo", "BlackElo"]
LISTED = 500
Tally = defaultdict[str, list[bool]]


def words(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    return re.findall(r"\w+", bare.casefold())


def draw(seed: int, folder: Path) -> dict[str, str]:
    """Returns what the sheet says. Every other one has real handwriting for its names and numbers."""
    facts = folder / f"{seed}.json"
    if not facts.exists():
        rng = Random(f"header {seed}")
        page = headers.around(rng, *headers.grid_of(rng, drawing.ROW, 99), drawing.ROW, held_out=True, real=seed % 2)
        sheet = Sheet(page.paper, page.row, [page.grid], [])
        drawing.save(rng, sheet, folder / f"{seed}.jpg", rng.random(), zoom=rng.uniform(0.7, 1))
        facts.write_text(json.dumps(page.tags))
    return dict(json.loads(facts.read_text()))


def count(tally: Tally, truth: dict[str, str], reading: Json, hands: str) -> None:
    given = reading["tags"] | {"Result": reading["result"]}
    doubted = {field["tag"] for field in reading.get("header", []) if field["doubtful"]}
    for tag, meant in truth.items():
        value = given.get(tag, "?")
        if tag in [*PLAYERS, "Event"]:
            tally[f"words {hands}"] += [word in words(value) for word in words(meant)]
        elif tag in [*FIGURES, "Result"]:
            tally["results" if tag == "Result" else f"tags {hands}"].append(value == meant)
            agrees = value in ("?", "*") or re.fullmatch(re.escape(value).replace(r"\?", "."), meant)
            tally["misled"].append(not agrees and tag not in doubted)


def as_listed(name: str) -> str:
    """Lists have the family's name first."""
    name = name.strip(" ,")
    return ", ".join(name.split()[::-1]) if len(name.split()) == 2 and "," not in name and "." not in name else name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=60_000, help="the first seed; lower ones are for tuning")
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="a folder for the pages")
    args = parser.parse_args()
    seeds, rng = range(args.first, args.first + args.pages), Random(args.first)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        truths = [draw(seed, folder) for seed in seeds]
        written = [truth[side] for truth in truths for side in PLAYERS if side in truth]
        # A quarter of the writers are strangers.
        listed = {as_listed(name) for name in written if rng.random() < 0.75}
        while len(listed) < LISTED:
            people = Phrases(rng)
            listed.add(f"{people.name()}, {people.name('first')}")
        (folder / "players.txt").write_text("\n".join(sorted(listed)), "utf-8")
        alone = on_all_cores(lambda seed: read(folder / f"{seed}.jpg"), seeds)
        matched = on_all_cores(lambda seed: read(folder / f"{seed}.jpg", "--players", folder / "players.txt"), seeds)
    tally: Tally = defaultdict(list)
    for seed, truth, reading, helped in zip(seeds, truths, alone, matched, strict=True):
        count(tally, truth, reading, "in real hands" if seed % 2 else "in drawn hands")
        for side in truth.keys() & PLAYERS:
            name, given = as_listed(truth[side]), helped["tags"].get(side, "?")
            is_wrong = given in listed and sorted(words(given)) != sorted(words(name))
            if name in listed:
                tally["listed names found"].append(given in listed and not is_wrong)
            tally["listed names matched wrongly" if name in listed else "strangers forced onto the list"].append(
                is_wrong
            )
    share = {name: sum(marks) / len(marks) for name, marks in tally.items()}
    figures = ", ".join(f"{name} {share[name]:.1%} of {len(tally[name])}" for name in sorted(tally))
    holds = share["misled"] <= 0.02 and share["listed names found"] >= 0.95
    conclude(f"headers: {figures}", holds and share["listed names matched wrongly"] < 0.01)


if __name__ == "__main__":
    main()
