"""Writes each reset and step of a process's envs to a file, as one line of JSON.

It records the outermost call, which is what the agent sees. Nothing is kept in memory.
"""
# ruff: noqa: UP010, UP031
# mypy: ignore-errors

from __future__ import absolute_import

import ctypes
import json
import os
import signal
import struct
import sys
import threading
import time
import weakref
import zlib

from ...hook import seeding
from . import weights

MAX_VALUES = 400
BLOCKS = 64
_MAX_DEPTH = 4
_EVENTS_BETWEEN_LOOKS = 50
_EARLY_EVENTS = 200  # These are watched more closely, for the sake of short runs.
_TWISTER = ctypes.c_uint32 * 625  # Its key, and then its position.
_SCALARS = bool, int, float

_to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_orders = {}
_process = {"id": None}
_thread = threading.local()
_places = {}
_type_names = {}


def record(orders, patches):
    _orders.update(orders)
    for module in "gym", "gymnasium", "rllab.envs.base":
        patches.after_import(module, lambda x: seeding.before_each_instance(x.Env, _prepare))
    patches.replace(sys, "excepthook", seeding.wrap(sys.excepthook, _crash))
    if orders["watches_weights"] or orders["nudge"]:
        weights.watch(patches, _look_from_learner)


def _prepare(cls):
    if not seeding.is_vector_env(cls):  # Its envs may be in other processes, and speak there.
        seeding.wrap_method(cls, "reset", _reset)
        seeding.wrap_method(cls, "step", _step)


def _own():
    """This process's state, which a fork begins anew."""
    if _process["id"] != os.getpid():
        path = os.path.join(_orders["folder"], "%d-%r" % (os.getpid(), time.time()))
        file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        _process.update(id=os.getpid(), file=file, streams={}, env=lambda: None, events=0, looked=0)
        _write({"kind": "process", "worker": seeding.worker_name()})
    return _process


def _write(event):
    event["time"] = time.time()
    os.write(_own()["file"], (_to_json(event) + "\n").encode("ascii"))


def _crash(original, kind, error, frames):
    _write({"kind": "crash"})
    return original(kind, error, frames)


def _reset(original, env, *args, **kwargs):
    return _call("reset", original, env, args, kwargs)


def _step(original, env, *args, **kwargs):
    return _call("step", original, env, args, kwargs)


def _call(kind, original, env, args, kwargs):
    if getattr(_thread, "is_inside", False) or not _orders:
        return original(env, *args, **kwargs)
    own = _own()
    event = None
    if own["env"]() is env or not seeding.is_being_built(env):
        own["env"] = weakref.ref(env)
        event = {"kind": kind, "line": _line(), "streams": _streams(own)}
        if kind == "step":
            event["action"] = encode(args[0] if len(args) == 1 and not kwargs else (args, kwargs))
    _thread.is_inside = True
    try:
        result = original(env, *args, **kwargs)
    finally:
        _thread.is_inside = False
    return result if event is None else _finish(event, result, own)


def _finish(event, result, own):
    is_sequence = isinstance(result, (tuple, list))
    if event["kind"] == "step" and is_sequence and len(result) >= 3:
        observation, event["reward"] = result[0], encode(result[1])
        event["end"] = encode(result[2])
        if len(result) == 5 and _stands_for_four_results(own["env"]()):
            event["end"] = encode(bool(result[2] or result[3]))
        elif len(result) == 5:
            event["truncation"] = encode(result[3])
    elif isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict):
        observation = result[0]
    else:
        observation = result
    event["observation"] = encode(observation)
    _write(event)
    if own["events"] % (_EVENTS_BETWEEN_LOOKS if own["events"] > _EARLY_EVENTS else 10) == 1:
        _end_if_abandoned()
        _look()
    own["events"] += 1
    if _orders["nudge"] and hasattr(observation, "dtype") and observation.dtype.kind == "f":
        nudged = weights.nudged(observation, _orders["nudge"])
        if observation is result:
            return nudged
        items = [nudged] + list(result[1:])  # noqa: RUF005
        return getattr(result, "_make", type(result))(items)
    return result


def _stands_for_four_results(env):
    """Whether gymport has converted an old env, for today's Stable-Baselines3."""
    own = getattr(env, "__dict__", {})
    return _stands_for_four_results(own["env"]) if "env" in own else own.get("gave_five") is False


