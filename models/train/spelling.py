"""What an invented player writes: moves in their language and habits, results, names, dates."""

import gzip
import re
import string
from functools import cache
from random import Random
from typing import NamedTuple

from alphabet import LANGUAGES
from paths import DATA

ROLES = {"K": "king", "Q": "queen", "R": "rook", "B": "bishop", "N": "knight", "": "pawn"}
SAN = re.compile(r"([KQRBN]?)([a-h]?[1-8]?)(x?)([a-h])([1-8])(?:=([QRBN]))?")
FILES = "abcdefgh"
# Scripts with shapes of their own need more than an equal share of the drawn cells.
SHARES = {"en": 34, "de": 4, "es": 4, "ru": 5, "el": 8, "bg": 2, "fan": 4, "ar": 4, "he": 6}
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
    piece, file, rank = rng.choice(list(ROLES)), rng.choice(FILES), rng.choice("12345678")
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

        self.letters = {}
        for piece, role in ROLES.items():
            options = language[role] or [""]
            own = [option for option in options if not option.isascii()]
            if self.code in ("ar", "he", "ja", "ko", "zh", "fan"):
                self.letters[piece] = own[0] if plain else rng.choice(own)
            else:
                self.letters[piece] = rng.choice(options) if sometimes(0.1) else options[0]
        if sometimes(0.04):
            self.letters = {piece: rng.choice(string.ascii_uppercase) for piece in ROLES}
        if not sometimes(0.04 if self.letters[""].isascii() else 0.3):
            self.letters[""] = ""
        self.files = language["files"] if language["files"] and rng.random() < 0.75 else list(FILES)
        self.capture = rng.choice([":", ""]) if sometimes(0.3) else "x"
        self.capture_last = sometimes(0.03)
        self.long, self.short_pawns, self.no_check = sometimes(0.04), sometimes(0.06), sometimes(0.2)
        self.mirrored = self.code in ("ar", "he") and sometimes(0.3)
        self.promotion = rng.choice(["={}", "={}", "{}", "({})", "/{}"])
        self.castle = rng.choice(["00", "o-o"]) if sometimes(0.2) else rng.choice(["0-0", "O-O"])
        self.stop, self.comments = "." * sometimes(0.04), sometimes(0.08)
        # Other shapes for the same symbol: the label keeps the usual one.
        self.shapes = {c: c.upper() for c in FILES if sometimes(0.2 if c == "f" else 0.04)}
        self.shapes |= {c: c.upper() for c in FILES} if sometimes(0.04) else {}
        self.shapes |= {c: c.lower() for c in "KNQRT" if sometimes(0.25 if c == "K" else 0.03)}
        self.shapes |= ({"x": "X"} if sometimes(0.3) else {}) | ({"e": "é"} if sometimes(0.02) else {})

    def spell(self, san: str) -> Writing:
        rng = self.rng
        mark = san[len(san.rstrip("+#")) :]
        mark = "" if self.no_check else "++" if mark == "#" and rng.random() < 0.15 else mark
        if self.comments and rng.random() < 0.4:
            mark += rng.choice(["!", "?", "!!", "??", "!?", "?!", "(=)"])
        parsed = SAN.match(san)
        if not parsed:
            drawn = self.castle + self.castle[1:] * san.startswith("O-O-O")
            return Writing(drawn + mark, drawn.upper() + mark)
        piece, origin, capture, file, rank, promotion = parsed.groups()
        sign = self.capture if capture else ""
        if self.long:
            origin, sign = rng.choice(FILES) + rng.choice("12345678"), sign or "-"
        if self.capture_last and capture:
            sign, mark = "", ":" + mark
        if self.short_pawns and capture and not piece:
            rank = ""
        body = "".join(self.files[FILES.index(c)] if c in FILES else c for c in origin + sign + file + rank)
        text = body + self.letters[piece] if self.mirrored else self.letters[piece] + body
        text += (self.promotion.format(self.letters[promotion]) if promotion else "") + mark
        return Writing("".join(self.shapes.get(c, c) for c in text) + self.stop, text)
