"""Every symbol as pen strokes, by writer. Pictures and fonts are thinned to strokes."""

import pickle
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

import fonts
import letters
from alphabet import CLASS, SHAPES
from archives import pictures
from paths import DATA, WORK

Points = NDArray[np.float32]


class Glyph(NamedTuple):
    """Strokes laid end to end, with the longer side of their box scaled to 1."""

    points: Points
    ends: list[int]
    width: float
    height: float


Bank = dict[str, dict[str, list[Glyph]]]  # symbol, then writer

GREEK = dict(zip((f"greek0{n}" for n in range(1, 9)), "αβγδεζηθ", strict=True))
# Fonts are drawn without text shaping, so right-to-left words are given in their visual form.
VISUAL = {"فل": "ﻞﻓ", "حص": "ﺺﺣ"}
PICTURES_PER_SYMBOL = 350
KNOWN = {*CLASS, *letters.CLASS}


def glyph(strokes: list[Points]) -> Glyph:
    strokes = [s if len(s) > 1 else np.repeat(s, 2, axis=0) for s in strokes]
    points = np.concatenate(strokes).astype(np.float32)
    points -= points.min(axis=0)
    points /= max(float(points.max()), 1e-6)
    width, height = points.max(axis=0).tolist()
    return Glyph(points, np.cumsum([len(s) for s in strokes]).tolist(), width, height)


def _smooth(stroke: Points, passes: int) -> Points:
    stroke = stroke.astype(np.float32)
    for _ in range(passes):
        stroke[1:-1] = (stroke[:-2] + 2 * stroke[1:-1] + stroke[2:]) / 4
    return stroke


def _trace(picture: NDArray[np.uint8], outline: bool = False) -> Glyph | None:
    """The centre lines of bright ink. A contour of a thin line runs along it and back."""
    scale = 56 / max(picture.shape[0], picture.shape[1] / 2)
    ink = np.pad(cv2.resize(picture, None, fx=scale, fy=scale) > 100, 2)
    lines = ink if outline else skeletonize(ink)
    contours, _ = cv2.findContours(lines.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    loops = [_smooth(np.concatenate([c, c[:1]])[:, 0].astype(np.float32), 4) for c in contours]
    return glyph([np.concatenate([s[::3], s[-1:]]) for s in loops]) if loops else None


def _pen_glyphs() -> Iterator[tuple[str, str, Glyph | None]]:
    for name in ("unipen", "digilets", "chars74k", "omniglot"):
        archive = dict(np.load(DATA / f"ink/{name}.npz"))
        for index, label in enumerate(archive["label"].tolist()):
            rows = archive["points"][archive["offset"][index] : archive["offset"][index + 1]]
            strokes = np.split(rows[:, :2], np.flatnonzero(rows[:, 2])[1:])
            drawn = glyph([_smooth(s, len(s) > 12) for s in strokes])
            yield GREEK.get(label, label), f"{name}/{archive['writer'][index]}", drawn


def _picture_glyphs() -> Iterator[tuple[str, str, Glyph | None]]:
    for name in ("emnist", "comnist"):
        archive = dict(np.load(DATA / f"ink/{name}.npz"))
        for label in set(archive["label"].tolist()) & KNOWN:
            pictures = archive["image"][archive["label"] == label][:PICTURES_PER_SYMBOL]
            for index, picture in enumerate(pictures):
                yield label, f"{name}/{index // 5}", _trace(picture)


def _letter_glyphs() -> Iterator[tuple[str, str, Glyph | None]]:
    for name in ("gcdb_letters", "russian_tracked", "rukopys_letters"):
        for picture, label, writer in pictures(DATA / f"words/{name}.npz"):
            if label in KNOWN:
                yield label, f"{name}/{writer}", _trace(255 - picture)


def _font_glyphs() -> Iterator[tuple[str, str, Glyph | None]]:
    for name in fonts.HANDWRITING + fonts.FIGURINES:
        for symbol in sorted({*SHAPES, *"0αΠ♚♛♜♝♞♟", *filter(str.isalpha, letters.CLASS), *"&'"}):
            if name in fonts.FIGURINES and not "♔" <= symbol <= "♟":
                continue
            text = VISUAL.get(symbol, symbol[::-1] if "א" <= symbol <= "תת" else symbol)
            picture = fonts.render(name, text)
            if picture is not None:
                yield symbol, f"font/{name}", _trace(picture, outline="♚" <= symbol <= "♟")


def font_glyph(font: str, symbol: str) -> Glyph | None:
    picture = fonts.render(font, symbol)
    return None if picture is None else _trace(picture)


def _is_held_out(writer: str) -> bool:
    source, name = writer.split("/", 1)
    return name in fonts.HELD_OUT if source == "font" else zlib.crc32(writer.encode()) % 16 == 0


@cache
def bank(held_out: bool) -> Bank:
    """The glyphs to train on, or those of the writers and fonts that are kept for tests."""
    file = WORK / "glyphs.pickle"
    if not file.exists():
        whole: Bank = defaultdict(dict)
        for source in (_pen_glyphs(), _picture_glyphs(), _letter_glyphs(), _font_glyphs()):
            for symbol, writer, drawn in source:
                if drawn and symbol in KNOWN:
                    whole[symbol].setdefault(writer, []).append(drawn)
        part = file.with_suffix(f".{threading.get_native_id()}")
        part.write_bytes(pickle.dumps(dict(whole)))
        part.replace(file)
    stored: Bank = pickle.loads(file.read_bytes())
    return {
        symbol: {w: g for w, g in writers.items() if _is_held_out(w) == held_out} or writers
        for symbol, writers in stored.items()
    }
