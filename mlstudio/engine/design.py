"""From the data's columns to the matrix X that descent sees, and from its θ back to the data's units."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import comb, prod
from typing import Any

import numpy as np

from mlstudio.caching import cached_property
from mlstudio.engine.terms import Term, term_name
from mlstudio.errors import InputError
from mlstudio.learn import Array
from mlstudio.learn.scaling import SCALINGS, ScalingName
from mlstudio.pace import checkpoint, on_all_cores
from mlstudio.text import tr

LARGEST = 1e100  # Costs and gradients multiply values together, and floats end at 1e308.
_MANY_ROWS = 40_000
_ROUNDING = 16 * float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Design:
    """Column j of X is (term j of the centred inputs − shifts[j]) / spreads[j]."""

    names: tuple[str, ...]
    terms: tuple[Term, ...]
    centres: Array
    shifts: Array
    spreads: Array
    left_out: Array  # Constant terms: their column is zero, so their θ stays zero.
    noise: Array  # For each term, the rounding error in its inputs as a share of how much they vary.

    @property
    def has_intercept(self) -> bool:
        return self.terms[0] == ()

    @cached_property
    def term_names(self) -> tuple[str, ...]:
        """As settings, scripts and JSON have them, in any language."""
        return tuple(term_name(term, self.names) for term in self.terms)

    @property
    def term_titles(self) -> tuple[str, ...]:
        return tuple(name if term else tr("intercept") for term, name in zip(self.terms, self.term_names, strict=True))

    @cached_property
    def subtracted(self) -> Array:
        """The shifts as a learner would work them out: for a plain column, with its centring included."""
        centres = np.array([self.centres[term[0]] if len(term) == 1 else 0.0 for term in self.terms])
        totals = self.shifts + centres
        return np.where(np.abs(totals) < _ROUNDING * self.spreads, 0.0, totals)

    def matrix(self, inputs: Sequence[Array]) -> Array:
        centred = _centred(inputs, self.centres)
        X = np.zeros((len(inputs[0]), len(self.terms)), self.shifts.dtype, order="F")

        def fill(j: int) -> None:
            np.subtract(_product(self.terms[j], centred), self.shifts[j], out=X[:, j])
            X[:, j] /= self.spreads[j]

        on_all_cores(fill, np.flatnonzero(~self.left_out).tolist(), len(X) > _MANY_ROWS)
        return X

    def unscaled(self) -> "Design":
        """The same terms in the data's own units."""
        return replace(self, centres=self.centres * 0, shifts=self.shifts * 0, spreads=self.spreads / self.spreads)

    def in_numbers(self, number: Callable[[str], Any]) -> "Design":
        """The same design in Decimals or Fractions."""
        centres, shifts, spreads = (as_typed(part, number) for part in (self.centres, self.shifts, self.spreads))
        return replace(self, centres=centres, shifts=shifts, spreads=spreads)

    def conversion(self, other: "Design") -> Array:
        """The matrix that turns this design's θ into the θ that makes the same predictions in `other`."""
        # Undo this design's scaling: θ·(t − shift)/spread = (θ/spread)·t − θ·shift/spread.
        matrix = np.diag(1 / self.spreads)
        matrix[0] -= self.shifts / self.spreads
        if np.any(self.centres != other.centres):
            matrix = self._expansion(other.centres - self.centres) @ matrix
        # Apply the other's: c·t = (c·spread)·(t − shift)/spread + c·shift.
        intercept = other.shifts @ matrix
        matrix *= other.spreads[:, None]
        matrix[0] += intercept
        return matrix

    @cached_property
    def to_data_units(self) -> Array:
        return self.conversion(self.unscaled())

    def _expansion(self, offsets: Array) -> Array:
        """Column j holds term j of (u + offset), multiplied out into terms of u by the binomial theorem."""
        place = {term: j for j, term in enumerate(self.terms)}
        matrix = np.zeros((len(place), len(place)), offsets.dtype)
        for j, term in enumerate(self.terms):
            checkpoint()
            choices = [
                [((index,) * kept, comb(power, kept) * offsets[index] ** (power - kept)) for kept in range(power)]
                + [((index,) * power, 1)]
                for index, power in Counter(term).items()
            ]
            for choice in product(*choices):
                lower = sum((factors for factors, _ in choice), ())
                if lower in place:
                    matrix[place[lower], j] += prod(weight for _, weight in choice)
        return matrix


