"""Seeds `random`, NumPy, PyTorch, TensorFlow, the envs and their spaces for a whole program.

`gymport verify` runs this file on the program's original stack too. So it keeps to what Python 2.7
and 3 share, imports nothing of gymport's, and numbers envs and spaces by the order in which the
program uses them, which does not depend on what a release builds behind the scenes.
"""
# ruff: noqa: RUF005, UP004, UP010
# mypy: ignore-errors

from __future__ import absolute_import

import collections
import functools
import hashlib
import json
import numbers
import os
import sys
import threading

_FIRST_SEEDS = "GYMPORT_FIRST_SEEDS"
_MPI_RANKS = "OMPI_COMM_WORLD_RANK", "PMI_RANK"
_LIBRARIES = "gym.", "gymnasium.", "gymport."
# An env or space keeps under this name where its generator came from, so that its copies know too.
_ORIGIN = "_seed_origin"
_ENTROPY, _SEED, _IN_USE = "entropy", "seed", "in use"

_run = None
_thread = threading.local()


def seed_program(seed, patches, replace=False, spaces_share_stream=False):
    """Seed each stream as its library loads. Call it once in each new interpreter of the run.

    The program's own seeds count, unless `replace` is set. The first seed that it gives a stream
    then becomes `seed`, and later ones keep their distance from that, as `seed + rank` would.
    `spaces_share_stream` is for gym up to 0.10. `patches` is like `patches.Patches`.
    """
    patches.replace(sys.modules[__name__], "_run", _Run(seed, replace, spaces_share_stream))
    for module, patch in [
        ("random", _patch_random),
        ("numpy.random", _patch_numpy),
        ("torch", _patch_torch),
        ("tensorflow", _patch_tensorflow),
        ("gym", _patch_gym),
        ("gymnasium", _patch_gym),
        ("gym.utils.seeding", _patch_generators),
        ("gymnasium.utils.seeding", _patch_generators),
        ("gym.spaces.prng", _patch_shared_stream),
        ("rllab.misc.ext", _patch_rllab),
        ("multiprocessing.process", _patch_workers),
    ]:
        patches.after_import(module, functools.partial(patch, patches))


def worker_name():
    """Tells this process from the program's other workers. It is empty outside a worker."""
    return ".".join(map(str, _run.worker if _run else ()))


#: A process that gets these variables has first seeds of its own, as each task of a launcher does.
OWN_FIRST_SEEDS = {_FIRST_SEEDS: "[0, {}]"}


def seed_as_rllab(function, seed, is_settled=False):
    """Call a `set_seed` with the seed that takes this one's place, unless that is this one."""
    return _passing_on(function, seed) if is_settled else _seeding("rllab", "seed", function, seed)


class _Run(object):
    def __init__(self, seed, replace, spaces_share_stream):
        self.seed, self.replace, self.spaces_share_stream = seed, replace, spaces_share_stream
        self.process = os.getpid()
        self.rank = tuple(os.environ[x] for x in _MPI_RANKS if os.environ.get(x, "0") != "0")
        self.worker = self.rank
        self.counts = collections.Counter()
        self.global_seeders = {}
        self.seeded_by_program = set()
        writer, first = json.loads(os.environ.get(_FIRST_SEEDS, "[0, {}]"))
        self.first = {} if writer == self.process else first

    def derived(self, *keys):
        text = " ".join(map(str, (self.seed,) + self.worker + keys))
        return int(hashlib.sha256(text.encode("utf-8")).hexdigest(), 16) % 2**31

    def own_seed(self):
        return self.derived() if self.worker else self.seed

    def fresh(self, stream):
        """What stands for the next draw of entropy."""
        self.counts[stream] += 1
        return self.derived(stream, self.counts[stream])

    def instead_of(self, seed, stream):
        if seed is None:
            return self.fresh(stream)
        self.seeded_by_program.add(stream)
        if not self.replace or getattr(_thread, "is_seeding", False):
            return seed
        if not isinstance(seed, numbers.Integral):
            return self.derived(stream, seed)
        # Workers cannot agree on which of their seeds came first.
        if stream not in self.first and not self.worker:
            self.first[stream] = int(seed)
            os.environ[_FIRST_SEEDS] = json.dumps([os.getpid(), self.first])
        first = self.first.get(stream, min(self.first.values() or [0]))
        return int((self.seed + int(seed) - first) % 2**32)

    def seed_globally(self, stream, seeder):
        self.global_seeders[stream] = seeder
        seeder(self.own_seed())

    def become_worker(self, identity):
        """Seed anew what a worker would take from entropy. A forked one inherits the rest."""
        self.worker, self.counts = self.rank + tuple(identity), collections.Counter()
        is_forked = os.getpid() != self.process
        for stream, seeder in self.global_seeders.items():
            if stream == "random" if is_forked else stream not in self.seeded_by_program:
                seeder(self.own_seed())


