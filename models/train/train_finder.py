"""Trains the cell finder on photos of drawn sheets and, once `real_pages.py` has labelled them, real ones."""

import math
import pickle
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from fitting import DEVICE, fit, options
from headers import with_header
from losses import of_maps
from networks import Finder
from page_targets import DX, SLOPE, ink, targets
from paths import REAL_PAGES
from photos import Plane, View, photograph
from sheets import Sheet, random_sheet
from supply import Batch, Supply, joined, stacked

BATCH = 6
REAL_IN_BATCH = 1
POOL = 120
ROW = 28
SIZE = (384, 352)
# The weight of each map in the loss.
IMPORTANCE = torch.tensor([6, 6, 1, 1, 1, 0.7, 0.4, 0.5, 0.4, 1, 0.3, 0.5])


def _cropped(rng: Random, sheet: Sheet) -> Sheet:
    """The sheet cut down to its grid, or to the top of the first block, with no page edge left."""
    kept = sheet.cells if rng.random() < 0.5 else sheet.cells[: 2 * rng.randint(6, 12)]
    boxes, paper = np.array(kept), sheet.paper.copy()
    slack = np.array([rng.uniform(-0.3, rng.choice([0.1, 0.5, 1.5])) * sheet.row for _ in range(4)])
    left, top = (boxes[:, :2].min(axis=0) - slack[:2]).clip(0).astype(int)
    right, bottom = (boxes[:, 2:].max(axis=0) + slack[2:]).astype(int)
    cells = [cell.moved(-left, -top) for cell in sheet.cells]
    return Sheet(paper[top:bottom, left:right], sheet.row, cells, sheet.written, [], is_real=sheet.is_real)


def example(rng: Random, sheet: Sheet, size: tuple[int, int]) -> tuple[Plane, Plane, Plane]:
    bare = bool(sheet.cells) and not sheet.running and rng.random() < 0.27
    sheet = _cropped(rng, sheet) if bare else sheet
    bare = bare or sheet.is_real
    # Half are as the second look sees them: level, and at the best size.
    second = rng.random() < 0.55
    pitch = rng.uniform(13, 19) if second else math.exp(rng.uniform(math.log(8), math.log(36)))
    # Seen from too near, there is nothing to find. A look from further off has to do it.
    too_near = rng.random() < 0.04
    pitch = rng.uniform(50, 130) if too_near else pitch
    quarter_turns = 0 if second and not too_near else rng.choice([0, 0, 0, 1, 2, 2, 3])
    turn = quarter_turns * math.pi / 2 + rng.gauss(0, 0.03 if second else 0.16)
    rough, zoom = rng.choice([0.1, 0.5, 1, 1.3]), pitch / sheet.row
    view = View(rng, size, sheet.row, rough)
    height, width = sheet.paper.shape
    free = [max(0.15 * side, side / 2 - 0.3 * seen / zoom) for side, seen in zip((width, height), size, strict=True)]
    at = (
        width / 2 + free[0] * rng.triangular(-1, 1, -1),
        height / 2 + free[1] * rng.choice([-1, 1]) * rng.random() ** 0.6,
    )
    if bare and max(width, height) * zoom < 1.2 * min(size):
        at = (width / 2 + rng.gauss(0, 20), height / 2 + rng.gauss(0, 20))
    view.aim(at, zoom, turn, (rng.gauss(0, 0.04 * rough), rng.gauss(0, 0.06 * rough)))
    photo = photograph(rng, sheet.paper, view, rough)
    if rng.random() < 0.1:
        smudge = photo[rng.randrange(size[1] - 20) :, rng.randrange(size[0] - 20) :][: int(pitch * 4), : int(pitch * 8)]
        smudge[:] = cv2.blur(smudge, (31, 31))
    seen, grid = ink(photo), view.grid()
    if bare:
        inside = ((grid >= 0) & (grid <= (width, height))).all(axis=2)
        mask = inside.repeat(4, axis=0).repeat(4, axis=1)
        seen = ink(np.where(mask, photo, np.uint8(np.median(photo[mask]) if mask.any() else 0))) * mask
    return (seen[None], *targets(Sheet(sheet.paper, sheet.row, [], []) if too_near else sheet, view, quarter_turns))


def drawn(rng: Random) -> Sheet:
    sheet = random_sheet(rng, ROW)
    return with_header(rng, sheet) if sheet.cells and not sheet.running and rng.random() < 0.3 else sheet


def losses(network: nn.Module, batch: list[Tensor]) -> Tensor:
    return of_maps(network, batch, slice(DX, SLOPE + 1), IMPORTANCE * 4)


def main() -> None:
    args, rng = options(__doc__, steps=8_000, rate=0.05).parse_args(), Random("test")
    pool: list[Sheet] = []
    real = pickle.loads(REAL_PAGES.read_bytes()) if REAL_PAGES.exists() else []
    test = joined([stacked([example(rng, drawn(rng), SIZE) for _ in range(80)])])

    def batch(rng: Random) -> Batch:
        pool.extend(drawn(rng) for _ in range(1 if pool else 20))
        del pool[:-POOL]
        chosen = [rng.choice(real if real and index < REAL_IN_BATCH else pool) for index in range(BATCH)]
        return stacked([example(rng, sheet, SIZE) for sheet in chosen])

    supply = Supply(batch, args.workers)
    network = Finder().to(DEVICE)

    def loss_at(rng: Random) -> Tensor:
        return losses(network, supply.take(rng, args.batches)).sum()

    def report(average: nn.Module) -> str:
        return "by map " + " ".join(f"{loss:.2f}" for loss in losses(average, test).tolist())

    fit("finder", network, torch.zeros(1, 1, 64, 64), args, loss_at, report)


if __name__ == "__main__":
    main()
