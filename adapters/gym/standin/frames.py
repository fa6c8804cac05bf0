"""The render modes of gym 0.25 and 0.26 that draw at every step."""

from collections.abc import Callable
from typing import Any

from gymport.envs.window import Window

from .core import Wrapper


class _Drawing(Wrapper):
    def reset(self, **kwargs: Any) -> Any:
        result = self.env.reset(**kwargs)
        self._draw()
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self._draw()
        return result

    def _draw(self) -> None:
        raise NotImplementedError


class RenderCollection(_Drawing):
    """render() gives a list of the frames since it was last called."""

    def __init__(self, env: Any, pop_frames: bool = True, reset_clean: bool = True) -> None:
        super().__init__(env)
        self.pop_frames, self.reset_clean = pop_frames, reset_clean
        self.render_mode = f"{env.render_mode}_list"
        self.frame_list: list[Any] = []

    def reset(self, **kwargs: Any) -> Any:
        if self.reset_clean:
            self.frame_list = []
        return super().reset(**kwargs)

    def _draw(self) -> None:
        self.frame_list.append(self.env.render())

    def render(self, *args: Any, **kwargs: Any) -> Any:
        frames = self.frame_list
        if self.pop_frames:
            self.frame_list = []
        return frames


class HumanRendering(_Drawing):
    """Shows the pictures of an env that has no window of its own."""

    def __init__(self, env: Any) -> None:
        if env.render_mode not in ("rgb_array", "rgb_array_list"):
            raise AssertionError(f'HumanRendering needs render_mode="rgb_array" on {env}.')
        super().__init__(env)
        self.render_mode = "human"
        self._window = Window(type(env.unwrapped).__name__, env.metadata.get("render_fps") or 30)

    def _draw(self) -> None:
        drawn = self.env.render()
        self._window.show_if_possible(lambda: drawn[-1] if isinstance(drawn, list) else drawn)

    def render(self, *args: Any, **kwargs: Any) -> None:
        return None

    def close(self) -> None:
        self._window.close()
        self.env.close()


class Renderer:
    """Envs written for gym 0.25 leave it to this when to draw, and what render() returns."""

    def __init__(
        self,
        mode: str | None,
        render: Callable[[str], Any],
        no_returns_render: Any = None,
        single_render: Any = None,
    ) -> None:
        self.mode, self.render = mode, render
        self.no_returns_render = {"human"} if no_returns_render is None else no_returns_render
        singles = {f"single_{kind}" for kind in ("rgb_array", "depth_array", "state_pixels")}
        self.single_render = singles if single_render is None else single_render
        self.reset()

    def reset(self) -> None:
        self.render_list: list[Any] = []

    def render_step(self) -> None:
        if self.mode is None or self.mode in self.single_render:
            return
        frame = self.render(self.mode)
        if self.mode not in self.no_returns_render:
            self.render_list.append(frame)

    def get_renders(self) -> Any:
        if self.mode is None or self.mode in self.no_returns_render:
            return None
        if self.mode in self.single_render:
            return self.render(self.mode)
        frames = self.render_list
        self.reset()
        return frames
