"""The letters that the line reader tells apart. An accent is a letter of its own, after the one that bears it."""

import unicodedata

from paths import MODELS

_LINES = (MODELS / "text-alphabet.txt").read_text("utf-8").splitlines()
LETTERS = [line[0] for line in _LINES]
# Class 0 is the CTC blank. The other characters of a line look like its first.
CLASS = {letter: index + 1 for index, line in enumerate(_LINES) for letter in line}


def can_spell(text: str) -> bool:
    return all(c in CLASS for c in unicodedata.normalize("NFD", text))


def classes(text: str) -> list[int]:
    return [CLASS[c] for c in unicodedata.normalize("NFD", " ".join(text.split())) if c in CLASS]
