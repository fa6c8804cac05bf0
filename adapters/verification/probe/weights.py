"""Finds the weights of PyTorch, TensorFlow and Theano, to tell when learning has begun."""
# ruff: noqa: UP010
# mypy: ignore-errors

from __future__ import absolute_import

import itertools
import weakref
import zlib

from ...hook import seeding

_holders = []  # Each has a number, a weak reference, and a function that gives its arrays.
_numbers = itertools.count()
_digests = {}
_state = {"seen": False, "changed": False, "is_reading": False}


def watch(patches, on_learning):
    """`on_learning` is called where a program may be about to change its weights."""

    def learning(original, *args, **kwargs):
        if not (_state["changed"] or _state["is_reading"]):
            on_learning()
        return original(*args, **kwargs)

    def watch_torch(torch):
        _hold_first_argument(patches, torch.nn.Module, "register_parameter", _of_module)
        patches.replace(torch.autograd, "backward", seeding.wrap(torch.autograd.backward, learning))

    def watch_session(session):
        _hold_first_argument(patches, session.BaseSession, "__init__", _of_session)
        run = vars(session.BaseSession)["run"]
        patches.replace(session.BaseSession, "run", seeding.wrap(run, learning))

    def watch_theano(theano):
        shared = seeding.wrap(theano.shared, lambda f, *a, **k: _hold(f(*a, **k), _of_shared))
        patches.replace(theano, "shared", shared)

    patches.after_import("torch", watch_torch)
    patches.after_import("tensorflow.python.client.session", watch_session)
    patches.after_import("theano", watch_theano)


def _hold_first_argument(patches, owner, name, read):
    def holding(original, holder, *args, **kwargs):
        return original(_hold(holder, read), *args, **kwargs)

    patches.replace(owner, name, seeding.wrap(vars(owner)[name], holding))


def _hold(holder, read):
    if not _state["changed"]:
        _holders.append((next(_numbers), weakref.ref(holder), read))
    return holder


def _of_module(module):
    return [x.data.cpu().numpy() for x in module._parameters.values() if x is not None]


def _of_session(session):
    return session.run(session.graph.get_collection("trainable_variables"))


def _of_shared(variable):
    value = variable.get_value(borrow=True)
    return [value] if getattr(value, "ndim", 0) else []


def _arrays():
    _holders[:] = [holder for holder in _holders if holder[1]() is not None]
    for number, holder, read in list(_holders):
        _state["is_reading"] = True
        try:
            arrays = read(holder())
        except Exception:  # Such as a session that is closed, or has yet to set its variables.
            arrays = []
        finally:
            _state["is_reading"] = False
        for place, array in enumerate(arrays):
            if array.dtype.kind == "f" and array.ndim:  # A scalar is a schedule, such as epsilon.
                yield (number, place), array


def news():
    """That there are weights, and later that they have changed. Each is said once."""
    known = set(_digests.values())
    for key, array in () if _state["changed"] else _arrays():
        digest = zlib.crc32(array.tobytes())
        if not _state["seen"]:
            _state["seen"] = True
            yield {"type": array.dtype.name, "changed": False}
        # Copying one network into another, as into a target network, is no learning.
        if key in _digests and digest not in known:
            _state["changed"] = True
            yield {"type": array.dtype.name, "changed": True}
            return
        _digests[key] = digest


def nudged(array, size):
    """With each number off by about this share. Whole numbers do not round, and stay."""
    import numpy

    noise = size * numpy.cos(numpy.arange(array.size) * 2.4).reshape(array.shape)
    return numpy.where(array == numpy.round(array), array, array * (1 + noise)).astype(array.dtype)


def nudge_new(size):
    """Nudge once each array that can be changed in place. TensorFlow's are copies."""
    for key, array in _arrays():
        if key not in _digests and array.flags.writeable:
            _digests[key] = None
            array[...] = nudged(array, size)
