"""Drawn score sheets: a game written on a random form, on lined or plain paper, or as running text."""

from dataclasses import dataclass, field
from random import Random

import numpy as np

import forms
import spelling
from alphabet import SCRIBBLE, symbols
from forms import Box, Form, Printer
from hand import Hand, Picture, ink, scribble, span


@dataclass
class Sheet:
    paper: Picture
    row: int
    cells: list[Box]  # in the order of the plies
    written: list[bool]
    words: list[Box] = field(default_factory=list)  # the handwriting of the header
    running: bool = False
    is_real: bool = False  # a scan, whose header is not labelled


class Pen:
    """A hand at work on one page. A `neat` one keeps inside the cells."""

    def __init__(self, hand: Hand, paper: Picture, row: int, neat: bool) -> None:
        self.hand, self.rng, self.row, self.neat = hand, hand.rng, row, neat
        self.layer = np.zeros_like(paper)
        self.size = row * (self.rng.uniform(0.5, 0.68) if neat else self.rng.uniform(0.33, 0.95))
        self.thickness = max(1, round(self.size * self.rng.uniform(0.03, 0.07 if neat else 0.09)))
        self.indent, self.lift = (
            self.rng.choice([0.0, 0.05, 0.2, 0.5, 0.5, 0.95]),
            self.rng.uniform(0.2 if neat else -0.1, 0.6),
        )
        self.stretch = self.rng.uniform(0.95, 1.3 if neat else 1.6)

    def fill(self, text: str, box: Box, indent: float | None = None, scale: float = 1.0) -> Box:
        """Writes into a box, and returns the part of it that the text takes."""
        rng, strokes, size = self.rng, self.hand.write(text), self.size * scale
        room = (box.right - box.left) * (0.92 if self.neat else rng.uniform(0.9, 1.15))
        across = max(1.0, min(size * self.stretch, room / max(span(strokes), 0.1)))
        length = across * span(strokes)
        share = min(1.0, abs(rng.gauss(self.indent, 0.08 if self.neat else 0.15))) if indent is None else indent
        x = box.left + 2 + max(0.0, room - length) * share
        base = box.bottom - max(self.row - size, self.row * 0.15) * (self.lift + rng.gauss(0, 0.08))
        ink(self.layer, strokes, (x, base), (across, size), self.thickness)
        return Box(x - 0.08 * self.row, box.bottom - self.row, x + length + 0.08 * self.row, box.bottom)

    def words(self, text: str, box: Box) -> list[Box]:
        taken: list[Box] = []
        parts, left = text.split(), box.left
        for index, word in enumerate(parts):
            share = len(word) / len(" ".join(parts[index:]))
            if box.right - left > self.row * 0.6:
                taken.append(self.fill(word, box._replace(left=left, right=left + (box.right - left) * share), 0))
                left = taken[-1].right + self.row * 0.5
        return taken

    def on(self, paper: Picture, least: float = 0.0) -> Picture:
        strength = self.rng.choice([0.6, 0.75, 0.9] if self.neat else [0.08, 0.14, 0.22, 0.35, 0.6, 0.9])
        return (paper * (1 - self.layer * np.float32(max(strength, least) / 255))).astype(np.uint8)


def on_form(form: Form, pen: Pen, moves: list[str], header: dict[str, str]) -> Sheet:
    rng, written = pen.rng, [False] * len(form.cells)
    for ply, (text, cell) in enumerate(zip(moves, form.cells, strict=False)):
        written[ply] = bool(text)
        letters = symbols(text)
        if len(letters) <= form.letter_boxes:
            edges = np.linspace(cell.left, cell.right, form.letter_boxes + 1)
            for letter, left, right in zip(letters, edges, edges[1:], strict=False):
                pen.fill(letter, cell._replace(left=left, right=right), 0.4)
        else:
            pen.fill(text, cell)
        if ply in form.clocks and pen.indent > 0.1:
            pen.fill(str(rng.randint(1, 90)), form.clocks[ply], scale=0.7)
    if not pen.neat and len(moves) < len(form.cells) - 12 and rng.random() < 0.5:
        cell = form.cells[len(moves) + rng.randint(2, 8)]
        flourish = rng.choice([scribble(rng), np.array([[0, 0], [1, 2]], np.float32)])
        ink(pen.layer, [flourish], (cell.left, cell.top), (pen.row * 6, pen.row * 4), pen.thickness)
    words = [w for name, box in form.fields.items() for w in pen.words(header.get(name, ""), box)]
    return Sheet(pen.on(form.paper), pen.row, form.cells, written, words)


