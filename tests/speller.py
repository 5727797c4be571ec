"""Threads that spell moves at once each get their own answers."""

import faulthandler
from concurrent.futures import ThreadPoolExecutor

import notation

faulthandler.dump_traceback_later(120, exit=True)
signs = notation.usual_signs()


def spelled(square):
    return next(iter(notation.spellings(f"Q{square}", "d1", signs)))


squares = [file + rank for file in "abcdefgh" for rank in "2345678"] * 50
with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(spelled, squares)) == [f"Q{square}" for square in squares]
