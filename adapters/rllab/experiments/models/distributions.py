"""Distributions of actions.

The methods ending in `_sym` built Theano expressions in rllab. Here they compute at once, with
operations that autograd can follow, and the plain methods call them.
"""

import math
from collections.abc import Mapping
from typing import Any

import autograd.numpy as anp
import numpy as np

from ...api import special

Info = Mapping[str, Any]

# rllab's guard against dividing by zero. Curves depend on where it is added.
TINY = 1e-8


class Distribution:
    dist_info_keys: list[str]

    def __init__(self, dim: int | None = None) -> None:
        self._dim = dim

    @property
    def dim(self) -> int | None:
        return self._dim

    @property
    def dist_info_specs(self) -> list[tuple[str, tuple[int | None]]]:
        return [(key, (self.dim,)) for key in self.dist_info_keys]

    def kl_sym(self, old_dist_info_vars: Info, new_dist_info_vars: Info) -> Any:
        raise NotImplementedError

    def log_likelihood_sym(self, x_var: Any, dist_info_vars: Info) -> Any:
        raise NotImplementedError

    def entropy_sym(self, dist_info_vars: Info) -> Any:
        raise NotImplementedError

    def likelihood_ratio_sym(
        self, x_var: Any, old_dist_info_vars: Info, new_dist_info_vars: Info
    ) -> Any:
        now = self.log_likelihood_sym(x_var, new_dist_info_vars)
        return anp.exp(now - self.log_likelihood_sym(x_var, old_dist_info_vars))

    def kl(self, old_dist_info: Info, new_dist_info: Info) -> np.ndarray:
        return self.kl_sym(old_dist_info, new_dist_info)

    def log_likelihood(self, xs: Any, dist_info: Info) -> np.ndarray:
        return self.log_likelihood_sym(np.asarray(xs), dist_info)

    def entropy(self, dist_info: Info) -> np.ndarray:
        return self.entropy_sym(dist_info)


class DiagonalGaussian(Distribution):
    dist_info_keys = ["mean", "log_std"]

    def kl_sym(self, old_dist_info_vars: Info, new_dist_info_vars: Info) -> Any:
        old, new = old_dist_info_vars, new_dist_info_vars
        variance = anp.exp(new["log_std"]) ** 2
        shift = new["mean"] - old["mean"]
        excess = shift * shift + anp.exp(old["log_std"]) ** 2 - variance
        return anp.sum(excess / (2 * variance + TINY) + new["log_std"] - old["log_std"], axis=-1)

    def log_likelihood_sym(self, x_var: Any, dist_info_vars: Info) -> Any:
        log_std = dist_info_vars["log_std"]
        score = (x_var - dist_info_vars["mean"]) / anp.exp(log_std)
        return -anp.sum(0.5 * score * score + log_std + 0.5 * math.log(math.tau), axis=-1)

    def entropy_sym(self, dist_info_vars: Info) -> Any:
        return anp.sum(dist_info_vars["log_std"] + 0.5 * math.log(math.tau * math.e), axis=-1)

    def sample(self, dist_info: Info) -> np.ndarray:
        mean = dist_info["mean"]
        return mean + np.exp(dist_info["log_std"]) * np.random.standard_normal(np.shape(mean))


class Categorical(Distribution):
    """Over one-hot actions."""

    dist_info_keys = ["prob"]

    def kl_sym(self, old_dist_info_vars: Info, new_dist_info_vars: Info) -> Any:
        old, new = old_dist_info_vars["prob"], new_dist_info_vars["prob"]
        return anp.sum(old * (anp.log(old + TINY) - anp.log(new + TINY)), axis=-1)

    def log_likelihood_sym(self, x_var: Any, dist_info_vars: Info) -> Any:
        return anp.log(anp.sum(x_var * dist_info_vars["prob"], axis=-1) + TINY)

    def entropy_sym(self, dist_info_vars: Info) -> Any:
        chances = dist_info_vars["prob"]
        return -anp.sum(chances * anp.log(chances + TINY), axis=-1)

    def sample(self, dist_info: Info) -> np.ndarray:
        chances = np.asarray(dist_info["prob"])
        return special.weighted_sample_n(chances, np.eye(chances.shape[-1]))
