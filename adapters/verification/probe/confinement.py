"""Keeps a program to one thread, off the screen, and on this machine."""
# ruff: noqa: UP010
# mypy: ignore-errors

from __future__ import absolute_import

import sys

from ...hook import seeding
from ...providers.keras import update_order

_CLOUD_FUNCTIONS = "launch_ec2", "s3_sync_code", "to_docker_command", "to_lab_kube_pod"
_CLOUD_KEYWORDS = "docker_args", "node_selector", "resources"


def confine(patches):
    def hide_windows(module):
        seeding.before_each_instance(module.Env, _prepare_env)

    def use_one_thread(session):
        base = session.BaseSession
        patches.replace(base, "__init__", seeding.wrap(vars(base)["__init__"], _new_session))

    for module in "gym", "rllab.envs.base":
        patches.after_import(module, hide_windows)
    patches.after_import("tensorflow.python.client.session", use_one_thread)


def confine_original(patches):
    """What gymport's providers see to on their side."""

    def record_no_video(module):
        recorder = module.VideoRecorder
        patches.replace(recorder, "__init__", seeding.wrap(vars(recorder)["__init__"], _no_video))

    def stay_local(module):
        for name, function in list(vars(module).items()):
            if name.startswith("run_experiment"):
                patches.replace(module, name, seeding.wrap(function, _local_experiment))
            elif name in _CLOUD_FUNCTIONS:
                patches.replace(module, name, seeding.wrap(function, _refuse))

    def order_updates(keras):
        backend = keras.backend
        if hasattr(backend, "tensorflow_backend") and backend.backend() == "tensorflow":
            for module in backend, backend.tensorflow_backend:
                patches.replace(module, "function", seeding.wrap(module.function, _in_order))

    patches.after_import("keras", order_updates)
    for module in "gym.monitoring.video_recorder", "gym.wrappers.monitoring.video_recorder":
        patches.after_import(module, record_no_video)
    patches.after_import("rllab.misc.instrument", stay_local)


def _prepare_env(cls):
    seeding.wrap_method(cls, "render", _render)


def _render(original, env, *args, **kwargs):
    mode = args[0] if args else kwargs.get("mode") or getattr(env, "render_mode", None)
    return None if mode in (None, "human") else original(env, *args, **kwargs)


def _new_session(original, session, target="", graph=None, config=None):
    own = sys.modules[original.__module__].config_pb2.ConfigProto()
    if config is not None:
        own.CopyFrom(config)
    own.intra_op_parallelism_threads = 1
    # -1 is the caller's own thread, which came with this option.
    has_inline = hasattr(getattr(own, "experimental", None), "use_numa_affinity")
    own.inter_op_parallelism_threads = -1 if has_inline else 1
    return original(session, target, graph, own)


def _in_order(original, *args, **kwargs):
    built = original(*args, **kwargs)
    return update_order.reading_first(lambda: built)() if hasattr(built, "updates_op") else built


def _no_video(original, recorder, env, *args, **kwargs):
    return original(recorder, env, *args[:2], **dict(kwargs, enabled=False))


def _local_experiment(original, *args, **kwargs):
    kept = {name: value for name, value in kwargs.items() if name not in _CLOUD_KEYWORDS}
    return original(*args, **dict(kept, mode="local") if "mode" in kept else kept)


def _refuse(original, *args, **kwargs):
    raise RuntimeError("gymport verify runs on this machine only, and not " + original.__name__)
