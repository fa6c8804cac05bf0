"""A further emulator, in a worker process, because a process can hold only one."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..console import Console, Outcome
from ..workers import Worker, close_workers

if TYPE_CHECKING:
    from ..games import Game

_COPIED = (
    "action_space",
    "button_combos",
    "buttons",
    "gamename",
    "keys",
    "num_buttons",
    "observation_space",
    "players",
    "system",
    "use_restricted_actions",
)
# These change, or scripts set them to choose a start or to record, so only the worker holds them.
_SHARED = ("initial_state", "movie_id", "movie_path", "ram", "statename")
_METHODS = (
    "action_to_array",
    "auto_record",
    "get_action_meaning",
    "get_ram",
    "load_state",
    "record_movie",
    "set_value",
    "stop_record",
)


class _Host:
    def __init__(self, open_console: Callable[[], Console]) -> None:
        self.console = open_console()

    def attributes(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: getattr(self.console, name) for name in names}

    def call(self, method: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        return getattr(self.console, method)(*arguments, **keywords)

    def restart(self, seed: int | None, options: dict[str, Any] | None) -> dict[str, Any]:
        return self.console.reset(seed=seed, options=options)[1]

    def advance(self, action: Any) -> Outcome:
        _, reward, terminated, truncated, info = self.console.step(action, want_render=False)
        return reward if isinstance(reward, list) else [reward], terminated, truncated, info

    def close(self) -> None:
        self.console.close()


class RemoteConsole(Console):
    """Plays like the emulator that it stands for, but has no `em` or `data` of its own."""

    def __init__(self, game: "Game") -> None:
        self._game = game
        hosted = game.replace(max_episode_steps=None, multi_rewards=True, render_mode="rgb_array")
        name = f"The worker for {game.name}"
        self._worker = Worker(name, functools.partial(_Host, hosted.open))
        try:
            self._worker.result()
            vars(self).update(self._worker.call("attributes", (*_COPIED, "metadata")))
            fps = self.metadata["render_fps"]
            self._switch_on(fps, game.max_episode_steps, game.multi_rewards, game.render_mode)
        except BaseException:
            close_workers([self._worker])
            raise

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS:
            return functools.partial(self._call, name)
        if name in _SHARED:
            return self._worker.call("attributes", [name])[name]
        hint = ""
        if name in ("em", "data"):
            hint = (
                " It runs in a worker process, because another emulator was open in this one."
                " Close that first, or use get_state(), set_state() and variables()."
            )
        raise AttributeError(f"This console has no attribute {name!r}.{hint}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _SHARED:
            self._call("__setattr__", name, value)
        else:
            super().__setattr__(name, value)

    def _call(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        return self._worker.call("call", method, arguments, keywords)

    def variables(self) -> dict[str, Any]:
        return self._call("variables")

    def vector(self) -> np.ndarray:
        return self._call("vector")

    def drops_buttons(self, pressed: Sequence[int]) -> bool:
        return self._call("drops_buttons", pressed)

    def get_screen(self, *arguments: Any, **keywords: Any) -> np.ndarray:
        return self._call("get_screen", *arguments, **keywords)

    def close(self) -> None:
        close_workers([self._worker])
        super().close()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._game.reduce(self)

    def _restart(self, seed: int | None, options: dict[str, Any] | None) -> dict[str, Any]:
        return self._worker.call("restart", seed, options)

    def _advance(self, decoded: Any) -> Outcome:
        return self._worker.call("advance", decoded)

    def _draw(self) -> np.ndarray:
        return self._call("screen")

    def _observe(self) -> np.ndarray:
        shows_ram = len(self.observation_space.shape or ()) == 1
        return self.get_ram() if shows_ram else self.screen()

    def _save(self) -> bytes:
        return self._call("_save")

    def _restore(self, payload: bytes) -> None:
        self._call("_restore", payload)
