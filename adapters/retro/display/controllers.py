"""Whoever holds a pad in `play`: the keyboard, chance, a function or an SB3 model."""

import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from gymport.common import names
from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError, require
from gymport.common.policy import Player
from gymport.common.sb3_models import ModelPolicy, is_model_file, load_model

from ..console import Console, checked_action
from ..discretizer import ButtonDiscretizer, Combo
from ..frameskip import FRAME_SKIP, MAX_SKIP
from ..gamepad.env_console import EnvConsole
from ..pipeline.controls import controls_of
from ..pipeline.views import SIDE, StackedFrames, VariableVector, View
from ..registry import extensions_of
from .screen import Screen

FindPolicy = Callable[[str, Any, Any], Any]
Choice = tuple[np.ndarray, np.ndarray | None]


class Controller:
    """`choose` gives the buttons of one pad, and the probability of each if that is known."""

    frame_skip = 1

    def __init__(self, name: str, console: Console, seat: int) -> None:
        self.name = name
        self.console = console
        self.seat = seat

    def start_episode(self, seed: int | None) -> None:
        self._rng = np.random.default_rng(None if seed is None else [seed, self.seat])

    def choose(self) -> Choice:
        raise NotImplementedError


class Keyboard(Controller):
    screen: Screen

    def choose(self) -> Choice:
        return self.screen.take_buttons(), None


class Chance(Controller):
    """Any buttons on an emulator. On a gamepad one button, as the first would outrank the rest."""

    def __init__(self, name: str, console: Console, seat: int) -> None:
        super().__init__(name, console, seat)
        self.frame_skip = 1 if isinstance(console, EnvConsole) else FRAME_SKIP

    def choose(self) -> Choice:
        chances = np.full(self.console.num_buttons, 0.5)
        pad = self.console.pads[self.seat] if isinstance(self.console, EnvConsole) else None
        if pad is None or self.console.system or not isinstance(pad.space, spaces.Discrete):  # type: ignore[attr-defined]
            return self._rng.random(chances.size) < chances, chances
        places = np.arange(chances.size)
        chances = (places < len(pad.buttons)) / pad.space.n
        return places == self._rng.integers(pad.space.n), chances


class EnvPolicy(Controller):
    """A policy for the env inside the console: its own observation in, its own action out."""

    console: EnvConsole

    def __init__(self, name: str, console: EnvConsole, seat: int, policy: Any) -> None:
        super().__init__(name, console, seat)
        self._player = Player(policy)

    def start_episode(self, seed: int | None) -> None:
        self._player.reset(seed)

    def choose(self) -> Choice:
        console = self.console
        info = console.infos[self.seat]
        mask = info.get("action_mask")
        if mask is None and console.roles == [None]:
            mask = getattr(console.game.unwrapped, "action_masks", lambda: None)()
        reward = console.rewards[self.seat]
        action = self._player.act(console.observations[self.seat], mask, info, reward)
        pressed = console.layout.places(self.seat, console.pads[self.seat].buttons_for(action))
        return np.isin(np.arange(console.num_buttons), pressed), None


class PadPolicy(Controller):
    """A function from the pipeline's observation to one pad's buttons."""

    frame_skip = FRAME_SKIP

    def __init__(self, name: str, console: Console, seat: int, policy: Any, view: View) -> None:
        super().__init__(name, console, seat)
        self._player = Player(policy)
        self._view = view

    def start_episode(self, seed: int | None) -> None:
        super().start_episode(seed)
        self._player.reset(seed)
        self._look = self._view.start

    def _observe(self) -> np.ndarray:
        observation = self._look(self.console.screen()).copy()
        self._look = self._view.observe
        return observation

    def choose(self) -> Choice:
        action = self._player.act(self._observe(), None, self.console.variables())
        return np.array(checked_action(action, spaces.MultiBinary(self.console.num_buttons))), None


