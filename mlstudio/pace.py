"""How long work stays polite. Loops call `breathe`; a worker thread listens, to yield, show progress or cancel."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar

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
