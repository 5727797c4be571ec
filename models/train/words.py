"""Real handwritten words and numbers, which show the reader more hands than score sheets do."""

import unicodedata
from functools import cache
from random import Random

import cv2
import numpy as np

from alphabet import CLASS
from archives import pictures
from hand import Picture
from paths import DATA
from wear import PATCH, ROW, viewed

SHARES = {"dhsd": 3, "french_names": 1, "french_names_auto": 2, "parish_numbers": 2}
LONGEST = 13


@cache
def _words(name: str) -> list[tuple[Picture, str]]:
    found = []
    for picture, label, _ in pictures(DATA / f"words/{name}.npz"):
        # The alphabet has no accents, and its nearest shape to ß is beta.
        plain = "".join(c for c in unicodedata.normalize("NFD", label.replace("ß", "β")) if c in CLASS)
        if 0 < len(plain) <= LONGEST:
            found.append((picture, plain))
    return found


def cell(rng: Random, paper: Picture) -> tuple[Picture, str]:
    """A word on the patch of an empty cell."""
    picture, label = rng.choice(_words(rng.choices(list(SHARES), list(SHARES.values()))[0]))
    clean = (picture * (255 / np.median(picture[::4, ::4]).clip(1) * 1.03)).clip(0, 255).astype(np.uint8)
    height = ROW * rng.uniform(0.7, 1.15)
    width = min(rng.uniform(200, 240), picture.shape[1] * height / len(picture) * rng.uniform(0.8, 1.5))
    left, top = PATCH[0] / 2 - 120 + (240 - width) * rng.random(), (PATCH[1] - height) / 2 + rng.gauss(2, 3)
    across, down = picture.shape[1] / width, len(picture) / height
    view = [[across, 0, 2 - left * across], [0, down, 2 - top * down]]
    placed = viewed(np.pad(clean, 2, constant_values=255), view)
    return np.asarray(cv2.multiply(placed, paper, scale=1 / 255), np.uint8), label