class PadModel(PadPolicy):
    """An SB3 model that was trained through the pipeline, on one pad or on both.

    It presses buttons, or chooses among `combos`.
    """

    def __init__(
        self, name: str, console: Console, seat: int, model: Any, combos: Sequence[Combo] | None
    ) -> None:
        trained = controls_of(model)
        self.knows_its_skip = trained is not None
        if trained is not None:
            self.frame_skip = trained.frame_skip
            combos = trained.combos if combos is None else combos
        self._masks = None if combos is None else ButtonDiscretizer(console, combos).masks
        one_pad: spaces.Space
        all_pads: spaces.Space
        if self._masks is None:
            size = console.num_buttons
            one_pad, all_pads = spaces.MultiBinary(size), spaces.MultiBinary(size * console.players)
            fix = "If it was trained on combinations, give them as combos=."
        else:
            size = len(self._masks)
            one_pad, all_pads = (
                spaces.Discrete(size),
                spaces.MultiDiscrete([size] * console.players),
            )
            fix = "Give the combos that it was trained with."
        if model.action_space not in (one_pad, all_pads):
            raise UsageError(
                f"{name} acts in {model.action_space}, but a pad of {console.gamename} is "
                f"{one_pad}. {fix}"
            )
        super().__init__(name, console, seat, ModelPolicy(model), _view_of(model, name, console))
        self._policy = model.policy
        self._pads = 1 if model.action_space == one_pad else console.players
        self._own = min(seat, self._pads - 1)
        plain = require("stable_baselines3.common.policies", "retro").ActorCriticPolicy
        method = getattr(type(model.policy), "get_distribution", None)
        self._tells_chances = method is plain.get_distribution  # DQN has none, for one.

    def choose(self) -> Choice:
        if not self._tells_chances:
            action = self._player.act(self._observe(), None, {})
            own = np.reshape(action, (self._pads, -1))[self._own]
            return own if self._masks is None else self._masks[own.item()], None
        chances = self._chances(self._observe())
        if self._masks is None:
            return self._rng.random(chances.size) < chances, chances
        chances = chances / chances.sum(dtype=float)
        combo = self._rng.choice(len(self._masks), p=chances)
        return self._masks[combo], chances @ self._masks

    def _chances(self, observation: np.ndarray) -> np.ndarray:
        """Of each of its own buttons, or of each combination."""
        with require("torch", "retro").no_grad():
            tensor = self._policy.obs_to_tensor(observation)[0]
            parts = self._policy.get_distribution(tensor).distribution
        if isinstance(parts, list):
            return parts[self._own].probs[0].cpu().numpy()
        return parts.probs[0].cpu().numpy().reshape(self._pads, -1)[self._own]


def _view_of(model: Any, name: str, console: Console) -> View:
    shape = model.observation_space.shape
    if len(shape) == 3 and shape.count(SIDE) >= 2:
        return StackedFrames(int(np.prod(shape)) // SIDE**2)
    view = VariableVector(console, extensions_of(console.gamename).observation)
    if view.space.shape != shape:
        raise UsageError(
            f"{name} observes the shape {shape}, but {console.gamename} gives {view.space.shape}. "
            "Use the game, and the registered observation, that it was trained with."
        )
    return view


def make_controller(
    policy: Any,
    console: Console,
    seat: int,
    find_policy: FindPolicy | None,
    frame_skip: int | None = None,
    combos: Sequence[Combo] | None = None,
) -> Controller:
    """`frame_skip` and `combos` take the place of those that a model was trained with."""
    controller = _controller_for(policy, console, seat, find_policy, combos)
    if frame_skip is not None:
        controller.frame_skip = whole_number("frame_skip", frame_skip, 1, MAX_SKIP)
    elif isinstance(controller, PadModel) and not controller.knows_its_skip:
        warnings.warn(
            f"{controller.name} does not record the frame skip that it was trained with, so it "
            f"acts every {FRAME_SKIP} frames. To choose, give play() a frame_skip.",
            stacklevel=2,
        )
    return controller


def _controller_for(
    policy: Any,
    console: Console,
    seat: int,
    find_policy: FindPolicy | None,
    combos: Sequence[Combo] | None,
) -> Controller:
    named = isinstance(policy, (str, os.PathLike))
    name = os.fspath(policy) if named else getattr(policy, "__name__", type(policy).__name__)
    if named and name in ("keyboard", "random"):
        return (Keyboard if name == "keyboard" else Chance)(name, console, seat)
    if named and (is_model_file(path := os.path.expanduser(name)) or path.lower().endswith(".zip")):
        policy = load_model(path)
    elif named:
        find_policy = find_policy or names.find_policy
        if isinstance(console, EnvConsole):
            policy = find_policy(name, console.game, console.roles[seat])
        else:
            policy = find_policy(name, console, None)
    if hasattr(policy, "predict") and hasattr(policy, "action_space"):
        from_pipeline = combos is not None or controls_of(policy) is not None
        fits_env = (
            isinstance(console, EnvConsole) and policy.action_space == console.pads[seat].space
        )
        if isinstance(console, EnvConsole) and fits_env and not from_pipeline:
            return EnvPolicy(name, console, seat, ModelPolicy(policy))
        return PadModel(name, console, seat, policy, combos)
    if not callable(policy):
        raise UsageError(
            f'Unknown policy {policy!r}. Give "keyboard", "random", an SB3 model or its .zip file, '
            "or a function."
        )
    if isinstance(console, EnvConsole):
        return EnvPolicy(name, console, seat, policy)
    return PadPolicy(name, console, seat, policy, StackedFrames(4))
