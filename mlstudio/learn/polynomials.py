"""Terms are made from centred inputs, such as (x − c)². To read θ in the data's own units, they are multiplied out."""

import numpy as np

from mlstudio.learn import Array


def expansion_coefficient(low: Array, high: Array, centres: Array) -> float:
    """How much of the term `low` appears in the centred term `high`. Each is given by its inputs' powers."""
    coefficient = 1.0
    for k, n, centre in zip(low, high, centres, strict=True):
        coefficient *= np.polynomial.polynomial.polypow([-centre, 1], n)[k] if k <= n else 0
    return coefficient
