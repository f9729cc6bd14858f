"""The mathematics, in numpy alone.

Notation: m rows, θ the parameters with the intercept first, α the learning rate, λ the penalty, J the cost.
X has one row per example and one column per term. A row's score is z = θ·x.

Start reading at losses/squared.py, then objective.py, then optimisers/batch.py.
"""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
