"""A drawn sheet as a camera sees it: tilted, curled, folded, shaded and lying on something."""

import math
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from hand import Picture
from wear import NOISE

Plane = NDArray[np.float32]


class View:
    """Maps pixels of a photo to pixels of the flat sheet, and back."""

    def __init__(self, rng: Random, size: tuple[int, int], row: int, rough: float) -> None:
        self.size, self.matrix = size, np.eye(3)
        self.waves = []
        for _ in range(3):
            direction, length = rng.uniform(0, math.pi), row * rng.uniform(12, 60)
            pitch = np.array([math.cos(direction), math.sin(direction)]) * 2 * math.pi / length
            push = np.array([rng.gauss(0, 0.006), rng.gauss(0, 0.009)]) * length * rough
            self.waves.append((pitch, rng.uniform(0, 7), push, rng.random() < 0.3))

    def aim(self, at: tuple[float, float], zoom: float, turn: float, keystone: tuple[float, float]) -> None:
        """Puts the sheet's point `at` in the middle. `zoom` is photo pixels for each of the sheet."""
        cos, sin, reach = math.cos(turn) / zoom, math.sin(turn) / zoom, max(self.size) / 2
        centred = np.array([[1, 0, -self.size[0] / 2], [0, 1, -self.size[1] / 2], [0, 0, 1]])
        seen = np.array([[cos, -sin, 0], [sin, cos, 0], [keystone[0] / reach, keystone[1] / reach, 1]])
        self.matrix = np.array([[1, 0, at[0]], [0, 1, at[1]], [0, 0, 1]]) @ seen @ centred

    def _bend(self, points: Plane) -> Plane:
        shift = np.zeros_like(points)
        for pitch, phase, push, fold in self.waves:
            wave = np.sin(points @ pitch + phase)
            shift += (np.abs(wave) if fold else wave)[..., None] * push
        return shift

    def to_sheet(self, points: Plane) -> Plane:
        flat = cv2.perspectiveTransform(points.reshape(-1, 1, 2), self.matrix).reshape(points.shape)
        return np.asarray(flat + self._bend(np.asarray(flat, np.float32)), np.float32)

    def to_photo(self, points: Plane) -> Plane:
        flat = points
        for _ in range(12):
            flat = points - self._bend(flat)
        seen = cv2.perspectiveTransform(flat.reshape(-1, 1, 2), np.linalg.inv(self.matrix))
        return np.asarray(seen.reshape(points.shape), np.float32)

    def grid(self) -> Plane:
        """The sheet's point at the centre of every block of 4 by 4 pixels."""
        xs, ys = (np.arange(2, side, 4, dtype=np.float32) for side in self.size)
        return self.to_sheet(np.stack(np.meshgrid(xs, ys), axis=2))


def _field(rng: Random, size: tuple[int, int], detail: tuple[int, int]) -> Plane:
    y, x = rng.randint(0, 512 - detail[1]), rng.randint(0, 1024 - detail[0])
    return np.asarray(cv2.resize(NOISE[y : y + detail[1], x : x + detail[0]].copy(), size), np.float32)


def _table(rng: Random, size: tuple[int, int]) -> Plane:
    detail = (rng.choice([3, 8, 100, 300]), rng.choice([3, 8, 100, 300]))
    table = rng.uniform(15, 255) + _field(rng, size, detail) * rng.choice([1, 6, 25])
    if rng.random() < 0.4:
        # Cloth, leather and desk mats have patterns of the size of letters.
        xs, ys = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size))
        waves = [np.sin(xs * rng.gauss(0, 0.3) + ys * rng.gauss(0, 0.3) + _field(rng, size, (9, 9))) for _ in range(2)]
        table = rng.uniform(25, 200) * (1 - rng.uniform(0.2, 0.9) * (waves[0] * waves[1]).clip(0) ** rng.choice([1, 4]))
    for _ in range(rng.randint(0, 6)):
        start, end = ((rng.randrange(size[0]), rng.randrange(size[1])) for _ in range(2))
        cv2.line(table, start, end, (rng.uniform(0, 255),), rng.choice([1, 2, 8, 40]))
    return table


def photograph(rng: Random, paper: Picture, view: View, rough: float) -> Picture:
    size, grid = view.size, view.grid()
    shrink = min(1.0, 1.3 * 4 / float(np.linalg.norm(np.diff(grid[len(grid) // 2], axis=0), axis=1).mean()))
    small = cv2.resize(paper, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    xs, ys = (cv2.resize(grid[..., i] * np.float32(shrink) - np.float32(0.5), size) for i in (0, 1))
    photo = cv2.remap(small, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    contrast = rng.uniform(1 - 0.5 * min(rough, 1.0), 1)
    photo = np.asarray((255 * (1 - contrast) + photo * contrast) * rng.uniform(0.55, 1), np.float32)
    outside = (xs < 0) | (ys < 0) | (xs > small.shape[1]) | (ys > small.shape[0])
    if outside.any():
        np.copyto(photo, _table(rng, size), where=outside)
    light = 1 + _field(rng, size, (3, 3)) * 0.08 * rough
    if rng.random() < 0.4:
        light *= 1 - np.clip(_field(rng, size, (3, 3)) * rng.uniform(2, 25), 0, 1) * rng.uniform(0, 0.45) * rough
    if rng.random() < 0.3:
        light += _field(rng, size, (rng.randint(4, 50), rng.randint(4, 50))) * 0.03 * rough
    photo = cv2.GaussianBlur(photo * light, (3, 3), rng.uniform(0.2, 0.8))
    photo += _field(rng, size, (min(size[0], 1024), min(size[1], 512))) * rng.uniform(0.5, 3)
    return np.asarray(photo.clip(0, 255), np.uint8)
