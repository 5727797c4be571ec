"""The shapes that the reader tells apart, and the languages that are written with them."""

import csv

from paths import MODELS, ROOT

_LINES = [line.split() for line in (MODELS / "alphabet.txt").read_text("utf-8").splitlines()]
SHAPES = [line[0] for line in _LINES]
# Class 0 is the CTC blank.
CLASS = {symbol: index + 1 for index, line in enumerate(_LINES) for symbol in line}
SCRIBBLE = "~"
_LONGEST = max(map(len, CLASS))

with (ROOT / "src/notation/languages.tsv").open(encoding="utf-8") as _table:
    LANGUAGES = {
        row["code"]: {key: [] if value == "-" else value.split() for key, value in row.items()}
        for row in csv.DictReader(_table, delimiter="\t")
    }


def symbols(text: str) -> list[str]:
    """Splits text into the alphabet's symbols, longest first. Other characters stand alone."""
    found = []
    while text:
        size = next((n for n in range(_LONGEST, 1, -1) if text[:n] in CLASS), 1)
        found.append(text[:size])
        text = text[size:]
    return found


def classes(text: str) -> list[int]:
    return [CLASS[symbol] for symbol in symbols(text) if symbol in CLASS]


def text_of(frames: list[int]) -> str:
    """Collapses one class per frame into text."""
    pairs = zip([0, *frames], frames, strict=False)
    return "".join(SHAPES[now - 1] for before, now in pairs if now not in (0, before))
