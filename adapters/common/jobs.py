"""One experiment as plain data, which a launcher hands to this machine or to a cluster."""

from collections.abc import Callable
from dataclasses import dataclass, field


class TaskFailed(RuntimeError):
    """An experiment ended with an error. Its own traceback has been printed."""

    details = ""  # That traceback, for a launcher on another machine.


@dataclass(frozen=True)
class Options:
    """The keywords of `run_experiment_lite` that decide how a task runs."""

    n_parallel: int = 1
    seed: int | None = None
    snapshot_mode: str = "all"
    snapshot_gap: int = 1
    plot: bool = False
    resume_from: str | None = None
    log_tabular_only: bool = False
    tabular_log_file: str = "progress.csv"
    text_log_file: str = "debug.log"
    params_log_file: str = "params.json"
    variant_log_file: str = "variant.json"


@dataclass(frozen=True)
class Job:
    exp_name: str
    log_dir: str
    # The pickled pair of task and variant. Opening it imports the user's modules, and whatever
    # those draw as they load has to come after the seeding.
    task: bytes = field(repr=False)
    options: Options = Options()
    # Environment variables, which the mode sets before the job's process starts.
    environment: dict[str, str] = field(default_factory=dict)


# Runs a job in a new process, and returns its error if it has one.
Runner = Callable[[Job], Exception | None]
