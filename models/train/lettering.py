"""Lines of print and of handwriting as pictures: from fonts, from pen strokes, and from real words."""

import re
import zlib
from collections import defaultdict
from functools import cache
from itertools import count
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw
from skimage.morphology import skeletonize

import fonts
from archives import pictures
from hand import Picture, ink, scribble
from letters import can_spell
from paths import DATA
from text_hand import TextHand
from wear import NOISE, texture

# A line's height is this many standard deviations of its ink from top to bottom: about that of its capitals.
SPREAD = 3.6


class Sprite(NamedTuple):
    """Bright text, cropped to its ink."""

    picture: Picture
    text: str
    middle: float
    height: float


def sprite(picture: cv2.typing.MatLike, text: str) -> Sprite:
    left, top, width, height = cv2.boundingRect(cv2.threshold(picture, 60, 1, cv2.THRESH_BINARY)[1])
    cropped = np.asarray(picture[top : top + max(height, 1), left : left + max(width, 1)], np.uint8)
    mass, rows = cropped.sum(axis=1) + 1.0, np.arange(len(cropped)) + 0.5
    middle = float(mass @ rows / mass.sum())
    return Sprite(cropped, text, middle, max(6.0, SPREAD * float(np.sqrt(mass @ (rows - middle) ** 2 / mass.sum()))))


@cache
def _letter(font: str, letter: str, thin: bool) -> tuple[Picture, int, int, float] | None:
    """A letter's picture, its left and top from the start of its baseline, and its advance."""
    for face, characters in fonts.faces(font):
        if ord(letter) in characters:
            left, top, right, bottom = map(int, face.getbbox(letter, anchor="ls"))
            image = Image.new("L", (right - left + 1, bottom - top + 1))
            ImageDraw.Draw(image).text((-left, -top), letter, fill=255, font=face, anchor="ls")
            picture = skeletonize(np.asarray(image) > 50) * np.uint8(255) if thin else np.asarray(image)
            return picture, left, top, face.getlength(letter)
    return None


def _set(rng: Random, font: str, text: str, spacing: float, shake: float = 0.0, thin: bool = False) -> Picture | None:
    size = fonts.SIZE
    line, x = np.zeros((4 * size, 2 * size * (len(text) + 2)), np.uint8), float(size)
    for letter in text:
        if (found := _letter(font, letter, thin)) is None:
            return None
        picture, left, top, advance = found
        area = line[max(0, int(2.5 * size + top + rng.gauss(0, shake))) :, max(0, int(x + left)) :]
        area = area[: len(picture), : picture.shape[1]]
        np.maximum(area, picture[: len(area), : area.shape[1]], out=area)
        x += advance + spacing + rng.gauss(0, shake) + (letter == " ") * shake * 5
    left, top, width, height = cv2.boundingRect(line[:, : int(x) + 2 * size])
    return np.pad(line[top : top + height, left : left + width], 10)


def _slanted(picture: cv2.typing.MatLike, slant: float) -> cv2.typing.MatLike:
    height, width = picture.shape
    shear = np.array([[1, -slant, max(0.0, slant) * height], [0, 1, 0]])
    return cv2.warpAffine(picture, shear, (width + int(abs(slant) * height) + 1, height))


def _fonts(names: list[str], held_out: bool) -> list[str]:
    return [name for name in names if (name in fonts.HELD_OUT) == held_out]


