"""What else is on a rough sheet beside the moves: blots, strike-outs, clock times, heavy rules, other moves' ink."""

from random import Random

import cv2
import numpy as np

from hand import Hand, Picture, ink, scribble, span
from wear import PATCH, ROW

BASE = (PATCH[1] + ROW) / 2


def clock(rng: Random) -> str:
    forms = ["{m}", "{m}", "{h}:{m:02}", "{h}.{m:02}", "{h}{m:02}", "({m})", "{m}:{s:02}"]
    return rng.choice(forms).format(h=rng.randint(0, 1), m=rng.randint(1, 59), s=rng.randint(0, 59))


def strike(rng: Random, layer: Picture, at: tuple[float, float], size: tuple[float, float], pen: int) -> None:
    """Crosses out writing of `size` that starts at `at` on its baseline."""
    if rng.random() < 0.4:
        ends = [[[0, -rng.uniform(0.1, 0.9)], [1, -rng.uniform(0.1, 0.9)]] for _ in range(rng.randint(1, 4))]
        ink(layer, list(np.array(ends, np.float32)), at, size, pen)
        return
    for _ in range(rng.choice([1, 1, 2, 4])):
        flat = rng.choice([0.5, 1.5, 2.0])
        ink(layer, [scribble(rng)], (at[0], at[1] - size[1] * (0.5 + flat / 4)), (size[0], size[1] * flat), pen)


def _inked(patch: Picture, layer: Picture) -> Picture:
    """With the layer added in the patch's own darkest ink."""
    darkest = min(np.partition(patch[40:88:2, 48:272:2].ravel(), 40)[40], int(0.75 * patch.mean()))
    share = cv2.GaussianBlur(layer, (3, 3), 0.8) / np.float32(255)
    return np.asarray(np.minimum(patch, patch + share * (np.float32(darkest) - patch)), np.uint8)


def showing_through(rng: Random, patch: Picture, back: Picture) -> Picture:
    mirrored = np.roll(back[:, ::-1], (rng.randint(-25, 25), rng.randint(-80, 80)), (0, 1))
    light = cv2.GaussianBlur(mirrored, (0, 0), rng.uniform(0.8, 2)).astype(np.float32)
    depth = (1 - light / np.median(light[::8, ::8]).clip(1)).clip(0)
    return np.asarray(patch * (1 - depth * min(1.0, rng.uniform(0.06, 0.22) / max(depth.max(), 0.01))), np.uint8)


def shaded(rng: Random, layer: Picture) -> Picture:
    """Strokes as a steel pen makes them: broad on the way down, and hairlines across."""
    nib = np.ones((1, rng.randint(2, 3)), np.uint8)
    broad = cv2.morphologyEx(cv2.dilate(layer, nib), cv2.MORPH_OPEN, np.ones((rng.randint(5, 8), 1), np.uint8))
    return np.asarray(np.maximum(cv2.GaussianBlur(broad, (0, 0), 0.7), layer * rng.uniform(0.3, 0.9)), np.uint8)


def ruled(rng: Random, patch: Picture) -> Picture:
    """Under rules that are heavier than the ink, and may run through it."""
    paper, lines = np.median(patch[::8, ::8]), np.zeros_like(patch)
    offset, slope, pen = rng.choice([0, rng.uniform(-22, 22)]), rng.gauss(0, 3), rng.randint(2, 5)
    for y in (BASE - ROW + offset, BASE + offset):
        cv2.line(lines, (0, round(y - slope)), (PATCH[0], round(y + slope)), (255,), pen, cv2.LINE_AA)
    if rng.random() < 0.3:
        lines[:, np.arange(PATCH[0]) // rng.randint(2, 4) % 2 == 1] //= 3
    for x in (rng.randint(35, 70), rng.randint(rng.choice([200, 250, 250]), 285)):
        cv2.line(lines, (x, 0), (x + rng.randint(-4, 4), PATCH[1]), (255,), pen + rng.randint(0, 2), cv2.LINE_AA)
    faded = patch + (paper - patch) * rng.uniform(0, 0.45)
    return np.asarray(faded * (1 - lines * (rng.uniform(0.6, 0.95) / 255)), np.uint8)


def crowded(rng: Random, patch: Picture, other: Picture) -> Picture:
    """With the move above or below reaching into it."""
    top, bottom = int(BASE - ROW) + 5, int(BASE) - 3
    shade = np.ones(patch.shape, np.float32)
    shade[top:bottom] = (other[top:bottom] / np.median(other[::8, ::8]).clip(1) + 0.04).clip(0, 1)
    shift = rng.choice([-1, 1]) * rng.randint(30, 40), rng.randint(-30, 30)
    return np.asarray(patch * np.roll(shade, shift, (0, 1)), np.uint8)


def beside(rng: Random, patch: Picture, centres: list[float]) -> Picture:
    """With a clock time or a struck move in the room that the writing leaves."""
    if (room := int(PATCH[0] - 65 - centres[-1])) > 25 and rng.random() < 0.5:
        shift = rng.randint(25, room)
        patch, centres = np.roll(patch, shift, 1), [centre + shift for centre in centres]
    start, end = max([(40.0, centres[0] - 22), (centres[-1] + 24, PATCH[0] - 40.0)], key=lambda s: s[1] - s[0])
    if end - start < 36:
        return patch
    layer, hand, pen = np.zeros_like(patch), Hand(rng), rng.choice([1, 1, 2])
    is_time = rng.random() < 0.55
    strokes = hand.write(clock(rng) if is_time else rng.choice("NBRQ ") + rng.choice("abcdefgh") + rng.choice("23567"))
    strokes = strokes if is_time or rng.random() < 0.6 else hand.write(rng.choice("NBRQKabcdefgh"))
    height = ROW * (rng.uniform(0.25, 0.5) if is_time else rng.uniform(0.5, 0.8))
    width = min(end - start, span(strokes) * height * rng.uniform(0.6, 1))
    at = start + (end - start - width) * rng.random(), BASE - rng.uniform(2, ROW - height)
    ink(layer, strokes, at, (width / max(span(strokes), 0.1), height), pen)
    if not is_time:
        strike(rng, layer, at, (width, height), pen)
    return _inked(patch, layer)


def over(rng: Random, patch: Picture, centres: list[float]) -> Picture:
    """With another symbol or a blot on one of its symbols."""
    layer, x = np.zeros_like(patch), rng.choice(centres) + rng.gauss(0, 3)
    if rng.random() < 0.7:
        strokes, height = Hand(rng).write(rng.choice("abcdefgh12345678NBR")), ROW * rng.uniform(0.4, 0.7)
        ink(layer, strokes, (x - 0.35 * height * span(strokes), BASE - rng.uniform(3, 12)), (0.7 * height, height), 1)
    else:
        size = rng.uniform(8, 20)
        ink(layer, [scribble(rng)], (x - size / 2, BASE - rng.uniform(15, 35)), (size, 2 * size), rng.randint(2, 3))
    return _inked(patch, layer)


def struck(rng: Random, patch: Picture, centres: list[float]) -> Picture:
    layer, pen = np.zeros_like(patch), rng.choice([1, 1, 2])
    # Some strokes go on through the other cell of the row.
    size = centres[-1] - centres[0] + rng.uniform(30, rng.choice([60, 300])), ROW * 0.6
    for _ in range(rng.randint(1, 2)):
        strike(rng, layer, (centres[0] - rng.uniform(0, 25), BASE - 8), size, pen)
    return _inked(patch, layer)
