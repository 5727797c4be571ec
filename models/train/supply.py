"""Hands examples to a training run. For a graphics card, other processes draw them ahead into a stock."""

import math
import mmap
import multiprocessing
import time
from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import DTypeLike, NDArray
from torch import Tensor

# Its parts have the same shapes in every batch.
Batch = tuple[NDArray[Any], ...]
STOCK_BYTES = 24 << 30


def stacked(examples: Sequence[Batch]) -> Batch:
    return tuple(np.array(part, np.float16) for part in zip(*examples, strict=True))


def joined(batches: list[Batch]) -> list[Tensor]:
    return [torch.from_numpy(np.concatenate(parts)) for parts in zip(*batches, strict=True)]


def _shared(shape: tuple[int, ...], kind: DTypeLike) -> NDArray[Any]:
    return np.frombuffer(mmap.mmap(-1, math.prod(shape) * np.dtype(kind).itemsize), kind).reshape(shape)


class Supply:
    """Without workers each batch is new. With them it is any of the stock, as a card learns faster than they draw."""

    def __init__(self, draw: Callable[[Random], Batch], workers: int) -> None:
        self.draw, self.workers = draw, workers
        if workers:
            cv2.setNumThreads(0)
            torch.set_num_threads(1)
            first = draw(Random())
            room = STOCK_BYTES // sum(part.nbytes for part in first) // workers
            self.stock = [_shared((workers, room, *part.shape), part.dtype) for part in first]
            self.drawn = _shared((workers,), np.int64)
            for worker in range(workers):
                multiprocessing.get_context("fork").Process(target=self._work, args=(worker,), daemon=True).start()

    def _work(self, worker: int) -> None:
        rng = Random()
        for number in count():
            for stock, part in zip(self.stock, self.draw(rng), strict=True):
                stock[worker, number % stock.shape[1]] = part
            self.drawn[worker] += 1

    def _stocked(self, rng: Random) -> Batch:
        while not self.drawn.any():
            time.sleep(0.1)
        worker = rng.choices(range(self.workers), self.drawn.tolist())[0]
        place = rng.randrange(self.drawn[worker]) % self.stock[0].shape[1]
        return tuple(stock[worker, place] for stock in self.stock)

    def take(self, rng: Random, batches: int) -> list[Tensor]:
        return joined([self._stocked(rng) if self.workers else self.draw(rng) for _ in range(batches)])