def wrap(original, around):
    """A function that looks like `original`, and calls `around` with it and the arguments."""

    def wrapper(*args, **kwargs):
        return around(original, *args, **kwargs)

    copied = [name for name in functools.WRAPPER_ASSIGNMENTS if hasattr(original, name)]
    functools.update_wrapper(wrapper, original, copied)
    wrapper.__wrapped__ = original
    wrapper.wrapped_by = getattr(original, "wrapped_by", ()) + (around,)
    return wrapper


def wrap_method(cls, name, around):
    """Wrap a method once. With `step` goes the `_step` that gym may put in its place."""
    is_gyms = getattr(getattr(cls, name, None), "__module__", "") == "gym.core"
    for one in [name, "_" + name] if is_gyms else [name]:
        found = next((vars(base)[one] for base in cls.__mro__ if one in vars(base)), None)
        if isinstance(found, type(wrap)) and around not in getattr(found, "wrapped_by", ()):
            setattr(cls, one, wrap(found, around))


def before_each_instance(base, prepare):
    """Call `prepare` with the class whenever one below `base` is instantiated.

    `__init__` stays as it is, since rllab and its heirs read their arguments from it.
    """
    earlier = base.__new__ if "__new__" in vars(base) else None
    if prepare in getattr(earlier, "prepares", ()):
        return

    def new(*args, **kwargs):
        prepare(args[0])
        create = earlier or super(base, args[0]).__new__
        return create(args[0]) if create is object.__new__ else create(*args, **kwargs)

    new.prepares = getattr(earlier, "prepares", ()) + (prepare,)
    base.__new__ = staticmethod(new)


def _callers():
    frame = sys._getframe(1)
    while frame is not None:
        if frame.f_globals is not globals():
            yield frame
        frame = frame.f_back


def is_being_built(env):
    """Whether its own constructor is running. Releases differ in what they try out there."""
    return any(x.f_code.co_name == "__init__" and x.f_locals.get("self") is env for x in _callers())


def _passing_on(function, *args, **kwargs):
    """Call with a seed that is settled, so that what the function seeds in turn keeps it."""
    earlier, _thread.is_seeding = getattr(_thread, "is_seeding", False), True
    try:
        return function(*args, **kwargs)
    finally:
        _thread.is_seeding = earlier


def _seeding(stream, keyword, original, *args, **kwargs):
    """Stands for a function whose first argument is a seed."""
    seed = args[0] if args else kwargs.pop(keyword, None)
    if _run is None or hasattr(seed, "bit_generator") or hasattr(seed, "generate_state"):
        return original(seed, *args[1:], **kwargs)
    if seed is None and next(_callers()).f_globals.get("__name__", "").startswith("multiprocess"):
        return None  # Up to Python 3.6 it reseeds each worker, as `become_worker` does.
    return _passing_on(original, _run.instead_of(seed, stream), *args[1:], **kwargs)


def _take_over(patches, owner, name, stream, keyword="seed"):
    if hasattr(owner, name):
        around = functools.partial(_seeding, stream, keyword)
        patches.replace(owner, name, wrap(getattr(owner, name), around))


def _patch_random(patches, random):
    _run.seed_globally("random", random.seed)
    _take_over(patches, random, "seed", "random", "a")


def _patch_numpy(patches, random):
    _run.seed_globally("numpy", random.seed)
    _take_over(patches, random, "seed", "numpy")
    _take_over(patches, random, "default_rng", "generator")


def _patch_torch(patches, torch):
    _run.seed_globally("torch", torch.manual_seed)
    for owner in torch, getattr(torch, "random", None):
        _take_over(patches, owner, "manual_seed", "torch")


def _patch_tensorflow(patches, tf):
    if "Graph" not in dir(tf):
        return  # What the built-in rllab serves under this name draws from NumPy.
    plain = tf.Graph.seed

    def get_seed(graph):
        seed = plain.fget(graph)
        return _run.own_seed() if seed is None and type(graph) is tf.Graph else seed

    def set_seed(graph, seed):
        is_programs = seed is not None and type(graph) is tf.Graph
        plain.fset(graph, _run.instead_of(seed, "tensorflow") if is_programs else seed)

    patches.replace(tf.Graph, "seed", property(get_seed, set_seed))
    if "executing_eagerly" in dir(tf) and tf.executing_eagerly():
        _run.seed_globally("tensorflow", tf.compat.v1.set_random_seed)
        _take_over(patches, tf.random, "set_seed", "tensorflow")


def _patch_rllab(patches, ext):
    _take_over(patches, ext, "set_seed", "rllab")


def _patch_workers(patches, process):
    def bootstrap(original, worker, *args, **kwargs):
        _run.become_worker(worker._identity)
        return original(worker, *args, **kwargs)

    base = getattr(process, "BaseProcess", None) or process.Process
    patches.replace(base, "_bootstrap", wrap(vars(base)["_bootstrap"], bootstrap))


def _patch_shared_stream(patches, prng):
    """It began at 0, so a program repeated without seeding it."""
    if _run.replace and _run.spaces_share_stream:
        prng.seed(_run.seed)
    _take_over(patches, prng, "seed", "space")


