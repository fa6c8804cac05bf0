"""Any renderable Gymnasium env, or two-player PettingZoo game, with the face of a console."""

import copy
import itertools
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.envs.errors import UsageError

from ...convert import detect_api, to_gymnasium
from ..console import MAX_PLAYERS, Console, Outcome
from .buttons import Gamepad, keys_for
from .snapshots import freeze, thaw, tidies_up_when_dropped

DEFAULT_FPS = 30


def to_retro(
    env: Any,
    *,
    buttons: Sequence[str] | None = None,
    noop: Any = None,
    max_episode_steps: int | None = None,
    multi_rewards: bool = False,
    render_mode: str = "rgb_array",
) -> "EnvConsole":
    """Put an env of any API, or a PettingZoo parallel game, on a screen and a gamepad.

    `buttons` renames the buttons, and `noop` is the action while none is held. With two players,
    `multi_rewards` gives a list with the reward of each, in place of the first player's.
    """
    if not hasattr(env, "possible_agents") and detect_api(env) != "gymnasium":
        env = to_gymnasium(env, "rgb_array")
    return EnvConsole(env, buttons, noop, max_episode_steps, multi_rewards, render_mode)


class EnvConsole(Console):
    """One frame is one step of the env inside, which is `game`."""

    def __init__(
        self,
        game: Any,
        buttons: Sequence[str] | None,
        noop: Any,
        max_episode_steps: int | None,
        multi_rewards: bool,
        render_mode: str,
    ) -> None:
        self.game = game
        self.roles: list[Any] = _roles(game)
        self.players = len(self.roles)
        spec = getattr(game, "spec", None)
        self.gamename = getattr(spec, "id", None) or game.metadata.get("name") or _class_name(game)
        _draw_into_arrays(game, self.gamename)
        self.pads = [
            Gamepad(self._space("action_space", role), _meanings(game, role), noop)
            for role in self.roles
        ]
        self.buttons = _button_names(self.pads, buttons)
        self.num_buttons = len(self.buttons)
        self.keys = keys_for(self.buttons)
        self.action_space = spaces.MultiBinary(self.num_buttons * self.players)
        fps = game.metadata.get("render_fps") or DEFAULT_FPS
        self._switch_on(fps, max_episode_steps, multi_rewards, render_mode)
        self._measure_screen()

    def _measure_screen(self) -> None:
        """Draw a first frame, on a copy if there can be one, since a reset may use up data."""
        untouched = self.game
        try:
            self.game = untouched if tidies_up_when_dropped(untouched) else thaw(freeze(untouched))
        except Exception:  # Some envs fail only as they are unpickled.
            self.game = untouched
        self._restart(None, None)
        frame = self.game.render()
        self.game = untouched
        if not isinstance(frame, np.ndarray) or frame.shape[2:] != (3,) or frame.dtype != np.uint8:
            raise UsageError(f"{self.gamename} must render a uint8 array of shape (H, W, 3).")
        self.observation_space = spaces.Box(0, 255, frame.shape, np.uint8)
        self._screen = np.array(frame)

    def _space(self, kind: str, role: Any) -> gymnasium.Space:
        space = getattr(self.game, kind)
        return space if role is None else space(role)

    def variables(self) -> dict[str, Any]:
        """The step's `info`, and the env's own observation (a list of them for two players)."""
        own = self.observations[0] if self.players == 1 else list(self.observations)
        return {**self._info(), "observation": copy.deepcopy(own)}

    def vector(self) -> np.ndarray:
        """The env's own observation, flattened. Two players' are joined."""
        flat = [
            spaces.flatten(self._space("observation_space", role), observation)
            for role, observation in zip(self.roles, self.observations, strict=True)
        ]
        return np.concatenate(flat).astype(np.float32)  # type: ignore[arg-type]

    def drops_buttons(self, pressed: Sequence[int]) -> bool:
        return all(len(pad.effective(pressed)) < len(pressed) for pad in self.pads)

    def close(self) -> None:
        self.game.close()
        super().close()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "game": freeze(self.game)}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, game=thaw(attributes["game"]))

    def _info(self) -> dict[str, Any]:
        if self.roles == [None]:
            return {"score": self._scores[0], **self.infos[0]}
        scores = {f"score_p{seat}": score for seat, score in enumerate(self._scores, 1)}
        return {**scores, **dict(zip(self.roles, self.infos, strict=True))}

    def _by_seat(self, values: Any) -> list[Any]:
        return [values if role is None else values[role] for role in self.roles]

    def _restart(self, seed: int | None, options: dict[str, Any] | None) -> dict[str, Any]:
        if self.roles == [None]:
            start = self.game.reset(seed=seed, options=options)
        else:
            from ...pettingzoo.eras import reset_parallel

            start = reset_parallel(self.game, seed, options)
        self.observations, self.infos = map(self._by_seat, start)
        self._scores = [0.0] * self.players
        self.rewards = [0.0] * self.players
        return self._info()

    def _decode(self, action: list[int]) -> list[Any]:
        held = np.reshape(action, (self.players, -1))
        return [
            pad.action_for(np.flatnonzero(row).tolist())
            for pad, row in zip(self.pads, held, strict=True)
        ]

    def _advance(self, decoded: list[Any]) -> Outcome:
        actions = [copy.copy(action) for action in decoded]  # The env may write into its action.
        joint = actions[0] if self.roles == [None] else dict(zip(self.roles, actions, strict=True))
        outcome = map(self._by_seat, self.game.step(joint))
        self.observations, rewards, terminations, truncations, self.infos = outcome
        self.rewards = rewards = [float(reward) for reward in rewards]
        self._scores = [sum(pair) for pair in zip(self._scores, rewards, strict=True)]
        return rewards, any(terminations), any(truncations), self._info()

    def _draw(self) -> np.ndarray:
        return np.array(self.game.render(), order="C")

    def _save(self) -> bytes:
        return freeze((self.game, self.observations, self.infos, self.rewards, self._scores))

    def _restore(self, payload: bytes) -> None:
        self.game, self.observations, self.infos, self.rewards, self._scores = thaw(payload)


