"""What the line reader sees of a line. `src/scan/header/lines.rs` cuts real lines to the same measure."""

import math
from random import Random

import cv2
import numpy as np
import torch

from forms import Box
from hand import Picture
from networks import LineReader, standardised
from photos import Plane
from wear import NOISE, photographed, texture

HEIGHT = LineReader.HEIGHT
# In heights of the line: the window from top to bottom, and its margin at each end.
TALL, MARGIN = 2.1, 0.45
STRETCH = 1.1
WIDEST = 496
# The share of written lines whose foot or top is hidden, as by a fold, a label or the edge of the picture.
COVERED = 0.08


def window(rng: Random, paper: Picture, box: Box, strength: float) -> Plane:
    """The line as a camera and an inexact spotter would have given it."""

    def jitter(spread: float) -> float:
        return rng.gauss(0, spread * strength)

    high = (box.bottom - box.top) * math.exp(jitter(0.12))
    left, right = (
        box.left - high * max(0.05, MARGIN + jitter(0.17)),
        box.right + high * max(0.05, MARGIN + jitter(0.17)),
    )
    width = (right - left) / (TALL * high) * HEIGHT * STRETCH * math.exp(jitter(0.1))
    size = min(WIDEST, max(4, round(width / 4)) * 4), HEIGHT
    knots = (4, size[0] // 14 + 2)
    across, down = np.linspace(0, 1, knots[1], dtype=np.float32), np.linspace(-0.5, 0.5, 4, dtype=np.float32)[:, None]
    xs = left + across * (right - left) + down * high * jitter(0.2)
    ys = (box.top + box.bottom) / 2 + high * (jitter(0.09) + down * TALL + (across - 0.5) * jitter(0.2))
    shaken = [(axis + texture(rng, NOISE, knots) * high * 0.035 * strength).astype(np.float32) for axis in (xs, ys)]
    corner_to_corner = np.array([[(knots[1] - 1) / (2 * size[0]), 0, 0], [0, 3 / (2 * HEIGHT), 0]])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    maps = [cv2.warpAffine(axis, corner_to_corner, (2 * size[0], 2 * HEIGHT), flags=flags) for axis in shaken]
    seen = cv2.remap(paper, maps[0], maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    if strength >= 1 and rng.random() < COVERED:
        edge = round(HEIGHT * (1 + 2 * rng.uniform(0.05, 0.5) / TALL))
        hidden = seen[edge:] if rng.random() < 0.7 else seen[:-edge]
        hidden[:] = min(255, np.median(seen) * rng.uniform(0.85, 1.1))
    return standardised(torch.from_numpy(photographed(rng, np.asarray(seen, np.uint8), size))[None, None])[0, 0].numpy()
