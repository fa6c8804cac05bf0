"""Joining a Ray cluster, or starting one that nothing outside this machine hears of."""

import logging
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from unittest.mock import patch

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError, require

from . import calls

MAX_CPUS = 4096
MAX_NODES = 16

_LOOPBACK = re.compile(r"(ray://)?(localhost|127(\.\d+){3}|\[::1\]):\d+")
_ADDRESS = re.compile(r"auto|ray://\S+|(\[[\w:]+\]|[\w.-]+):\d{1,5}")
# Despite its name, the first keeps Ray on loopback on Linux too. Without it Ray listens on every
# interface, and finds its own address by routing a socket towards a public DNS server.
_PRIVATE = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
# A socket's path holds 103 bytes on macOS and 107 on Linux, of which Ray's own part takes 68.
_LONGEST_TEMP_FOLDER = 35

_own_node: str | None = None
_joined_at: str | None = None


def start_ray(address: str | None = None, cpus: int | None = None, nodes: int = 1) -> None:
    """Join the cluster at `address` or at RAY_ADDRESS, or else start Ray here with `cpus` CPUs.

    A local Ray uses loopback only, and ends with this process. If this process is connected
    already, that connection stays. Several `nodes`, each with `cpus`, rehearse a cluster here.
    """
    global _own_node, _joined_at
    ray = ray_that_stays_off()
    nodes = whole_number("nodes", nodes, 1, MAX_NODES)
    if cpus is not None:
        cpus = whole_number("cpus", cpus, 1, MAX_CPUS)
    if ray.is_initialized():
        _check_same_cluster(address)
        return
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    if address == "local":
        _start_locally(ray, cpus, nodes)
        _own_node = calls.runtime_context().get_node_id()
    elif cpus is not None or nodes > 1:
        raise UsageError(f"The cluster at {address} has its own CPUs. Leave out cpus and nodes.")
    else:
        _join(ray, address)
    _joined_at = address


def ray_that_stays_off() -> Any:
    """Ray, which from now on no longer starts itself, with its defaults, when it is called."""
    os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"
    ray = require("ray", "ray")
    # Ray reads that variable as it is imported, which may have been earlier.
    patch("ray._private.auto_init_hook.enable_auto_connect", False).start()
    return ray


def is_own_cluster() -> bool:
    """Whether `start_ray` started the present cluster, whose workers then see our files."""
    import ray

    return [node["NodeID"] for node in ray.nodes()] == [_own_node]


def _check_same_cluster(address: str | None) -> None:
    if address in (None, "auto", _joined_at):
        return
    present = calls.runtime_context().gcs_address
    if address != present:
        raise UsageError(
            f"This process is connected to Ray at {present}, so it cannot use {address}. "
            "Leave out the address, or call ray.shutdown() first."
        )


@contextmanager
def on_loopback() -> Iterator[None]:
    """Ray nodes that start in this block neither listen nor ask beyond this machine."""
    from ray._private import node, ray_constants

    # The API server starts even with the dashboard and usage statistics off, and at once asks three
    # clouds' metadata services where it is. No option leaves it out. `patch` raises if a later Ray
    # renames one of these, so such a Ray is not started unprotected.
    with (
        patch.dict(os.environ, _PRIVATE),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        patch.object(node.Node, "start_api_server", lambda *_, **__: None),
    ):
        yield


def _temp_folder() -> str:
    chosen = os.environ.get("RAY_TMPDIR")
    folder = chosen or tempfile.gettempdir()
    if sys.platform == "win32" or len(os.fsencode(folder)) <= _LONGEST_TEMP_FOLDER:
        return os.path.join(os.path.abspath(folder), "ray")
    if chosen:
        raise UsageError(
            f"RAY_TMPDIR={chosen} is too long for the paths of Ray's sockets. "
            f"Give a folder of at most {_LONGEST_TEMP_FOLDER} characters."
        )
    return "/tmp/ray"


def _start_locally(ray: Any, cpus: int | None, nodes: int) -> None:
    node = {
        "num_cpus": cpus,
        "resources": {"TPU": 0},  # Ray asks Google's metadata service about any TPU that it finds.
        "include_dashboard": False,
    }
    with on_loopback():
        if nodes == 1:
            ray.init("local", logging_level=logging.WARNING, _temp_dir=_temp_folder(), **node)
            return
        from ray.cluster_utils import Cluster

        cluster = Cluster()  # It ends its nodes at exit.
        for _ in range(nodes):
            cluster.add_node(temp_dir=_temp_folder(), **node)
        ray.init(cluster.address, logging_level=logging.WARNING)


def _latest_cluster() -> str:
    """What "auto" stands for. It has to be known before joining, since it may be on loopback."""
    from ray._private import services

    return services.get_ray_address_from_environment("auto", None)


def _join(ray: Any, address: str) -> None:
    if not isinstance(address, str) or not _ADDRESS.fullmatch(address):
        raise UsageError(
            f"{address!r} is not a Ray address. Give host:port as `ray start` prints it, "
            '"auto" or ray://host:port.'
        )
    try:
        found = _latest_cluster() if address == "auto" else address
        with on_loopback() if _LOOPBACK.fullmatch(found) else nullcontext():
            ray.init(found, logging_level=logging.WARNING)
    except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise UsageError(
            f"Cannot join Ray at {address}: {cause}. Check that the cluster is up and that this "
            "machine is one of its nodes."
        ) from error