class Type:
    """One style of print."""

    def __init__(self, rng: Random, held_out: bool = False) -> None:
        self.rng, self.font = rng, rng.choice(_fonts(fonts.PRINT + fonts.MORE_PRINT, held_out))
        self.bold, self.italic = rng.choice([0, 0, 0, 2, 3, 4]), rng.random() < 0.1
        self.spacing = self.bold * 0.8 + rng.choice([-1, 0, 0, 0, 2, 6])

    def write(self, text: str) -> Sprite:
        tried = (_set(self.rng, font, text, self.spacing) for font in (self.font, "noto-sans", fonts.JAPANESE_PRINT))
        line: cv2.typing.MatLike | None = next((line for line in tried if line is not None), None)
        if line is None:
            # No one font has all its letters.
            return self.write(text[:-1])
        line = cv2.dilate(line, np.ones((self.bold // 2 + 1, self.bold + 1), np.uint8))
        return sprite(_slanted(line, 0.2) if self.italic else line, text)


@cache
def real_words(name: str, held_out: bool) -> list[list[Sprite]]:
    """An archive's words by writer. Where it names no writers, each word stands for one."""
    found = defaultdict(list)
    for index, (picture, label, writer) in enumerate(pictures(DATA / f"words/{name}.npz")):
        writer = writer if name in ("dhsd", "russian_tracked") else str(index)
        is_word = len(label) > 1 or name == "parish_numbers"
        if is_word and can_spell(label) and (zlib.crc32(writer.encode()) % 10 == 0) == held_out:
            paper, darkest = np.percentile(picture, [60, 1.5])
            dark = (0.94 * paper - picture) / max(0.94 * paper - darkest, 10)
            found[writer].append(sprite((dark.clip(0, 1) * 255).astype(np.uint8), label))
    return list(found.values())


class Writer:
    """One person's handwriting: pen strokes, or a font that shakes."""

    def __init__(self, rng: Random, held_out: bool = False) -> None:
        self.rng, self.hand = rng, TextHand(rng, held_out)
        self.font = rng.choice(_fonts(fonts.HANDWRITING[:35] + fonts.MORE_HANDWRITING, held_out))
        if not held_out and rng.random() < 0.25:
            self.font = rng.choice(_fonts(fonts.SCRIPT, held_out))
        self.uses_font, self.thin = rng.random() < 0.35, rng.random() < 0.7
        self.pen, self.capitals = rng.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 6]), rng.random() < 0.15
        self.spacing, self.shake = rng.uniform(-2, 3), rng.uniform(0.3, 2)

    def write(self, text: str) -> Sprite:
        rng = self.rng
        text = text.upper() if self.capitals else text.lower() if rng.random() < 0.04 else text
        # Fonts have few kinds of figures, and pens have many.
        in_font = self.uses_font and (not text[0].isdigit() or rng.random() < 0.4)
        line = _set(rng, self.font, text, self.spacing, self.shake, self.thin) if in_font else None
        written = sprite(self._strokes(text) if line is None else self._shaken(line), text)
        return self._with_blot(written) if rng.random() < 0.04 else written

    def spaced(self, text: str, pitch: float) -> Sprite:
        """Each letter by itself, `pitch` heights from the last."""
        line, text = np.zeros((120, int(40 * pitch * len(text)) + 120), np.uint8), text.upper()
        for index, letter in enumerate(text):
            if letter != " ":
                ink(line, self.hand.write(letter), (10 + 36 * pitch * index, 50), (30, 36), self.pen - 1)
        return sprite(line, text)

    def in_real_figures(self, text: str) -> Sprite:
        """Numbers that people wrote, between this writer's signs. Each stands for one of as many figures in `text`."""
        rng, numbers, pieces = self.rng, real_words("parish_numbers", self.hand.held_out), []
        for part in re.findall(r"1\d{3}|\d{1,2}|[^\d ]", text):
            if part.isdigit():
                drawn = (rng.choice(numbers)[0] for _ in count())
                real = next(word for word in drawn if len(word.text) == len(part))
                scale = rng.uniform(31, 37) / real.height
                pieces.append((cv2.resize(real.picture, None, fx=scale, fy=scale), real.middle * scale, real.text))
            else:
                layer = np.zeros((120, 90), np.uint8)
                ink(layer, self.hand.write(part), (20, 78), (36, 36), min(self.pen, 3))
                pieces.append((layer[:, layer.any(axis=0)], 60, part))
        line, left = np.zeros((400, sum(picture.shape[1] + 12 for picture, _, _ in pieces)), np.uint8), 0
        for picture, middle, _ in pieces:
            area = line[max(0, int(200 - middle)) :, left:][: len(picture), : picture.shape[1]]
            area[:] = picture[: len(area)]
            left += picture.shape[1] + rng.randint(1, 12)
        return sprite(line, "".join(part for _, _, part in pieces))

    def _with_blot(self, written: Sprite) -> Sprite:
        """A false start, struck out, in the emptiest place of the line or before it."""
        picture, wide = written.picture, int(written.height * self.rng.uniform(0.8, 2.5))
        gaps = np.flatnonzero(np.convolve(picture.max(axis=0), np.ones(9), "same") == 0)
        at, blot = self.rng.choice([0, *gaps]), np.zeros((len(picture), wide + 12), np.uint8)
        for _ in range(3):
            top = written.middle - written.height / 2
            ink(blot, [scribble(self.rng)], (6, top), (wide, 2 * written.height), self.pen)
        return written._replace(picture=np.hstack([picture[:, :at], blot, picture[:, at:]]))

    def _strokes(self, text: str) -> Picture:
        strokes = self.hand.write(text)
        points = np.concatenate(strokes) * 36
        low, high = points.min(axis=0), points.max(axis=0)
        layer = np.zeros((int(high[1] - low[1]) + 10, int(high[0]) + 10), np.uint8)
        ink(layer, strokes, (5, 5 - low[1]), (36, 36), self.pen - 1)
        return layer

    def _shaken(self, line: Picture) -> cv2.typing.MatLike:
        pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (self.pen + 1, self.pen + 1))
        drawn = _slanted(cv2.dilate(line, pen) if self.thin else line, self.hand.slant)
        height, width = drawn.shape
        knots = (height // 22 + 2, width // 22 + 2)
        xs, ys = (cv2.resize(texture(self.rng, NOISE, knots), (width, height)) * (1 + self.shake) for _ in range(2))
        xs += np.arange(width, dtype=np.float32)
        ys += np.arange(height, dtype=np.float32)[:, None]
        return cv2.remap(drawn, xs, ys, cv2.INTER_LINEAR)
