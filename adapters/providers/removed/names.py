"""Gives living libraries their removed names back, each as it is imported."""

from functools import partial
from typing import Any

from ...hook.patches import Patches
from .image_names import restore_images
from .matplotlib_names import restore_matplotlib
from .numpy_names import restore_numpy
from .pandas_names import restore_pandas
from .python_names import restore_python
from .scipy_names import restore_scipy


def restore_names(patches: Patches) -> None:
    restore_python(patches)
    patches.after_import("numpy", partial(restore_numpy, patches))
    patches.after_import("joblib.pool", partial(_restore_pool, patches))
    restore_scipy(patches)
    restore_matplotlib(patches)
    patches.after_import("pandas", partial(restore_pandas, patches))
    restore_images(patches)


def _restore_pool(patches: Patches, pool: Any) -> None:
    patches.add_missing(pool, {"MemmapingPool": pool.MemmappingPool})
