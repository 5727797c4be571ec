"""Whole photos of drawn sheets, with the place of each move. It uses the generator in `models/train`."""

import math
from pathlib import Path
from random import Random

import cv2
import numpy as np

import sheets
from hand import Hand
from photos import Plane, View, photograph
from sheets import Pen, Sheet

ROW = 48


def filled(hand: Hand, moves: list[str], header: dict[str, str] | None = None) -> Sheet:
    """A random form with room for the moves, in a neat hand."""
    form = sheets.random_form(hand.rng, ROW, least=len(moves))
    return sheets.on_form(form, Pen(hand, form.paper, ROW, neat=True), moves, header or {})


def save(rng: Random, sheet: Sheet, file: Path, rough: float, quarter_turns: int = 0, zoom: float = 0.85) -> Plane:
    """Writes a photo, and returns the middle of each cell in it. `rough` is 0 for a scan and 1 for a hasty photo."""
    height, width = sheet.paper.shape
    turn = quarter_turns * math.pi / 2 + rng.gauss(0, 0.004 + 0.06 * rough)
    sin, cos, room = abs(math.sin(turn)), abs(math.cos(turn)), zoom * (1.01 + 0.2 * rough)
    size = (int((width * cos + height * sin) * room) // 4 * 4, int((width * sin + height * cos) * room) // 4 * 4)
    view = View(rng, size, sheet.row, 0.7 * rough)
    view.aim((width / 2, height / 2), zoom, turn, (rng.uniform(-0.07, 0.07) * rough, rng.uniform(-0.1, 0.1) * rough))
    cv2.imwrite(str(file), photograph(rng, sheet.paper, view, rough), [cv2.IMWRITE_JPEG_QUALITY, 75])
    boxes = np.array(sheet.cells, np.float32)
    return view.to_photo((boxes[:, :2] + boxes[:, 2:]) / 2)
