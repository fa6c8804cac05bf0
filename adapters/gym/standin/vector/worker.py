"""The process that holds one env of an `AsyncVectorEnv`."""

import functools
import signal
from collections.abc import Callable
from typing import Any

from gymport.common.channel import Server
from gymport.common.processes import end_with_parent

from .base import call_on, step_and_restart

_COMMANDS: dict[str, Callable[[Any, Any], Any]] = {
    "call": lambda env, call: call_on(env, *call),
    "reset": lambda env, keywords: env.reset(**keywords),
    "seed": lambda env, seed: env.seed(seed),
    "set_attr": lambda env, assignment: setattr(env, *assignment),
    "spaces": lambda env, _: (env.observation_space, env.action_space),
    "step": step_and_restart,
}


class _EnvServer(Server):
    make: Callable[[], Any]

    @functools.cached_property
    def env(self) -> Any:
        """Made at the first request, so that its errors reach the caller."""
        return self.make()

    def run(self, command: str, value: Any) -> Any:
        return _COMMANDS[command](self.env, value)

    def close(self) -> None:
        self.target = None


def serve(make: Callable[[], Any], pipe: Any, line: str) -> None:
    end_with_parent(line)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business.
    server = _EnvServer(pipe)
    server.make = make
    server.serve()
    if "env" in vars(server):
        server.env.close()
