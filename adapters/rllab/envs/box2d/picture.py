"""Draws a Box2D world."""

from typing import Any

import numpy as np

from gymport.envs.drawing import BLUE, GREEN, INK, MUTED, PANEL, YELLOW, Frame

_WIDTH, _HEIGHT = 640, 480


def draw(world: Any, x: float, y: float, width: float) -> np.ndarray:
    """The view of this width around (x, y). The first moving body is blue, the others yellow."""
    frame, zoom = Frame(_WIDTH, _HEIGHT), _WIDTH / width
    still = [body for body in world.bodies if not body.mass]
    moving = [body for body in world.bodies if body.mass]

    def pixel(body: Any, point: Any) -> tuple[float, float]:
        place = body.GetWorldPoint(point)
        return _WIDTH / 2 + zoom * (place.x - x), _HEIGHT / 2 - zoom * (place.y - y)

    for body in (*still, *moving):
        colour = PANEL if not body.mass else BLUE if body == moving[0] else YELLOW
        for fixture in body.fixtures:
            shape = fixture.shape
            if shape.type == shape.e_circle:
                centre, radius = np.array(pixel(body, shape.pos)), zoom * shape.radius
                frame.draw.ellipse([*(centre - radius), *(centre + radius)], colour, GREEN, 2)
            elif shape.type == shape.e_polygon:
                corners = [pixel(body, point) for point in shape.vertices]
                frame.draw.polygon(corners, colour, INK if body.mass else MUTED)
            else:
                frame.draw.line([pixel(body, point) for point in shape.vertices], MUTED, 3)
    return frame.pixels()
