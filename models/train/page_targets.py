"""What the finder sees of a photo, and the maps that it should answer with.

`src/scan/layout/finder.rs` prepares its input in the same way, and reads the maps in this order.
"""

import cv2
import numpy as np

from hand import Picture
from photos import Plane, View
from sheets import Sheet

CELL, WORD, DX, DY, WIDTH, HEIGHT, SLOPE, BLACK, RUNNING, SIDEWAYS, UPSIDE_DOWN, WRITTEN = range(12)


def ink(photo: Picture) -> Plane:
    """How much darker each pixel is than its surroundings, compressed so that pencil counts."""
    grey = photo.astype(np.float32)
    around = cv2.blur(grey, (25, 25), borderType=cv2.BORDER_REPLICATE)
    darker = (around - grey) / (around + 16)
    return np.asarray(3 * darker / (np.abs(darker) + 0.2), np.float32)


def targets(sheet: Sheet, view: View, quarter_turns: int) -> tuple[Plane, Plane]:
    """The maps, and the weight of each of their pixels in the loss."""
    grid, count = view.grid(), len(sheet.cells)
    boxes = np.array([(0, 0, 1, 1), *sheet.cells, *sheet.words], np.float32)
    owners = np.zeros((sheet.paper.shape[0] // 2 + 2, sheet.paper.shape[1] // 2 + 2), np.int16)
    for index, (left, top, right, bottom) in enumerate((boxes.clip(0) / 2 + 0.5).astype(int).tolist()):
        owners[top:bottom, left:right] = index
    owners[[0, -1]] = owners[:, [0, -1]] = 0
    places = (grid / 2).astype(int).clip(0, (owners.shape[1] - 1, owners.shape[0] - 1))
    owner = owners[places[..., 1], places[..., 0]]
    box, is_cell, is_word = boxes[owner], (owner > 0) & (owner <= count), owner > count
    extent = box[..., 2:] - box[..., :2]
    offset = (box[..., :2] + box[..., 2:]) / 2 - grid
    off_centre = np.abs(offset) / extent * 2
    central = np.clip((1 - off_centre[..., 0]) * 2.5, 0, 1) * np.clip((1 - off_centre[..., 1]) * 1.6, 0, 1)
    central *= owner > 0
    maps, weights = (np.zeros((12, *owner.shape), np.float32) for _ in range(2))
    weights[[CELL, WORD, SIDEWAYS]] = 1
    weights[WORD] *= is_cell | (not sheet.is_real)
    if quarter_turns % 2:
        maps[SIDEWAYS] = is_cell
        return maps, weights

    # The inverse of the local Jacobian turns lengths on the sheet into lengths in the photo.
    (b, d), (a, c) = (np.moveaxis(np.gradient(grid, 4, axis=axis), 2, 0) for axis in (0, 1))
    scale = 1 / (a * d - b * c)
    maps[CELL], maps[WORD] = central * is_cell, central * is_word
    maps[DX] = (d * offset[..., 0] - b * offset[..., 1]) * scale / 16
    maps[DY] = (a * offset[..., 1] - c * offset[..., 0]) * scale / 4
    maps[WIDTH] = np.log(extent[..., 0] * np.hypot(c, d) * np.abs(scale) / 48) * 3
    maps[HEIGHT] = np.log(extent[..., 1] * np.hypot(a, b) * np.abs(scale) / 16) * 3
    maps[SLOPE] = -c / d * 8
    maps[BLACK], maps[RUNNING], maps[UPSIDE_DOWN] = owner % 2 == 0, sheet.running, quarter_turns == 2
    maps[WRITTEN] = np.array([False, *sheet.written, *[True] * len(sheet.words)])[owner]
    maps[DX : SLOPE + 1] *= owner > 0
    weights[DX : SLOPE + 1] = central
    weights[[BLACK, RUNNING, UPSIDE_DOWN, WRITTEN]] = central * is_cell
    weights[BLACK] *= quarter_turns == 0
    return maps, weights