def fit_design(
    names: Sequence[str], inputs: Sequence[Array], terms: Sequence[Term], scaling: ScalingName, ddof: int, centre: bool
) -> Design:
    """Measure the training rows. Without an intercept nothing may be shifted, as that would bring one in."""
    intercept, is_long = terms[0] == (), len(inputs[0]) > _MANY_ROWS
    ranges = on_all_cores(lambda index: checked_range(inputs[index], names[index]), range(len(inputs)), is_long)
    constant = [intercept and _is_constant(*ends) for ends in ranges]
    centres = np.array([x.mean() if centre else 0.0 for x in inputs])
    centred = _centred(inputs, centres)
    shifts, spreads, left_out = np.zeros(len(terms)), np.ones(len(terms)), np.zeros(len(terms), bool)

    def measure(j: int) -> None:
        term = terms[j]
        # Centring, or leaving a constant out, keeps X small; but θ is also given for the terms in the data's units.
        if (raw_size := prod(max(map(abs, ranges[index])) for index in term)) > LARGEST**2:
            checked_range(np.array([raw_size]), term_name(term, names))
        left_out[j] = any(constant[index] for index in term)
        if not term or left_out[j]:
            return
        with np.errstate(over="ignore", invalid="ignore"):
            x = _product(term, centred)
        low, high = ranges[term[0]] if len(term) == 1 and not centre else checked_range(x, term_name(term, names))
        if not _is_constant(low, high):
            shift, spreads[j] = SCALINGS[scaling].measure(x, ddof)
            shifts[j] = shift if intercept else 0.0
        elif intercept or high == 0:
            left_out[j], shifts[j] = True, high

    on_all_cores(measure, range(len(terms)), is_long)
    # A constant input is its own centre, which makes every term that contains it zero.
    centres = np.where(constant, [high for _, high in ranges], centres)
    blur = [
        0.0 if flat or not intercept else _blur(x, *ends)
        for x, ends, flat in zip(inputs, ranges, constant, strict=True)
    ]
    noise = np.array([sum(blur[index] for index in term) for term in terms])
    return Design(tuple(names), tuple(terms), centres, shifts, spreads, left_out, noise)


def checked_range(x: Array, name: str) -> tuple[float, float]:
    low, high = float(x.min()), float(x.max())
    size = max(abs(low), abs(high))
    if 0 < size < 1 / LARGEST:
        raise InputError(
            tr(
                "The values of “{name}” are too small to square safely: the largest must lie between 1e-100 and 1e100. "
                "Give them in another unit.",
                name=name,
            )
        )
    if not size <= LARGEST:
        raise InputError(
            tr(
                "The values of “{name}” are too large to square safely: the largest must lie between 1e-100 and 1e100. "
                "Give them in another unit.",
                name=name,
            )
        )
    return low, high


def as_typed(values: Array, number: Callable[[str], Any]) -> Array:
    """Each float as the short decimal that was typed: 0.1 becomes exactly one tenth."""
    return np.array([number(repr(value)) for value in values.tolist()], object)


def _blur(x: Array, low: float, high: float) -> float:
    blur = _ROUNDING * max(-low, high) / (high - low)
    return 0.0 if blur > 1e-13 and high < 2**53 and (x == x.round()).all() else blur  # Whole numbers are exact.


def _is_constant(low: float, high: float) -> bool:
    return high - low <= _ROUNDING * max(abs(low), abs(high))


def _centred(inputs: Sequence[Array], centres: Array) -> list[Array]:
    return [x - centre if centre else x for x, centre in zip(inputs, centres, strict=True)]


def _product(term: Term, inputs: Sequence[Array]) -> Any:
    return prod((inputs[index] for index in term[1:]), start=inputs[term[0]]) if term else 1
