"""Scores each real set again with its sheets turned, tilted, reduced or saved in another format."""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

from program import SHEETS, cases, conclude, on_all_cores, score

SETS = ["hcs", "epfl", "carnaval", "wild"]
# For ImageMagick: the file's ending, and the options.
CHANGES = {
    "turned 90": ("jpg", "-rotate 90"),
    "turned 180": ("jpg", "-rotate 180"),
    "turned 270": ("jpg", "-rotate 270"),
    "tilted 15": ("jpg", "-background gray40 -rotate 15"),
    "perspective 30": ("jpg", "-virtual-pixel gray -distort Perspective {corners}"),
    "1000 pixels high": ("jpg", "-resize x1000>"),
    "CMYK JPEG": ("jpg", "-colorspace CMYK"),
    "progressive JPEG": ("jpg", "-interlace JPEG"),
    "16-bit PNG": ("png", "-define png:bit-depth=16 -define png:compression-level=1"),
    "palette PNG": ("png", "-colorspace gray -depth 5 -define png:color-type=3 -define png:compression-level=1"),
    "WebP": ("webp", "-define webp:method=0"),
    "BMP": ("bmp", ""),
    "TIFF": ("tif", "-compress LZW"),
    "Group 4 TIFF": ("tif", "-colorspace gray -lat 41x41-5% -type bilevel -compress Group4"),
    "HEIC": ("heic", ""),
    "PDF": ("pdf", ""),
}


def leaning(width: int, height: int) -> str:
    """Where the corners go when the page leans back by 30 degrees, seen from 1.3 times its length."""
    pairs = []
    for x, y in ((0, 0), (width, 0), (width, height), (0, height)):
        distance = 1.3 * max(width, height)
        near = (distance - height / 4) / (distance - (y - height / 2) * math.sin(math.pi / 6))
        across, down = (x - width / 2) * near, (y - height / 2) * near * math.cos(math.pi / 6)
        pairs.append(f"{x},{y},{width / 2 + across},{height / 2 + down}")
    return ",".join(pairs)


def changed(page: str, change: str, folder: Path) -> str:
    ending, options = CHANGES[change]
    file = folder / f"{page.replace('/', '-')}.{ending}"
    picture = ImageOps.exif_transpose(Image.open(SHEETS / page))
    if ending == "pdf":
        picture.save(file, resolution=200, quality=90)
    elif ending == "heic":
        subprocess.run(
            ["heif-enc", "-p", "preset=ultrafast", SHEETS / page, "-o", file], check=True, capture_output=True
        )
    else:
        steps = options.format(corners=leaning(*picture.size)).split()
        subprocess.run(["convert", SHEETS / page, "-auto-orient", *steps, file], check=True)
    return file.name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("changes", nargs="*", help=f"default: all of {', '.join(CHANGES)}")
    listed, original, worst = cases(*SETS), score(*SETS), 0.0
    print(f"{'':18}" + "".join(f"{name:>10}" for name in SETS))
    print(f"{'original':18}" + "".join(f"{original[name]['moves']:10.1f}" for name in SETS))
    for change in parser.parse_args().changes or CHANGES:
        with tempfile.TemporaryDirectory() as scratch:

            def line(case: dict[str, list[str]], change: str = change, folder: Path = Path(scratch)) -> str:
                return json.dumps(case | {"pages": [changed(page, change, folder) for page in case["pages"]]})

            Path(scratch, "cases.jsonl").write_text("\n".join(on_all_cores(line, listed)), "utf-8")
            scores = score("--cases", Path(scratch, "cases.jsonl"))
        gains = [scores[name]["moves"] - original[name]["moves"] for name in SETS]
        print(f"{change:18}" + "".join(f"{gain:+10.1f}" for gain in gains), flush=True)
        worst = min(worst, *gains)
    conclude(f"transforms: the worst loses {-worst:.1f} points", worst >= -2)


if __name__ == "__main__":
    main()
