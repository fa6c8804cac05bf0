"""From a network's outputs to actions: one head for each kind of action space.

A head draws choices, which are what PPO stores and scores, and decodes them into the env's actions.
"""

import math
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from gymport.common.errors import UsageError


class Head(nn.Module):
    size: int

    def choose(self, outputs: Tensor, rng: np.random.Generator | None) -> Tensor:
        """A choice for each row: drawn with `rng`, or without it the most likely."""
        raise NotImplementedError

    def score(self, outputs: Tensor, choices: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probability of each row's choice, and each row's entropy."""
        raise NotImplementedError

    def decode(self, choices: np.ndarray) -> Any:
        """The env's action for each row."""
        raise NotImplementedError


def drawn_choices(logits: Tensor, draws: np.ndarray) -> Tensor:
    """The action on which each row's uniform draw lands."""
    # Actions run down the first axis, where PyTorch is fastest when they are few.
    cumulative = logits.T.contiguous().softmax(0).cumsum(0)
    # A draw in (0, 1] never lands on an action of probability zero.
    return (cumulative < torch.from_numpy(1 - draws).to(logits.device) * cumulative[-1]).sum(0)


class Categorical(Head):
    def __init__(self, count: int, start: int = 0) -> None:
        super().__init__()
        self.size, self.start = int(count), int(start)

    def choose(self, outputs: Tensor, rng: np.random.Generator | None) -> Tensor:
        if rng is None:
            return outputs.argmax(1)
        return drawn_choices(outputs, rng.random(len(outputs), np.float32))

    def score(self, outputs: Tensor, choices: Tensor) -> tuple[Tensor, Tensor]:
        logs = outputs.T.contiguous().log_softmax(0)
        return logs.gather(0, choices.long()[None])[0], -(logs.exp() * logs).sum(0)

    def decode(self, choices: np.ndarray) -> np.ndarray:
        return choices.astype(np.int64) + self.start


class Gaussian(Head):
    """Choices from -1 to 1 span each bounded dimension. The spread does not depend on the state."""

    def __init__(self, space: spaces.Box) -> None:
        super().__init__()
        self.space, self.size = space, math.prod(space.shape)
        self.log_std = nn.Parameter(torch.full((self.size,), -0.5))
        # Envs often write "unbounded" as the largest float.
        bounded = np.maximum(np.abs(space.low.astype(float)), np.abs(space.high)) < 1e30
        low, high = np.where(bounded, space.low, -1.0), np.where(bounded, space.high, 1.0)
        self.centre, self.reach = (high + low) / 2, (high - low) / 2

    def choose(self, outputs: Tensor, rng: np.random.Generator | None) -> Tensor:
        if rng is None:
            return outputs
        noise = torch.from_numpy(rng.standard_normal(tuple(outputs.shape), np.float32))
        return outputs + noise.to(outputs.device) * self.log_std.exp()

    def score(self, outputs: Tensor, choices: Tensor) -> tuple[Tensor, Tensor]:
        normal = torch.distributions.Normal(outputs, self.log_std.exp(), validate_args=False)
        return normal.log_prob(choices).sum(1), normal.entropy().sum(1)

    def decode(self, choices: np.ndarray) -> np.ndarray:
        actions = self.centre + self.reach * choices.reshape(len(choices), *self.space.shape)
        if not np.issubdtype(self.space.dtype, np.floating):
            actions = actions.round()
        return actions.clip(self.space.low, self.space.high).astype(self.space.dtype)


class Product(Head):
    """Independent parts side by side: MultiDiscrete, MultiBinary, Tuple or Dict."""

    def __init__(self, space: Any, parts: list[Head]) -> None:
        super().__init__()
        self.space, self.parts = space, parts
        self.registered = nn.ModuleList(parts)
        self.sizes = [part.size for part in parts]
        self.size = sum(self.sizes)
        self.columns = [_choice_columns(part) for part in parts]

    def choose(self, outputs: Tensor, rng: np.random.Generator | None) -> Tensor:
        pieces = zip(self.parts, outputs.split(self.sizes, 1), strict=True)
        return torch.column_stack([part.choose(piece, rng).float() for part, piece in pieces])

    def score(self, outputs: Tensor, choices: Tensor) -> tuple[Tensor, Tensor]:
        pieces = zip(self.parts, outputs.split(self.sizes, 1), self._split(choices), strict=True)
        scores = torch.stack([torch.stack(part.score(*piece)) for part, *piece in pieces]).sum(0)
        return scores[0], scores[1]

    def decode(self, choices: np.ndarray) -> Any:
        pieces = zip(self.parts, self._split(choices), strict=True)
        decoded = [part.decode(piece) for part, piece in pieces]
        if isinstance(self.space, spaces.Tuple):
            return list(zip(*decoded, strict=True))
        if isinstance(self.space, spaces.Dict):
            rows = zip(*decoded, strict=True)
            return [dict(zip(self.space.spaces, row, strict=True)) for row in rows]
        return np.stack(decoded, 1).reshape(-1, *self.space.shape).astype(self.space.dtype)

    def _split(self, choices: Any) -> list[Any]:
        ends = np.cumsum(self.columns).tolist()
        return [
            choices[:, end - 1] if isinstance(part, Categorical) else choices[:, end - width : end]
            for part, width, end in zip(self.parts, self.columns, ends, strict=True)
        ]


def _choice_columns(head: Head) -> int:
    if isinstance(head, Product):
        return sum(head.columns)
    return 1 if isinstance(head, Categorical) else head.size


def make_head(space: spaces.Space) -> Head:
    if isinstance(space, spaces.Discrete):
        return Categorical(int(space.n), int(space.start))
    if isinstance(space, spaces.Box):
        return Gaussian(space)
    if isinstance(space, spaces.MultiBinary):
        return Product(space, [Categorical(2) for _ in range(math.prod(space.shape))])
    if isinstance(space, spaces.MultiDiscrete):
        starts = getattr(space, "start", np.zeros_like(space.nvec))
        return Product(space, list(map(Categorical, space.nvec.flat, starts.flat)))
    if isinstance(space, spaces.Tuple):
        return Product(space, [make_head(part) for part in space.spaces])
    if isinstance(space, spaces.Dict):
        return Product(space, [make_head(part) for part in space.spaces.values()])
    raise UsageError(f"PPO cannot act in {space}. Wrap the env so that it takes Box or Discrete.")
