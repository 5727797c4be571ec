"""Reads the archives of pictures of words, letters and cells."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray


def pictures(file: Path) -> Iterator[tuple[NDArray[np.uint8], str, str]]:
    """An archive's pictures, each with its label and writer."""
    archive = dict(np.load(file))
    for index, label in enumerate(archive["label"].tolist()):
        packed = archive["data"][archive["offset"][index] : archive["offset"][index + 1]]
        yield np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE), np.uint8), label, str(archive["writer"][index])
