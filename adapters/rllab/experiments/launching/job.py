"""Runs one experiment into its folder."""

import contextlib
import pickle
import traceback
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gymport.common.jobs import Job

from ...api import logger, seeding
from ..sampling import parallel_sampler
from ..training import plotter
from .stubs import StubBase, concretize, describe


def run_job(job: Job) -> None:
    """Run a job in this process, which should be a fresh one. The task's errors pass through."""
    options, folder = job.options, Path(job.log_dir)
    print(f"Running {job.exp_name} in {job.log_dir}", flush=True)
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
            # A full disk must not hide the error, which may well be that it is full.
            path = folder / options.text_log_file
            with contextlib.suppress(OSError), path.open("a", encoding="utf-8") as text_log:
                traceback.print_exc(file=text_log)
            raise
        finally:
            parallel_sampler.singleton_pool.terminate()


def _run_task(job: Job) -> None:
    options, folder = job.options, Path(job.log_dir)
    task, variant = pickle.loads(job.task)
    progress = folder / options.tabular_log_file
    # A bad snapshot or progress file is found before any file is written, and costs nothing.
    algo = _resume(Path(options.resume_from), folder, progress) if options.resume_from else None
    if variant is not None:
        logger.log_variant(folder / options.variant_log_file, variant)
    if algo is not None:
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


def _resume(snapshot: Path, folder: Path, progress: Path) -> Any:
    from .resuming import LAST, cut_back, resumed_algorithm

    algo = resumed_algorithm(snapshot, folder)
    plotter.earlier_rows[:] = cut_back(progress, algo.current_itr)
    logger.add_tabular_output(progress, keep_rows=len(plotter.earlier_rows))
    if snapshot.name == LAST:
        logger.keep_last_snapshot()
    return algo


def _parameters(job: Job, call: StubBase) -> dict[str, Any]:
    recorded = vars(call)
    arguments = describe(recorded.get("kwargs", {})) | {"algo": describe(recorded.get("obj"))}
    names = {"exp_name": job.exp_name, "log_dir": job.log_dir}
    return asdict(job.options) | names | {"json_args": arguments}
