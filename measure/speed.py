"""Times `read` by stage beside `tesseract`, then `batch`, long games and large piles. Run it on an idle machine.

It needs a build with `--features tools`, and `PYTHONPATH=models/train`.
"""

import argparse
import math
import os
import statistics
import subprocess
import tempfile
import time
import timeit
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from PIL import Image

import drawn_round
from program import BINARY, ROOT, SHEETS, cases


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
    ranked = sorted(zip((one.seconds for one in ours), pages, strict=True))
    print("slowest:", ", ".join(f"{page.name} {seconds:.2f} s" for seconds, page in ranked[-4:]))
    ratio = statistics.median(a.seconds / b.seconds for a, b in zip(ours, theirs, strict=True))
    print(f"median ratio on a page: {ratio:.2f}")
    print(
        "median by stage:",
        ", ".join(f"{name} {1000 * statistics.median(times):.0f} ms" for name, times in stages.items()),
    )
    for megapixels, size in ((12, (3000, 4000)), (48, (6000, 8000))):
        Image.open(ranked[len(ranked) // 2][1]).convert("RGB").resize(size).save(scratch / "large.jpg", quality=90)
        large = cost(BINARY, "read", "-q", scratch / "large.jpg")
        print(f"{megapixels} megapixels: {large.seconds:.2f} s, {large.megabytes:.0f} MB")


def networks() -> None:
    """Each network's pace on one core, beside that of a large matrix product in PyTorch."""
    torch.set_num_threads(1)
    matrix = torch.rand(1536, 1536)
    peak = 2 * len(matrix) ** 3 / min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=10))
    print(f"a matrix product: {peak / 1e9:.0f} GFLOPS")
    for name, height, width, seconds in map(str.split, cost(BINARY, "tool", "networks").said.splitlines()):
        model = onnx.load(ROOT / f"models/{name}.onnx")
        for side, length in zip(
            model.graph.input[0].type.tensor_type.shape.dim, (1, 1, int(height), int(width)), strict=True
        ):
            side.dim_value = length
        model.graph.output[0].type.tensor_type.ClearField("shape")
        graph = onnx.shape_inference.infer_shapes(model).graph
        shapes = {it.name: [side.dim_value for side in it.type.tensor_type.shape.dim] for it in graph.value_info}
        shapes |= {it.name: [side.dim_value for side in it.type.tensor_type.shape.dim] for it in graph.output}
        convolutions = [node for node in graph.node if node.op_type == "Conv"]
        work = sum(2 * math.prod(shapes[node.input[1]] + shapes[node.output[0]][2:]) for node in convolutions)
        pace = work / float(seconds)
        print(f"{name}: {1000 * float(seconds):.1f} ms, {pace / 1e9:.0f} GFLOPS, {pace / peak:.0%} of that")


def batch(pages: list[Path], jobs: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        run = cost(BINARY, "batch", "-q", *pages, "-o", f"{scratch}/out", "--jobs", str(jobs))
    pace = len(pages) / run.seconds
    print(f"batch of {len(pages)} pages, {jobs} jobs: {pace:.2f} pages a second, peak {run.megabytes:.0f} MB")
    return run


def large_batch(scratch: Path) -> None:
    """1,000 different drawn pages, as ten piles with both sheets of each game, and then as one."""
    folders = [scratch / str(seed) for seed in range(5)]
    with ProcessPoolExecutor() as pool:
        rounds = list(pool.map(drawn_round.draw, range(len(folders)), folders))
    pages = [folder / "scans" / name for folder, names in zip(folders, rounds, strict=True) for name in names]
    piles, whole = [batch(pages[at : at + 100], 2) for at in range(0, len(pages), 100)], batch(pages, 2)
    print(f"as one pile: {whole.seconds / sum(pile.seconds for pile in piles):.2f} times the time")
    for name, pick in (("median", statistics.median), ("largest", max)):
        print(f"{whole.megabytes / pick([pile.megabytes for pile in piles]):.2f} times the {name} pile's memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also time a batch of 1,000 pages")
    is_large = parser.parse_args().large
    with tempfile.TemporaryDirectory() as scratch:
        whole = cases("hcs", "epfl", "wild", "rough", "descriptive")
        single_pages(list(dict.fromkeys(SHEETS / case["pages"][0] for case in whole)), Path(scratch))
    networks()
    subprocess.run([BINARY, "tool", "lengths"], check=False)
    pages = sorted({SHEETS / page for case in cases() for page in case["pages"]})[:100]
    print(f"two jobs are {batch(pages, 1).seconds / batch(pages, 2).seconds:.2f} times as fast as one")
    if is_large:
        with tempfile.TemporaryDirectory() as scratch:
            large_batch(Path(scratch))


if __name__ == "__main__":
    main()
