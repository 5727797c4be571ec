"""Scores the real sheets against the figures in `scores.json`, and has `pgn-extract` check every third game."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from program import ROOT, SHEETS, Json, cases, conclude, on_all_cores, run, score

RECORDED = ROOT / "measure/scores.json"
# How far each figure may move the wrong way: processors round differently, and that can turn a near tie.
# For `games` that is one game of the set.
SLACK = {"moves": 0.5, "cells": 0.5, "games": 100.5, "silent": 0.25}
# Few sheets have a header, so its figures are held for the pooled row alone. Each may lose one field.
HEADER_SLACK = {"results": 5.1, "tags": 2.4, "words": 2.7, "misled": 1.6}


def holds(key: str, now: float, recorded: float, sheets: int) -> bool:
    loss = now - recorded if key in ("silent", "misled") else recorded - now
    return loss <= (SLACK | HEADER_SLACK)[key] / (sheets if key == "games" else 1)


def pgn(case: Json) -> str:
    copy = ["--copy", *(SHEETS / page for page in case["copy"])] if "copy" in case else []
    return run("read", *(SHEETS / page for page in case["pages"]), *copy).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="make today's figures the recorded ones")
    is_recording, scores = parser.parse_args().record, score()
    now = {
        f"{name} {key}": round(row[key], 2)
        for name, row in scores.items()
        for key in (SLACK | HEADER_SLACK if name == "played" else SLACK)
        if row[key] is not None
    }
    if is_recording:
        RECORDED.write_text(json.dumps(now, indent=2) + "\n", "utf-8")
    for name, recorded in json.loads(RECORDED.read_text("utf-8")).items():
        row, key = name.split()
        conclude(f"{name}: {now[name]}, recorded {recorded}", holds(key, now[name], recorded, scores[row]["cases"]))

    games = [game for game in on_all_cores(pgn, cases()[::3]) if game]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "games.pgn").write_text("".join(games), "utf-8")
        command = [shutil.which("pgn-extract") or "/usr/games/pgn-extract", "-s", f"{scratch}/games.pgn"]
        checked = subprocess.run(command, capture_output=True, text=True, check=True)
    accepted = checked.stdout.count("[Event ")
    conclude(f"pgn-extract accepts {accepted} of {len(games)} games {checked.stderr}", accepted == len(games) > 0)


if __name__ == "__main__":
    main()