def on_paper(hand: Hand, row: int, moves: list[str], running: bool, neat: bool, title: str = "") -> Sheet:
    """No form: two columns after a move number, or running text."""
    rng, count = hand.rng, (len(moves) + 1) // 2
    lines = max(rng.randint(16, 30), (count + 2) // 3) if not running else max(rng.randint(8, 20), count // 2)
    blocks, move = -(-count // lines), max(rng.uniform(3.6, 5.5), 0.6 * max(map(len, moves))) * row
    width = max(rng.uniform(19, 26) * row, 0 if running else blocks * (2 * move + 2 * row) + 3 * row)
    paper = np.full(((lines + 6) * row, int(width)), 255, np.uint8)
    printer, ruling, margin = Printer(rng, paper, row), rng.random(), rng.uniform(0.5, 2.2) * row
    printer.tone, printer.pen = rng.randint(130, 225), max(1, row // 30)
    step = row // 2 if ruling > 0.88 else row
    for line in range(row, len(paper), step) if ruling > 0.35 else []:
        printer.rule(Box(0, line, width, line))
    for edge in range(0, int(width), step) if ruling > 0.78 else [int(margin - 3)] * (ruling > 0.6):
        printer.rule(Box(edge, 0, edge, len(paper)))
    pen = Pen(hand, paper, row, neat)
    pen.size, pen.stretch = row * rng.uniform(0.45, 0.68), rng.uniform(0.9, 1.2)
    title = title or " ".join(spelling.field(rng) for _ in range(rng.randint(0, 3)))
    words = pen.words(title, Box(margin, row, width - row, 2 * row))
    stop, gap = rng.choice([".", ".", ".", ")", ""][: 3 if running else 5]), rng.uniform(0.4, 0.9) * row
    cells, x, y = [], margin, 4.0 * row
    for ply, text in enumerate(moves):
        if not running:
            y = (4 + ply // 2 % lines) * row + rng.gauss(0, 0.05 * row)
            x = margin + ply // 2 // lines * (2 * move + 2 * row) + rng.gauss(0, 0.1 * row)
        elif x + (len(text) + 3 * (ply % 2 == 0)) * pen.size * 1.1 > width - row / 2:
            x, y = margin, y + row
            if y > len(paper) - row:
                break
        if ply % 2 == 0:
            number = pen.fill(f"{ply // 2 + 1}{stop}", Box(x, y - row, x + 1.4 * row, y), 0)
            x = number.right + gap * 0.4 if running else x + 1.7 * row
        elif not running:
            x += 1.7 * row + move
        right = width - 4 if running else x + move - 0.6 * row
        cells.append(pen.fill(text, Box(x, y - row, right, y), 0))
        x = cells[-1].right + gap
    return Sheet(pen.on(paper, least=0.3), row, cells, [True] * len(cells), words, running)


def random_form(rng: Random, row: int, least: int = 0) -> Form:
    seed, first = rng.random(), 1 if least else rng.choice([1, 1, 1, 1, 41, 61])
    form = forms.draw(Random(seed), row, first, least)
    if form.paper.shape[1] < 0.8 * form.paper.shape[0] and rng.random() < 0.08:
        return forms.opened(form, forms.draw(Random(seed), row, first + len(form.cells) // 2, least))
    return forms.bound(rng, form, row) if rng.random() < 0.1 else form


def random_sheet(rng: Random, row: int) -> Sheet:
    """A page to train the finder on. A few hold print alone, and no cells."""
    hand, habits, kind = Hand(rng), spelling.Habits(rng), rng.random()
    moves = [habits.spell(san).drawn for san in rng.choice(spelling.games())[: rng.randint(6, 150)]]
    if kind < 0.02:
        printer = Printer(rng, np.full((30 * row, 22 * row), 255, np.uint8), row)
        for line in range(2, 28):
            printer.prose(Box(row, line * row, 21 * row, (line + 1) * row), 0.6)
        return Sheet(printer.paper, row, [], [])
    if kind < 0.18:
        return on_paper(hand, row, moves[:100], running=kind < 0.1, neat=False)
    form = random_form(rng, row)
    moves = [text if rng.random() < 0.98 else rng.choice(["", SCRIBBLE]) for text in moves] * (kind < 0.96)
    header = {name: spelling.field(rng) for name in form.fields if rng.random() < 0.7}
    header |= {side: f"{spelling.name(rng)} {spelling.name(rng)}" for side in ("White", "Black") if kind < 0.8}
    return on_form(form, Pen(hand, form.paper, row, neat=False), moves, header)
