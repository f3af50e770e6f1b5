"""How far long work has come."""

from __future__ import annotations

import contextlib
import math
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple, Union

from rbc import _core
from rbc._messages import InputError


class Progress(NamedTuple):
    """What a `progress` function is told, about ten times a second."""

    seconds: float
    cost: float | None  # of the best configuration so far
    bound: float | None
    stage: str | None  # in work of many steps
    done: int
    total: int | None

    def __str__(self) -> str:
        parts = [f"{self.seconds:.1f} s", self.stage]
        parts += [f"{name} {value:.8g}" for name, value in zip(("cost", "bound"), self[1:3])
                  if value is not None]
        return ", ".join(filter(None, parts))


Watch = Union[bool, Callable[[Progress], object], None]


class _Line:
    """One line on standard error, which terminals and notebooks write over."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        text = "".join(c if c.isprintable() else "?" for c in str(progress))
        self._width = max(self._width, len(text))
        print("\r" + text.ljust(self._width), end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)


@contextlib.contextmanager
def watching(progress: Watch) -> Iterator[_core.Watcher | None]:
    if not callable(progress) and progress not in (True, False, None):
        raise InputError(f"progress: {progress!r} is neither True, False nor a function")
    line = _Line()
    tell: Callable[[Progress], object] = line
    if callable(progress):
        tell = progress

    def watcher(
        seconds: float, cost: float, bound: float, stage: str | None, done: int, total: int
    ) -> None:
        known = [None if math.isnan(value) else value for value in (cost, bound)]
        tell(Progress(seconds, known[0], known[1], stage, done, total or None))

    try:
        yield watcher if callable(progress) or progress else None
    finally:
        line.erase()
