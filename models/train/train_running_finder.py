"""Trains the network that finds the moves in running text. It sees the page level, and nearer than the finder does."""

from random import Random

import numpy as np
import torch
from torch import Tensor, nn

import spelling
from fitting import fit, options
from forms import Box, Printer
from hand import Hand, ink, span
from networks import Finder
from page_targets import ink as darkness
from page_targets import targets
from photos import Plane, View, photograph
from sheets import Pen, Sheet, on_paper
from supply import joined, stacked
from train_finder import losses

BATCH = 6
SIZE = (416, 224)
POOL = 60
ROW = 36
# Pixels from line to line. `src/scan/layout/running.rs` aims for the middle of this range.
PITCH = (20, 29)
WIDTHS = (16, 28, 40, 48, 32)


def loose_text(hand: Hand, moves: list[str]) -> Sheet:
    """Running text as people vary it: uneven gaps, short lines, remarks among the moves, and a result."""
    rng = hand.rng
    paper = np.full((rng.randint(12, 22) * ROW, rng.randint(14, 26) * ROW), 255, np.uint8)
    printer, (height, width) = Printer(rng, paper, ROW), paper.shape
    printer.tone, printer.pen = rng.randint(110, 225), 1
    for line in range(ROW, height, ROW) if rng.random() < 0.6 else []:
        printer.rule(Box(0, line, width, line))
    pen, sheet = Pen(hand, paper, ROW, neat=rng.random() < 0.5), Sheet(paper, ROW, [], [], running=True)
    pen.size = ROW * rng.uniform(0.35, 0.75)
    across, margin = pen.size * rng.uniform(0.85, 1.3), rng.uniform(0.4, 2.5) * ROW
    gap = across * (hand.gap + rng.uniform(0.3, 1.5))
    stop, after_number = rng.choice([".", ".", ".", ")", ""]), rng.choice([0.25, 0.5, 1.0])
    remarks, per_line = rng.choice([0, 0, 0.05]), rng.choice([2, 4, 6, 99, 99, 99, 99, 99])
    x, y = margin, 2.0 * ROW

    def write(text: str, after: float) -> Box:
        nonlocal x, y
        strokes = hand.write(text)
        length = across * span(strokes)
        if x + length > width - 0.3 * ROW:
            x, y = margin + rng.gauss(0, 0.1 * ROW), y + ROW
        base = y - (ROW - pen.size) * (pen.lift + rng.gauss(0, 0.08))
        ink(pen.layer, strokes, (x, base), (across, pen.size), pen.thickness)
        box = Box(x - 0.08 * ROW, y - ROW, x + length + 0.08 * ROW, y)
        x += length + gap * after * rng.uniform(0.8, 1.3)
        return box

    for _ in range(rng.randint(0, 2)):
        title = [spelling.name(rng), rng.choice(["-", "vs"]), spelling.name(rng), spelling.field(rng)]
        sheet.words += [write(word, 1) for word in " ".join(title).split()]
        x, y = margin, y + ROW
    for ply, text in enumerate([*moves, rng.choice(["1-0", "0-1", "½-½"])]):
        if ply and ply % per_line == 0:
            x, y = margin, y + ROW
        if y > height - 2 * ROW:
            break
        if ply % 2 == 0 and ply < len(moves):
            write(f"{ply // 2 + 1}{stop}", after_number if stop else 1)
        sheet.cells.append(write(text, 1))
        if rng.random() < remarks:
            sheet.words += [write(spelling.name(rng).lower(), 1) for _ in range(rng.randint(1, 3))]
    sheet.paper, sheet.written = pen.on(paper, least=0.25), [True] * len(sheet.cells)
    return sheet


def random_text(rng: Random, held_out: bool = False) -> Sheet:
    hand = Hand(rng, held_out)
    habits = spelling.Habits(rng, rng.choice(["en", "de", "es", "ru", "fr"]) if rng.random() < 0.6 else None)
    moves = [habits.spell(san).drawn for san in rng.choice(spelling.games())[: rng.randint(20, 130)]]
    return loose_text(hand, moves) if rng.random() < 0.4 else on_paper(hand, ROW, moves, True, rng.random() < 0.7)


def example(rng: Random, sheet: Sheet) -> tuple[Plane, Plane, Plane]:
    rough, cell = rng.choice([0.1, 0.5, 1]), rng.choice(sheet.cells)
    view, at = View(rng, SIZE, ROW, rough), (cell.left + rng.gauss(0, 2 * ROW), cell.top + rng.gauss(0, 2 * ROW))
    view.aim(
        at, rng.uniform(*PITCH) / ROW, rng.gauss(0, 0.03), (rng.gauss(0, 0.03 * rough), rng.gauss(0, 0.04 * rough))
    )
    return (darkness(photograph(rng, sheet.paper, view, rough))[None], *targets(sheet, view, 0))


def main() -> None:
    network, args = Finder(widths=WIDTHS), options(__doc__, steps=6_000, rate=1, has_supply=False).parse_args()
    pool: list[Sheet] = []
    rng = Random("test")
    test = [example(rng, random_text(rng, held_out=True)) for _ in range(24)]

    def loss_at(rng: Random) -> Tensor:
        pool.extend(random_text(rng) for _ in range(1 if pool else 20))
        del pool[:-POOL]
        return losses(network, joined([stacked([example(rng, rng.choice(pool)) for _ in range(BATCH)])])).sum()

    def report(average: nn.Module) -> str:
        return "by map " + " ".join(f"{loss:.3f}" for loss in losses(average, joined([stacked(test)])).tolist())

    fit("running-finder", network, torch.zeros(1, 1, 64, 64), args, loss_at, report)


if __name__ == "__main__":
    main()
