"""Adapts the copy's own `run_experiment_lite`.

The copy still makes each task's command. What changes is the Python that runs it, who waits for it,
and which modes there are.
"""

import contextvars
import functools
import inspect
import os
import pickle
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from gymport.common.errors import UsageError
from gymport.common.jobs import Job, Options, TaskFailed
from gymport.common.processes import lifeline
from gymport.common.task_process import failure

from ...hook.failures import carry_on_after
from ...hook.patches import Patches
from ...rllab.api.modes import mode_to_use, refuse_cloud
from ...runs.history import setting_of
from ...runs.tasks import current_sweep
from . import commands
from .task import LIFELINE, run_in_subprocess

Function = Callable[..., Any]

_CLOUD_FUNCTIONS = (
    "launch_ec2",
    "s3_sync_code",
    "to_docker_command",
    "to_lab_kube_pod",
    "upload_file_to_s3",
)
# A cloud mode takes these for itself. The local one would hand them to the script, which has none.
_CLOUD_KEYWORDS = ("docker_args", "node_selector", "resources")


@dataclass
class _Launch:
    """One call of `run_experiment_lite`, which would swallow an error raised inside it."""

    is_dry: bool = False
    on_ray: bool = False
    settings: list[str] = field(default_factory=list)  # Of the tasks that have yet to start.
    timestamp: str = ""  # It marks the folders that rllab named itself.
    jobs: list[Job] = field(default_factory=list)
    errors: list[Exception] = field(default_factory=list)


_launch: contextvars.ContextVar[_Launch | None] = contextvars.ContextVar("launch", default=None)


def adapt_launcher(patches: Patches, module: ModuleType) -> None:
    """Adapt `rllab.misc.instrument`, or a project's variation on it."""
    own = {
        name: value
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
    }
    for name, function in own.items():
        if name.startswith("run_experiment") and "mode" in inspect.signature(function).parameters:
            setattr(module, name, _launcher(function, module))
        elif name == "to_local_command":
            setattr(module, name, _command_maker(function))
        elif name in _CLOUD_FUNCTIONS:
            setattr(module, name, _refusal(function))
    vars(module).setdefault("print", _print_briefly)
    # Scripts such as resume_training.py make a command, and start it themselves.
    if not isinstance(subprocess.call, functools.partial):
        patches.replace(subprocess, "call", functools.partial(_call, subprocess.call))
        patches.after_import("cloudpickle", functools.partial(_keep_file_names, patches))


def _keep_file_names(patches: Patches, cloudpickle: Any) -> None:
    """cloudpickle drops them, and a task's traceback would then lack the launcher's lines."""
    original = cloudpickle.dumps

    def dumps(obj: Any, *args: Any, **kwargs: Any) -> bytes:
        from gymport.common import pickling

        return pickling.dumps(obj) if _launch.get() else original(obj, *args, **kwargs)

    patches.replace(cloudpickle, "dumps", dumps)


def _refusal(function: Function) -> Function:
    return functools.wraps(function)(lambda *args, **kwargs: refuse_cloud(function.__name__))


def _print_briefly(*values: Any, **options: Any) -> None:
    launch = _launch.get()
    if launch and not launch.is_dry and len(values) == 1 and commands.is_task(values[0]):
        values = (commands.shortened(values[0]),)
    print(*values, **options)


def _command_maker(original: Function) -> Function:
    @functools.wraps(original)
    def to_local_command(*args: Any, **kwargs: Any) -> str:
        given = inspect.signature(original).bind(*args, **kwargs)
        given.apply_defaults()
        script = given.arguments.get("script", "scripts/run_experiment_lite.py")
        return commands.in_this_python(original(*args, **kwargs), str(script))

    return to_local_command


def _launcher(original: Function, module: ModuleType) -> Function:
    signature = inspect.signature(original)

    @functools.wraps(original)
    def run_experiment_lite(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        asked = given.get("mode", signature.parameters["mode"].default)
        mode = mode_to_use(asked)
        address = kwargs.pop("address", None) if mode == "ray" else None
        if mode != asked:
            kwargs = {key: value for key, value in kwargs.items() if key not in _CLOUD_KEYWORDS}
        call = signature.bind(*args, **kwargs)
        call.arguments["mode"] = "local" if mode == "ray" else mode
        is_named = given.get("exp_name") is not None or given.get("log_dir") is not None
        timestamp = "" if is_named else str(vars(module).get("timestamp", ""))
        tasks = given.get("batch_tasks") or [given]
        settings = [setting_of(task.get("variant")) for task in tasks if isinstance(task, dict)]
        launch = _Launch(bool(given.get("dry")), mode == "ray", settings, timestamp)
        token = _launch.set(launch)
        try:
            result = original(*call.args, **call.kwargs)
        finally:
            _launch.reset(token)
        if launch.jobs:
            wait = given.get("batch_tasks") is not None
            current_sweep().start(launch.jobs, run_in_subprocess, address or True, wait)
        for error in launch.errors:
            _report(error)
        return result

    return run_experiment_lite


def _report(error: Exception) -> None:
    """A sweep goes on after a task has failed, as it did. A refusal would hit each task."""
    if not isinstance(error, TaskFailed):
        raise error
    carry_on_after(error)


def _call(original: Function, /, *args: Any, **kwargs: Any) -> int:
    if not (args and commands.is_task(args[0])):
        return original(*args, **kwargs)
    launch = _launch.get()
    try:
        error = _start(launch or _Launch(), original, *args, **kwargs)
    except Exception as refusal:
        error = refusal
    if error is not None:
        (launch.errors.append if launch else _report)(error)
    return int(error is not None)


def _start(launch: _Launch, call: Function, command: str, **options: Any) -> Exception | None:
    if not options.keys() <= {"shell", "env"}:  # The script wants the output, or another folder.
        variables = {**(options.get("env") or os.environ), LIFELINE: lifeline()}
        return failure("in a shell", call(command, **options | {"env": variables}))
    task = commands.take_apart(command)
    if task.shell_command and launch.on_ray:
        return UsageError('mode="ray" cannot start a task through python_command. Leave it out.')
    job = _job(task, options.get("env") or {}, launch)
    if not job.log_dir:  # Its script chooses the folder.
        return run_in_subprocess(job)
    if launch.on_ray:
        launch.jobs.append(job)
        return None
    return next(iter(current_sweep().start([job], run_in_subprocess)), None)


def _job(task: commands.Task, variables: dict[str, str], launch: _Launch) -> Job:
    folder, seed = task.option("log_dir") or "", task.option("seed") or ""
    workers = task.option("n_parallel") or ""
    options = Options(
        n_parallel=int(workers) if workers.isdigit() else 1,
        seed=int(seed) if seed.isdigit() else None,
        resume_from=task.option("resume_from"),
        tabular_log_file=task.option("tabular_log_file") or Options.tabular_log_file,
    )
    changed = {key: value for key, value in variables.items() if os.environ.get(key) != value}
    name = task.option("exp_name") or os.path.basename(folder)
    setting = launch.settings.pop(0) if launch.settings else ""
    is_named = not (launch.timestamp and launch.timestamp in os.path.basename(folder))
    return Job(
        name, folder, pickle.dumps(task), options, changed | task.variables, setting, is_named
    )
