"""A loss says how wrong one row's score z is. objective.py adds the chain rule, the mean and the penalty."""

from mlstudio.learn.losses.base import ClassLoss, Loss
from mlstudio.learn.losses.logistic import LogLoss
from mlstudio.learn.losses.softmax import SoftmaxLoss
from mlstudio.learn.losses.squared import SquaredError

__all__ = ["ClassLoss", "LogLoss", "Loss", "SoftmaxLoss", "SquaredError", "choose_loss"]


def choose_loss(classes: int) -> Loss:
    """The loss for a target with this many classes; a numeric target has none."""
    if classes == 0:
        return SquaredError()
    return LogLoss() if classes == 2 else SoftmaxLoss(classes)