def _patch_gym(patches, gym):
    try:  # noqa: SIM105 (Python 2 has no `suppress`)
        __import__(gym.__name__ + ".utils.seeding")
    except ImportError:
        pass  # Before 0.1.2, the envs drew from NumPy's global generator.
    before_each_instance(gym.Env, _prepare_env)
    if not _run.spaces_share_stream:
        before_each_instance(gym.Space, _prepare_space)


def _patch_generators(patches, seeding):
    patches.replace(seeding, "np_random", wrap(seeding.np_random, _new_generator))


def _new_generator(original, seed=None):
    caller = next(_callers())
    owner = caller.f_locals.get("self")
    if hasattr(type(owner), "step"):
        _note_origin(owner, seed)
    stream = "env" if seed is not None else caller.f_globals.get("__name__")
    return _seeding(stream, "seed", original, seed)


def _note_origin(env, seed):
    if vars(env).get(_ORIGIN) != _IN_USE:
        vars(env)[_ORIGIN] = _ENTROPY if seed is None else _SEED


def is_vector_env(cls):
    return any(base.__name__ == "VectorEnv" for base in cls.__mro__)


def _prepare_env(cls):
    if getattr(cls, "_inner_name", None) == "gym_env":
        return  # gymport's view of an old env, which has its own seed.
    if not is_vector_env(cls) and not any(base.__name__ == "Wrapper" for base in cls.__mro__):
        wrap_method(cls, "seed", _seed_env)
        wrap_method(cls, "reset", _reset_env)


def _seed_env(original, env, *args, **kwargs):
    seed = args[0] if args else kwargs.get("seed")
    takes_seed = args or "seed" in kwargs or (not kwargs and original.__code__.co_argcount > 1)
    if _run is None or not takes_seed:
        return original(env, *args, **kwargs)
    is_new = seed is None and vars(env).get(_ORIGIN) != _IN_USE
    stream = type(env).__module__ if is_new else "env"
    used = _seeding(stream, "seed", functools.partial(original, env), *args, **kwargs)
    _note_origin(env, seed)
    return used


def _reset_env(original, env, *args, **kwargs):
    origin = vars(env).get(_ORIGIN)
    if _run is None or (origin != _IN_USE and is_being_built(env)):
        return original(env, *args, **kwargs)
    vars(env)[_ORIGIN] = _IN_USE
    if kwargs.get("seed") is not None:
        kwargs["seed"] = _run.instead_of(kwargs["seed"], "env")
    elif origin in (None, _ENTROPY):
        kwargs.update(_seed_unseeded(env, origin, "seed" in kwargs or _names_seed(original)))
    if kwargs.get("seed") is None:
        return original(env, *args, **kwargs)
    return _passing_on(original, env, *args, **kwargs)


def _names_seed(function):
    code = getattr(function, "__wrapped__", function).__code__
    return "seed" in code.co_varnames[: code.co_argcount + getattr(code, "co_kwonlyargcount", 0)]


def _seed_unseeded(env, origin, reset_takes_seed):
    """Seed an env before its first episode, and return what its `reset` should be given."""
    is_gyms = "gym" in sys.modules and isinstance(env, getattr(sys.modules["gym"], "Env", ()))
    seed = _run.fresh("unseeded " + ("gym" if is_gyms else "gymnasium"))
    if is_gyms and origin == _ENTROPY:
        _passing_on(env.seed, seed)
    elif getattr(env, "_np_random", False) is None and "np_random" not in vars(env):
        seeding = sys.modules["gym.utils.seeding" if is_gyms else "gymnasium.utils.seeding"]
        env._np_random = _passing_on(seeding.np_random, seed)[0]
    # The emulator of an Atari game has a generator of its own, which only `reset` reaches.
    is_gymports = next(_callers()).f_globals.get("__name__", "").startswith("gymport.")
    return {"seed": seed} if reset_takes_seed and not (is_gyms or is_gymports) else {}


def _prepare_space(cls):
    wrap_method(cls, "seed", _seed_space)
    wrap_method(cls, "sample", _sample_space)


def _seed_space(original, space, seed=None):
    vars(space)[_ORIGIN] = _ENTROPY if seed is None else _SEED
    if seed is None or isinstance(seed, (dict, list, tuple)):
        return original(space, seed)
    return _seeding("space", "seed", functools.partial(original, space), seed)


def _sample_space(original, space, *args, **kwargs):
    if _run is not None and vars(space).get(_ORIGIN) != _SEED and not hasattr(space, "spaces"):
        caller = next(_callers())
        in_library = caller.f_globals.get("__name__", "").startswith(_LIBRARIES)
        if not (in_library and caller.f_code.co_name == "__init__") and hasattr(space, "seed"):
            _passing_on(space.seed, _run.fresh("unseeded space"))
            vars(space)[_ORIGIN] = _SEED
    return original(space, *args, **kwargs)
