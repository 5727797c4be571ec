"""The measure of a cell's patch, and the wear that both drawn and real cells are put through.

A patch is the reader's window at twice its resolution, with a border around it so that it can be
shifted and turned. `src/scan/reader/window.rs` cuts real patches to the same measure.
"""

import math
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from hand import Picture

WINDOW = (128, 48)
PATCH = (320, 128)
ROW = 50  # a row's height in a patch
MARGIN = 0.35  # of a row's height, in the window to the left and to the right of the cell
NOISE = np.random.default_rng(0).standard_normal((512, 1024)).astype(np.float32)
GRAIN = np.asarray(cv2.GaussianBlur(NOISE, (0, 0), 1.0) * 3.5, np.float32)
CLOUDS = np.asarray(cv2.GaussianBlur(NOISE, (0, 0), 9.0) * 32, np.float32)
_GRID = np.stack(np.meshgrid(np.linspace(-1, 1, 13), np.linspace(-1, 1, 5)), axis=2)


def texture(rng: Random, source: NDArray[np.floating], shape: tuple[int, ...]) -> NDArray[np.floating]:
    y, x = rng.randint(0, source.shape[0] - shape[0]), rng.randint(0, source.shape[1] - shape[1])
    return source[y : y + shape[0], x : x + shape[1]]


def viewed(picture: Picture, view: list[list[float]]) -> Picture:
    """The patch whose pixels `view` maps into the picture."""
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    patch = cv2.warpAffine(picture, np.array(view), PATCH, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(patch, np.uint8)


def window(patch: Picture) -> NDArray[np.float32]:
    """What the reader sees of a patch, unchanged."""
    x, y = PATCH[0] // 2 - WINDOW[0], PATCH[1] // 2 - WINDOW[1]
    return np.asarray(cv2.resize(patch[y:-y, x:-x], WINDOW, interpolation=cv2.INTER_AREA) / 255, np.float32)


def closer(rng: Random, patch: Picture, centres: list[float]) -> Picture:
    """The patch enlarged around its writing, as for a second look, or as a larger hand would fill it."""
    share = max(rng.uniform(0.5, 0.8), (centres[-1] - centres[0] + 60) / rng.uniform(150, 220))
    if share > 0.95:
        return patch
    room, down = WINDOW[0] * (1 - share), rng.uniform(0.62, 0.95)
    middle = PATCH[0] / 2 + min(room, max(-room, (centres[0] + centres[-1] - PATCH[0]) / 2))
    return viewed(patch, [[share, 0, middle - share * PATCH[0] / 2], [0, down, 1 + (1 - down) * PATCH[1] / 2]])


def worn(rng: Random, patch: Picture, strength: float) -> NDArray[np.float32]:
    """A patch as another camera, another pen and a less exact layout would have given it."""

    def jitter(spread: float) -> float:
        return rng.gauss(0, spread * strength)

    if rng.random() < 0.2 * strength:
        kernel = np.ones(rng.choice([(2, 2), (2, 3), (3, 3)]), np.uint8)
        thicker = cv2.erode(patch, kernel) if rng.random() < 0.7 else cv2.dilate(patch, kernel)
        patch = np.asarray(cv2.addWeighted(patch, 0.35, thicker, 0.65, 0), np.uint8)
    linear = [[WINDOW[0] * (1 + jitter(0.06)), jitter(4)], [jitter(10), WINDOW[1] * (1 + jitter(0.1))]]
    grid = _GRID @ np.array(linear) + (PATCH[0] / 2 + jitter(5), PATCH[1] / 2 + jitter(4.5))
    grid += texture(rng, NOISE, (5, 26)).reshape(5, 13, 2) * (2.4 * strength, 1.9 * strength)
    xs, ys = (cv2.resize(grid[..., i].astype(np.float32), (276, 120))[12:-12, 10:-10].copy() for i in (0, 1))
    seen = cv2.remap(patch, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return photographed(rng, np.asarray(seen, np.uint8), WINDOW)


def photographed(rng: Random, picture: Picture, size: tuple[int, int]) -> NDArray[np.float32]:
    """A picture of twice the `size`, through some camera in some light."""
    seen: cv2.typing.MatLike = picture
    if rng.random() < 0.2:
        coarse = rng.uniform(0.33, 0.6)
        seen = cv2.resize(seen, None, fx=coarse, fy=coarse, interpolation=cv2.INTER_AREA)
        if rng.random() < 0.5:
            packed = cv2.imencode(".jpg", seen, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 85)])[1]
            seen = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
        seen = cv2.resize(seen, size)
    elif rng.random() < 0.04 and seen.std() > 22:
        seen = np.where(seen > cv2.blur(seen, (31, 31)) * rng.uniform(0.85, 0.94), 255, 0).astype(np.uint8)
    small = cv2.resize(seen, size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    small = small ** math.exp(rng.gauss(0, 0.3))
    if rng.random() < 0.25:
        small = np.asarray(cv2.GaussianBlur(small, (3, 3), rng.uniform(0.4, 0.9)))
    contrast = rng.uniform(0.6, 1)
    light = rng.uniform(0.5, 1) + texture(rng, CLOUDS, small.shape) * rng.choice([0, 0.005, 0.025])
    if rng.random() < 0.1:
        light *= np.linspace(1, rng.uniform(0.6, 1.4), size[0], dtype=np.float32)
    noise = texture(rng, NOISE, small.shape) * rng.choice([0.002, 0.005, 0.012])
    return np.asarray((1 - contrast + small * contrast) * light + noise, np.float32)
