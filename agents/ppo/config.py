"""The settings of PPO, their defaults and their limits."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import partial
from typing import Any

from gymport.common.arguments import merge_settings, one_of, real_number, whole_number
from gymport.common.errors import UsageError

ACTIVATIONS = ("relu", "tanh", "sigmoid", "linear")
MAX_LAYERS = 32
MAX_WIDTH = 8192
MAX_STEPS = 10**12

Layers = tuple[tuple[int, str], ...]
Check = Callable[[str, Any], Any]


def _as_number(value: Any) -> Any:
    """YAML reads 3e-4 as text, and people write a million steps as 1e6."""
    if isinstance(value, str):
        with contextlib.suppress(ValueError):
            value = float(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _count(low: int, high: int) -> Check:
    return lambda name, value: whole_number(name, _as_number(value), low, high)


def _real(low: float, high: float) -> Check:
    return lambda name, value: real_number(name, _as_number(value), low, high)


def _optional(check: Check) -> Check:
    return lambda name, value: None if value is None else check(name, value)


def _flag(name: str, value: Any) -> bool:
    return bool(one_of(name, value, (True, False)))


def _is_list(value: Any, low: int, high: int) -> bool:
    return isinstance(value, list | tuple) and low <= len(value) <= high


def _layers(name: str, value: Any) -> Layers:
    if not _is_list(value, 1, MAX_LAYERS) or not all(_is_list(layer, 2, 2) for layer in value):
        raise UsageError(
            f'{name} must list 1 to {MAX_LAYERS} layers, as in [[64, "relu"], [64, "relu"]], '
            f"not {value!r}."
        )
    return tuple(
        (
            _count(1, MAX_WIDTH)(f"A width in {name}", width),
            one_of(f"An activation in {name}", str(activation).lower(), ACTIVATIONS),
        )
        for width, activation in value
    )


def _widths(name: str, value: Any) -> tuple[int, ...]:
    if not _is_list(value, 0, MAX_WIDTH):
        raise UsageError(f"{name} must be a list of whole numbers, not {value!r}.")
    return tuple(_count(1, MAX_WIDTH)(f"Each of {name}", width) for width in value)


def _setting(default: Any, check: Check) -> Any:
    return field(default=default, metadata={"check": check})


@dataclass(frozen=True)
class PPOConfig:
    """docs/ppo.md describes each setting."""

    state_size: int | None = _setting(None, _optional(_count(1, 10**9)))
    num_actions: int | None = _setting(None, _optional(_count(1, 10**9)))
    num_episodes_train: int | None = _setting(None, _optional(_count(1, 10**9)))
    num_episodes_validate: int = _setting(20, _count(0, 100_000))
    num_episodes_test: int = _setting(100, _count(0, 10**9))
    num_trajectories: int = _setting(16, _count(1, 65_536))
    num_steps_trajectory: int = _setting(64, _count(1, 10**6))
    num_epochs: int = _setting(8, _count(1, 1000))
    num_minibatches: int = _setting(4, _count(1, 10**6))
    nn_architecture_actor: tuple[tuple[int, str], ...] = _setting(
        ((64, "relu"), (64, "relu")), _layers
    )
    nn_architecture_critic: tuple[tuple[int, str], ...] = _setting(
        ((64, "relu"), (64, "relu")), _layers
    )
    learning_rate_actor: float = _setting(1e-3, _real(0, 1))
    learning_rate_critic: float = _setting(2e-3, _real(0, 1))
    gamma: float = _setting(0.99, _real(0, 1))
    lam: float = _setting(0.95, _real(0, 1))
    clip_ratio: float = _setting(0.2, _real(0, 100))
    entropy_coef: float = _setting(0.005, _real(0, 100))
    value_coef: float = _setting(0.5, _real(0, 100))
    entropy_coef_min: float = _setting(0.0, _real(0, 100))
    entropy_coef_decay: float = _setting(0.99, _real(0, 1))
    max_grad_norm: float = _setting(0.5, _real(1e-9, 1e9))

    network_layout: str = _setting("standard", partial(one_of, choices=("standard", "original")))
    num_slots: int = _setting(0, _count(0, 100_000))
    slot_blocks: tuple[int, ...] = _setting((), _widths)
    normalize_observations: bool = _setting(True, _flag)
    anneal_learning_rate: bool = _setting(True, _flag)
    mixed_precision: bool = _setting(False, _flag)
    sample_actions: bool = _setting(False, _flag)
    num_threads: int = _setting(1, _count(1, 256))
    steps: int = _setting(200_000, _count(1, MAX_STEPS))
    validate_every: int | None = _setting(None, _optional(_count(1, MAX_STEPS)))
    promotion_win_rate: float = _setting(0.8, _real(0, 1))
    snapshot_every: int = _setting(10, _count(1, 10**9))
    slot_parts: int = _setting(0, _count(0, MAX_WIDTH))
    share_network: bool = _setting(False, _flag)
    memory: bool = _setting(False, _flag)
    finite_horizon: bool = _setting(False, _flag)
    update_share: float = _setting(1.0, _real(1e-3, 1))
    optimizer: str = _setting("adam", partial(one_of, choices=("adam", "soap")))

    def __post_init__(self) -> None:
        for setting in fields(self):
            checked = setting.metadata["check"](setting.name, getattr(self, setting.name))
            object.__setattr__(self, setting.name, checked)
        if self.num_minibatches > self.batch_size:
            raise UsageError(
                f"num_minibatches ({self.num_minibatches}) must not exceed num_trajectories "
                f"times num_steps_trajectory ({self.batch_size})."
            )
        if bool(self.num_slots) != bool(self.slot_blocks):
            raise UsageError("Give both num_slots and slot_blocks, or neither (0 and []).")

    @classmethod
    def from_settings(cls, *layers: Mapping[str, Any] | None) -> "PPOConfig":
        """The defaults, overridden by each mapping in turn."""
        return cls(**merge_settings(asdict(cls()), *layers))

    @property
    def batch_size(self) -> int:
        return self.num_trajectories * self.num_steps_trajectory

    def entropy_coef_after(self, updates: int) -> float:
        floor = min(self.entropy_coef_min, self.entropy_coef)
        return max(floor, self.entropy_coef * self.entropy_coef_decay**updates)


SETTING_NAMES = tuple(setting.name for setting in fields(PPOConfig))
ORIGINAL_NAMES = SETTING_NAMES[: SETTING_NAMES.index("network_layout")]
