"""Puts truncated and damaged images and PDFs through `batch`. Each must end up in the report."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from program import ROOT, conclude, report, run


def damaged(rng: Random, whole: bytes) -> bytes:
    data, kind = bytearray(whole), rng.randrange(5)
    if kind == 0:
        return whole[: rng.randrange(len(whole))]
    if kind == 1:
        start = rng.randrange(len(data))
        del data[start : start + rng.randint(1, 2000)]
    # Sizes and offsets are at a file's start or its end.
    region = {2: range(min(400, len(data))), 3: range(max(0, len(data) - 600), len(data)), 4: range(len(data))}.get(
        kind
    )
    for place in rng.choices(region, k=rng.randint(1, 12)) if region else []:
        data[place] = rng.choice([0, 255, 57, rng.randrange(256)])
    return bytes(data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=2000)
    rng, count, seeds = Random(0), parser.parse_args().files, sorted((ROOT / "tests/data/formats").iterdir())
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "in").mkdir()
        for number in range(count):
            seed = seeds[number % len(seeds)]
            Path(scratch, f"in/{number}-{seed.name}").write_bytes(damaged(rng, seed.read_bytes()))
        done = run("batch", f"{scratch}/in", "-o", f"{scratch}/out", "-q", timeout=60 + count)
        rows = report(Path(scratch, "out")) if done.returncode in (0, 1) else []
    listed, caught = len({row["file"] for row in rows}), sum("decoder gave up" in row["remarks"] for row in rows)
    bugs = sum("a bug in" in row["remarks"] for row in rows)
    figures = (
        f"exit status {done.returncode}, {listed} of {count} files in the report, {caught} given up on, {bugs} bugs"
    )
    conclude(
        f"damage: {figures}, {dict(Counter(row['status'] for row in rows))}",
        listed == count and not bugs and "panicked" not in done.stderr,
    )


if __name__ == "__main__":
    main()
