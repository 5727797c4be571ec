"""Drawn cells for the reader, as patches."""

import math
from random import Random

import cv2
import numpy as np

import fonts
import marks
import spelling
from alphabet import SCRIBBLE, symbols
from archive_hands import ScriptHand
from hand import Hand, Picture, ink, span
from printing import stamp
from spelling import Habits, Writing
from wear import CLOUDS, GRAIN, MARGIN, PATCH, ROW, WINDOW, texture, viewed

ROWS = 5
CAPTIONS = ["WHITE", "BLACK", "White", "Black", "Weiss", "Schwarz", "Blancas", "RESULT", "DRAW", "Signature"]


def _content(rng: Random, habits: Habits) -> Writing:
    kind = rng.random()
    if kind < 0.025:
        number, move = (
            f"{rng.randint(1, rng.choice([9, 30, 70]))}{rng.choice('....)')}",
            habits.spell(spelling.any_move(rng)),
        )
        # A move number is read when it stands alone, and passed over before a move.
        return (
            Writing(number, number)
            if kind < 0.015
            else Writing(number + rng.choice(["", " "]) + move.drawn, move.label)
        )
    if kind < 0.9:
        return habits.spell(spelling.any_move(rng))
    if kind < 0.95:
        return Writing("", "")
    if kind < 0.965:
        return Writing(SCRIBBLE, SCRIBBLE)
    if kind < 0.97:
        return Writing(habits.spell("Qxf7#").drawn + " Mattum", habits.spell("Qxf7#").label + "Mattum")
    text = rng.choice(spelling.RESULTS if kind < 0.992 else [*spelling.WORDS, "-", "-"])
    return Writing(text, text)


