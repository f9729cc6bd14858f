"""How long work stays polite. Loops call `breathe`; a worker thread listens, to yield, show progress or cancel."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")
listener: ContextVar[Callable[[float | None], None] | None] = ContextVar("listener", default=None)


class Cancelled(BaseException):
    """Raised out of `breathe` when nobody wants the result any more."""


def breathe(done: float | None = None) -> None:
    """Call every few milliseconds, with the share of the work done where that is known."""
    if listen := listener.get():
        listen(done)


def blocks(rows: int, width: int = 1, cells: int = 1 << 17) -> Iterator[slice]:
    """Slices of rows small enough to stay in the processor's cache."""
    size = max(cells // max(width, 1), 64)
    for first in range(0, rows, size):
        if first:
            breathe()
        yield slice(first, first + size)


def on_all_cores(work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """numpy lets go of Python while it computes, so threads can share out large blocks. Results keep their order."""

    def some(share: Sequence[Part]) -> list[Result]:
        results = []
        for part in share:
            breathe()
            results.append(work(part))
        return results

    cores = min(os.cpu_count() or 1, len(parts) // 4, 4)
    if cores < 2:
        return some(parts)
    first, *rest = (parts[len(parts) * core // cores : len(parts) * (core + 1) // cores] for core in range(cores))
    with ThreadPoolExecutor(cores - 1) as pool:
        others = [pool.submit(copy_context().run, some, share) for share in rest]
        return some(first) + [result for other in others for result in other.result()]
