"""Shows policies at play: in a window, as text, or in a file."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from gymport.adapters.hook.loans import holds_loans
from gymport.adapters.targets import make_target
from gymport.common.errors import MissingDependency, UsageError
from gymport.common.recording import record
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.window import Window, open_display

from .duel import play_episode
from .evaluation import evaluate
from .lookup import find_policy, is_platoon
from .mixtures import as_policy

DEFAULT_FPS = 30


class WindowClosed(Exception):
    """The user has seen enough."""


def has_screen() -> bool:
    try:
        open_display().display.quit()
    except (UsageError, MissingDependency):
        return False
    return True


class Stage:
    """Where an env's renderings go: to the file `out`, as text to `echo`, or else to a window."""

    def __init__(
        self,
        out: str | os.PathLike[str] | None = None,
        echo: Callable[[str], Any] | None = None,
        fps: float | None = None,
    ) -> None:
        self.out, self.echo, self.fps = out, echo, fps
        self.render_mode = "ansi" if echo else "rgb_array"

    @contextlib.contextmanager
    def showing(self, env: Any, title: str) -> Iterator[Callable[[], None]]:
        """Yield a function that shows the env as it is now."""
        if self.render_mode not in env.metadata.get("render_modes", ()):
            raise UsageError(
                f"{title} has no {self.render_mode} render mode. "
                + ("Record it with --out, or use a screen." if self.echo else "Try --text.")
            )
        fps = self.fps or env.metadata.get("render_fps") or DEFAULT_FPS
        if echo := self.echo:
            yield lambda: echo(env.render())
        elif self.out is None:
            with contextlib.closing(Window(title, fps)) as window:
                yield lambda: _show_in(window, env)
        elif Path(self.out).suffix.lower() in (".pdf", ".svg") and is_platoon(env):
            from .duels.timeline_figure import save_timeline

            yield lambda: None
            save_timeline(env, self.out)
        elif Path(self.out).suffix.lower() == ".png":
            with record(self.out, fps) as add:
                yield lambda: None
                add(getattr(getattr(env, "unwrapped", env), "timeline", env.render)())
        else:
            with record(self.out, fps) as add:
                yield lambda: add(env.render())


def _show_in(window: Window, env: Any) -> None:
    window.show(env.render())
    if window.closed_by_user():
        raise WindowClosed


class _Shown(gymnasium.Wrapper):
    def __init__(self, env: gymnasium.Env, show: Callable[[], None]) -> None:
        super().__init__(env)
        self._show = show

    def reset(self, **arguments: Any) -> Any:
        result = self.env.reset(**arguments)
        self._show()
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self._show()
        return result


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        value = np.array2string(value.ravel(), precision=3, suppress_small=True, threshold=12)
    return " ".join(str(value).split())


class _Narrated(gymnasium.Wrapper):
    """A line for each step, for an env that has no text of its own."""

    def __init__(self, env: gymnasium.Env, echo: Callable[[str], Any]) -> None:
        super().__init__(env)
        self._echo, self._steps = echo, 0

    def reset(self, **arguments: Any) -> Any:
        result, self._steps = self.env.reset(**arguments), 0
        self._echo(f"start: observation {_brief(result[0])}")
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self._steps += 1
        self._echo(
            f"step {self._steps}: action {_brief(action)}, "
            f"reward {np.asarray(result[1]).item():.5g}, observation {_brief(result[0])}"
        )
        return result


def _made_for(stage: Stage, make: Callable[..., gymnasium.Env]) -> gymnasium.Env:
    """Only a made env can say whether it draws itself as text."""
    if stage.echo:
        env = make()
        if stage.render_mode not in env.metadata.get("render_modes", ()):
            return env
        env.close()
    return make(stage.render_mode)


@holds_loans
def play_env(
    target: str,
    policy: str,
    stage: Stage,
    settings: Mapping[str, Any] | None = None,
    episodes: int = 1,
    seed: int = 0,
    max_steps: int | None = None,
    role: str | None = None,
    opponent: str | None = None,
) -> list[float]:
    """Show the episodes that `gymport eval` plays for this seed, and return their returns."""
    make = functools.partial(make_target, target, settings, role=role, opponent=opponent)
    with contextlib.ExitStack() as stack:
        env: Any = stack.enter_context(contextlib.closing(_made_for(stage, make)))
        player = find_policy(policy, env, env.agent if hasattr(type(env), "opponents") else None)
        if stage.echo and env.render_mode != stage.render_mode:
            env = _Narrated(env, stage.echo)
        else:
            env = _Shown(env, stack.enter_context(stage.showing(env, target)))
        return evaluate(env, player, episodes, seed, max_steps=max_steps).returns


@holds_loans
def play_duel(
    id: str,
    defender: Any,
    attacker: Any,
    stage: Stage,
    settings: Mapping[str, Any] | None = None,
    episodes: int = 1,
    seed: int = 0,
) -> list[float]:
    """Show the episodes that `gymport duel` plays, and return the defender's returns."""
    game = PlatoonGame(id, settings, stage.render_mode)
    players = [
        as_policy(given, functools.partial(find_policy, env=game, role=role))
        for role, given in (("defender", defender), ("attacker", attacker))
    ]
    with contextlib.closing(game), stage.showing(game, id) as show:
        play = functools.partial(play_episode, game, players[0], players[1])
        return [play(seed + one, lambda *_: show()).defender_return for one in range(episodes)]