def _form(rng: Random, size: tuple[int, int], left: int, right: int, labels: list[str], boxes: int) -> Picture:
    """The printed part of a strip: shading, rules, numbers and captions."""
    form = np.full(size, 255, np.uint8)
    shade, kind = rng.randint(150, 235), rng.random()
    if kind < 0.1:
        form[:, left:right] = shade
    elif kind < 0.24:
        form[:, :left] = rng.choice([shade, shade, 50])
    elif kind < 0.32:
        for row in range(rng.randint(0, 1), ROWS + 2, 2):
            form[row * ROW : (row + 1) * ROW] = shade
    tone, pen, dash = rng.choice([0, 40, 90, 150, 200]), rng.choice([1, 2, 2, 3, 4, 5]), rng.choice([1] * 7 + [2])
    lines = np.full(size, 255, np.uint8)
    if rng.random() < 0.92:
        for row in range(1, ROWS + 2):
            lines[row * ROW - pen // 2 :][:pen] = tone
    for x in np.linspace(left, right, boxes + 1):
        if boxes > 1 or rng.random() < 0.85:
            lines[:, int(x) - pen // 2 :][:, :pen] = tone
    if boxes > 1 and rng.random() < 0.4:
        # A comb: the rules between letters are ticks on the line.
        is_high = (np.arange(size[0]) + pen) % ROW > pen + 1
        is_high &= np.arange(size[0]) % ROW < ROW * rng.uniform(0.5, 0.8)
        lines[is_high, left + 5 : right - 5] = 255
    if dash > 1:
        period = rng.randint(3, 9)
        lines[:, np.arange(size[1]) // period % 2 == 1] = 255
    style, first = (rng.choice(fonts.PRINT), rng.random() < 0.5), rng.randint(1, 90)
    side, height, gap = rng.choice([0, 1, 1, 2]), rng.randint(8, 15) * 2, rng.randint(3, 16)
    for row, label in enumerate(labels):
        y = (row + 1.5) * ROW
        if side:
            at = (left - gap, y) if side == 1 else (right + gap, y)
            stamp(form, str(first + row), at, height, style, align=2 - side)
        if not label and rng.random() < 0.2:
            stamp(form, rng.choice(CAPTIONS), ((left + right) / 2, y), height, style)
    return np.minimum(form, lines)


def strip(
    rng: Random, empties: Picture | None = None, held_out: bool = False, writer: tuple[Hand, Habits] | None = None
) -> list[tuple[Picture, str]]:
    """A few cells, one below the other, by one writer. Some are drawn on real empty cells."""
    hand, habits = writer or (Hand(rng, held_out), Habits(rng))
    header, tight = rng.random() < 0.09, rng.random() < 0.03
    on_real = empties is not None and not header and not tight and rng.random() < 0.25
    aspect = rng.uniform(4.3, 6) if on_real else math.exp(rng.uniform(math.log(1.9), math.log(7)))
    width = int(aspect * ROW)
    left = int(0.125 * width + 1.25 * MARGIN * ROW)
    layer = np.zeros(((ROWS + 2) * ROW, width + 2 * left), np.uint8)
    size = ROW * rng.uniform(0.3 + 0.04 * aspect, min(0.95, 0.42 + 0.14 * aspect))
    size = ROW * rng.uniform(0.25, 0.45) if rng.random() < 0.12 and not (header or tight) else size
    # A child's writing can be higher than its row, and anyone's can ride on a rule.
    size = ROW * rng.uniform(0.85, 1.25) if rng.random() < 0.12 and not (header or tight) else size
    drift = rng.uniform(-0.28, 0.28) * ROW if rng.random() < 0.2 else 0.0
    pen = max(1, round(size * rng.uniform(0.02, 0.06) * rng.choice([1, 1, 1, 1, 1, 1.7])))
    indent, lift = rng.choice([0.05, 0.05, 0.15, 0.15, 0.5, 0.5, 0.9]), rng.uniform(-0.1, 0.6)
    stretch, clock = rng.uniform(0.8 + 0.02 * aspect, 1.05 + 0.12 * aspect), rng.random() < 0.07
    boxes = (
        max(4, round(aspect * rng.uniform(0.9, 1.4))) if not (on_real or tight or header) and rng.random() < 0.1 else 1
    )
    labels, spans = [], []
    for row in range(ROWS + 2):
        inside = 0 < row <= ROWS
        if not inside and rng.random() < 0.3:
            continue
        word = spelling.field(rng) if header else ""
        writing = Writing(word, word) if header else _content(rng, habits)
        strokes = hand.write(writing.drawn)
        length, is_move = span(strokes), bool(strokes) and not header
        base = (row + 1) * ROW - max(ROW - size, 8) * (lift + rng.gauss(0, 0.1))
        base += drift + max(0.0, size - ROW) * 0.6
        struck = is_move and not tight and aspect > 3 and rng.random() < 0.04
        room = width * rng.uniform(0.9, 1.15) * (0.58 if struck else 0.75 if clock else 1)
        across = min(size * stretch, room / max(length, 0.1))
        x = left + max(0.0, room - length * across) * min(1.0, abs(rng.gauss(indent, 0.1))) + rng.gauss(0, 3)
        if struck:
            wrong = hand.write(habits.spell(spelling.any_move(rng)).drawn)
            extent = min(width * 0.4, span(wrong) * across)
            start, x = (left, left + extent + 5) if rng.random() < 0.8 else (left + width - extent, left)
            ink(layer, wrong, (start, base), (extent / max(span(wrong), 0.1), size), pen)
            marks.strike(rng, layer, (start, base), (extent, size), pen)
        if not struck and len(letters := symbols(writing.drawn)) <= boxes > 1:
            for box, letter in enumerate(letters):
                alone, pitch = hand.write(letter), width / boxes
                narrow = min(size * 0.85, 0.75 * pitch / max(span(alone), 0.1))
                start = left + box * pitch + (pitch - span(alone) * narrow) * rng.uniform(0.2, 0.7)
                ink(layer, alone, (start, base), (narrow, size * 0.85), pen)
            strokes = []
        ink(layer, strokes, (x, base), (across, size), pen)
        if is_move and rng.random() < 0.03:
            ink(layer, strokes, (x + rng.gauss(0, 2), base + rng.gauss(0, 2)), (across, size), pen)
        if is_move and len(letters := symbols(writing.drawn)) < 5 and rng.random() < 0.04:
            # Written over another symbol, and then traced to make it stand out.
            where = x + length * across * rng.randrange(len(letters)) / len(letters)
            ink(layer, hand.write(rng.choice("abcdefgh12345678NBRQ")), (where, base), (across, size), pen)
            ink(layer, strokes, (x + rng.gauss(0, 1), base + rng.gauss(0, 1)), (across, size), pen + 1)
        if clock and is_move and not struck:
            time = hand.write(marks.clock(rng))
            small = min(size * 0.55, width * 0.2 / span(time))
            ink(layer, time, (left + width * 0.8, base - rng.uniform(0, 12)), (small, size * 0.55), pen)
        if not writing.drawn and rng.random() < 0.2:
            line = np.array([[rng.random(), -1.0], [rng.random(), 0.0]], np.float32)
            ink(layer, [line], (left, (row + 1) * ROW), (width, ROW), pen)
        if inside and (tight or rng.random() < 0.3):
            other = hand.write(f"{rng.randint(1, 60)}." if tight else spelling.any_move(rng))
            end = x - rng.uniform(4, 18) if tight else min(x - 12, left + rng.uniform(-18, 6))
            start = max(x + length * across + 16, 0 if tight else left + width + rng.uniform(-3, 14))
            ink(layer, other, (end - span(other) * across, base), (across, size), pen)
            ink(layer, hand.write(spelling.any_move(rng)), (start, base), (across, size), pen)
        if inside:
            labels.append(writing.label)
            close = (tight or header) and strokes
            spans.append(
                (x - rng.uniform(2, 24), x + length * across + rng.uniform(2, 24)) if close else (left, left + width)
            )
    if isinstance(hand, ScriptHand) and not held_out and size > 14 * pen + 6 and rng.random() < 0.6:
        layer = marks.shaded(rng, layer)
    elif rng.random() < 0.08:
        # A carbon copy.
        layer = np.asarray(cv2.GaussianBlur(cv2.dilate(layer, np.ones((2, 2), np.uint8)), (0, 0), 1.2), np.uint8)
    pressure = 1 + texture(rng, CLOUDS, layer.shape) * rng.uniform(0, 0.25)
    pressure += texture(rng, GRAIN, layer.shape) * rng.choice([0.03, 0.1, 0.3])
    cover = 1 - np.clip(layer * pressure * (rng.choice([0.3, 0.45, 0.6, 0.8, 0.9, 0.9]) / 255), 0, 0.95)
    if not on_real:
        bare = (0, 0) if tight or header else (left, left + width)
        cover *= _form(rng, (layer.shape[0], layer.shape[1]), bare[0], bare[1], labels if bare[1] else [], boxes) / 255
    page = (cover * 255).astype(np.uint8)
    cells = []
    for row, (label, (start, end)) in enumerate(zip(labels, spans, strict=True)):
        scale = (end - start + 2 * MARGIN * ROW) / (2 * WINDOW[0])
        view = [[scale, 0, (start + end - scale * PATCH[0]) / 2], [0, 1, (row + 1.5) * ROW - PATCH[1] / 2]]
        patch = viewed(page, view)
        if on_real and empties is not None:
            patch = np.asarray(cv2.multiply(patch, empties[rng.randrange(len(empties))], scale=1 / 255), np.uint8)
        cells.append((patch, label))
    return cells
