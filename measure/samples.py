"""Draws `samples/`, with strokes from Unipen and from open fonts alone. The games are historic ones."""

from random import Random

import chess.pgn
import cv2

import drawing
import forms
import sheets
from hand import Hand
from program import ROOT, described
from sheets import Pen, Sheet
from spelling import Habits

FOLDER = ROOT / "samples"
SOURCES = ("unipen", "font")
ARTICLE = ["e4", "e5", "Dh5?!", "Ec6", "Sc4", "Ef6??", "Dxf7# Mattum", "1-0"]


def calm_hand(rng: Random) -> Hand:
    hand = Hand(rng, sources=SOURCES)
    hand.haste, hand.joins, hand.gap, hand.width = 0.0, 0.0, 0.24, 1.0
    return hand


def form_with(seed: str, cells: int, first: int = 1) -> forms.Form:
    """An upright form of two blocks, with so many cells."""
    for attempt in range(10_000):
        form = forms.draw(Random(f"{seed} {attempt}"), 12, first, cells)
        is_upright = 1.1 < form.paper.shape[0] / form.paper.shape[1] < 1.6
        if len(form.cells) == cells and is_upright and "Date" in form.fields and not form.letter_boxes:
            return forms.draw(Random(f"{seed} {attempt}"), drawing.ROW, first, cells)
    raise ValueError(f"no form has {cells} cells")


def game(name: str, language: str, seed: str, cells: int, is_descriptive: bool = False) -> list[Sheet]:
    """The pages of `name`.pgn."""
    with (FOLDER / f"{name}.pgn").open(encoding="utf-8") as file:
        played = chess.pgn.read_game(file)
    assert played
    rng = Random(seed)
    hand, habits = calm_hand(rng), Habits(rng, language, plain=True)
    sans = [node.san() for node in played.mainline()]
    moves = described(sans, language) if is_descriptive else [habits.spell(san).drawn for san in sans]
    moves.append(played.headers["Result"])
    header = {side: " ".join(reversed(played.headers[side].split(", "))) for side in ("White", "Black")}
    pages = []
    for start in range(0, len(moves), cells):
        form = form_with(seed, cells, start // 2 + 1)
        pen = Pen(hand, form.paper, drawing.ROW, neat=True)
        pen.thickness, pen.indent, pen.size = 2, 0.2, 0.62 * drawing.ROW
        pages.append(sheets.on_form(form, pen, moves[start : start + cells], {} if start else header))
    return pages


def main() -> None:
    forms.WORDS[:] = ["Score sheet", "Sample", "Chess"]

    def plain_paper(seed: str, moves: list[str], running: bool) -> Sheet:
        return sheets.on_paper(calm_hand(Random(seed)), drawing.ROW, moves, running, True, "Exemplum")

    front, back = game("russian", "ru", "russian 1", 40)
    drawn = {
        "english": (game("english", "en", "english 4", 80)[0], 0.7),
        "english-copy": (game("english", "es", "copy 2", 100)[0], 0.0),
        "german": (game("german", "de", "german 1", 80)[0], 0.3),
        "descriptive": (game("descriptive", "en", "descriptive 1", 60, is_descriptive=True)[0], 0.1),
        "russian-front": (front, 0.1),
        "russian-back": (back, 0.1),
        "latin": (plain_paper("latin 1", ARTICLE, running=False), 0.4),
        "latin-running": (plain_paper("running 1", ["e4", "e5", "Ef3", "Ec6", "Sb5", "a6"], running=True), 0.4),
    }
    for name, (sheet, rough) in drawn.items():
        drawing.save(Random(name), sheet, FOLDER / f"{name}.jpg", rough, zoom=0.75)
    sharp = cv2.imread(str(FOLDER / "german.jpg"))
    assert sharp is not None
    cv2.imwrite(
        str(ROOT / "tests/data/blurred.jpg"), cv2.GaussianBlur(sharp, (0, 0), 2.6), [cv2.IMWRITE_JPEG_QUALITY, 60]
    )
    form = form_with("header 1", 40)
    pen = Pen(calm_hand(Random("header 8")), form.paper, drawing.ROW, neat=True)
    pen.thickness, pen.indent, pen.size = 2, 0.2, 0.62 * drawing.ROW
    header = {"White": "Paul Morphy", "Black": "Louis Paulsen", "Date": "03/11/1857", "Round": "4", "Board": "12"}
    filled = sheets.on_form(form, pen, "e4 e5 Nf3 Nc6 Nc3 Nf6 Bb5 Bc5 O-O O-O Nxe5 Re8 0-1".split(), header)
    drawing.save(Random("header"), filled, ROOT / "tests/data/header.jpg", 0, zoom=0.75)
    empty = form_with("empty", 80)
    drawing.save(
        Random("empty"),
        Sheet(empty.paper, drawing.ROW, empty.cells, []),
        ROOT / "tests/data/empty-form.jpg",
        0,
        zoom=0.5,
    )


if __name__ == "__main__":
    main()
