"""Printed words and numbers on a form."""

from functools import lru_cache

import cv2
import numpy as np

import fonts
from hand import Picture


@lru_cache(maxsize=20_000)
def _word(font: str, text: str, height: int, bold: bool) -> Picture:
    picture = fonts.render(font, text)
    if picture is None:
        return np.zeros((1, 1), np.uint8)
    picture = np.pad(picture, 3)
    thick = cv2.dilate(picture, np.ones((2, 5), np.uint8)) if bold else picture
    width = max(1, picture.shape[1] * height // picture.shape[0])
    return np.asarray(cv2.resize(thick, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def stamp(
    page: Picture,
    text: str,
    at: tuple[float, float],
    height: float,
    style: tuple[str, bool],
    align: float = 0.5,
    shade: int = 0,
) -> int:
    """Prints text centred on `at` vertically, and returns its width. `align` 0 starts it at `at`."""
    word = _word(style[0], text, max(4, int(height)), style[1])
    left, top = int(at[0] - word.shape[1] * align), int(at[1] - word.shape[0] / 2)
    cover = word[max(0, -top) :, max(0, -left) :]
    area = page[max(0, top) :, max(0, left) :][: cover.shape[0], : cover.shape[1]]
    alpha = cover[: area.shape[0], : area.shape[1]] / np.float32(255)
    area[:] = area * (1 - alpha) + shade * alpha
    return int(word.shape[1])
