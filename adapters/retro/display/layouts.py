"""What the displays show, and how they draw it. None of this needs a screen."""

import collections
import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from gymport.envs.drawing import BLUE, GREEN, INK, MUTED, PANEL, YELLOW, Color, Frame, font

WIDTH, HEIGHT = 1040, 600
CHART_STEPS = 600
MAX_ROWS = 16
SEAT_COLORS = (BLUE, YELLOW)

Box = tuple[int, int, int, int]


@dataclasses.dataclass
class PlayerPanel:
    """One player: the buttons held, the policy's chance of pressing each, and the return."""

    name: str
    pressed: Sequence[Any] = ()
    probabilities: Sequence[float] | None = None
    returns: collections.deque[float] = dataclasses.field(
        default_factory=lambda: collections.deque([0.0], CHART_STEPS)
    )

    def start_episode(self) -> None:
        self.pressed = ()
        self.returns.clear()
        self.returns.append(0.0)

    def add_step(self, pressed: Sequence[Any], reward: float) -> None:
        self.pressed = pressed
        self.returns.append(self.returns[-1] + float(reward))


@dataclasses.dataclass
class Scene:
    """All that a display gets. `keys` is empty unless somebody plays on the keyboard."""

    title: str
    buttons: Sequence[str | None]
    players: list[PlayerPanel]
    keys: Sequence[str | None] = ()
    screen: np.ndarray = dataclasses.field(default_factory=lambda: np.zeros((1, 1, 3), np.uint8))
    info: dict[str, Any] = dataclasses.field(default_factory=dict)


def draw_single(scene: Scene) -> np.ndarray:
    """The game, beside the first player's buttons and reward chart."""
    frame = Frame(WIDTH, HEIGHT)
    frame.text(16, 22, _fitted(scene.title, 18, 680), 18)
    _draw_game(frame, scene.screen, (16, 44, 716, 584))
    _draw_pad(frame, scene, 0, (736, 10, 1024, 410), scene.keys)
    _draw_chart(frame, scene.players[:1], (736, 420, 1024, 584))
    return frame.pixels()


def draw_versus(scene: Scene) -> np.ndarray:
    """The game and both returns, between the two players' button probabilities."""
    frame = Frame(WIDTH, HEIGHT)
    frame.text(WIDTH / 2, 22, _fitted(scene.title, 18, 540), 18, anchor="mm")
    _draw_game(frame, scene.screen, (240, 44, 800, 448))
    for seat, left in enumerate((16, 816)):
        keys = scene.keys if scene.players[seat].name == "keyboard" else ()
        _draw_pad(frame, scene, seat, (left, 10, left + 208, 584), keys)
    _draw_chart(frame, scene.players, (240, 456, 800, 584))
    return frame.pixels()


def _fitted(text: str, size: int, width: float) -> str:
    text = " ".join(text.split())[-200:]
    if font(size).getlength(text) <= width:
        return text
    while text and font(size).getlength(f"...{text}") > width:
        text = text[1:]  # The end of a path or of a button's name says the most.
    return f"...{text}"


def _draw_game(frame: Frame, screen: np.ndarray, box: Box) -> None:
    left, top, right, bottom = box
    frame.draw.rectangle(box, "black", PANEL)
    height, width = screen.shape[:2]
    scale = min((right - left - 2) / width, (bottom - top - 2) / height)
    size = max(1, int(width * scale)), max(1, int(height * scale))
    # Console pixels stay sharp, and the text of a larger picture stays readable.
    method = Image.Resampling.NEAREST if scale > 1.7 else Image.Resampling.BILINEAR
    corner = (left + right + 1 - size[0]) // 2, (top + bottom + 1 - size[1]) // 2
    frame.image.paste(Image.fromarray(screen).resize(size, method), corner)


def _draw_pad(frame: Frame, scene: Scene, seat: int, box: Box, keys: Sequence[Any]) -> None:
    """A row for each button: lit while it is held, with a bar for its probability."""
    left, top, right, bottom = box
    player, color = scene.players[seat], SEAT_COLORS[seat]
    frame.text(left, top + 12, f"P{seat + 1}", 18, color)
    frame.text(left + 32, top + 12, _fitted(player.name, 16, right - left - 32), 16)
    held = set(np.flatnonzero(player.pressed).tolist())
    chances = player.probabilities
    rows = [index for index, name in enumerate(scene.buttons) if name is not None]
    if len(rows) > MAX_ROWS:
        frame.text(right, bottom - 6, f"{MAX_ROWS} of {len(rows)} buttons", 12, MUTED, "rm")
        rows.sort(key=lambda index: (index not in held, 0 if chances is None else -chances[index]))
        rows, bottom = sorted(rows[:MAX_ROWS]), bottom - 14
    pitch = min(34, (bottom - top - 34) / len(rows))
    bar_left = left + 108
    for row, index in enumerate(rows):
        upper = top + 34 + row * pitch
        lower, middle = upper + pitch - 5, upper + (pitch - 5) / 2
        lit = index in held
        frame.draw.rounded_rectangle((left, upper, left + 100, lower), 5, GREEN if lit else PANEL)
        names = str(scene.buttons[index]).split("/")
        label = _fitted(names[min(seat, len(names) - 1)], 13, 96)
        frame.text(left + 50, middle, label, 13, PANEL if lit else INK, "mm")
        if chances is not None:
            full = right - 42 - bar_left
            share = float(np.clip(np.nan_to_num(chances[index]), 0, 1))
            frame.draw.rectangle((bar_left, middle - 5, bar_left + full, middle + 5), PANEL)
            if share > 0:
                end = bar_left + full * share
                frame.draw.rectangle((bar_left, middle - 5, end, middle + 5), color)
            frame.text(right, middle, f"{share:.0%}", 13, anchor="rm")
        elif keys and keys[index]:
            frame.text(bar_left, middle, f"key {keys[index]}", 13, MUTED)


def _draw_chart(frame: Frame, players: Sequence[PlayerPanel], box: Box) -> None:
    left, top, right, bottom = box
    frame.text(left, top + 10, "Reward so far", 14, MUTED)
    for seat, player in enumerate(players):
        x = right - 100 * (len(players) - 1 - seat)
        frame.text(x, top + 10, f"{player.returns[-1]:,.6g}", 16, SEAT_COLORS[seat], "rm")
    top += 24
    frame.draw.rectangle((left, top, right, bottom), PANEL)
    low = min(min(player.returns) for player in players)
    high = max(max(player.returns) for player in players)
    high = high if high > low else low + 1
    frame.text(left + 4, top + 10, f"{high:,.4g}", 12, MUTED)
    frame.text(left + 4, bottom - 10, f"{low:,.4g}", 12, MUTED)
    for player, color in zip(players, SEAT_COLORS, strict=False):
        _draw_curve(
            frame, player.returns, low, high, (left + 48, top + 10, right - 8, bottom - 10), color
        )


def _draw_curve(
    frame: Frame, values: Sequence[float], low: float, high: float, box: Box, color: Color
) -> None:
    left, top, right, bottom = box
    x = np.linspace(left, right, max(len(values), 20))[: len(values)]
    y = np.interp(np.array(values), (low, high), (bottom, top))
    frame.draw.line(np.column_stack([x, y]).ravel().tolist(), color, 2)
