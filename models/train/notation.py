"""Asks the program how moves are spelled, so that training has no rules of its own for that."""

import json
import os
import subprocess
import threading
from functools import cache
from typing import IO, Any, NamedTuple

from alphabet import LANGUAGES
from paths import BINARY

ROLES = {"K": "king", "Q": "queen", "R": "rook", "B": "bishop", "N": "knight", "P": "pawn"}
FILES = "abcdefgh"


class Signs(NamedTuple):
    """One writer's choice of each sign: `Signs` in `src/notation/signs.rs`."""

    capture: str
    dash: str
    check: str
    mate: str
    promotion: str
    castling: str
    capture_last: bool = False
    letter_last: bool = False


def _program() -> tuple[IO[str], IO[str], dict[str, Any]]:
    """Each process and thread has its own, as two on one pipe would take each other's answers."""
    return _started(os.getpid(), threading.get_ident())


@cache
def _started(_process: int, _thread: int) -> tuple[IO[str], IO[str], dict[str, Any]]:
    pipe = subprocess.PIPE
    process = subprocess.Popen([BINARY, "tool", "spell"], stdin=pipe, stdout=pipe, encoding="utf-8", bufsize=1)
    assert process.stdin and process.stdout
    return process.stdin, process.stdout, json.loads(process.stdout.readline())


def choices(sign: str) -> dict[str, float]:
    """The ways to write a sign, the usual one first, with their shares. Words for check are left out."""
    return {text: share for text, share in _program()[2]["signs"][sign] if text != "ch"}


def comments() -> list[str]:
    return list(_program()[2]["comments"])


def bare_promotion() -> float:
    return float(_program()[2]["bare_promotion"])


def usual_signs() -> Signs:
    capture, dash, check, mate, promotion, castling = (next(iter(choices(sign))) for sign in Signs._fields[:6])
    return Signs(capture, dash, check, mate, promotion, castling)


def letters(language: str) -> dict[str, str]:
    """A language's usual letter for each English one."""
    return {piece: (LANGUAGES[language][role] or [piece])[0] for piece, role in ROLES.items()}


def spellings(
    san: str, origin: str, signs: Signs, style: str = "short", victim: str = "p", language: str = "en"
) -> dict[str, float]:
    """White's move, with the weights, the usual one first. Some forms name `origin` or `victim`."""
    questions, answers, _ = _program()
    question = {"san": san, "from": origin, "victim": victim, "style": style, "signs": signs._asdict()}
    questions.write(json.dumps(question | {"language": language}) + "\n")
    found: dict[str, float] = {}
    for text, weight in json.loads(answers.readline()):
        found.setdefault(text, weight)
    return found
