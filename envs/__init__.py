"""The core Gymnasium envs. Importing this package registers their ids."""

from . import cloud, grid, platoon

platoon.register()
grid.register()
cloud.register()
