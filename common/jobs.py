"""One experiment as plain data, which a launcher hands to this machine or to a cluster."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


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
class Origin:
    """Where a job's process starts. By default that is where this process is now."""

    folder: str = field(default_factory=os.getcwd)
    variables: dict[str, str] = field(default_factory=os.environ.copy, repr=False)
    search_path: list[str] = field(default_factory=lambda: list(map(str, sys.path)))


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
    # The variant as text, by which a resumed sweep knows the job.
    setting: str = ""
    # False if the folder's name was made up, so that a folder of that name is another run's.
    is_named: bool = True
    # Whether it is a launcher, whose folder holds the runs of its tasks.
    is_sweep: bool = False
    # For a job that waits in a queue while its launcher goes on.
    origin: Origin | None = None
    # The file in its folder that takes what it prints, in place of the terminal.
    output: str | None = None
    record: Any = field(default=None, repr=False)


# Runs a job in a new process, and returns its error if it has one.
Runner = Callable[[Job], Exception | None]
