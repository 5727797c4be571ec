"""Trains the network that spots the lines of print and of handwriting around the grid."""

import argparse
import math
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import headers
from fitting import fit
from headers import Page
from networks import HAS_BFLOAT, Finder
from page_targets import ink
from photos import Plane, View, photograph

# The maps, in the order in which `src/scan/header/spotter.rs` reads them. Each pair is of print, then of ink.
CORE, OFFSET, HEIGHT, CHOSEN, LABEL_OVER, LABEL_UNDER, MAPS = 0, 2, 4, 6, 7, 8, 9
IMPORTANCE = torch.tensor([5, 7, 1, 1, 1, 1, 6, 1.5, 1.5])[:, None, None]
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
    rough, zoom = rng.choice([0.1, 0.5, 1, 1.3]), rng.uniform(20, 37) / page.row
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


def losses(network: nn.Module, batch: list[tuple[Plane, Plane, Plane]]) -> Tensor:
    """The loss of each map."""
    seen, maps, weights = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
    with torch.autocast("cpu", torch.bfloat16, enabled=network.training and HAS_BFLOAT):
        answer = network(seen.contiguous(memory_format=torch.channels_last)).float().contiguous()
    parts = [
        functional.binary_cross_entropy_with_logits(answer[:, :OFFSET], maps[:, :OFFSET], reduction="none"),
        functional.smooth_l1_loss(answer[:, OFFSET:CHOSEN], maps[:, OFFSET:CHOSEN], reduction="none", beta=0.1),
        functional.binary_cross_entropy_with_logits(answer[:, CHOSEN:], maps[:, CHOSEN:], reduction="none"),
    ]
    return (torch.cat(parts, dim=1) * weights * IMPORTANCE).mean(dim=(0, 2, 3)) * 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=6_000)
    network, steps = Finder(MAPS, (16, 32, 56, 72, 80)), parser.parse_args().steps
    rng = Random("test")
    grids = [headers.grid_of(rng, ROW, rng.randint(2, 4)) for _ in range(100)]
    test = [example(rng, headers.around(rng, *grid, ROW, held_out=True)) for grid in grids[:40]]
    pool: list[Page] = []

    def loss_at(rng: Random) -> Tensor:
        pool.extend(headers.around(rng, *rng.choice(grids), ROW) for _ in range(1 if pool else 30))
        del pool[:-POOL]
        return losses(network, [example(rng, rng.choice(pool)) for _ in range(BATCH)]).sum()

    def report(average: nn.Module) -> str:
        return "by map " + " ".join(f"{loss:.2f}" for loss in losses(average, test).tolist())

    fit("spotter", network, torch.zeros(1, 1, 64, 64), (steps, steps), loss_at, report, 0.6)


if __name__ == "__main__":
    main()
