"""Puts print and handwriting on a drawn header, and notes the place and the text of every line."""

import math
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

import phrases
from forms import Box, Printer
from hand import Picture, ink, scribble
from lettering import Sprite, Type, Writer, real_words
from phrases import Phrases

STYLES = ["rule"] * 5 + ["left", "left", "corner", "corner", "corner", "above", "above", "below"]
# The room that a value needs, in rows of the grid.
ROOM = {"Round": 1.5, "Board": 1.6, "Elo": 2.4, "Score": 1.3, "Result": 2.6, "TimeControl": 3, "Date": 4.2, "Site": 4.5}
ARCHIVES = {"dhsd": 10, "french_names": 1, "french_names_auto": 4, "russian_tracked": 0.2}


class Line(NamedTuple):
    box: Box
    text: str
    is_print: bool
    is_chosen: bool = False
    style: str = ""  # of the field that it is the value of


class Field(NamedTuple):
    meaning: str
    tag: str = ""  # what its value is of the game, if anything


@dataclass
class Page:
    paper: Picture
    row: int
    grid: Box
    lines: list[Line] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)


class Filler:
    """One form's type, and the hand that fills it in. `real` is the share of the words that are real handwriting."""

    def __init__(self, rng: Random, row: int, size: tuple[int, int], held_out: bool, real: float) -> None:
        self.rng, self.row, self.held_out, self.real = rng, row, held_out, real
        self.page = Page(np.full(size[::-1], 255, np.uint8), row, Box(0, 0, 0, 0))
        self.layer = np.zeros(size[::-1], np.uint8)
        self.printer, self.words = Printer(rng, self.page.paper, row), Phrases(rng, 2025 if held_out else 2039)
        self.type, self.writer = Type(rng, held_out), Writer(rng, held_out)
        self.style, self.dash = rng.choice(STYLES), rng.choice([0, 0, 0, 2, 3])
        self.small = row * (rng.uniform(0.19, 0.32) if self.style in ("corner", "below") else rng.uniform(0.24, 0.5))
        self.size = row * rng.uniform(0.4, rng.choice([0.85, 0.85, 1.2]))
        self.stretch, self.has_letter_boxes = math.exp(rng.gauss(0.05, 0.2)), rng.random() < 0.08
        self.shade, self.band = rng.choice([0, 0, 0, 40, 90, 140]), rng.choice([255, 255, 210, 50])
        self.result, self.filled = rng.choice(phrases.RESULTS), rng.choice([0.6, 0.9, 1, 1])
        self.is_typed, self.pen = rng.random() < 0.04, max(1, round(row * rng.uniform(0.02, 0.06)))
        self.narrow, self.is_tight = 1.0, self.rarely(0.15)
        if self.rarely(0.35):
            self.narrow, self.small = math.exp(rng.gauss(-0.2, 0.25)), self.small * rng.uniform(1, 1.8)

    def rarely(self, share: float) -> bool:
        """For what only training sees, so that the pages to measure on stay the same."""
        return not self.held_out and self.rng.random() < share

    def put(
        self, text: Sprite, room: Box, height: float, align: float, shade: int | None = None, fills: bool = False
    ) -> Box:
        """Puts text halfway up `room`: in print of `shade`, or else in ink."""
        scale, space = height / text.height, max(room.right - room.left, 4)
        width = text.picture.shape[1] * scale * (self.stretch if shade is None else self.narrow)
        scale *= min(1.0, space / width * (1.6 if shade is None else 1.2))
        width = space if fills else min(width, space)
        size = max(1, round(width)), max(1, round(len(text.picture) * scale))
        cover = cv2.resize(text.picture, size, interpolation=cv2.INTER_AREA)
        middle, half = (room.top + room.bottom) / 2, text.height * scale / 2
        left, top = max(0, int(room.left + (space - width) * align)), max(0, round(middle - text.middle * scale))
        area = (self.layer if shade is None else self.page.paper)[top : top + size[1], left : left + size[0]]
        cover = cover[:, : area.shape[1]]
        area[:] = np.maximum(area, cover) if shade is None else area + (np.float32(shade) - area) * (cover / 255)
        box = Box(left, middle - half, left + area.shape[1], middle + half)
        if area.size:
            self.page.lines.append(Line(box, text.text, shade is not None))
        return box

    def print(self, text: str, room: Box, align: float = 0.0, on: int = 255) -> Box:
        return self.put(self.type.write(text), room, self.small, align, 255 if on < 99 else self.shade)

    def write(self, text: Sprite, room: Box, align: float) -> Box:
        rng = self.rng
        height = self.size * rng.uniform(0.85, 1.2 if len(text.text) > 5 or rng.random() < 0.8 else 1.9)
        middle = room.bottom - height * 0.5 - max(room.bottom - room.top - height, 3) * rng.uniform(-0.1, 0.6)
        right = room.right + (room.right - room.left) * rng.uniform(-0.1, 0.02)
        left = room.left + rng.uniform(rng.choice([0, 0, 0, -0.7]), 0.2) * self.row
        return self.put(text, Box(left, middle, right, middle), height, align)

    def in_boxes(self, text: str, room: Box) -> str:
        """Draws a box for each letter, and returns as much of the text as they hold."""
        rng, pitch = self.rng, self.row * self.rng.uniform(0.5, 0.75)
        edges = np.arange(room.left, room.right, pitch)
        top, text = room.bottom - min(room.bottom - room.top, pitch * 1.4), text[: max(1, len(edges) - 1)].strip()
        for left in edges:
            self.printer.rule(Box(left, top, left, room.bottom), self.dash)
        self.printer.frame(Box(room.left, top, edges[-1], room.bottom))
        if text:
            spaced = self.writer.spaced(text, pitch / (room.bottom - top) * 1.5)
            area = Box(
                room.left + pitch * rng.uniform(0.1, 0.3), top, room.left + pitch * (len(text) - 0.2), room.bottom
            )
            self.put(spaced, area, (room.bottom - top) * rng.uniform(0.55, 0.8), 0, fills=len(text) > 1)
        return text

    def in_two_boxes(self, scores: list[str], room: Box) -> None:
        side, gap = room.bottom - room.top, self.row * self.rng.uniform(0.2, 0.8)
        for index, score in enumerate(scores):
            box = room._replace(right=room.left + side).moved(index * (side + gap), 0)
            self.printer.frame(box)
            self.put(self.writer.write(score), box, side * self.rng.uniform(0.5, 0.9), 0.5)

    def fill(self, what: Field, room: Box) -> None:
        rng, (written, meant) = self.rng, self.words.value(what.meaning)
        if what.meaning == "Result":
            written, meant = self.words.result(self.result), self.result
        elif what.meaning == "Score":
            written, meant = phrases.score(rng, self.result, what.tag == "Black"), self.result
        elif rng.random() > self.filled:
            written = ""
        if self.has_letter_boxes and what.meaning not in ("Date", "Result", "Score") and room.right > room.left + 9:
            written = meant = self.in_boxes(written, room)
            self.page.tags |= {what.tag: meant} if what.tag and meant else {}
            return
        if not written:
            return
        is_wordy, room_for = what.meaning not in ROOM or what.meaning == "Site", (room.right - room.left) / self.row
        align = abs(rng.gauss(0, 0.25)) % 1 if is_wordy else rng.random()
        if what.meaning == "Date" and written.count("/") == 2 and rng.random() < 0.2:
            written = written.replace("/", " / ")
        if self.is_typed and what.meaning not in ("Result", "Score"):
            self.put(self.type.write(written), room.moved(0.2 * self.row, 0), self.small * 1.2, 0, 0)
        elif is_wordy and rng.random() < self.real:
            archive = rng.choices(list(ARCHIVES), list(ARCHIVES.values()))[0]
            word = rng.choice(rng.choice(real_words(archive, self.held_out) or real_words("dhsd", self.held_out)))
            meant = word.text
            self.write(word, room, align)
        elif what.meaning in ("Round", "Board", "Elo") and rng.random() < self.real / 2:
            drawn = (rng.choice(real_words("parish_numbers", self.held_out))[0] for _ in range(999))
            word = next(word for word in drawn if (len(word.text) == 4) == (what.meaning == "Elo"))
            meant = word.text
            self.write(word, room, align)
        elif what.meaning == "Date" and self.rarely(self.real / 2):
            self.write(self.writer.in_real_figures(written), room, align)
        elif what.meaning == "Result" and "-" in written and self.rarely(0.25):
            self.in_two_boxes(written.replace(" ", "").split("-"), room)
        else:
            while is_wordy and len(written) > 3.2 * room_for and " " in written:
                meant = written = written.rsplit(" ", 1)[0].rstrip(",")
            box = self.write(self.writer.write(written), room, align)
            if not is_wordy and box.right - box.left < 2 * self.row and rng.random() < 0.03:
                self.ring(box)
        if what.tag:
            self.page.tags["Result" if what.meaning == "Score" else what.tag] = meant

    def ring(self, box: Box) -> None:
        rng = self.rng
        turn = np.linspace(0, rng.uniform(5.7, 9), 50) + rng.uniform(0, 7)
        radius = 1 + rng.uniform(-0.02, 0.02) * (turn - turn[0]) + 0.06 * np.sin(turn * 2 + rng.uniform(0, 7))
        loop = np.stack([np.cos(turn), np.sin(turn) + rng.gauss(0, 0.2) * np.cos(turn)], axis=1) * radius[:, None]
        size = (box.right - box.left) * rng.uniform(0.45, 0.65) + 0.2 * self.row, self.row * rng.uniform(0.35, 1.1)
        at = (box.left + box.right) / 2 + rng.gauss(0, 3), (box.top + box.bottom) / 2 + rng.gauss(0, 3)
        ink(self.layer, [loop.astype(np.float32)], at, size, self.pen)

    def tick(self, box: Box) -> None:
        rng = self.rng
        cross: list[list[list[float]]] = [[[0, 0], [1, 1]], [[1, 0], [0, 1]]]
        tick = [[[0.05, 0.4], [0.4, 0.9], [1.2, -0.3]]]
        shape = rng.choice([cross, cross, tick, tick, cross[1:], []])
        strokes = [np.array([[x + rng.gauss(0, 0.1), y + rng.gauss(0, 0.1)] for x, y in s], np.float32) for s in shape]
        side = (box.bottom - box.top) * rng.uniform(0.8, 1.8 if shape else 1.2)
        at = (box.left + box.right - side) / 2, (box.top + box.bottom - side) / 2
        strokes = strokes or [scribble(rng) * np.array([1, 2], np.float32) for _ in range(2)]
        ink(self.layer, strokes, at, (side, side), self.pen)
