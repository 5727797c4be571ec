"""Random printed forms, with the place of every move cell and header field."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

import fonts
from hand import Picture
from printing import stamp

SIDES = [("White", "Black"), ("WHITE", "BLACK"), ("Weiß", "Schwarz"), ("Blancas", "Negras"), ("Blancs", "Noirs")]
SIDES += [("БЕЛЫЕ", "ЧЁРНЫЕ"), ("Wit", "Zwart"), ("W", "B"), ("Bianco", "Nero"), ("", "")]
FIELDS = ["White", "Black", "Round", "Board", "Date", "Result", "Event", "Elo", "Club", "Opening"]
WORDS = "Chess Club Open Score Sheet Federation OFFICIAL Tournament www.example.org Arbiter 2024".split()
WORDS += "RESULT: WHITE WON DRAW BLACK Signature 1-0 0-1 Notes Time control Section the of and".split()


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)


@dataclass
class Form:
    paper: Picture
    cells: list[Box] = field(default_factory=list)  # in the order of the plies
    clocks: dict[int, Box] = field(default_factory=dict)
    fields: dict[str, Box] = field(default_factory=dict)
    letter_boxes: int = 0


class Printer:
    """One form's type and rules."""

    def __init__(self, rng: Random, paper: Picture, row: int) -> None:
        self.rng, self.paper, self.row = rng, paper, row
        self.style = (rng.choice(fonts.PRINT), rng.random() < 0.5)
        self.tone = rng.choice([0, 0, 40, 90, 140, 190, 215, 230])
        self.pen = max(1, round(row * rng.choice([0.02, 0.03, 0.04, 0.06, 0.09])))

    def rule(self, box: Box, dash: int = 0, heavy: bool = False) -> None:
        pen = self.pen * 2 if heavy else self.pen
        left, top, right, bottom = (max(0, int(edge) - pen // 2) for edge in box)
        area = self.paper[top : bottom + pen, left : right + pen]
        along = area if area.shape[0] > area.shape[1] else area.T
        along[np.arange(len(along)) // dash % 2 == 0 if dash else slice(None)] = self.tone

    def frame(self, box: Box, heavy: bool = False) -> None:
        for y in (box.top, box.bottom):
            self.rule(Box(box.left, y, box.right, y), heavy=heavy)
        for x in (box.left, box.right):
            self.rule(Box(x, box.top, x, box.bottom), heavy=heavy)

    def fill(self, box: Box, shade: int) -> None:
        area = self.paper[int(box.top) : int(box.bottom), int(box.left) : int(box.right)]
        np.minimum(area, shade, out=area)

    def text(self, words: str, x: float, y: float, size: float, align: float = 0.5, shade: int = 0) -> int:
        return stamp(self.paper, words, (x, y), self.row * size, self.style, align, shade)

    def prose(self, box: Box, size: float, gap: float = 0.3) -> None:
        x = box.left + self.row * 0.2
        while x < box.right - 5 * self.row * size:
            x += self.text(self.rng.choice(WORDS), x, (box.top + box.bottom) / 2, size, 0) + self.row * gap

    def logo(self, box: Box) -> None:
        rng, (left, top, right, bottom) = self.rng, map(int, box)
        if right - left < 4 or bottom - top < 4:
            return
        squares = np.indices((8, 8)).sum(axis=0) % 2
        blots = np.array([[rng.random() < 0.5 for _ in range(7)] for _ in range(7)])
        pattern = (255 - (squares if rng.random() < 0.4 else blots) * rng.randint(60, 255)).astype(np.uint8)
        smooth = rng.choice([cv2.INTER_NEAREST, cv2.INTER_CUBIC])
        self.paper[top:bottom, left:right] = cv2.resize(pattern, (right - left, bottom - top), interpolation=smooth)


def _header(printer: Printer, form: Form, area: Box) -> None:
    """A title and labelled fields, which end at the bottom of `area`."""
    rng, row = printer.rng, printer.row
    pitch, boxed = row * rng.choice([1, 1, 1.2, 1.5, 1.8]), rng.random() < 0.55
    lines = min(rng.randint(2, 4), int((area.bottom - area.top) / pitch))
    names, top = FIELDS[:6] + rng.sample(FIELDS[6:], 4), area.bottom - lines * pitch
    small, width = rng.uniform(0.3, 0.55), area.right - area.left
    for line in range(lines):
        count = 2 if line == 0 else max(1, min(rng.randint(2, 4), int(width / row / 5)))
        for index in range(min(count, len(names))):
            left, y = area.left + width * index / count, top + line * pitch
            box, name = Box(left, y, left + width / count, y + pitch), names.pop(0)
            height = y + (small * row * 0.7 if boxed and small < 0.4 else pitch * 0.6)
            start = left + 0.4 * row + printer.text(name + ":", left + 0.15 * row, height, small, 0)
            if boxed:
                printer.frame(box)
            else:
                base = y + pitch * 0.9
                printer.rule(Box(start, base, max(start, box.right - row / 2), base), dash=rng.choice([0, 2]))
            form.fields[name] = box._replace(left=start)
    if top - area.top > row:
        size = min(top - area.top, 3 * row)
        printer.logo(Box(area.left, top - size, area.left + size * 0.9, top - 0.1 * size))
        printer.prose(Box(area.left + size, top - size, area.right, top), rng.uniform(0.25, 0.5) * size / row)


def _footer(printer: Printer, area: Box) -> None:
    rng, y = printer.rng, area.top
    boxed = rng.random() < 0.5
    while (height := printer.row * rng.choice([1, 1, 1.3, 2])) < area.bottom - y:
        line = Box(area.left, y, area.right, y + height)
        if boxed:
            printer.frame(line)
            printer.frame(line._replace(right=(line.left + line.right) / 2) if rng.random() < 0.4 else line)
        if rng.random() < 0.15:
            printer.logo(line._replace(right=line.left + height))
        printer.prose(line, rng.uniform(0.3, 0.6), rng.choice([0.3, 2, 6]))
        y += height


def _columns(rng: Random, move: float, letter_boxes: bool) -> list[tuple[str, float]]:
    """One block's columns and their widths in rows: number, White, Black, clock or gap."""
    number = ("number", rng.uniform(0.7, 1.5) if rng.random() < 0.93 else move * 0.6)
    clock = [("clock", move * rng.uniform(0.25, 0.45))] * (rng.random() < 0.16)
    gap = [("gap", rng.uniform(0.2, 1.2))] * (letter_boxes or rng.random() < 0.06)
    white, black = [("white", move), *clock * (rng.random() < 0.8)], [("black", move), *clock]
    kind = rng.random()
    if kind < 0.65:
        return [number, *white, *gap, *black]
    return [*white, number, *black] if kind < 0.87 else [*white, *gap, *black]


def draw(rng: Random, row: int, first: int = 1, least: int = 0) -> Form:
    """A form whose rows are `row` pixels apart, with room for `least` plies from move `first`."""
    while True:
        blocks = rng.choice([1, 2, 2, 2, 2, 3, 3, 3, 4])
        rows = rng.choice([20, 20, 25, 25, 30, 30, 40, rng.randint(8, 50), rng.randint(8, 20)])
        if 2 * blocks * rows >= least:
            break
    move = min(7.0, max(1.9, (rows + 8) * rng.uniform(0.6, 0.85) / blocks / 2 - 0.8))
    move = rng.uniform(2.5, 6.5) if rng.random() < 0.35 else move
    boxes = min(7, max(4, round(move * 1.3))) if move > 2.6 and rng.random() < 0.09 else 0
    columns = _columns(rng, move, boxes > 0)
    block = sum(width for _, width in columns) * row
    between = rng.choice([0, 0, rng.uniform(0.15, 1.6)]) * row
    margin, above, below = (rng.uniform(*bounds) * row for bounds in ((0.3, 2.5), (2, 10), (0.5, 6)))
    width, caption = blocks * block + (blocks - 1) * between, rng.choice([0, 1, 1, 1, 0.6, 0.8, 1.3]) * row
    breaks = rng.choice([5, 10]) if rng.random() < 0.25 else 99
    spacer = row * rng.uniform(0.15, 0.4) if rng.random() < 0.15 else 0
    tops = [above + caption + r * row + r // breaks * spacer for r in range(rows)]
    bottom = tops[-1] + row
    form = Form(np.full((int(bottom + below), int(width + 2 * margin)), 255, np.uint8), letter_boxes=boxes)
    printer = Printer(rng, form.paper, row)
    apart = rng.choice([0, 0.2, 0.6, 1]) * row
    _header(printer, form, Box(margin, 0.3 * row, margin + width, above - (apart if caption else apart + 8)))
    _footer(printer, Box(margin, bottom + rng.choice([0, 0, 0.3, 1]) * row, margin + width, bottom + below))

    across, down = (rng.choice([0] * 8 + [rng.randint(2, 6), -1]) for _ in range(2))
    down = -1 if rng.random() < 0.1 else down
    numbered = any(kind == "number" for kind, _ in columns)
    across = across if numbered or across >= 0 else 0
    down = down if across >= 0 or down >= 0 or rng.random() < 0.3 else 0
    shade = rng.randint(165, 235)
    shaded = rng.choice(["", "", "", "", "black", "number", "number", "rows", "white"])
    number_shade = rng.choice([shade, shade, 50])
    band, sides = rng.choice([255, 255, 200, 40, None]), rng.choice(SIDES)
    number_size, stop = rng.uniform(0.35, 0.65), "." * (rng.random() < 0.25)
    bare_numbers, underlines = boxes > 0 or rng.random() < 0.2, rng.random() < 0.3
    open_number, framed = rng.random() < 0.2, rng.random() < 0.5
    for index in range(blocks):
        short = index == blocks - 1 and index > 0 and not least and rng.random() < 0.12
        count = rng.randint(rows // 2, rows - 2) if short else rows
        x = start = margin + index * (block + between)
        end, found = tops[count - 1] + row, {}
        for kind, share in columns:
            left, x = x, x + share * row
            middle, ruled = (left + x) / 2, kind != "gap" and not (kind == "number" and bare_numbers)
            if caption and kind != "gap":
                tone = (40 if kind == "black" else 255) if band is None else band
                printer.fill(Box(left, above, x, above + caption), tone)
                title = {"white": sides[0], "black": sides[1], "clock": "T"}.get(kind, "No")
                printer.text(title, middle, above + caption / 2, min(0.55, move / 6), shade=255 * (tone < 99))
                if ruled and across >= 0:
                    printer.frame(Box(left, above, x, above + caption))
            for r, top in enumerate(tops[:count]):
                cell, tone = Box(left, top, x, top + row), 255
                if kind == shaded or (shaded == "rows" and r % 2 and kind != "gap"):
                    tone = number_shade if shaded == "number" else shade
                    printer.fill(cell, tone)
                if kind == "number":
                    label = f"{first + index * rows + r}{stop}"
                    printer.text(label, middle, top + row / 2, number_size, shade=255 * (tone < 99))
                if ruled and across >= 0:
                    inset = 0.15 * row * (underlines and down < 0)
                    for y, heavy in ((top, False), (top + row, (r + 1) % breaks == 0 and not spacer)):
                        if not (inset and y == top):
                            printer.rule(Box(left + inset, y, x - inset, y), across, heavy)
                if kind in ("white", "black"):
                    found[2 * r + (kind == "black")] = cell
                    for edge in np.linspace(left, x, boxes + 1)[1:-1]:
                        printer.rule(Box(edge, top + row * 0.6 * underlines, edge, top + row))
                elif kind == "clock":
                    form.clocks[len(form.cells) + 2 * r + (1 in found)] = cell
            if ruled and (down >= 0 or boxes) and not (open_number and kind == "number"):
                for edge in (left, x):
                    printer.rule(Box(edge, tops[0], edge, end), max(0, down))
        if framed and across >= 0 and not bare_numbers:
            printer.frame(Box(start, above, x, end), heavy=True)
        if short:
            printer.logo(Box(start + row / 2, end + row / 2, x - row / 2, min(bottom, end + block)))
        form.cells += [found[ply] for ply in sorted(found)]
    return form


def bound(rng: Random, form: Form, row: int) -> Form:
    """The form in a spiral binding."""
    edge = rng.choice([0, form.paper.shape[1]])
    for y in range(row // 2, form.paper.shape[0], int(row * rng.uniform(0.7, 1.4))):
        cv2.ellipse(form.paper, (edge, y), (row // 2, row // 5), 0, 0, 360, (20,), max(2, row // 8))
    return form


def opened(left: Form, right: Form) -> Form:
    """Two pages of a scorebook, side by side."""
    shift, count = left.paper.shape[1], len(left.cells)
    paper = np.hstack([left.paper, right.paper])
    paper[:, shift - 2 : shift + 2] //= 2
    cells = left.cells + [cell.moved(shift, 0) for cell in right.cells]
    clocks = left.clocks | {count + ply: box.moved(shift, 0) for ply, box in right.clocks.items()}
    return Form(paper, cells, clocks, left.fields, left.letter_boxes)
