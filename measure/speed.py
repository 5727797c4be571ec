"""Times `read` by stage beside `tesseract`, then `batch`, long games and large piles. Run it on an idle machine.

The stages show only in a build with `--features tools`.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from program import BINARY, SHEETS, cases


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    said: str


def cost(*command: str | Path) -> Cost:
    """Memory comes from GNU `time`: a child of this process would start with this process's peak."""
    started = time.monotonic()
    alone = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=False, env=alone)
    return Cost(time.monotonic() - started, int(done.stderr.split()[-1]) / 1024, done.stdout)


def single_pages(pages: list[Path], scratch: Path) -> None:
    stages = defaultdict(list)
    ours, theirs = [], []
    for page in pages:
        ours.append(cost(BINARY, "read", "-q", page))
        theirs.append(cost("tesseract", page, "-"))
        for stage, seconds in map(str.split, cost(BINARY, "tool", "stages", page).said.splitlines()):
            stages[stage].append(float(seconds))
    for name, costs in (("scoresheet", ours), ("tesseract", theirs)):
        times, peak = [one.seconds for one in costs], max(one.megabytes for one in costs)
        print(f"{name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s, peak {peak:.0f} MB")
    ratio = statistics.median(a.seconds / b.seconds for a, b in zip(ours, theirs, strict=True))
    print(f"median ratio on a page: {ratio:.2f}")
    print(
        "median by stage:",
        ", ".join(f"{name} {1000 * statistics.median(times):.0f} ms" for name, times in stages.items()),
    )
    for megapixels, size in ((12, (3000, 4000)), (48, (6000, 8000))):
        Image.open(pages[-1]).convert("RGB").resize(size).save(scratch / "large.jpg", quality=90)
        large = cost(BINARY, "read", "-q", scratch / "large.jpg")
        print(f"{megapixels} megapixels: {large.seconds:.2f} s, {large.megabytes:.0f} MB")


def batch(pages: list[Path], count: int, jobs: int) -> float:
    """Pages a second. A page that is repeated gets other last bytes, so that it is no duplicate."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "in").mkdir()
        for number in range(count):
            Path(scratch, f"in/{number}.jpg").write_bytes(
                pages[number % len(pages)].read_bytes() + str(number).encode()
            )
        run = cost(BINARY, "batch", "-q", f"{scratch}/in", "-o", f"{scratch}/out", "--jobs", str(jobs))
    print(f"batch of {count} pages, {jobs} jobs: {count / run.seconds:.2f} pages a second, peak {run.megabytes:.0f} MB")
    return count / run.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also time a batch of 1,000 pages")
    is_large = parser.parse_args().large
    with tempfile.TemporaryDirectory() as scratch:
        single_pages([SHEETS / case["pages"][0] for case in cases("hcs", "epfl", "wild")], Path(scratch))
    subprocess.run([BINARY, "tool", "lengths"], check=False)
    pages = sorted({SHEETS / page for case in cases() for page in case["pages"]})
    print(f"two jobs are {batch(pages, 100, 2) / batch(pages, 100, 1):.2f} times as fast as one")
    if is_large:
        batch(pages, 1000, 2)


if __name__ == "__main__":
    main()
