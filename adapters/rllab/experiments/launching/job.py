"""Runs one experiment into its folder."""

import pickle
import traceback
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gymport.envs.errors import UsageError

from ....common.jobs import Job
from ....moved import moved_names
from ...api import logger, seeding
from ...api.progress_file import Row, read_table
from ..sampling import parallel_sampler
from ..training import plotter
from .stubs import StubBase, concretize, describe

__getattr__ = moved_names(__name__)


def run_job(job: Job) -> None:
    """Run a job in this process, which should be a fresh one. The task's errors pass through."""
    options, folder = job.options, Path(job.log_dir)
    with logger.session():
        if options.seed is not None:
            seeding.set_seed(options.seed)
        # The workers start before the log files are attached, so that only one process writes.
        parallel_sampler.initialize(options.n_parallel)
        try:
            logger.add_text_output(folder / options.text_log_file)
            logger.set_snapshot_dir(job.log_dir)
            logger.set_snapshot_mode(options.snapshot_mode)
            logger.set_snapshot_gap(options.snapshot_gap)
            logger.set_log_tabular_only(options.log_tabular_only)
            logger.push_prefix(f"[{job.exp_name}] ")
            _run_task(job)
            if options.plot:
                plotter.save_plot()
        except Exception:
            with (folder / options.text_log_file).open("a", encoding="utf-8") as text_log:
                traceback.print_exc(file=text_log)
            raise
        finally:
            parallel_sampler.singleton_pool.terminate()


def _run_task(job: Job) -> None:
    options, folder = job.options, Path(job.log_dir)
    task, variant = pickle.loads(job.task)
    progress = folder / options.tabular_log_file
    # A snapshot is opened before any file is written, so that a bad one costs the folder nothing.
    algo = _resumed_algorithm(options.resume_from) if options.resume_from else None
    if variant is not None:
        logger.log_variant(folder / options.variant_log_file, variant)
    if algo is not None:
        kept = _rows_before(algo.current_itr, progress)
        logger.add_tabular_output(progress, keep_rows=len(kept))
        plotter.earlier_rows[:] = kept
        outcome = algo.train()
    else:
        logger.add_tabular_output(progress)
        if isinstance(task, StubBase):
            logger.log_variant(folder / options.params_log_file, _parameters(job, task))
            outcome = concretize(task)
        else:
            task(variant)
            return
    if isinstance(outcome, Iterator):  # Some algorithms' `train` is a generator.
        for _ in outcome:
            pass


def _parameters(job: Job, call: StubBase) -> dict[str, Any]:
    recorded = vars(call)
    arguments = describe(recorded.get("kwargs", {})) | {"algo": describe(recorded.get("obj"))}
    names = {"exp_name": job.exp_name, "log_dir": job.log_dir}
    return asdict(job.options) | names | {"json_args": arguments}


def _resumed_algorithm(path: str) -> Any:
    from ..snapshots import open_snapshot

    snapshot = open_snapshot(path)
    if not isinstance(snapshot, dict) or "algo" not in snapshot:
        raise UsageError(
            f"{path} holds no algorithm, so it cannot be resumed. Give its policy to a new one: "
            "TRPO(policy=load_policy(path), ...)."
        )
    algo = snapshot["algo"]
    # Using these raises the reason, if one of them could not be rebuilt.
    _ = algo.train, getattr(getattr(algo, "env", None), "reset", None)
    algo.current_itr = snapshot["itr"] + 1 if "itr" in snapshot else getattr(algo, "current_itr", 0)
    return algo


def _rows_before(iteration: int, progress: Path) -> list[Row]:
    """The rows of an earlier progress.csv that stay when a run goes on at `iteration`."""
    rows = enumerate(read_table(progress)[1] if progress.is_file() else [])
    try:
        return [row for index, row in rows if float(row.get("Iteration") or index) < iteration]
    except ValueError as error:
        raise UsageError(
            f"{progress} has an Iteration that is not a number ({error}). Delete that row."
        ) from error
