"""What an invented player writes: moves in their language and habits, results, names, dates."""

import gzip
import string
from functools import cache
from random import Random
from typing import NamedTuple

import notation
from alphabet import LANGUAGES
from notation import FILES, ROLES, Signs
from paths import DATA

# Scripts with shapes of their own need more than an equal share of the drawn cells.
SHARES = {"en": 34, "de": 4, "es": 4, "ru": 5, "el": 12, "bg": 2, "fan": 4, "ar": 4, "he": 6}
SHARES |= {"ja": 3, "ko": 3, "zh": 3, "pl": 3, "tr": 2, "eo": 2, "lt": 2}
RESULTS = ["1-0", "0-1", "½-½", "1-0", "0-1", "1:0", "0:1", "½", "1/2", "1/2-1/2", "½:½", "0.5-0.5"]
WORDS = ["resigns", "Resign", "draw", "Draw", "remis", "Remis", "Ab.", "mate", "Matt", "Mattum", "1", "0"]


class Writing(NamedTuple):
    drawn: str
    label: str


@cache
def games() -> list[list[str]]:
    with gzip.open(DATA / "games/over_the_board.tsv.gz", "rt") as table:
        lines = [next(table) for _ in range(6001)][1:]
    return [line.rstrip("\n").split("\t")[-1].split() for line in lines]


def any_move(rng: Random) -> str:
    """A played move or, so that the reader cannot learn chess, a random one."""
    if rng.random() < 0.6:
        return rng.choice(rng.choice(games()))
    piece, file, rank = rng.choice([*"KQRBN", ""]), rng.choice(FILES), rng.choice("12345678")
    capture = "x" * (rng.random() < 0.25)
    if piece:
        origin = rng.choice(FILES + "12345678") * (piece in "RN" and rng.random() < 0.3)
        return piece + origin + capture + file + rank + rng.choice(["", "", "", "", "", "+", "+", "#"])
    promotion = "=" + rng.choice("QQQQRBN") if rank in "18" else ""
    return (rng.choice(FILES) + capture if capture else "") + file + rank + promotion


def name(rng: Random) -> str:
    def syllable() -> str:
        start = rng.choice([*"bcdfghjklmnprstvwzlmnrst", "ch", "sh", "br", "st", "", "", "y", "qu"])
        return start + rng.choice("aaeeiioouy") + rng.choice(["", "", "", *"nrlstmkvx"])

    return "".join(syllable() for _ in range(rng.choice([1, 2, 2, 3, 3]))).capitalize()


def date(rng: Random) -> str:
    day, month, year = rng.randint(1, 31), rng.randint(1, 12), rng.randint(1990, 2039)
    forms = ["{d}.{m}.{y}", "{d:02}/{m:02}/{y}", "{m}/{d}/{y}", "{y}-{m:02}-{d:02}", "{d:02}.{m:02}.{s:02}"]
    return rng.choice([*forms, "{d}/{m}/{s:02}"]).format(d=day, m=month, y=year, s=year % 100)


def field(rng: Random) -> str:
    """One word of a header."""
    kind = rng.random()
    if kind < 0.6:
        return name(rng).upper() if kind < 0.15 else name(rng)
    if kind < 0.9:
        return date(rng) if kind < 0.75 else str(rng.randint(1, rng.choice([9, 99, 2800])))
    return rng.choice(RESULTS)


class Habits:
    """One player's way of spelling. `plain` keeps to the common spellings."""

    def __init__(self, rng: Random, code: str | None = None, plain: bool = False) -> None:
        codes = list(LANGUAGES)
        self.code = code or rng.choices(codes, [SHARES.get(c, 0.6) for c in codes])[0]
        self.rng, language = rng, LANGUAGES[self.code]

        def sometimes(share: float) -> bool:
            return not plain and rng.random() < share

        def sign(name: str) -> str:
            choices = notation.choices(name)
            return rng.choices(list(choices), list(choices.values()))[0]

        self.letters = {}
        for piece, role in ROLES.items():
            options = language[role] or [piece]
            own = [option for option in options if not option.isascii()]
            if self.code in ("ar", "he", "ja", "ko", "zh", "fan"):
                self.letters[piece] = (own or options)[0] if plain else rng.choice(own or options)
            else:
                self.letters[piece] = rng.choice(options) if sometimes(0.1) else options[0]
        if sometimes(0.04):
            self.letters = {piece: rng.choice(string.ascii_uppercase) for piece in ROLES}
        if language["files"] and rng.random() < 0.75:
            self.letters |= dict(zip(FILES, language["files"], strict=True))
        capture, dash, check, mate, promotion, castling = map(sign, Signs._fields[:6])
        mirrored = self.code in ("ar", "he") and sometimes(0.3)
        own_signs = Signs(capture, dash, check, mate, promotion, castling, sometimes(0.03), mirrored)
        self.signs = notation.usual_signs() if plain else own_signs
        self.style = "long" if sometimes(0.06) else "short"
        # Rare forms need more than their share of the drawn cells, so their weights are evened out.
        self.evenness = None if plain else 0.4 if sometimes(0.15) else 1.0
        self.stop, self.comments = "." * sometimes(0.04), sometimes(0.08)
        # Other shapes for the same symbol: the label keeps the usual one.
        self.shapes = {c: c.upper() for c in FILES if sometimes(0.2 if c == "f" else 0.04)}
        self.shapes |= {c: c.upper() for c in FILES} if sometimes(0.04) else {}
        self.shapes |= {c: c.lower() for c in "KNQRT" if sometimes(0.25 if c == "K" else 0.03)}
        self.shapes |= ({"x": "X"} if sometimes(0.3) else {}) | ({"e": "é"} if sometimes(0.02) else {})

    def spell(self, san: str) -> Writing:
        rng = self.rng
        origin = (san[0] if san[0] in FILES else rng.choice(FILES)) + rng.choice("12345678")
        forms = notation.spellings(san, origin, self.signs, self.style, rng.choice("pppnbrq"))
        english = next(iter(forms))
        if self.evenness:
            english = rng.choices(list(forms), [weight**self.evenness for weight in forms.values()])[0]
        text = "".join(self.letters.get(c, c) for c in english).replace("†", "+").replace("≠", "#").replace("×", "x")
        text += rng.choice(notation.comments()) if self.comments and rng.random() < 0.4 else ""
        label = text.upper() if san.startswith("O") else text
        return Writing("".join(self.shapes.get(c, c) for c in text) + self.stop, label)
