"""Runs the program and the scorer, and finds the real sheets."""

import csv
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[1]
BINARY = Path(os.environ.get("SCORESHEET_BINARY", ROOT / "target/release/scoresheet"))
DATA = Path(os.environ.get("SCORESHEET_DATA", ROOT.parent / "shared/data"))
SHEETS = DATA / "sheets"

Json = dict[str, Any]
Item = TypeVar("Item")
Answer = TypeVar("Answer")


def run(*arguments: str | Path, timeout: float = 3600) -> subprocess.CompletedProcess[str]:
    return subprocess.run([BINARY, *arguments], capture_output=True, errors="replace", timeout=timeout, check=False)


def read(*arguments: str | Path) -> Json:
    """The JSON of `read`. A failure gives an empty game with the error."""
    done = run("read", "--format", "json", *arguments)
    failure = {"moves": [], "cells": [], "languages": [[]], "tags": {}, "result": "*", "error": done.stderr.strip()}
    return failure if done.returncode else dict(json.loads(done.stdout))


def described(moves: list[str], language: str) -> list[str]:
    """A game's moves in descriptive notation."""
    command: list[str | Path] = [BINARY, "convert", "--from", "en", "--to", language, "--to-notation", "descriptive"]
    text = subprocess.run(command, input=" ".join(moves), capture_output=True, text=True, check=True).stdout
    return [word for word in text.split("\n\n")[1].split()[:-1] if not word.endswith(".")]


def report(workspace: Path) -> list[dict[str, str]]:
    with (workspace / "report.csv").open(encoding="utf-8") as table:
        return list(csv.DictReader(table))


def cases(*sets: str, split: str = "dev") -> list[Json]:
    listed = map(json.loads, (SHEETS / f"{split}.jsonl").read_text("utf-8").splitlines())
    return [case for case in listed if not sets or case["set"] in sets]


def score(*arguments: str | Path) -> dict[str, Json]:
    command: list[str | Path] = [sys.executable, DATA.parent / "tools/score", "--json", "--binary", BINARY, *arguments]
    return dict(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def on_all_cores(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def conclude(figures: str, holds: bool) -> None:
    """Prints a check's figures, and ends with a failure if they miss its bar."""
    print("ok  " if holds else "FAIL", figures, flush=True)
    if not holds:
        sys.exit(1)
