"""An invented writer: real glyphs, joined with one person's slant, spacing and haste."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from alphabet import CLASS, SCRIBBLE, SHAPES, symbols
from glyphs import Glyph, Points, bank, glyph

Picture = NDArray[np.uint8]

SHORT = set("acemnorsuvwxzαεасер")
DESCENDING = set("gpqyjγη")
# Top and bottom above the baseline, in capital heights.
MARKS = {"-": (0.5, 0.42), "=": (0.62, 0.3), "+": (0.85, 0.2), ":": (0.65, 0.1), ".": (0.07, 0.0)}
MARKS |= {"Ĉ": (1.25, 0.0), "Ž": (1.25, 0.0), "Ş": (1.0, -0.3), "é": (1.0, 0.0), "½": (1.15, -0.15)}
ACCENTS = {
    "Ĉ": ("C", [[0.25, -0.1], [0.5, -0.32], [0.75, -0.1]]),
    "Ž": ("Z", [[0.25, -0.32], [0.5, -0.1], [0.75, -0.32]]),
    "Ş": ("S", [[0.5, 1.0], [0.58, 1.2], [0.35, 1.35]]),
    "é": ("e", [[0.4, -0.2], [0.8, -0.55]]),
}


@cache
def _writers(symbol: str, held_out: bool, sources: tuple[str, ...]) -> list[str]:
    everyone = sorted(bank(held_out)[symbol])
    return [writer for writer in everyone if writer.startswith(sources)] or everyone


def _strokes(drawn: Glyph) -> list[Points]:
    return np.split(drawn.points, drawn.ends[:-1])


class Hand:
    """Writes text as strokes, with the baseline at y = 0 and capitals 1 high."""

    def __init__(self, rng: Random, held_out: bool = False, sources: tuple[str, ...] = ("",)) -> None:
        self.rng, self.held_out, self.sources = rng, held_out, sources
        self.writer = rng.choice(_writers("e", held_out, sources))
        self.haste = rng.random() ** 2 * (0.5 if held_out else 1.0)
        self.slant = rng.gauss(0.08, 0.17)
        self.width = math.exp(rng.gauss(-0.02, 0.15))
        self.small = rng.uniform(0.5, 0.85)
        self.digit = rng.uniform(0.75, 1.05)
        self.gap = rng.uniform(0.1, 0.38) - 0.18 * self.haste
        self.joins = rng.random() if rng.random() < 0.25 * self.haste else 0.0
        self.descent = rng.choice([0.1, 0.35, 0.45, 0.6])
        self.long_f = rng.random() < 0.4
        self.peaked_one, self.crossed_seven = rng.random() < 0.12, rng.random() < 0.2
        self.own: dict[str, list[Glyph]] = {}

    def _glyph(self, symbol: str) -> Glyph:
        if symbol not in self.own:
            self.own[symbol] = self._learn(symbol)
        return self.rng.choice(self.own[symbol])

    def _learn(self, symbol: str) -> list[Glyph]:
        rng, known = self.rng, bank(self.held_out)
        if symbol in ACCENTS:
            letter, accent = ACCENTS[symbol]
            base = self._glyph(letter)
            return [glyph([*_strokes(base), np.array(accent, np.float32) * (base.width, base.height)])]
        if symbol == "½":
            top, bottom = ([s * 0.5 for s in _strokes(self._glyph(digit))] for digit in "12")
            bar = np.array(rng.choice([[[0.75, 0.1], [0.1, 0.95]], [[0, 0.55], [0.8, 0.5]]]), np.float32)
            return [glyph([*top, bar, *(s + np.float32(0.55) for s in bottom)])]
        if symbol == "1" and self.peaked_one:
            peak = [[0, rng.uniform(0.5, 1)], [rng.uniform(0.3, 0.5), 0], [rng.uniform(0.45, 0.7), 1]]
            return [glyph([np.array(peak, np.float32)])]
        if symbol == "x" and rng.random() < 0.12:
            # Joined-up writing makes it of two c's, back to back.
            halves = [_strokes(self._glyph("c")) for _ in range(2)]
            reach, narrow = rng.uniform(0.0, 0.12), np.float32(rng.uniform(0.5, 0.9))
            left = [s * np.array([-narrow, 1], np.float32) + np.array([reach, 0], np.float32) for s in halves[0]]
            return [glyph([*left, *(s * np.array([narrow, 1], np.float32) for s in halves[1])])]
        if symbol == SCRIBBLE:
            return [glyph([scribble(rng)]) for _ in range(2)]
        if symbol not in known or (symbol in "0О" and rng.random() < 0.3):
            symbol = SHAPES[CLASS[symbol] - 1]
        if "♔" <= symbol <= "♙" and rng.random() < 0.4:
            symbol = chr(ord(symbol) + 6)
        writers = _writers(symbol, self.held_out, self.sources)
        mine = self.writer in known[symbol] and rng.random() < 0.8
        found = known[symbol][self.writer if mine else rng.choice(writers)]
        if symbol == "7" and self.crossed_seven:
            base = rng.choice(found)
            bar = np.array([[0.25, 0.55], [1.0, 0.5]], np.float32) * (base.width, base.height)
            return [glyph([*_strokes(base), bar])]
        return found

    def _extent(self, symbol: str) -> tuple[float, float]:
        if symbol in MARKS:
            return MARKS[symbol]
        if symbol in SHORT:
            return self.small, 0.0
        if symbol in DESCENDING:
            return self.small + max(0.0, 0.35 - self.descent), -self.descent
        if symbol in "βζ" or (symbol == "f" and self.long_f):
            return 1.0, -0.35
        return (self.digit if symbol.isdigit() else 1.0), 0.0

    def _symbols(self, text: str) -> list[str]:
        """What the hand cannot write is a space."""
        return [symbol if symbol in CLASS else " " for symbol in symbols(text)]

    def write(self, text: str) -> list[Points]:
        rng, wobble = self.rng, 0.025 + 0.06 * self.haste
        parts, ends, x = [], [0], 0.0
        for symbol in self._symbols(text):
            if symbol == " ":
                x += 0.5
                continue
            drawn = self._glyph(symbol)
            top, bottom = self._extent(symbol)
            height = (top - bottom) * math.exp(rng.gauss(0, 1.3 * wobble))
            widest = 2.6 if len(symbol) > 1 or symbol == SCRIBBLE else 1.15
            width = min(height * drawn.width / max(drawn.height, 0.05), widest)
            width = rng.uniform(0.3, 0.6) if symbol in "-=" else width
            width *= self.width * math.exp(rng.gauss(0, 1.5 * wobble))
            across, down = width / max(drawn.width, 0.05), height / max(drawn.height, 0.05)
            skew = [[across, rng.gauss(0, wobble) * across], [rng.gauss(0, wobble) * down, down]]
            corner = (x, -bottom - height + rng.gauss(0, 0.8 * wobble))
            parts.append(drawn.points @ np.array(skew, np.float32) + corner)
            start = ends[-1]
            if start and len(drawn.ends) < 3 and rng.random() < self.joins:
                ends.pop()
            ends += [start + end for end in drawn.ends]
            x += width + self.gap + rng.gauss(0, wobble)
        if not parts:
            return []
        points = np.concatenate(parts).astype(np.float32)
        for pitch in (3.0, 7.0):
            waves = np.array([rng.gauss(0, pitch) for _ in range(4)], np.float32).reshape(2, 2)
            points += np.sin(points @ waves + rng.uniform(0, 6)) * (wobble * 2 / pitch)
        points[:, 0] -= points[:, 1] * (self.slant + rng.gauss(0, wobble))
        points[:, 1] += (points[:, 0] - x / 2) * rng.gauss(0, 0.5 * wobble)
        points[:, 0] -= points[:, 0].min()
        return [points[a:b] for a, b in zip(ends, ends[1:], strict=False)]


def scribble(rng: Random) -> Points:
    """A strike-out or a signature, in the unit square."""
    turn = np.linspace(0, 1, 70)
    loops = turn * rng.uniform(12, 70)
    x = turn + rng.uniform(0, 0.35) * np.cos(loops + rng.uniform(0, 3))
    if rng.random() < 0.35:
        # Round and round on the spot.
        loops = turn * rng.uniform(22, 45)
        x = turn * rng.uniform(0, 0.8) + np.cos(loops + rng.gauss(0, 0.3)) * (
            0.7 + 0.3 * np.sin(turn * rng.uniform(3, 25))
        )
    y = np.sin(loops) * (0.7 + 0.3 * np.sin(turn * rng.uniform(3, 25)))
    points = np.stack([x, y * rng.uniform(0.15, 0.4)], axis=1).astype(np.float32)
    return np.asarray((points - points.min(axis=0)) / np.ptp(points, axis=0) * (1, 0.5), np.float32)


def span(strokes: list[Points]) -> float:
    return max((float(stroke[:, 0].max()) for stroke in strokes), default=0.0)


def ink(layer: Picture, strokes: list[Points], at: tuple[float, float], scale: tuple[float, float], pen: int) -> None:
    """Draws strokes bright onto `layer`, their origin at `at`."""
    size, origin = np.array(scale) * 16, np.array(at) * 16
    lines = [(stroke * size + origin).astype(np.int32) for stroke in strokes]
    cv2.polylines(layer, lines, False, (255,), pen, cv2.LINE_AA, shift=4)
