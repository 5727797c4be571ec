"""Where training finds its data and keeps its intermediate files."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "models"
DATA = Path(os.environ.get("SCORESHEET_DATA", ROOT.parent / "shared/data"))
WORK = Path(os.environ.get("SCORESHEET_WORK", ROOT / "target/train"))
REAL_CELLS = WORK / "real-cells.pickle"
REAL_PAGES = WORK / "real-pages.pickle"
# Built with `--features tools`.
BINARY = Path(os.environ.get("SCORESHEET_BINARY", ROOT / "target/release/scoresheet"))


def stored(network: str) -> Path:
    """The teacher is no part of the program, so it lies apart."""
    return (MODELS / "train" if network == "teacher" else MODELS) / f"{network}.onnx"
