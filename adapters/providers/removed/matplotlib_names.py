"""Names and arguments that Matplotlib has removed."""

import functools
from typing import Any

from ...hook.patches import Patches


class ContourLevel:
    """One of `ContourSet.collections`. Today the set is a single artist, with a path a level."""

    def __init__(self, contours: Any, index: int) -> None:
        self._contours, self._index = contours, index

    def get_paths(self) -> list[Any]:
        """A path for each connected line."""
        whole = self._contours.get_paths()[self._index]
        return [type(whole)(points) for points in whole.to_polygons(closed_only=False)]

    def remove(self) -> None:
        """The labels stay, since old code removes those itself."""
        from matplotlib.artist import Artist

        paths = self._contours.get_paths()
        paths[self._index] = type(paths[self._index])(paths[self._index].vertices[:0])
        removed = vars(self._contours).setdefault("_removed_levels", set())
        removed.add(self._index)
        if len(removed) == len(paths):
            Artist.remove(self._contours)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)  # pickle probes an instance that has no state yet.
        return getattr(self._contours, name)


def _levels(contours: Any) -> list[ContourLevel]:
    return [ContourLevel(contours, index) for index in range(len(contours.get_paths()))]


def restore_matplotlib(patches: Patches) -> None:
    restorers = {
        "matplotlib": _restore_use,
        "matplotlib.axes": _restore_axes,
        "matplotlib.backends.backend_agg": _restore_canvas,
        "matplotlib.cm": _restore_colour_maps,
        "matplotlib.contour": _restore_contours,
        "matplotlib.figure": _restore_figure,
        "matplotlib.style": _restore_styles,
    }
    for module, restore in restorers.items():
        patches.after_import(module, functools.partial(restore, patches))


def _restore_contours(patches: Patches, contour: Any) -> None:
    if hasattr(contour.ContourSet, "get_paths"):  # Before that, each set had the attribute.
        patches.add_missing(contour.ContourSet, {"collections": property(_levels)})


def _restore_use(patches: Patches, matplotlib: Any) -> None:
    use = matplotlib.use

    @functools.wraps(use)
    def use_without_warn(backend: str, warn: Any = None, **options: Any) -> None:
        use(backend, **options)

    patches.replace(matplotlib, "use", use_without_warn)


def _restore_axes(patches: Patches, axes: Any) -> None:
    def set_color_cycle(self: Any, colors: Any) -> None:
        self.set_prop_cycle(None) if colors is None else self.set_prop_cycle(color=colors)

    names = {"set_axis_bgcolor": axes.Axes.set_facecolor, "set_color_cycle": set_color_cycle}
    patches.add_missing(axes.Axes, names)


def _restore_canvas(patches: Patches, agg: Any) -> None:
    import numpy as np

    def tostring_rgb(self: Any) -> bytes:
        return np.asarray(self.buffer_rgba())[..., :3].tobytes()

    def set_window_title(self: Any, title: str) -> None:
        if self.manager is not None:
            self.manager.set_window_title(title)

    names = {"tostring_rgb": tostring_rgb, "set_window_title": set_window_title}
    patches.add_missing(agg.FigureCanvasAgg, names)


def _restore_colour_maps(patches: Patches, cm: Any) -> None:
    def get_cmap(name: Any = None, lut: int | None = None) -> Any:
        import matplotlib

        colours = matplotlib.colormaps.get_cmap(name)
        return colours if lut is None else colours.resampled(lut)

    patches.add_missing(cm, {"get_cmap": get_cmap})


def _restore_figure(patches: Patches, figure: Any) -> None:
    current_axes = figure.FigureBase.gca

    @functools.wraps(current_axes)
    def gca(self: Any, **options: Any) -> Any:
        if options and not (self.axes and current_axes(self).name == options.get("projection")):
            return self.add_subplot(**options)
        return current_axes(self)

    patches.replace(figure.FigureBase, "gca", gca)


def _restore_styles(patches: Patches, style: Any) -> None:
    for name, settings in list(style.library.items()):
        if (old := name.replace("seaborn-v0_8", "seaborn")) not in style.library:
            style.library[old] = settings
            patches.undo.callback(style.library.pop, old, None)
