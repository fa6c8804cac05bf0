"""Every core env, through every adapter that this cell has and through chains of two."""

import functools
import re

import pytest

from gymport.adapters.conformance import run_checks
from gymport.adapters.conformance.direct import random_actions, run_directly
from gymport.adapters.conformance.report import Failure
from gymport.adapters.conformance.subject import Subject
from gymport.adapters.conformance.trajectory import Place, replay, reporting
from gymport.common.streams import PrivateStreams
from gymport.envs.registry import core_ids

from .ways import CHECK_ROUTES, OWN_CHECKS, WAYS, expected_failure

SEED = 0


def episodes_of(id):
    """Random play wins the cloud's first phase within a few steps."""
    return 12 if id.startswith("Cloud") else 2


every_id = pytest.mark.parametrize("id", core_ids())


@pytest.fixture
def judge(results, id):
    """Takes what went wrong on a way, if anything, and notes it for the support page."""

    def judge_way(way, problem):
        statuses, expected = results.setdefault(way, {}), expected_failure(way, id)
        statuses[id] = "failed"
        assert re.fullmatch(expected.symptom if expected else "", problem), problem or "It passes."
        statuses[id] = "expected" if expected else "passed"

    return judge_way


@functools.cache
def checked(id, cell_folder):
    record = cell_folder / "trajectories" / f"{id}.json"
    return run_checks(id, episodes=episodes_of(id), seed=SEED, record=record)


def problems(rows):
    unsound = (row for row in rows if row.status != "passed")
    return "\n".join(f"{row.check}: {row.fault or row.remark}" for row in unsound)


@every_id
def test_the_checks_on_the_env_itself(id, cell_folder, judge):
    elsewhere = [*CHECK_ROUTES.values(), *([] if id == "GridReach-v0" else ["goals"])]
    rows = checked(id, cell_folder).results
    judge(OWN_CHECKS, problems(row for row in rows if row.check not in elsewhere))


@every_id
@pytest.mark.parametrize("way", CHECK_ROUTES)
def test_through_one_adapter(id, way, cell_folder, judge):
    judge(way, problems([checked(id, cell_folder)[CHECK_ROUTES[way]]]))


@functools.cache
def played_directly(start, id):
    subject = Subject(functools.partial(start, id), {}, SEED)
    subject.identify()
    run = run_directly(subject, random_actions(subject.action_space, SEED), episodes_of(id), 1000)
    assert (run.failures, run.episodes_cut) == ({}, 0)
    return run.trajectory


@every_id
@pytest.mark.parametrize("way", [name for name, way in WAYS.items() if way.is_open])
def test_the_other_ways_and_chains(id, way, judge):
    problem = ""
    try:
        with PrivateStreams(SEED):
            with reporting(Place(), way):
                driver = WAYS[way].drive(id)
            direct = played_directly(WAYS[way].start, id)
            replay(driver, direct.having(list(map(WAYS[way].carried, direct.moments))), fix="")
    except Failure as failure:
        problem = str(failure.fault)
    judge(way, problem)
