"""The quickest way through a block of lines that holds nothing but numbers with decimal points."""

import numpy as np
from numpy.typing import NDArray

_POWERS_OF_TEN = np.array([float(10**power) for power in range(18)])


def plain_numbers(block: str, separator: str | None) -> NDArray[np.float64] | None:
    """A row for each line, or None if anything else is in the block. With no separator, any spaces separate."""
    if block.isspace():
        return None
    try:
        numbers = _short_decimals(block, separator) if separator else None
        if numbers is None:
            numbers = np.loadtxt(block.split("\n"), delimiter=separator, comments=None, ndmin=2)
    except ValueError:
        return None
    return None if np.isinf(numbers).any() else numbers


def _short_decimals(block: str, separator: str) -> NDArray[np.float64] | None:
    """Read 12.345 as 12345 / 10³, since whole numbers parse several times faster.

    Below 2⁵³ both are exact as floats, so the one division gives the correctly rounded value (Clinger's fast path).
    """
    if separator not in ",;\t|" or max(map(len, block[:200].replace("\n", separator).split(separator))) > 17:
        return None
    data = block.encode()
    if data.translate(None, b"0123456789.-\n" + separator.encode()) or not data.strip(b".\n"):
        return None
    characters = np.frombuffer(data, np.uint8)
    stops = np.flatnonzero((characters == ord(separator)) | (characters == ord("\n")) | (characters == ord(".")))
    is_point = characters[stops] == ord(".")
    points = np.flatnonzero(is_point)
    if is_point[points + 1].any() or (characters[stops[points] + 1] == ord("-")).any():
        return None
    places = np.zeros(len(stops) - len(points), np.intp)
    places[points - np.arange(len(points))] = stops[points + 1] - stops[points] - 1
    if np.diff(stops, prepend=0).max() > 17:
        return None
    lines = data.replace(b".", b"").decode().split("\n")
    whole = np.loadtxt(lines, np.int64, delimiter=separator, comments=None, ndmin=2)
    if whole.size != len(places) or whole.max() > 2**53 or whole.min() < -(2**53):
        return None
    return np.asarray(whole / _POWERS_OF_TEN[places].reshape(whole.shape))
