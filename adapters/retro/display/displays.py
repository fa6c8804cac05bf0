"""Windows on a vector env's first console, for scripts that run their own loop."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnvWrapper

from ..pipeline.vec_env import RetroVecEnv
from ..registry import Layout, extensions_of
from .layouts import PlayerPanel, Scene, draw_single, draw_versus
from .screen import Screen


class _Display(VecEnvWrapper):
    def __init__(
        self, env: RetroVecEnv, names: list[str | None], layout: Layout, fps: float
    ) -> None:
        super().__init__(env)
        self._env = env
        self._layout = layout
        title = env.pipeline.game.name
        panels = [PlayerPanel(name or "policy") for name in names]
        self.scene = Scene(title, env.buttons, panels)
        try:
            self._screen = Screen(title, fps, env.keys)
        except BaseException:
            env.close()
            raise

    def picture(self) -> np.ndarray:
        """What the window shows, as an RGB array."""
        for panel, given in zip(self.scene.players, self._probabilities(), strict=True):
            chances = np.ravel([] if given is None else given)
            fits = chances.size >= self._env.num_buttons
            panel.probabilities = chances.tolist() if fits else None
        return self._layout(self.scene)

    def _probabilities(self) -> list[Any]:
        return [None]

    def reset(self) -> Any:
        observations = self.venv.reset()
        for panel in self.scene.players:
            panel.start_episode()
        self._show()
        return observations

    def step_async(self, actions: Any) -> None:
        self.venv.step_async(actions)
        self._pressed = np.reshape(actions[0], (self._env.players, -1))

    def step_wait(self) -> Any:
        outcome = _, rewards, dones, infos = self.venv.step_wait()
        self.scene.info = infos[0]
        each = infos[0].get("player_rewards", rewards)
        for panel, pressed, reward in zip(self.scene.players, self._pressed, each, strict=False):
            panel.add_step(pressed, reward)
            if dones[0]:
                panel.start_episode()
        self._show()
        return outcome

    def _show(self) -> None:
        self.scene.screen = self.venv.env_method("screen", indices=0)[0]
        self._screen.show(self.picture())

    def close(self) -> None:
        self._screen.close()
        self.venv.close()


class TrainingDisplay(_Display):
    """Shows training at its own pace. Closing the window leaves the training running."""

    def __init__(self, env: RetroVecEnv, name: str | None) -> None:
        super().__init__(
            env, [name], extensions_of(env.pipeline.game.name).display or draw_single, 0
        )

    def _show(self) -> None:
        if not self._screen.closed_by_user:
            super()._show()
            if self._screen.closed_by_user:
                self._screen.close()


class _PlayDisplay(_Display):
    """Runs at the game's speed. Closing the window ends the program, as a play loop never does."""

    def __init__(self, env: RetroVecEnv, names: list[str | None], layout: Layout) -> None:
        super().__init__(env, names, layout, env.steps_per_second)
        self._on_keyboard = np.zeros(env.num_buttons, np.int8)
        self.scene.keys = env.keys

    @property
    def player_actions(self) -> list[int]:
        """The keyboard's buttons, as one pad."""
        return self._on_keyboard.tolist()

    def step_async(self, actions: Any) -> None:
        """Takes the pads joined or one by one. If the last is left out, it is the keyboard."""
        pads, size = self._env.players, self._env.num_buttons
        given = np.zeros(0, np.int8) if actions is None else _joined(actions)
        if given.size == (pads - 1) * size:
            given = np.concatenate([given, self._on_keyboard])
        super().step_async(given[None])

    def step(self, actions: Any = None) -> Any:
        return super().step(actions)

    def _show(self) -> None:
        super()._show()
        self._on_keyboard = self._screen.take_buttons()
        if self._screen.closed_by_user:
            self.close()
            raise SystemExit(0)


class SinglePlayerDisplay(_PlayDisplay):
    """Set `action_probabilities` to show a policy's chance of pressing each button."""

    def __init__(self, env: RetroVecEnv, name: str | None) -> None:
        super().__init__(env, [name], extensions_of(env.pipeline.game.name).display or draw_single)
        self.action_probabilities: Any = None

    def _probabilities(self) -> list[Any]:
        return [self.action_probabilities]


class VersusDisplay(_PlayDisplay):
    """Set `p1_action_probabilities` and `p2_action_probabilities` before each step."""

    def __init__(self, env: RetroVecEnv, first: str | None, second: str | None) -> None:
        layout = extensions_of(env.pipeline.game.name).pvp_display or draw_versus
        super().__init__(env, [first, second], layout)
        self.p1_action_probabilities: Any = None
        self.p2_action_probabilities: Any = None

    def _probabilities(self) -> list[Any]:
        return [self.p1_action_probabilities, self.p2_action_probabilities]


def _joined(actions: Any) -> np.ndarray:
    parts = actions if isinstance(actions, (list, tuple)) and actions else [actions]
    return np.concatenate([np.ravel(part) for part in parts])
