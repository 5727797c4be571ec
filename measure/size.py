"""Times the review on a very large workspace, and `merge` of many shards.

The games are copies of a few samples under other names, each file given as one game.
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from program import BINARY, ROOT, Json, conclude, run

SAMPLES = ["english", "english-copy", "german", "russian-front", "descriptive"]


def clone(source: Path, folder: Path, numbers: range) -> None:
    inputs = json.loads((source / "inputs.json").read_text())
    games = {given["content"]: (source / f"games/{given['content']}-1.json").read_text() for given in inputs}
    copies = []
    for name in ("games", "pages"):
        (folder / name).mkdir(parents=True)
    for number in numbers:
        given, content = inputs[number % len(inputs)], f"{number * 0x9E3779B97F4A7C15F39D % 16**20:020x}"
        place = {"relative": f"../box {number // 500}/scan {number}.jpg", "absolute": ""}
        tags = [
            ["White", f"Player {number % 3001}"],
            ["Black", f"Müller {number % 2003}"],
            ["Event", f"Open {number // 90}"],
        ]
        game = json.loads(games[given["content"]].replace(given["content"], content))
        game["game"]["found"]["tags"] = tags
        (folder / f"games/{content}-1.json").write_text(json.dumps(game))
        os.link(source / f"pages/{given['content']}-1.json", folder / f"pages/{content}-1.json")
        copies.append(
            given | {"content": content, "location": place, "settings": given["settings"] | {"own_tags": tags}}
        )
    (folder / "inputs.json").write_text(json.dumps(copies))
    (folder / "workspace.json").write_text((source / "workspace.json").read_text())


def seconds(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


@contextmanager
def review(folder: Path) -> Iterator[Callable[..., Json]]:
    """Gives a function that makes a call, and stops the server as Ctrl-C does."""
    with subprocess.Popen([BINARY, "review", "-q", "--no-open", folder], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address = server.stdout.readline().strip() + "api/call"

        def call(name: str, **values: object) -> Json:
            body = json.dumps({"call": name} | values).encode()
            with urllib.request.urlopen(
                urllib.request.Request(address, body, {"content-type": "application/json"})
            ) as reply:
                answer: Json = json.load(reply)
            return answer

        try:
            yield call
        finally:
            server.send_signal(signal.SIGINT)


def use(folder: Path) -> dict[str, list[float]]:
    """The seconds of each thing that a person does."""
    times: dict[str, list[float]] = {name: [] for name in ("opening", "a search", "an edit", "removing a game")}
    start = time.monotonic()
    with review(folder) as call:
        rows = call("list")["rows"]
        times["opening"].append(time.monotonic() - start)
        for step, row in enumerate(rows[:40]):
            time.sleep(0.3)
            search = ["muller 17", "", "scan 4711", "open player"][step % 4]
            times["a search"].append(seconds(lambda: call("list", search=search)))  # noqa: B023
            change = {"do": "remove"} if step % 8 == 0 else {"do": "tags", "tags": {"Site": f"Edit {step}"}}
            values = {"id": row["id"], "revision": call("game", id=row["id"])["revision"], "change": change}
            times["an edit" if step % 8 else "removing a game"].append(seconds(lambda: call("change", **values)))  # noqa: B023
    assert '[Site "Edit 39"]' in (folder / "games.pgn").read_text(), "the last edit is written at the exit"
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--shard", type=int, default=100, help="games in each of the 100 shards")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source, large, shards = (
            Path(scratch, "source"),
            Path(scratch, "large"),
            [Path(scratch, str(n)) for n in range(100)],
        )
        run(
            "batch", *(ROOT / f"samples/{name}.jpg" for name in SAMPLES), "--group", "file", "-o", source
        ).check_returncode()
        for number, shard in enumerate(shards if args.shard else []):
            clone(source, shard, range(number * args.shard, (number + 1) * args.shard))
        if args.shard:
            taken = seconds(lambda: run("merge", *shards, "-o", Path(scratch, "merged")).check_returncode())
            assert Path(scratch, "merged/games.pgn").read_text().count("[Event ") == 100 * args.shard
            print(f"merge of 100 shards of {args.shard} games: {taken:.0f} s", flush=True)
        clone(source, large, range(args.games))
        os.sync()
        start = time.monotonic()
        with review(large) as call:
            size = len(json.dumps(call("list")))
            print(f"{args.games} games: first opening {time.monotonic() - start:.1f} s, a list of {size // 1000} kB")
        times = use(large)
    figures = [f"{name} {statistics.median(all):.3f} s (at most {max(all):.3f})" for name, all in times.items()]
    opening, *others = (statistics.median(all) for all in times.values())
    conclude(", ".join(figures), opening < 3 and max(others) < 0.1)


if __name__ == "__main__":
    main()
