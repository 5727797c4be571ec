"""Kills a batch at random moments, and checks that running it again gives the games of a clean run."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random

from program import BINARY, ROOT, conclude, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    kills = parser.parse_args().kills
    rng, same, killed = Random(0), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        started = time.monotonic()
        run("batch", ROOT / "samples", "-o", f"{scratch}/clean")
        seconds, clean = time.monotonic() - started, Path(scratch, "clean/games.pgn").read_bytes()
        for attempt in range(5 * kills):
            arguments = ["batch", str(ROOT / "samples"), "-q", "-o", f"{scratch}/{attempt}"]
            with subprocess.Popen([BINARY, *arguments]) as batch:
                # The square root favours the end of the run, where most of the writing is.
                time.sleep(seconds * rng.random() ** 0.5)
                batch.kill()
            if batch.returncode < 0:
                killed += 1
                same += run(*arguments).returncode == 0 and Path(scratch, f"{attempt}/games.pgn").read_bytes() == clean
            if killed == kills:
                break
    conclude(f"{same} of {killed} killed runs ended with the clean run's games", same == kills and b"1. e4" in clean)


if __name__ == "__main__":
    main()
