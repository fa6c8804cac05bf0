"""Plays a game in a display, on the screen or into a file."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.arguments import real_number, whole_number
from gymport.common.errors import UsageError
from gymport.common.recording import record

from ...hook.loans import holds_loans
from ..console import MAX_PLAYERS, Console
from ..discretizer import Combo
from ..games import Game, GameName
from ..registry import Layout, extensions_of
from .controllers import Controller, FindPolicy, Keyboard, make_controller
from .layouts import PlayerPanel, Scene, draw_single, draw_versus
from .screen import Screen

GIF_FPS = 15
GIF_PICTURES = 450

Show = Callable[[Scene], bool]  # It returns whether to play on.


@holds_loans
def play(
    game: GameName,
    policies: Sequence[Any] = (),
    *,
    out: str | os.PathLike[str] | None = None,
    episodes: int = 1,
    max_steps: int | None = None,
    seed: int | None = None,
    state: Any = None,
    fps: float | None = None,
    frame_skip: int | None = None,
    combos: Sequence[Combo] | None = None,
    settings: Mapping[str, Any] | None = None,
    find_policy: FindPolicy | None = None,
) -> list[list[float]]:
    """Play in a window, or record to `out`. Return each player's return in each episode.

    A policy is "keyboard", "random", an SB3 model or its .zip file, or a function; two policies
    get the player-versus-player display. `find_policy(name, env, role)` resolves any other name.
    `max_steps` limits the frames in all, and a GIF ends after 30 seconds without it.

    A model from the pipeline plays with the frame skip and the combos that it was trained with.
    For any other, give them as `frame_skip` and `combos`.
    """
    policies = list(policies) if isinstance(policies, (list, tuple)) else [policies]
    policies = policies or ["keyboard" if out is None else "random"]
    _check_policies(policies, out)
    whole_number("episodes", episodes, 1, 10**9)
    settings = dict(settings or {})
    state = settings.pop("state", state)
    limit = settings.pop("max_episode_steps", None)
    found = Game.find(game, state, len(policies), settings)
    found = found.replace(multi_rewards=True, max_episode_steps=limit)
    with contextlib.closing(found.open()) as console:
        controllers = [
            make_controller(policy, console, seat, find_policy, frame_skip, combos)
            for seat, policy in enumerate(policies)
        ]
        fps = real_number("fps", console.metadata["render_fps"] if fps is None else fps, 0.01, 1e6)
        if max_steps is not None:
            whole_number("max_steps", max_steps, 1, 10**12)
        elif out is not None and Path(out).suffix.lower() == ".gif":
            max_steps = GIF_PICTURES * _gif_stride(fps)
        own = extensions_of(found.name)
        layout = (own.display or draw_single, own.pvp_display or draw_versus)[console.players - 1]
        with (
            _window(console, controllers, layout, fps) if out is None else _file(out, layout, fps)
        ) as show:
            return _play_episodes(console, controllers, show, episodes, max_steps, seed)


def _check_policies(policies: list[Any], out: object) -> None:
    keyboards = sum(isinstance(policy, str) and policy == "keyboard" for policy in policies)
    if len(policies) > MAX_PLAYERS:
        raise UsageError(f"A console has {MAX_PLAYERS} pads, so give at most that many policies.")
    if keyboards > 1:
        raise UsageError("Only one player can have the keyboard. Give the other a policy.")
    if keyboards and out is not None:
        raise UsageError("A recording has no window to type in. Give a policy, or record nothing.")


def _gif_stride(fps: float) -> int:
    return max(1, round(fps / GIF_FPS))


@contextlib.contextmanager
def _window(
    console: Console, controllers: list[Controller], layout: Layout, fps: float
) -> Iterator[Show]:
    with contextlib.closing(Screen(console.gamename, fps, console.keys)) as screen:
        for controller in controllers:
            if isinstance(controller, Keyboard):
                controller.screen = screen

        def show(scene: Scene) -> bool:
            screen.show(layout(scene))
            return not screen.closed_by_user

        yield show


@contextlib.contextmanager
def _file(out: str | os.PathLike[str], layout: Layout, fps: float) -> Iterator[Show]:
    """A GIF cannot show 60 frames a second, and a PNG keeps one, so they draw only what stays."""
    suffix = Path(out).suffix.lower()
    stride = _gif_stride(fps) if suffix == ".gif" else 1
    count = itertools.count()
    undrawn: list[Scene] = []
    with record(out, fps / stride) as add:

        def show(scene: Scene) -> bool:
            undrawn[:] = [scene]
            if suffix != ".png" and next(count) % stride == 0:
                add(layout(undrawn.pop()))
            return True

        yield show
        if undrawn:
            add(layout(undrawn.pop()))


def _play_episodes(
    console: Console,
    controllers: list[Controller],
    show: Show,
    episodes: int,
    max_steps: int | None,
    seed: int | None,
) -> list[list[float]]:
    panels = [PlayerPanel(controller.name) for controller in controllers]
    typed = any(isinstance(controller, Keyboard) for controller in controllers)
    scene = Scene(console.gamename, console.buttons, panels, console.keys if typed else ())
    frames = itertools.count(1)
    returns = []
    for episode in range(episodes):
        playing = True
        for frame in _frames(console, controllers, scene, None if seed is None else seed + episode):
            playing = show(scene) and (frame == 0 or next(frames) != max_steps)
            if not playing:
                break
        returns.append([panel.returns[-1] for panel in panels])
        if not playing:
            break
    return returns


def _frames(
    console: Console, controllers: list[Controller], scene: Scene, seed: int | None
) -> Iterator[int]:
    """Play one episode into `scene`, yielding the number of frames played after each."""
    scene.screen, scene.info = console.reset(seed=seed)
    for controller, panel in zip(controllers, scene.players, strict=True):
        controller.start_episode(seed)
        panel.start_episode()
    yield 0
    pads = np.zeros((console.players, console.num_buttons), np.int8)
    for frame in itertools.count():
        for seat, controller in enumerate(controllers):
            if frame % controller.frame_skip == 0:
                pads[seat], chances = controller.choose()
                scene.players[seat].probabilities = None if chances is None else chances.tolist()
        _, reward, terminated, truncated, scene.info = console.step(pads.ravel())
        scene.screen = console.screen()
        for panel, pad, own in zip(scene.players, pads, np.atleast_1d(reward), strict=True):
            panel.add_step(pad.tolist(), own)
        yield frame + 1
        if terminated or truncated:
            return
