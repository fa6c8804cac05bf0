"""The process that holds one env of an `AsyncVectorEnv`."""

import pickle
import signal
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from ....common.processes import end_with_parent
from .base import call_on, step_and_restart

_COMMANDS: dict[str, Callable[[Any, Any], Any]] = {
    "call": lambda env, call: call_on(env, *call),
    "reset": lambda env, keywords: env.reset(**keywords),
    "seed": lambda env, seed: env.seed(seed),
    "set_attr": lambda env, assignment: setattr(env, *assignment),
    "spaces": lambda env, _: (env.observation_space, env.action_space),
    "step": step_and_restart,
}


class Failure(NamedTuple):
    """An env's exception, and its traceback as text."""

    error: BaseException
    trace: str


def serve(make: Callable[[], Any], pipe: Connection, line: str) -> None:
    """Answer each command on the pipe, until it says "close" or the parent has gone."""
    end_with_parent(line)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business.
    env = None
    while (request := _next_request(pipe))[0] != "close":
        try:
            env = make() if env is None else env
            pipe.send(_COMMANDS[request[0]](env, request[1]))
        except Exception as error:
            pipe.send(Failure(_portable(error), traceback.format_exc()))
    if env is not None:
        env.close()


def _next_request(pipe: Connection) -> tuple[str, Any]:
    try:
        return pipe.recv()
    except (EOFError, ConnectionError):
        return "close", None


def _portable(error: Exception) -> Exception:
    """An exception whose constructor has arguments of its own does not survive pickling."""
    try:
        return pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")
