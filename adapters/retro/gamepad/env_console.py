"""Any renderable Gymnasium env, or two-player PettingZoo game, with the face of a console."""

import copy
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.common.arguments import one_of
from gymport.common.errors import UsageError

from ...convert import detect_api, to_gymnasium
from ...hook.loans import Hold
from ..console import MAX_PLAYERS, Outcome
from ..discretizer import Combo
from . import layouts, pictures
from .buttons import Gamepad
from .emulator_names import LikeAnEmulator
from .snapshots import freeze, thaw, tidies_up_when_dropped
from .variables import ExtraInfo

DEFAULT_FPS = 30
AUTO = "auto"


def to_retro(
    env: Any,
    *,
    buttons: Sequence[str] | None = None,
    noop: Any = None,
    max_episode_steps: int | None = None,
    multi_rewards: bool = False,
    render_mode: str = "rgb_array",
    console: str | None = None,
    mapping: Mapping[str, Combo] | None = None,
    screen_size: tuple[int, int] | str | None = None,
    info: Mapping[str, Any] | None = None,
    use_restricted_actions: Any = "FILTERED",
    obs_type: Any = "IMAGE",
) -> "EnvConsole":
    """Put an env of any API, or a PettingZoo parallel game, on a screen and a gamepad.

    `buttons` renames the buttons, and `noop` is the action while none is held. With two players,
    `multi_rewards` gives a list with the reward of each, in place of the first player's.

    `console`, such as "Genesis", gives it that console's pad, and `mapping` puts actions on its
    buttons by name. `screen_size` is (width, height) or "console". `info` adds keys: constants,
    functions of the variables, or expressions in them. The last two arguments are stable-retro's.
    """
    if not hasattr(env, "possible_agents") and detect_api(env) != "gymnasium":
        try:
            env = to_gymnasium(env, "rgb_array")
        except UsageError:
            if not pictures.is_picture(env.observation_space):
                raise
            env = to_gymnasium(env)
    made = EnvConsole(env, noop, ExtraInfo(info))
    made._lay_out(_button_names(made.pads, buttons), console, mapping or {})
    made._restrict(getattr(use_restricted_actions, "name", use_restricted_actions))
    fps = env.metadata.get("render_fps") or DEFAULT_FPS
    made._switch_on(fps, max_episode_steps, multi_rewards, render_mode)
    made._measure_screen(screen_size, getattr(obs_type, "name", obs_type))
    return made


