"""`run_experiment_lite`: it checks a launcher's arguments, makes jobs, and hands them to a mode."""

import itertools
import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from gymport.common import pickling
from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError, unknown_name
from gymport.common.jobs import Job, Options
from gymport.common.notices import notice

from ....runs.history import setting_of
from ....runs.tasks import current_sweep
from ...api import config, logger
from ...api.modes import MODES, mode_to_use
from ..sampling.pool import MAX_WORKERS
from .local import run_in_subprocess, run_locally
from .stubs import StubBase

# None of these had an effect on a local run.
_CLOUD_OPTIONS = re.compile(
    r"sync_\w+|periodic_sync\w*|confirm_remote|terminate_machine|use_cloudpickle"
    r"|added_project_directories|node_selector|resources|pre_commands|post_commands"
)
_OPTIONS = [option.name for option in fields(Options)]
_STOCK_SCRIPT = "scripts/run_experiment_lite.py"

timestamp = time.strftime("%Y_%m_%d_%H_%M_%S")
_numbers = itertools.count(1)


def run_experiment_lite(
    stub_method_call: Any = None,
    batch_tasks: Sequence[Mapping[str, Any]] | None = None,
    exp_prefix: str = "experiment",
    exp_name: str | None = None,
    log_dir: str | os.PathLike[str] | None = None,
    script: str = _STOCK_SCRIPT,
    python_command: str = "python",
    mode: str = "local",
    dry: bool = False,
    docker_image: Any = None,
    aws_config: Any = None,
    env: Mapping[str, str] | None = None,
    variant: dict[str, Any] | None = None,
    use_gpu: bool = False,
    address: str | None = None,
    **kwargs: Any,
) -> None:
    """Run a task: a function of the variant, or a call that was recorded after `stub`.

    The other keywords are the fields of `Options`. Each of `batch_tasks` is a dict of such
    arguments, for which those of this call are the defaults. `address` names the cluster of
    `mode="ray"`.
    """
    mode = mode_to_use(mode)
    _check_launch(mode, script, python_command)
    if address is not None and mode != "ray":
        raise UsageError('address names a Ray cluster, so it needs mode="ray".')
    shared: dict[str, Any] = kwargs | {"exp_name": exp_name, "log_dir": log_dir, "env": env}
    if batch_tasks is None:
        tasks: list[Any] = [shared | {"stub_method_call": stub_method_call, "variant": variant}]
    else:
        tasks = [{**shared, "variant": variant and dict(variant), **task} for task in batch_tasks]
    jobs = [_make_job(exp_prefix, **task) for task in tasks]
    if len({os.path.abspath(job.log_dir) for job in jobs}) < len(jobs):
        raise UsageError("Two of batch_tasks have the same folder. Give each its own exp_name.")
    if dry:
        for job in jobs:
            print(f"Would run {job.exp_name} in {job.log_dir}", flush=True)
    elif mode == "ray":
        current_sweep().start(jobs, run_in_subprocess, address or True, batch_tasks is not None)
    else:
        run_locally(jobs)


def _check_launch(mode: str, script: str, python_command: str) -> None:
    if mode not in MODES:
        raise unknown_name("mode", mode, MODES)
    if Path(script).name != Path(_STOCK_SCRIPT).name:
        raise UsageError(
            f"gymport cannot start a task through script={script!r}. Leave the argument out, and "
            "move what that script adds into the task, or host the project's rllab with --rllab."
        )
    if not re.fullmatch(r"python[\d.]*", python_command):
        notice(f"The task runs in the launcher's Python, not through {python_command!r}.")


def _make_job(
    exp_prefix: str,
    /,
    stub_method_call: Any = None,
    exp_name: str | None = None,
    log_dir: Any = None,
    env: Mapping[str, Any] | None = None,
    variant: dict[str, Any] | None = None,
    **keywords: Any,
) -> Job:
    options = _checked_options(keywords)
    if not callable(stub_method_call) and not options.resume_from:
        raise UsageError(
            "run_experiment_lite needs a function, or a call such as algo.train() that comes "
            f"after stub(globals()), not {stub_method_call!r}."
        )
    number = next(_numbers)
    name = f"{exp_prefix}_{timestamp}_{number:04d}" if exp_name is None else str(exp_name)
    folder = log_dir or os.path.join(config.LOG_DIR, "local", exp_prefix.replace("_", "-"), name)
    if os.path.isfile(folder):
        raise UsageError(f"log_dir must be a folder, and {folder} is a file.")
    is_function = callable(stub_method_call) and not isinstance(stub_method_call, StubBase)
    if variant is None and is_function:
        variant = {}
    if variant is not None:
        variant.setdefault("exp_name", name)
    try:
        task = pickling.dumps((stub_method_call, variant))
    except Exception as error:
        raise UsageError(
            f"The task or its variant cannot be sent to a new process ({error}). "
            "Create such objects inside the task."
        ) from error
    variables = {key: str(value) for key, value in (env or {}).items()}
    is_named = exp_name is not None or bool(log_dir)
    return Job(name, os.fspath(folder), task, options, variables, setting_of(variant), is_named)


def _integer(name: str, value: Any, low: int, high: int) -> int:
    # rllab passed these on a command line, so launchers may give them as text.
    is_text = isinstance(value, str) and re.fullmatch(r"-?\d+", value)
    return whole_number(name, int(value) if is_text else value, low, high)


def _checked_options(keywords: Mapping[str, Any]) -> Options:
    for name in keywords:
        if name not in _OPTIONS and not _CLOUD_OPTIONS.fullmatch(name):
            raise unknown_name("option of run_experiment_lite", name, _OPTIONS)
    if keywords.get("pre_commands") or keywords.get("post_commands"):
        notice("pre_commands and post_commands do not run, as in rllab's local mode.")
    given = {name: keywords[name] for name in _OPTIONS if keywords.get(name) is not None}
    ranges = {"n_parallel": (0, MAX_WORKERS), "seed": (-(2**64), 2**64), "snapshot_gap": (1, 10**9)}
    for name, (low, high) in ranges.items():
        if name in given:
            given[name] = _integer(name, given[name], low, high)
    one_of("snapshot_mode", given.get("snapshot_mode", "all"), logger.SNAPSHOT_MODES)
    if "resume_from" in given:
        given["resume_from"] = os.fspath(given["resume_from"])
        if not os.path.isfile(given["resume_from"]):
            raise UsageError(
                f"resume_from={given['resume_from']!r} is not a file. "
                "Give a snapshot, such as params.pkl or itr_9.pkl."
            )
    return Options(**given)
