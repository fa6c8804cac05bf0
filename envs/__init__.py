"""The core Gymnasium envs. Importing this package registers their ids."""

from . import cloud, grid, platoon

__all__: list[str] = []

platoon.register()
grid.register()
cloud.register()
