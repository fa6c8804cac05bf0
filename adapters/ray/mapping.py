"""`map` over a Ray cluster."""

import collections
import math
import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from gymport.common import pickling
from gymport.common.errors import MissingDependency, UsageError

from . import calls
from .cluster import start_ray
from .project import Project, current_project, own_workers

# Enough batches to even out slow ones and move a progress bar; each costs a copy of the project.
_BATCHES_PER_CPU = 8


def ray_map(
    function: Callable[[Any], Any], items: Iterable[Any], address: str | None = None
) -> Iterator[Any]:
    """The results in order, as they arrive. The function and items may use the user's modules."""
    start_ray(address)
    import ray

    items = list(items)
    cpus = max(int(ray.cluster_resources().get("CPU", 0)), 2)
    size = max(math.ceil(len(items) / (cpus * _BATCHES_PER_CPU)), 1)
    task = ray.remote(_run_batch).options(runtime_env=own_workers())
    project = current_project()
    running: collections.deque[Any] = collections.deque()

    def next_results() -> list[Any]:
        results = calls.get(running[0])
        running.popleft()
        if isinstance(results, Exception):
            raise results
        return results

    try:
        for start in range(0, len(items), size):
            running.append(
                calls.submit(task, project, _pickled(function, items[start : start + size]))
            )
            if len(running) > 3 * cpus:
                yield from next_results()
        while running:
            yield from next_results()
    finally:
        for unfinished in running:
            calls.cancel(unfinished)


def _pickled(function: Callable[[Any], Any], batch: list[Any]) -> bytes:
    try:
        return pickling.dumps((function, batch))
    except Exception as error:
        raise UsageError(
            f"The work cannot be sent to Ray ({error}). Create such objects where they are first "
            "used, or run without Ray."
        ) from error


def _run_batch(project: Project, batch: bytes) -> list[Any] | Exception:
    try:
        with project.entered():
            function, items = pickle.loads(batch)
            return [function(item) for item in items]
    except (UsageError, MissingDependency) as error:
        return error  # Raised here, it would reach the user inside Ray's traceback.