def _end_if_abandoned():
    try:
        os.kill(_orders["watcher"], 0)
        os.stat(_orders["folder"])
    except OSError:
        os.killpg(0, signal.SIGKILL)


def _look():
    _own()["looked"] = time.time()
    if _orders["nudge"]:
        weights.nudge_new(_orders["nudge"])
    elif _orders["watches_weights"]:
        for news in weights.news():
            _write(dict(news, kind="weights"))


def _look_from_learner():
    """For a process that learns from the steps of others. Until those begin, it only sets up."""
    own = _own()
    if not own["events"] and time.time() - own["looked"] > 0.1:
        own["looked"] = time.time()
        if os.path.exists(_orders["folder"] + ".begun"):
            _look()


def _line():
    """The innermost line of the project that led here."""
    frame = sys._getframe(1)
    while frame is not None:
        name = frame.f_code.co_filename
        if name not in _places:
            path = os.path.abspath(name)
            is_own = path.startswith(_orders["copies"]) and os.path.isfile(path)
            _places[name] = is_own and path[len(_orders["copies"]) :]
        if _places[name]:
            return [_places[name], frame.f_lineno]
        frame = frame.f_back
    return None


def _streams(own):
    """How far each global generator has come. All three are Mersenne Twisters."""
    found, is_due = {}, own["events"] % _EVENTS_BETWEEN_LOOKS == 0
    for name, module, read in _STREAMS:
        place, moved = own["streams"].get(name, (None, 0))
        # Reading takes time, so one that rests is read only now and then.
        if module in sys.modules and (is_due or own["events"] - moved < _EVENTS_BETWEEN_LOOKS):
            found[name] = read(sys.modules[module])
            if found[name] != place:
                own["streams"][name] = found[name], own["events"]
    return found


def _random_stream(random):
    state = random.getstate()[1]
    return state[1] ^ state[-1]


def _torch_stream(torch):
    left, word = struct.unpack_from("<i20xI", torch.get_rng_state().numpy(), 8)
    return word ^ left


def _numpy_stream(random):
    """From NumPy 1.17 `get_state` takes longer than all the rest, so this reads in place."""
    bits = getattr(getattr(random.get_state, "__self__", None), "_bit_generator", None)
    if type(bits).__name__ == "MT19937":
        words = _TWISTER.from_address(bits.ctypes.state_address)
        return words[1] ^ words[-1]
    state = random.get_state()
    return int(state[1][1]) ^ int(state[2]) if isinstance(state, tuple) else 0


_STREAMS = (
    ("random", "random", _random_stream),
    ("numpy", "numpy.random", _numpy_stream),
    ("torch", "torch", _torch_stream),
)


def encode(value, depth=0):
    """Numbers as they are, or if there are many, as a digest and the means of some blocks."""
    if type(value) in _SCALARS:
        return value
    import numpy

    if hasattr(value, "requires_grad"):  # A tensor of PyTorch's.
        value = value.data.cpu().numpy()
    if isinstance(value, (tuple, list)) and not all(map(numpy.isscalar, value)):
        value = dict(enumerate(value))
    if not hasattr(value, "items"):
        array = numpy.asarray(value)
        if array.dtype.kind in "biuf":
            return _encode_array(array, numpy)
        if array.ndim:
            value = dict(enumerate(value))
        elif array.dtype.kind != "O" or value is None:
            text = "%s" % (value.decode("latin-1") if isinstance(value, bytes) else value,)
            return {"text": text[:60], "digest": _digest(text.encode("utf-8"))}
        else:
            value = getattr(value, "__dict__", None)
    if value is None or depth > _MAX_DEPTH:
        return {"unreadable": True}
    return {"parts": {"%s" % (key,): encode(part, depth + 1) for key, part in value.items()}}


def _encode_array(array, numpy):
    if array.dtype not in _type_names:
        _type_names[array.dtype] = array.dtype.name
    found = {"type": _type_names[array.dtype], "shape": list(map(int, array.shape))}
    flat = array.ravel()
    if flat.size <= MAX_VALUES:
        return dict(found, values=flat.tolist())
    blocks = BLOCKS if array.dtype.kind == "f" else 1  # Whole numbers go by their digest.
    even = flat.size // blocks * blocks
    means = flat[:even].reshape(blocks, -1).mean(axis=1, dtype="float64").tolist()
    return dict(found, values=means + flat[even:].tolist(), digest=_digest(flat))


def _digest(data):
    return "%08x" % (zlib.crc32(data) & 0xFFFFFFFF)
