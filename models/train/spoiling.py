"""Makes harder sheets of the real ones."""

import json
import subprocess
from pathlib import Path
from random import Random

import cv2
import numpy as np

from hand import ink, scribble
from paths import BINARY
from wear import ROW


def spoiled(rng: Random, picture: Path, file: Path) -> Path:
    page = np.asarray(cv2.imread(str(picture), cv2.IMREAD_GRAYSCALE), np.uint8)
    layer, unit = np.zeros_like(page), page.shape[1] / 40
    for _ in range(round(rng.uniform(0, 100) * len(page) / page.shape[1])):
        at, size = (rng.uniform(0, page.shape[1]), rng.uniform(0, len(page))), unit * rng.uniform(0.7, 2.5)
        ink(layer, [scribble(rng)], at, (size, 2 * unit), max(1, round(unit / rng.uniform(6, 20))))
    scale = min(1.0, 400 * 2 ** rng.uniform(-0.25, 1.25) / page.shape[1])
    small = cv2.resize(
        page * (1 - layer / rng.uniform(320, 700)), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
    )
    blurred = cv2.GaussianBlur(small, (0, 0), rng.uniform(0.5, 1.0)).astype(np.uint8)
    cv2.imwrite(str(file), blurred, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 70)])
    return file


def drifted(rng: Random, picture: Path, file: Path, way: int) -> Path:
    """The writing is moved across the rules by up to half a row: up if `way` is 1, and down if it is -1."""
    reading = subprocess.run([BINARY, "read", "--format", "json", picture], capture_output=True, check=True)
    corners = np.array([cell["corners"] for cell in json.loads(reading.stdout)["cells"]])
    scale = ROW / float(np.median(corners[:, 3, 1] - corners[:, 0, 1]))
    page = np.asarray(cv2.imread(str(picture), cv2.IMREAD_GRAYSCALE), np.uint8)
    page = np.asarray(cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
    thick = cv2.erode(page, np.ones((2, 2), np.uint8))
    across, down = (cv2.morphologyEx(thick, cv2.MORPH_CLOSE, np.ones(line, np.uint8)) for line in ((1, 55), (60, 1)))
    form = np.minimum(across, down).clip(page).clip(1).astype(np.float32)
    ys, xs = (np.array(axis) for axis in np.indices(page.shape, np.float32))
    knots = [[rng.uniform(0.05, 0.5) for _ in range(page.shape[1] // 400 + 2)] for _ in range(len(page) // 250 + 2)]
    ys += cv2.resize(np.array(knots, np.float32), page.shape[::-1]) * ROW * way
    writing = cv2.remap(page / form, xs, ys, cv2.INTER_LINEAR, borderValue=1)
    cv2.imwrite(str(file), (writing * form).astype(np.uint8))
    return file
