"""The ways to take a step. Each is one small file and one line here."""

from mlstudio.learn.optimisers.adam import Adam
from mlstudio.learn.optimisers.base import Optimiser, Terrain, Tuning
from mlstudio.learn.optimisers.batch import BatchDescent
from mlstudio.learn.optimisers.momentum import Momentum
from mlstudio.learn.optimisers.newton import Newton
from mlstudio.learn.optimisers.stochastic import MiniBatch, Stochastic

__all__ = ["OPTIMISERS", "BatchDescent", "Optimiser", "Terrain", "Tuning"]

OPTIMISERS: dict[str, type[Optimiser]] = {
    "batch": BatchDescent,
    "sgd": Stochastic,
    "minibatch": MiniBatch,
    "momentum": Momentum,
    "adam": Adam,
    "newton": Newton,
}