class EnvConsole(LikeAnEmulator):
    """One frame is one step of the env inside, which is `game`. `to_retro` makes one."""

    #: For an env that was named, what its code needs until the console is closed.
    imports: Hold | None = None

    def __init__(self, game: Any, noop: Any, extra_info: ExtraInfo) -> None:
        self.game = game
        self.roles: list[Any] = _roles(game)
        self.players = len(self.roles)
        spec = getattr(game, "spec", None)
        self.gamename = getattr(spec, "id", None) or game.metadata.get("name") or _class_name(game)
        self.pads = [
            Gamepad(self._space("action_space", role), _meanings(game, role), noop)
            for role in self.roles
        ]
        self._extra_info = extra_info

    def _lay_out(self, names: list[str], console: str | None, mapping: Mapping[str, Combo]) -> None:
        if mapping and console is None:
            raise UsageError('A mapping needs a console to map to, such as console="Genesis".')
        layout = None
        if console is not None:
            system = layouts.console_named("Genesis" if console == AUTO else console)
            pads = [pad.renamed(names) for pad in self.pads] if self.players == 1 else self.pads
            layout = layouts.console_layout(pads, system, mapping, console == AUTO and not mapping)
        self.layout = layout or layouts.own_layout(self.pads, names)
        self.system, self.button_combos = self.layout.console, self.layout.groups
        self.buttons, self.keys = self.layout.buttons, self.layout.keys
        self.num_buttons = len(self.buttons)

    def _restrict(self, kind: str) -> None:
        kinds = "FILTERED", "ALL", "DISCRETE", "MULTI_DISCRETE"
        self._kind = one_of("use_restricted_actions", kind, kinds)
        choices = [len(group) for group in self.button_combos] * self.players
        if kind == "DISCRETE" and math.prod(choices) >= 2**63:
            raise UsageError(f"{self.gamename} has too many buttons for Actions.DISCRETE.")
        if kind == "DISCRETE":
            self.action_space = spaces.Discrete(math.prod(choices))
        elif kind == "MULTI_DISCRETE":
            self.action_space = spaces.MultiDiscrete(choices)
        else:
            self.action_space = spaces.MultiBinary(self.num_buttons * self.players)

    def _measure_screen(self, size: Any, obs_type: str) -> None:
        """Draw a first frame, on a copy if there can be one, since a reset may use up data."""
        self._shows_ram = one_of("obs_type", obs_type, ("IMAGE", "RAM")) == "RAM"
        self._size = pictures.screen_size(size, self.system)
        self._draws = pictures.can_draw(self.game)
        has_pixels = pictures.is_picture(self._space("observation_space", self.roles[0]))
        if not (self._draws or has_pixels):
            raise UsageError(
                f'A console needs pictures: make {self.gamename} with render_mode="rgb_array", '
                "or let its observations be RGB bytes."
            )
        untouched = self.game
        try:
            self.game = untouched if tidies_up_when_dropped(untouched) else thaw(freeze(untouched))
        except Exception:  # Some envs fail only as they are unpickled.
            self.game = untouched
        self._restart(None, None)
        try:
            self._draws = self._draws and pictures.is_picture(self.game.render())
        except NotImplementedError:
            self._draws = False
        if not (self._draws or has_pixels):
            raise UsageError(f"{self.gamename} must render a uint8 array of shape (H, W, 3).")
        self._screen = self._draw()
        self.observation_space = spaces.Box(0, 255, self._observe().shape, np.uint8)
        self.game = untouched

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

    def get_ram(self) -> np.ndarray:
        """The bytes of the env's own observation, which are float32 unless it is made of bytes."""
        own = self.observations[0]
        is_bytes = self.players == 1 and getattr(own, "dtype", None) == np.uint8
        return own.flatten() if is_bytes else self.vector().view(np.uint8)

    def drops_buttons(self, pressed: Sequence[int]) -> bool:
        held = sum(1 << index for index in pressed)
        if self.system is not None:
            return self._kind == "FILTERED" and self.layout.filtered(held) != held
        return all(len(pad.effective(pressed)) < len(pressed) for pad in self.pads)

    def step(self, action: Any, want_render: bool = True) -> Any:
        outcome = super().step(action, want_render)
        self._film_frame()
        return outcome

    def close(self) -> None:
        self.stop_record()
        self.game.close()
        super().close()
        if self.imports is not None:
            self.imports.release()

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: x for name, x in vars(self).items() if name not in ("_movie", "_film")}
        return {**kept, "game": freeze(self.game)}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, game=thaw(attributes["game"]))
        if "layout" not in attributes:  # Up to 0.3.0, a console had only the env's own pad.
            self._lay_out(self.buttons, None, {})
            self._restrict("FILTERED")
            self._extra_info, self._size = ExtraInfo(None), None
            self._draws, self._shows_ram = True, False

    def _info(self) -> dict[str, Any]:
        info = self._own_info()
        if not self._extra_info.keys:
            return info
        seen = {"observation": self.observations[0], "reward": self.rewards[0]}
        inner = self.game.unwrapped
        env = getattr(getattr(inner, "gym_env", inner), "unwrapped", inner)
        return info | self._extra_info.values({**seen, "env": env, **info})

    def _own_info(self) -> dict[str, Any]:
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

    def _held(self, action: Any) -> list[int]:
        groups = self.button_combos * self.players
        if self._kind == "DISCRETE":
            action = np.unravel_index(action, [*map(len, groups)], order="F")
        if self._kind.endswith("DISCRETE"):
            sets = [group[choice] for group, choice in zip(groups, action, strict=True)]
        else:
            sets = [held << place % self.num_buttons for place, held in enumerate(action)]
        size = len(sets) // self.players
        held = [sum(sets[start : start + size]) for start in range(0, len(sets), size)]
        return [*map(self.layout.filtered, held)] if self._kind == "FILTERED" else held

    def _decode(self, action: Any) -> list[Any]:
        return [
            pad.action_for(self.layout.own_buttons(player, held))
            for player, (pad, held) in enumerate(zip(self.pads, self._held(action), strict=True))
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
        picture = self.game.render() if self._draws else self.observations[0]
        return pictures.as_screen(np.asarray(picture), self._size)

    def _observe(self) -> np.ndarray:
        return self.get_ram() if self._shows_ram else self.screen()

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


def _meanings(game: Any, role: Any) -> Any:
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