def _class_name(game: Any) -> str:
    return type(game.unwrapped).__name__


def _roles(game: Any) -> list[Any]:
    """The agents of a PettingZoo game, or [None] for a Gymnasium env."""
    if isinstance(game, gymnasium.Env):
        return [None]
    if hasattr(game, "agent_iter"):
        raise UsageError(
            f"The players of a console move at once, and those of {game} take turns. "
            "Convert it first, with PettingZoo's aec_to_parallel."
        )
    if len(game.possible_agents) > MAX_PLAYERS:
        raise UsageError(f"A console has {MAX_PLAYERS} pads: too few for {game.possible_agents}.")
    return list(game.possible_agents)


def _draw_into_arrays(game: Any, name: str) -> None:
    mode = getattr(game, "render_mode", None)
    if mode is None and "rgb_array" in game.metadata.get("render_modes", ()):
        game.unwrapped.render_mode = "rgb_array"
    elif mode != "rgb_array":
        raise UsageError(f'A console needs pictures: make {name} with render_mode="rgb_array".')


def _meanings(game: Any, role: Any) -> list[str] | None:
    describe = getattr(game.unwrapped, "get_action_meanings", None)
    if describe is None:
        return None
    return describe() if role is None else describe(role)


def _button_names(pads: list[Gamepad], given: Sequence[str] | None) -> list[str]:
    """Both pads carry the same names, so one that differs by player has two: "FIRST/SECOND"."""
    count = max(len(pad.buttons) for pad in pads)
    if count == 0:
        raise UsageError("This env has no action but the no-op, so there is no button to press.")
    if given is not None:
        if isinstance(given, str) or len(given) != count or len(set(given)) != count:
            own = ", ".join(_button_names(pads, None))
            raise UsageError(f"buttons must be {count} different names, one for each of: {own}.")
        return list(given)
    places = itertools.zip_longest(*([button.name for button in pad.buttons] for pad in pads))
    return ["/".join(dict.fromkeys(filter(None, names))) for names in places]
