"""Writers of the time of descriptive notation. Many join their letters, and make capitals with loops."""

from functools import cache
from random import Random

import numpy as np

import fonts
import notation
import spelling
from glyphs import Glyph, font_glyph, glyph
from hand import Hand
from notation import FILES
from spelling import Habits, Writing

LANGUAGES = {"en": 70, "es": 24, "fr": 4, "pt": 2}
WORDS = ["Resigns", "resigns", "Draw", "Drawn", "Abandona", "Tablas", "mate"]


@cache
def _glyph(font: str, symbol: str) -> Glyph | None:
    return font_glyph(font, symbol)


class ScriptHand(Hand):
    """Takes most letters from a few fonts of joined-up writing."""

    def __init__(self, rng: Random, held_out: bool = False) -> None:
        super().__init__(rng, held_out)
        self.fonts = rng.choices([font for font in fonts.SCRIPT if (font in fonts.HELD_OUT) == held_out], k=3)
        self.slant, self.width = rng.gauss(0.12, 0.2), self.width * rng.uniform(0.75, 1.1)
        self.gap -= rng.uniform(0, 0.2)

    def _learn(self, symbol: str) -> list[Glyph]:
        share = 0.9 if symbol.isalpha() else 0.4 if symbol.isdigit() else 0.0
        found = _glyph(self.rng.choice(self.fonts), symbol) if self.rng.random() < share else None
        return [self._bent(found)] if found else super()._learn(symbol)

    def _bent(self, drawn: Glyph) -> Glyph:
        """Nobody's letter is quite the copybook's."""
        if self.held_out:
            return drawn
        rng, size = self.rng, max(drawn.width, drawn.height)
        waves = np.array([rng.gauss(0, 2.5 / size) for _ in range(4)], np.float32).reshape(2, 2)
        moved = drawn.points + np.sin(drawn.points @ waves + rng.uniform(0, 6)) * size * rng.uniform(0, 0.13)
        return glyph(np.split(moved, drawn.ends[:-1]))


class Describer(Habits):
    """One player's way of spelling in descriptive notation. The squares are random, so it teaches no chess."""

    def __init__(self, rng: Random, code: str | None = None) -> None:
        super().__init__(rng, code or rng.choices(list(LANGUAGES), list(LANGUAGES.values()))[0])
        is_english = self.code == "en"
        self.knight = "Kt" if is_english and rng.random() < 0.5 else "N"
        check = rng.choice(["+", "+", "ch", ""] if is_english else ["+", "+", "+", ""])
        self.signs = self.signs._replace(dash="-" * (rng.random() < 0.85), check=check)
        self.castles, self.spaced = is_english and rng.random() < 0.25, rng.random() < 0.15

    def spell(self, san: str) -> Writing:
        rng = self.rng
        if rng.random() < 0.015:
            word = rng.choice(WORDS)
            return Writing(word, word)
        origin = (san[0] if san[0] in FILES else rng.choice(FILES)) + rng.choice("12345678")
        forms = notation.spellings(san, origin, self.signs, "descriptive", rng.choice("ppppnnbbrq"), self.code)
        text = rng.choices(list(forms), [weight**0.9 for weight in forms.values()])[0].replace("N", self.knight)
        text = "Castles" if self.castles and san.startswith("O") else text.replace("†", "+").replace("≠", "#")
        return Writing(text.replace("-", " - " if self.spaced else "-") + self.stop, text.replace("o-o", "O-O"))


def writer(rng: Random, held_out: bool = False) -> tuple[Hand, Habits]:
    """Some write algebraic notation, so that the reader can tell the two apart."""
    hand = ScriptHand(rng, held_out) if rng.random() < 0.55 else Hand(rng, held_out)
    return hand, Describer(rng) if held_out or rng.random() < 0.9 else spelling.Habits(rng)
