"""Random headers and footers, printed and filled in, with the place and the text of every line on them."""

from random import Random

import cv2
import numpy as np

from filling import ROOM, Field, Page
from forms import Box
from hand import Hand, Picture
from header_parts import Drawer
from sheets import Pen, Sheet, on_form, random_form
from spelling import games


def _plan(rng: Random, width: float, result: str) -> list[list[Field]]:
    """The fields of a header, line by line. `width` is in rows."""
    players = [
        [Field("Name" if named else side, side)] for named in [rng.random() < 0.15] for side in ("White", "Black")
    ]
    extras = ["Elo"] * (rng.random() < 0.4) + ["Other"] * (rng.random() < 0.15) + ["Score"] * (result == "scores")
    for line in players:
        side = line[0].tag
        line += [Field(extra, {"Elo": side + "Elo", "Score": side}.get(extra, "")) for extra in extras]
    players = [players[0] + players[1]] if width > 15 + 9 * len(extras) and rng.random() < 0.6 else players
    odds = {"Event": 0.8, "Site": 0.2, "Date": 0.95, "Round": 0.9, "Board": 0.8, "TimeControl": 0.25, "Other": 0.4}
    rest = [Field(name, name * (name != "Other")) for name, odd in odds.items() if rng.random() < odd]
    rest += [Field("Result", "Result")] * (result == "field")
    if rng.random() < 0.5:
        rng.shuffle(rest)
    lines: list[list[Field]] = [[]]
    for what in rest:
        if sum(ROOM.get(other.meaning, 7) + 2 for other in [*lines[-1], what]) > width * rng.uniform(0.8, 1.1):
            lines.append([])
        lines[-1].append(what)
    at = rng.choice([0, 1, len(lines), len(lines)])
    return [line for line in lines[:at] + players + lines[at:] if line]


def _cut_out(sheet: Sheet, rows: int) -> tuple[Picture, list[Box], list[Box]]:
    """The first rows of a sheet's grid, its columns, and all its cells."""
    boxes, row = np.array(sheet.cells), sheet.row
    left, top = max(0, int(boxes[:, 0].min() - 1.2 * row)), int(boxes[:, 1].min())
    bottom = min(int(boxes[:, 3].max()), top + rows * row) + 2
    cells = [cell.moved(-left, -top) for cell in sheet.cells]
    return sheet.paper[top:bottom, left : int(boxes[:, 2].max()) + 3], [c for c in cells if c.top < row / 2], cells


def grid_of(rng: Random, row: int, rows: int) -> tuple[Picture, list[Box]]:
    """The first rows of a drawn sheet's grid, and its columns."""
    while (form := random_form(rng, row, least=20)).paper.shape[1] > 32 * row:
        pass
    sheet = on_form(form, Pen(Hand(rng), form.paper, row, neat=True), rng.choice(games())[: rng.randint(16, 90)], {})
    return _cut_out(sheet, rows)[:2]


def with_header(rng: Random, sheet: Sheet) -> Sheet:
    """The sheet's grid between another header and footer."""
    grid, columns, cells = _cut_out(sheet, 99)
    page = around(rng, grid, columns, sheet.row)
    words = [line.box for line in page.lines if not line.is_print and line.box.right > line.box.left]
    return Sheet(page.paper, sheet.row, [cell.moved(*page.grid[:2]) for cell in cells], sheet.written, words)


def around(rng: Random, grid: Picture, columns: list[Box], row: int, held_out: bool = False, real: float = 0.3) -> Page:
    """A page with `grid` in its middle, whose columns of moves are `columns`."""
    margin, width = int(row * rng.uniform(0.4, 2)), max(grid.shape[1], 14 * row)
    drawer = Drawer(rng, row, (width + 2 * margin, len(grid) + 60 * row), held_out, real)
    result = rng.choice(["field", "field", "scores", "choices", "choices", "choices", "below"])

    def below(y: float, *gaps: float) -> Box:
        return Box(margin, y + row * rng.choice(gaps), margin + width, y)

    y = drawer.banner(below(0, 0.5, 1, 2), rng.choice([0, 0, 1, 1, 2, 3]))
    y = drawer.fields(_plan(rng, width / row, result), below(y, 0.1, 0.4))
    y = drawer.grid(grid, below(y, 0.05, 0.3, 0.8), columns)
    if result == "choices":
        y = drawer.choices(below(y, 0.05, 0.4, 1.5))
    elif result == "below":
        y = drawer.fields([[Field("Result", "Result")]], below(y, 0.1, 0.5))
    # Only training has such short grids.
    if len(grid) < 6 * row and rng.random() < 0.3:
        y = drawer.across_rows(below(y, 0.3))
    if rng.random() < 0.4:
        y = drawer.signatures(below(y, 0, 0.4))
    page, end = (
        drawer.page,
        int(drawer.banner(below(y, 0.2, 0.6), rng.choice([0, 0, 1, 2])) + row * rng.uniform(0.6, 2)),
    )
    strength = rng.choice([0.15, 0.25, 0.4, 0.6, 0.75, 0.9, 0.9])
    layer = cv2.GaussianBlur(drawer.layer[:end], (0, 0), row / 30) if rng.random() < 0.08 else drawer.layer[:end]
    cover = 255 - cv2.convertScaleAbs(layer, alpha=strength)
    if rng.random() < 0.15:
        # The back of the sheet shows through.
        back = cv2.GaussianBlur(np.roll(layer[:, ::-1], rng.randint(-row, row), axis=0), (0, 0), row / 25)
        cover = cv2.subtract(cover, cv2.convertScaleAbs(back, alpha=strength * rng.uniform(0.05, 0.25)))
    page.paper = np.asarray(cv2.multiply(page.paper[:end], cover, scale=1 / 255), np.uint8)
    return page
