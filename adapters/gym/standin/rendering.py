"""`gym.envs.classic_control.rendering`, drawn with Pillow, so that it needs no OpenGL or screen."""

import math
from typing import Any

import numpy as np
from PIL import Image as PillowImage
from PIL import ImageDraw

from gymport.envs.window import Window

__all__ = [
    "Compound",
    "FilledPolygon",
    "Geom",
    "Image",
    "Line",
    "Point",
    "PolyLine",
    "SimpleImageViewer",
    "Transform",
    "Viewer",
    "make_capsule",
    "make_circle",
    "make_polygon",
    "make_polyline",
]

_WINDOW_FPS = 60


class Transform:
    def __init__(self, translation: Any = (0, 0), rotation: float = 0, scale: Any = (1, 1)) -> None:
        self.translation, self.rotation, self.scale = tuple(translation), rotation, tuple(scale)

    def set_translation(self, newx: float, newy: float) -> None:
        self.translation = (float(newx), float(newy))

    def set_rotation(self, new: float) -> None:
        self.rotation = float(new)

    def set_scale(self, newx: float, newy: float) -> None:
        self.scale = (float(newx), float(newy))

    def apply(self, points: np.ndarray) -> np.ndarray:
        cos, sin = math.cos(self.rotation), math.sin(self.rotation)
        return points * self.scale @ np.array([[cos, sin], [-sin, cos]]) + self.translation


class Geom:
    def __init__(self, v: Any = ()) -> None:
        self.v = v
        self.attrs: list[Any] = []
        self.color: tuple[float, ...] = (0, 0, 0, 1)
        self.linewidth: float = 1

    def add_attr(self, attr: Any) -> None:
        self.attrs.append(attr)

    def set_color(self, r: float, g: float, b: float, alpha: float = 1) -> None:
        self.color = (r, g, b, alpha)

    def set_linewidth(self, x: float) -> None:
        self.linewidth = x

    def draw(self, canvas: Any, outer: list[Transform], color: Any = None) -> None:
        points = np.array(self.v, dtype=float).reshape(-1, 2)
        for transform in (*self.attrs, *outer):
            points = transform.apply(points)
        ink = tuple(round(255 * min(max(float(part), 0), 1)) for part in color or self.color)
        if len(points):
            self._paint(canvas, [tuple(point) for point in points], ink)

    def _paint(self, canvas: Any, points: list[Any], ink: Any) -> None:
        canvas.point(points, ink)


class Point(Geom):
    def __init__(self) -> None:
        super().__init__([(0, 0)])


class FilledPolygon(Geom):
    def _paint(self, canvas: Any, points: list[Any], ink: Any) -> None:
        canvas.polygon([*points, points[0]], ink)


class PolyLine(Geom):
    def __init__(self, v: Any, close: bool) -> None:
        super().__init__(v)
        self.close = close

    def _paint(self, canvas: Any, points: list[Any], ink: Any) -> None:
        canvas.line(points + points[: bool(self.close)], ink, round(self.linewidth))


class Line(PolyLine):
    def __init__(self, start: Any = (0, 0), end: Any = (0, 0)) -> None:
        super().__init__([start, end], False)


class Image(Geom):
    """Takes its place in a scene, but is not drawn."""

    def __init__(self, fname: str, width: float, height: float) -> None:
        super().__init__()


class Compound(Geom):
    def __init__(self, gs: list[Geom]) -> None:
        super().__init__()
        self.gs = gs

    def draw(self, canvas: Any, outer: list[Transform], color: Any = None) -> None:
        for part in self.gs:
            part.draw(canvas, [*self.attrs, *outer], color or self.color)


def make_polygon(v: Any, filled: bool = True) -> Geom:
    return FilledPolygon(v) if filled else PolyLine(v, True)


def make_polyline(v: Any) -> Geom:
    return PolyLine(v, False)


def make_circle(radius: float = 10, res: int = 30, filled: bool = True) -> Geom:
    angles = np.linspace(0, math.tau, res, endpoint=False)
    return make_polygon(radius * np.column_stack([np.cos(angles), np.sin(angles)]), filled)


def make_capsule(length: float, width: float) -> Geom:
    half = width / 2
    far_end = make_circle(half)
    far_end.add_attr(Transform((length, 0)))
    shaft = FilledPolygon([(0, -half), (length, -half), (length, half), (0, half)])
    return Compound([make_circle(half), shaft, far_end])


class SimpleImageViewer:
    def __init__(self, display: Any = None, maxwidth: int = 500) -> None:
        self.window = Window("gym", _WINDOW_FPS)
        self.isopen = True

    def imshow(self, arr: np.ndarray) -> None:
        self.window.show_if_possible(lambda: arr)

    def close(self) -> None:
        self.window.close()
        self.isopen = False


class Viewer(SimpleImageViewer):
    def __init__(self, width: int, height: int, display: Any = None) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.transform = Transform()
        self.geoms: list[Geom] = []
        self.onetime_geoms: list[Geom] = []

    def set_bounds(self, left: float, right: float, bottom: float, top: float) -> None:
        across, up = self.width / (right - left), self.height / (top - bottom)
        self.transform = Transform((-left * across, -bottom * up), scale=(across, up))

    def add_geom(self, geom: Geom) -> None:
        self.geoms.append(geom)

    def add_onetime(self, geom: Geom) -> None:
        self.onetime_geoms.append(geom)

    def render(self, return_rgb_array: bool = False) -> Any:
        geoms, self.onetime_geoms = self.geoms + self.onetime_geoms, []
        if return_rgb_array:
            return self._picture(geoms)
        self.window.show_if_possible(lambda: self._picture(geoms))
        return self.isopen

    def _picture(self, geoms: list[Geom]) -> np.ndarray:
        picture = PillowImage.new("RGB", (int(self.width), int(self.height)), "white")
        canvas = ImageDraw.Draw(picture, "RGBA")
        for geom in geoms:
            geom.draw(canvas, [self.transform])
        return np.array(picture)[::-1].copy()  # OpenGL's y axis points up.

    def draw_circle(
        self, radius: float = 10, res: int = 30, filled: bool = True, **style: Any
    ) -> Geom:
        return self._draw_once(make_circle(radius, res, filled), **style)

    def draw_polygon(self, v: Any, filled: bool = True, **style: Any) -> Geom:
        return self._draw_once(make_polygon(v, filled), **style)

    def draw_polyline(self, v: Any, **style: Any) -> Geom:
        return self._draw_once(make_polyline(v), **style)

    def draw_line(self, start: Any, end: Any, **style: Any) -> Geom:
        return self._draw_once(Line(start, end), **style)

    def _draw_once(self, geom: Geom, color: Any = (0, 0, 0), linewidth: float = 1) -> Geom:
        geom.set_color(*color)
        geom.set_linewidth(linewidth)
        self.add_onetime(geom)
        return geom
