"""Random headers and footers, printed and filled in, with the place and the text of every line on them."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

import fonts
import phrases
from forms import Box, Printer
from hand import Hand, Picture, ink, scribble
from lettering import Sprite, Type, Writer, real_words
from phrases import Phrases
from sheets import Pen, Sheet, on_form, random_form
from spelling import games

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


class Drawer:
    """Prints one form around a grid and fills it in. `real` is the share of the words that are real handwriting."""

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

    def emblem(self, box: Box) -> None:
        """Chessmen in a row, which are no writing."""
        rng, paper = self.rng, self.page.paper
        men = fonts.render(
            rng.choice(fonts.FIGURINES), "".join(rng.choices("♔♕♖♗♘♙♚♛♜♝♞♟", k=rng.choice([1, 1, 2, 6])))
        )
        if men is None:
            return
        scale = min((box.bottom - box.top) / len(men), (box.right - box.left) / men.shape[1])
        if scale * len(men) > 4:
            cover = cv2.resize(men, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            area = paper[int(box.top) :, int(box.left) :][: len(cover), : cover.shape[1]]
            area[:] = area * (1 - cover[: len(area), : area.shape[1]] / 255 * rng.uniform(0.4, 1))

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

    def field(self, what: Field, box: Box, style: str) -> None:
        rng, row, printer = self.rng, self.row, self.printer
        label = self.words.label("Result" if what.meaning == "Score" else what.meaning)
        inner = Box(box.left + 0.15 * row, box.top, box.right - 0.15 * row, box.bottom)
        strip = self.small * 1.7
        if style in ("rule", "left"):
            low = box.bottom - strip * 0.9 if style == "rule" else box.top
            right = inner.right - min(ROOM.get(what.meaning, 4) * 0.7 * row, (box.right - box.left) * 0.6)
            room = inner._replace(left=self.print(label, inner._replace(top=low, right=right)).right + 0.15 * row)
            if self.is_tight and what.meaning in ("Round", "Board", "Score"):
                room = room._replace(right=min(room.right, room.left + row * rng.uniform(0.8, 1.4)))
                printer.frame(room._replace(top=max(room.top, room.bottom - row)))
            elif style == "left":
                printer.frame(box if self.dash == 0 else room._replace(top=box.top + 0.1 * row))
            elif self.band != 210:
                printer.rule(room._replace(top=box.bottom), self.dash)
        elif style == "corner":
            taken = self.print(label, inner._replace(bottom=box.top + strip))
            beside = box.right - taken.right > ROOM.get(what.meaning, 6) * row * 0.7 and rng.random() < 0.7
            room = inner._replace(left=taken.right) if beside else inner._replace(top=taken.bottom)
            printer.frame(box)
        elif style == "above":
            head, room = box._replace(bottom=box.top + strip), inner._replace(top=box.top + strip)
            printer.fill(head, self.band)
            self.print(label, inner._replace(bottom=head.bottom), 0.5 * (self.dash != 2), self.band)
            for part in [box, head] if self.dash == 0 else [room]:
                printer.frame(part)
        else:
            room = inner._replace(bottom=box.bottom - strip)
            printer.rule(room._replace(top=room.bottom), self.dash)
            self.print(label, inner._replace(top=room.bottom), 0.5 * (self.dash == 0))
        if what.meaning in ("Date", "Result") and rng.random() < 0.12:
            for x in np.linspace(room.left, room.right, rng.choice([3, 4, 7]))[1:-1]:
                printer.rule(Box(x, room.bottom - row * 0.25, x, room.bottom))
        count = len(self.page.lines)
        self.fill(what, room)
        self.page.lines[count:] = [line._replace(style=style) for line in self.page.lines[count:]]

    def fields(self, lines: list[list[Field]], area: Box) -> float:
        """Returns where they end."""
        rng, y = self.rng, area.top
        stacked = self.style in ("above", "below")
        pitch = self.row * rng.uniform(0.7, 1.5) + self.small * (1.7 if stacked else (self.style == "corner") / 2)
        gap = rng.choice([0, 0, 0.25]) * self.row
        for line in lines:
            beside = 2.2 * (self.style in ("rule", "left"))
            needs = np.array([0, *((ROOM.get(what.meaning, 7) + beside) * rng.uniform(0.9, 1.2) for what in line)])
            most = self.row * (rng.uniform(0.8, 1.2) if self.is_tight else 2.2)
            edges = area.left + needs.cumsum() * min((area.right - area.left) / needs.sum(), most)
            for what, left, right in zip(line, edges, edges[1:], strict=False):
                style = rng.choice(["rule", "corner"]) if self.style == "above" and rng.random() < 0.15 else self.style
                self.field(what, Box(left, y, right - gap, y + pitch), style)
            y += pitch + gap
        return y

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

    def choices(self, area: Box) -> float:
        """The three results in print, of which one may be marked."""
        rng, row, words = self.rng, self.row, self.words
        figures = ["1-0", rng.choice(["½-½", "1/2", "½", "1/2-1/2"]), "0-1"]
        meanings = rng.choice([["WhiteWon", "Draw", "BlackWon"], ["White", "Draw", "Black"]])
        dash = rng.choice(["-", "-", ":", " - "])
        texts = (
            [f.replace("-", dash) for f in figures] if rng.random() < 0.4 else [words.label(m, False) for m in meanings]
        )
        line = area._replace(bottom=area.top + row * rng.uniform(1, 2))
        x = (
            self.print(words.label("Result"), line._replace(right=line.left + 4 * row)).right
            if rng.random() < 0.8
            else line.left
        )
        boxes, share = rng.choice(["", "", "before", "before", "after"]), (line.right - x) / 3
        side, middle = self.small * rng.uniform(1.1, 1.7), (line.top + line.bottom) / 2
        gap = rng.choice([rng.uniform(0.6, 1.2) * row, share]) if boxes else rng.choice([0.5 * row, 1.5 * row, share])
        marked = rng.random() < 0.75
        x += min(gap, share * 0.25)
        for index in rng.choice([(0, 1, 2), (0, 1, 2), (0, 2, 1)]):
            start = x + side * 1.5 * (boxes == "before")
            box = self.print(texts[index], line._replace(left=start, right=x + share * 0.7))
            left = x if boxes == "before" else box.right + side * 0.5
            square = Box(left, middle - side / 2, left + side, middle + side / 2)
            if boxes:
                self.printer.frame(square)
            elif self.dash == 3 and x > line.left:
                self.printer.rule(Box(x - gap / 2, square.top, x - gap / 2, square.bottom))
            if marked and phrases.RESULTS[(0, 2, 1)[index]] == self.result:
                self.page.lines[-1] = self.page.lines[-1]._replace(is_chosen=True)
                self.page.tags["Result"] = self.result
                if rng.random() < (0.85 if boxes else 0.12):
                    self.tick(square if boxes else box)
                else:
                    self.ring(box)
            x = min(x + share * 0.92, (square.right if boxes == "after" else box.right) + gap)
        if rng.random() < 0.3:
            self.printer.frame(line)
        return line.bottom

    def across_rows(self, area: Box) -> float:
        """Empty rows of a grid, and a large result across them."""
        rng, row, column = self.rng, self.row, self.row * self.rng.uniform(2.2, 4.5)
        edges = area.left + rng.uniform(0, 3) * row + np.array([0, row, row + column, row + 2 * column])
        for top in area.top + row * np.arange(4):
            for left, right in pairwise(edges):
                self.printer.frame(Box(left, top, right, top + row))
        height, middle = row * rng.uniform(0.8, 2.4), area.top + row * rng.uniform(1.2, 2.6)
        room = Box(edges[1], middle, edges[3], middle)
        if rng.random() < 0.6:
            self.put(self.writer.write(self.words.result(self.result)), room, height, rng.random())
        else:
            for side in (0, 1):
                score = self.writer.write(phrases.score(rng, self.result, side))
                self.put(score, room._replace(right=edges[2]).moved(side * column, 0), height, rng.random())
        return area.top + 4 * row

    def banner(self, area: Box, count: int) -> float:
        """Titles, addresses and logos."""
        rng, y, left = self.rng, area.top, area.left
        if count and rng.random() < 0.5:
            side = self.row * rng.uniform(0.7, 1) * count
            logo = self.emblem if self.rarely(0.6) else self.printer.logo
            logo(Box(left, y, left + side * rng.uniform(0.8, 2), y + side))
            left += 2.2 * side
        for index in range(count):
            is_title = index == 0 and rng.random() < 0.7
            height = self.row * (rng.uniform(0.4, 1.0) if is_title else rng.uniform(0.2, 0.45))
            height *= rng.uniform(1, 2.2) if is_title and self.rarely(0.3) else 1
            text = self.words.event() if is_title and self.page.grid.bottom else self.words.prose()
            text = rng.choice(["Score Sheet", self.words.name() + " Club"]) if is_title and rng.random() < 0.6 else text
            line = Box(left, y, area.right, y + height * rng.uniform(1.5, 2))
            shown = Type(rng, self.held_out).write(text.upper() if rng.random() < 0.25 else text)
            self.put(shown, line, height, rng.choice([0, 0.5, 0.5, 1]), self.shade)
            y = line.bottom
        return max(y, area.top + count * self.row * (left > area.left))

    def signatures(self, area: Box) -> float:
        rng, half = self.rng, (area.right - area.left) / 2
        for side, left in (("White", area.left), ("Black", area.left + half)):
            line = Box(left, area.top + 0.7 * self.row, left + half * 0.9, area.top + 1.4 * self.row)
            word = phrases.LABELS[self.words.language]["Other"][0]
            label = f"{word} {self.words.label(side, False)}" if self.dash else word
            start = self.print(label, line._replace(right=left + half / 2)).right
            self.printer.rule(Box(start, line.bottom, line.right, line.bottom), self.dash)
            if rng.random() < 0.3:
                size = rng.uniform(2, 4) * self.row, rng.uniform(1, 3) * self.row
                ink(self.layer, [scribble(rng)], (start + 10, area.top + 0.3 * self.row), size, self.pen)
        return area.top + 1.6 * self.row

    def grid(self, picture: Picture, area: Box, columns: list[Box]) -> float:
        y = area.top
        if self.rng.random() < 0.8:
            y += self.row * self.rng.uniform(0.6, 1.1)
            sides, has_men = [self.words.label(side, False) for side in ("White", "Black")], self.rarely(0.12)
            for index, column in enumerate(columns):
                head = Box(area.left + column.left, area.top, area.left + column.right, y)
                self.printer.fill(head, self.band)
                self.printer.frame(head)
                if has_men:
                    self.emblem(Box((head.left + head.right) / 2 - 10, head.top + 3, head.right, head.bottom - 3))
                else:
                    self.print(
                        sides[index % 2], head._replace(left=head.left + 5, right=head.right - 5), 0.5, self.band
                    )
        self.page.grid = Box(int(area.left), int(y), int(area.left) + picture.shape[1], int(y) + len(picture))
        left, top, right, bottom = map(int, self.page.grid)
        self.page.paper[top:bottom, left:right] = picture
        return bottom


def _plan(rng: Random, width: float, result: str) -> list[list[Field]]:
    """The fields of a header, line by line. `width` is in rows."""
    players = [
        [Field("Name" if named else side, side)] for named in [rng.random() < 0.15] for side in ("White", "Black")
    ]
    extras = ["Elo"] * (rng.random() < 0.4) + ["Other"] * (rng.random() < 0.15) + ["Score"] * (result == "scores")
    for line in players:
        side = line[0].tag
        line += [Field(extra, {"Elo": side + "Elo", "Score": side}.get(extra, "")) for extra in extras]
    players = [players[0] + players[1]] if width > 15 + 9 * len(extras) and rng.random() < 0.6 else players
    odds = {"Event": 0.8, "Site": 0.2, "Date": 0.95, "Round": 0.9, "Board": 0.8, "TimeControl": 0.25, "Other": 0.4}
    rest = [Field(name, name * (name != "Other")) for name, odd in odds.items() if rng.random() < odd]
    rest += [Field("Result", "Result")] * (result == "field")
    if rng.random() < 0.5:
        rng.shuffle(rest)
    lines: list[list[Field]] = [[]]
    for what in rest:
        if sum(ROOM.get(other.meaning, 7) + 2 for other in [*lines[-1], what]) > width * rng.uniform(0.8, 1.1):
            lines.append([])
        lines[-1].append(what)
    at = rng.choice([0, 1, len(lines), len(lines)])
    return [line for line in lines[:at] + players + lines[at:] if line]


def _cut_out(sheet: Sheet, rows: int) -> tuple[Picture, list[Box], list[Box]]:
    """The first rows of a sheet's grid, its columns, and all its cells."""
    boxes, row = np.array(sheet.cells), sheet.row
    left, top = max(0, int(boxes[:, 0].min() - 1.2 * row)), int(boxes[:, 1].min())
    bottom = min(int(boxes[:, 3].max()), top + rows * row) + 2
    cells = [cell.moved(-left, -top) for cell in sheet.cells]
    return sheet.paper[top:bottom, left : int(boxes[:, 2].max()) + 3], [c for c in cells if c.top < row / 2], cells


