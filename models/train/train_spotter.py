"""Trains the network that spots the lines of print and of handwriting around the grid."""

import math
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn

import headers
from filling import Page
from fitting import DEVICE, fit, options
from losses import of_maps
from networks import Finder
from page_targets import ink
from photos import Plane, View, photograph
from supply import Batch, Supply, joined, stacked

# The maps, in the order in which `src/scan/header/spotter.rs` reads them. Each pair is of print, then of ink.
CORE, OFFSET, HEIGHT, CHOSEN, LABEL_OVER, LABEL_UNDER, MAPS = 0, 2, 4, 6, 7, 8, 9
IMPORTANCE = torch.tensor([5, 7, 1, 1, 1, 1, 6, 1.5, 1.5])
ROW, BATCH, POOL = 36, 5, 150
SIZE = (448, 224)


def targets(page: Page, view: View, zoom: float) -> tuple[Plane, Plane]:
    """The maps, and the weight of each of their pixels in the loss."""
    grid = view.grid()
    xs, ys = grid[..., 0], grid[..., 1]
    maps, weights = (np.zeros((MAPS, *xs.shape), np.float32) for _ in range(2))
    moves = page.grid
    weights[CORE : CORE + 2] = ~((xs > moves.left) & (xs < moves.right) & (ys > moves.top) & (ys < moves.bottom))
    for line in page.lines:
        box, kind = line.box, int(not line.is_print)
        height, offset = box.bottom - box.top, (box.top + box.bottom) / 2 - ys
        spare = max(0.0, 3 / zoom - (box.right - box.left) / 2)
        along = (np.minimum(xs - box.left, box.right - xs) + spare) * zoom / 4 + 0.5
        core = along.clip(0, 1) * ((max(0.27 * height, 2.6 / zoom) - np.abs(offset)) * zoom / 3 + 0.5).clip(0, 1)
        mine = core > maps[CORE + kind]
        maps[CORE + kind][mine] = core[mine]
        maps[OFFSET + kind][mine] = offset[mine] * zoom / 4
        maps[HEIGHT + kind][mine] = 3 * math.log(height * zoom / 12)
        weights[OFFSET + kind][mine] = weights[HEIGHT + kind][mine] = core[mine]
        if line.is_print:
            maps[CHOSEN][mine], weights[CHOSEN][mine] = line.is_chosen, core[mine] * (1 + line.is_chosen)
        elif line.style:
            maps[LABEL_OVER][mine], maps[LABEL_UNDER][mine] = line.style in ("corner", "above"), line.style == "below"
            weights[LABEL_OVER:, mine] = core[mine]
    return maps, weights


def example(rng: Random, page: Page) -> tuple[Plane, Plane, Plane]:
    rough, zoom = rng.choice([0.1, 0.5, 1, 1.3]), rng.uniform(20, rng.choice([37, 37, 56])) / page.row
    view, chosen = View(rng, SIZE, page.row, rough * 0.6), [line for line in page.lines if line.is_chosen]
    box = rng.choice(chosen if chosen and rng.random() < 0.6 else page.lines).box
    at = (box.left + box.right + page.paper.shape[1]) / 4 + rng.gauss(0, 90), box.top + rng.gauss(0, 50)
    view.aim(at, zoom, rng.gauss(0, 0.02), (rng.gauss(0, 0.02), rng.gauss(0, 0.02)))
    photo = photograph(rng, page.paper, view, rough)
    if rng.random() < 0.25:
        coarse = rng.uniform(0.55, 0.9)
        small = cv2.resize(photo, None, fx=coarse, fy=coarse, interpolation=cv2.INTER_AREA)
        photo = np.asarray(cv2.resize(small, SIZE), np.uint8)
    return (ink(photo)[None], *targets(page, view, zoom))


def losses(network: nn.Module, batch: list[Tensor]) -> Tensor:
    return of_maps(network, batch, slice(OFFSET, CHOSEN), IMPORTANCE * 20)


def main() -> None:
    args, rng = options(__doc__, steps=8_000, rate=0.05).parse_args(), Random("test")
    grids = [headers.grid_of(rng, ROW, rng.randint(2, 4)) for _ in range(300)]
    test = joined([stacked([example(rng, headers.around(rng, *grid, ROW, held_out=True)) for grid in grids[:100]])])
    pool: list[Page] = []

    def batch(rng: Random) -> Batch:
        pool.extend(headers.around(rng, *rng.choice(grids), ROW) for _ in range(1 if pool else 30))
        del pool[:-POOL]
        return stacked([example(rng, rng.choice(pool)) for _ in range(BATCH)])

    supply = Supply(batch, args.workers)
    network = Finder(MAPS, (16, 32, 56, 72, 80)).to(DEVICE)

    def loss_at(rng: Random) -> Tensor:
        return losses(network, supply.take(rng, args.batches)).sum()

    def report(average: nn.Module) -> str:
        return "by map " + " ".join(f"{loss:.2f}" for loss in losses(average, test).tolist())

    fit("spotter", network, torch.zeros(1, 1, 64, 64), args, loss_at, report)


if __name__ == "__main__":
    main()
