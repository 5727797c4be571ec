"""An invented writer of whole words, with every letter and accent of the line reader."""

import unicodedata
from random import Random

import numpy as np

import letters
from glyphs import Glyph, Points, bank, glyph
from hand import Hand

# Strokes in a box that is as wide as a letter and as high as an accent.
Strokes = list[list[list[float]]]
ABOVE: dict[str, Strokes] = {
    "\u0301": [[[0.4, 1], [0.8, 0]]],
    "\u0300": [[[0.2, 0], [0.6, 1]]],
    "\u0302": [[[0.2, 1], [0.5, 0], [0.8, 1]]],
    "\u0308": [[[0.25, 0.5], [0.27, 0.9]], [[0.7, 0.5], [0.72, 0.9]]],
    "\u0303": [[[0.1, 0.9], [0.35, 0.4], [0.65, 0.9], [0.9, 0.4]]],
    "\u030c": [[[0.2, 0], [0.5, 1], [0.8, 0]]],
    "\u030a": [[[0.5, 0], [0.3, 0.5], [0.5, 1], [0.7, 0.5], [0.5, 0]]],
    "\u0307": [[[0.5, 0.6], [0.53, 0.9]]],
    "\u030b": [[[0.2, 1], [0.45, 0]], [[0.6, 1], [0.85, 0]]],
    "\u0306": [[[0.2, 0.2], [0.35, 0.9], [0.65, 0.9], [0.8, 0.2]]],
    "\u0304": [[[0.15, 0.8], [0.85, 0.7]]],
}
BELOW: dict[str, Strokes] = {
    "\u0327": [[[0.5, 0], [0.62, 0.6], [0.35, 1]]],
    "\u0326": [[[0.55, 0.3], [0.4, 1]]],
    "\u0328": [[[0.9, 0], [0.65, 0.7], [1, 1]]],
}
ACCENT = 0.32
SHORT = set("æøıвгежзиклмнопстхчшъыьэюяєикπστυωινκο")
DESCENDING = set("уруцщдμρφχψς")
MARKS = {",": (0.12, -0.2), "'": (1.05, 0.75), "(": (1.1, -0.2), ")": (1.1, -0.2)}


class TextHand(Hand):
    def __init__(self, rng: Random, held_out: bool) -> None:
        super().__init__(rng, held_out)
        self.gap = rng.uniform(0.08, 0.32) - 0.08 * self.haste
        self.joins = rng.random() if rng.random() < 0.3 else 0.0
        self.habits = self.gap, self.joins
        self.haste *= 0.8
        self.peaked_one, self.crossed_seven = rng.random() < 0.2, rng.random() < 0.3
        self.digit = rng.uniform(0.85, 1.05)
        # Many hands have a capital's shape for a few small letters, and part a date with long upright bars.
        self.as_capitals = rng.sample("abdefghlmnprrty", rng.choice([0, 0, 0, 2, 5]))
        self.slash = rng.uniform(0, 0.45), rng.uniform(0.05, 0.55)
        self.bars_numerals, self.in_figures = not held_out and rng.random() < 0.5, False

    def _glyph(self, symbol: str) -> Glyph:
        drawn = super()._glyph(symbol)
        if not (self.bars_numerals and self.in_figures and symbol in "IVX"):
            return drawn
        # A month in Roman numerals has a bar above and one below.
        bars = [np.array([[-0.25, y], [drawn.width + 0.25, y]], np.float32) for y in (0, drawn.height)]
        return glyph([*np.split(drawn.points, drawn.ends[:-1]), *bars])

    def write(self, text: str) -> list[Points]:
        self.in_figures = text[0].isdigit() and not any(map(str.islower, text))
        # People keep their figures apart.
        self.gap, self.joins = (self.habits[0] + 0.07, self.habits[1] / 4) if text[0].isdigit() else self.habits
        return super().write(text)

    def _symbols(self, text: str) -> list[str]:
        """An accent that no letter bears, as a change of case can leave one, is not written."""
        return [c for c in unicodedata.normalize("NFC", text) if not unicodedata.combining(c) and letters.can_spell(c)]

    def _learn(self, symbol: str) -> list[Glyph]:
        letter, *accents = list(unicodedata.normalize("NFD", symbol))
        if accents:
            return [self._accented(letter, accents[0])]
        if symbol in self.as_capitals:
            return super()._learn(symbol.upper())
        if symbol == "/" and self.slash[0] > 0.15:
            lean = self.slash[1]
            return [glyph([np.array([[lean, 0], [lean * self.rng.uniform(0.4, 0.7), 0.5], [0, 1]], np.float32)])]
        if symbol == "½" or symbol in bank(self.held_out):
            return super()._learn(symbol)
        return self._learn(letters.LETTERS[letters.CLASS[symbol] - 1])

    def _accented(self, letter: str, accent: str) -> Glyph:
        letter = "ı" if letter == "i" else letter
        base, (top, bottom) = self._glyph(letter), self._extent(letter)
        unit = base.height * ACCENT / (top - bottom)
        size = np.array([max(base.width, 1.5 * unit), 0.65 * unit])
        corner = np.array([(base.width - size[0]) / 2, base.height if accent in BELOW else -unit])
        mark = [np.array(stroke) * size + corner for stroke in (ABOVE | BELOW)[accent]]
        return glyph([*np.split(base.points, base.ends[:-1]), *mark])

    def _extent(self, symbol: str) -> tuple[float, float]:
        letter, *accents = list(unicodedata.normalize("NFD", symbol))
        if accents:
            top, bottom = self._extent("ı" if letter == "i" else letter)
            return (top, bottom - 0.65 * ACCENT) if accents[0] in BELOW else (top + ACCENT, bottom)
        if symbol == "/":
            return 1 + self.slash[0], -self.slash[0]
        if symbol in "iі":
            return min(1.0, self.small + 0.25), 0.0
        if symbol in SHORT or symbol in DESCENDING:
            return self.small, -self.descent * (symbol in DESCENDING)
        return MARKS.get(symbol) or super()._extent(symbol)