def grid_of(rng: Random, row: int, rows: int) -> tuple[Picture, list[Box]]:
    """The first rows of a drawn sheet's grid, and its columns."""
    while (form := random_form(rng, row, least=20)).paper.shape[1] > 32 * row:
        pass
    sheet = on_form(form, Pen(Hand(rng), form.paper, row, neat=True), rng.choice(games())[: rng.randint(16, 90)], {})
    return _cut_out(sheet, rows)[:2]


def with_header(rng: Random, sheet: Sheet) -> Sheet:
    """The sheet's grid between another header and footer."""
    grid, columns, cells = _cut_out(sheet, 99)
    page = around(rng, grid, columns, sheet.row)
    words = [line.box for line in page.lines if not line.is_print and line.box.right > line.box.left]
    return Sheet(page.paper, sheet.row, [cell.moved(*page.grid[:2]) for cell in cells], sheet.written, words)


def around(rng: Random, grid: Picture, columns: list[Box], row: int, held_out: bool = False, real: float = 0.3) -> Page:
    """A page with `grid` in its middle, whose columns of moves are `columns`."""
    margin, width = int(row * rng.uniform(0.4, 2)), max(grid.shape[1], 14 * row)
    drawer = Drawer(rng, row, (width + 2 * margin, len(grid) + 60 * row), held_out, real)
    result = rng.choice(["field", "field", "scores", "choices", "choices", "choices", "below"])

    def below(y: float, *gaps: float) -> Box:
        return Box(margin, y + row * rng.choice(gaps), margin + width, y)

    y = drawer.banner(below(0, 0.5, 1, 2), rng.choice([0, 0, 1, 1, 2, 3]))
    y = drawer.fields(_plan(rng, width / row, result), below(y, 0.1, 0.4))
    y = drawer.grid(grid, below(y, 0.05, 0.3, 0.8), columns)
    if result == "choices":
        y = drawer.choices(below(y, 0.05, 0.4, 1.5))
    elif result == "below":
        y = drawer.fields([[Field("Result", "Result")]], below(y, 0.1, 0.5))
    # Only training has such short grids.
    if len(grid) < 6 * row and rng.random() < 0.3:
        y = drawer.across_rows(below(y, 0.3))
    if rng.random() < 0.4:
        y = drawer.signatures(below(y, 0, 0.4))
    page, end = (
        drawer.page,
        int(drawer.banner(below(y, 0.2, 0.6), rng.choice([0, 0, 1, 2])) + row * rng.uniform(0.6, 2)),
    )
    strength = rng.choice([0.15, 0.25, 0.4, 0.6, 0.75, 0.9, 0.9])
    layer = cv2.GaussianBlur(drawer.layer[:end], (0, 0), row / 30) if rng.random() < 0.08 else drawer.layer[:end]
    cover = 255 - cv2.convertScaleAbs(layer, alpha=strength)
    if rng.random() < 0.15:
        # The back of the sheet shows through.
        back = cv2.GaussianBlur(np.roll(layer[:, ::-1], rng.randint(-row, row), axis=0), (0, 0), row / 25)
        cover = cv2.subtract(cover, cv2.convertScaleAbs(back, alpha=strength * rng.uniform(0.05, 0.25)))
    page.paper = np.asarray(cv2.multiply(page.paper[:end], cover, scale=1 / 255), np.uint8)
    return page
