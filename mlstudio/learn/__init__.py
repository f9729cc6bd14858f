"""The course, in plain numpy. Exported scripts are made of these functions.

The studio trains with them too, except where engine/ has a shortcut, which a test holds to the same numbers.

Notation: m rows, θ the parameters with the intercept first, α the learning rate, λ the penalty, J the cost.
X has one row per example and one column per term. A row's score is z = θ·x.

Start reading at descent.py, then losses/squared.py, linear.py and optimisers/batch.py.
"""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


def words(message: str) -> str:
    """Marks text that users will read, so that it is gathered for translation."""
    return message
