"""What a launcher does before any process starts."""

import pickle
import re
from collections import namedtuple

import pytest

from gymport.adapters.rllab.api import config
from gymport.adapters.rllab.experiments.launching import launcher
from gymport.adapters.rllab.experiments.launching.launcher import run_experiment_lite
from gymport.adapters.rllab.experiments.launching.stubs import concretize, describe, stub
from gymport.adapters.rllab.experiments.launching.variants import VariantGenerator, variant
from gymport.common.errors import UsageError


class Part:
    built = []
    size = 4

    def __init__(self, name, inner=None):
        self.inner = inner
        Part.built.append(name)

    def pair(self, other):
        return self, other


@pytest.fixture
def jobs(monkeypatch):
    """The jobs that would have been run."""
    received = []
    monkeypatch.setattr(launcher, "run_locally", received.extend)
    return received


def test_stubbed_objects_are_built_late_once_and_arguments_first():
    names = {"Part": Part, "VariantGenerator": VariantGenerator, "number": 3}
    stub(names)
    Part.built.clear()
    assert (names["VariantGenerator"], names["number"]) == (VariantGenerator, 3)
    shared = names["Part"]("shared")
    call = names["Part"]("outer", inner=[shared]).pair(
        {"again": shared, "n": 1 + 0.5 * shared.size}
    )
    assert describe(call.obj)["inner"] == [{"name": "shared", "_name": f"{__name__}.Part"}]
    call = pickle.loads(pickle.dumps(call))
    assert Part.built == []
    outer, other = concretize(call)
    assert Part.built == ["shared", "outer"]
    assert other == {"again": outer.inner[0], "n": 3.0}
    with pytest.raises(AttributeError, match="no attribute 'inner'"):
        _ = shared.inner


def test_containers_keep_their_kind():
    point = namedtuple("point", "x y")(1, [2])
    assert concretize(point).y == [2]


def test_independent_keys_come_first_and_the_last_varies_fastest():
    generator = VariantGenerator()
    generator.add("twice", lambda size: [2 * size])
    generator.add("size", [1, 2])
    generator.add("seed", iter([7, 8]), hide=True)
    found = generator.variants()
    assert [(v.size, v.seed, v["twice"]) for v in found] == [
        (1, 7, 2),
        (1, 8, 2),
        (2, 7, 4),
        (2, 8, 4),
    ]
    assert generator.to_name_suffix(found[0]) == "twice_2_size_1"
    assert pickle.loads(pickle.dumps(found[3])).twice == 4
    del found[0]["_hidden_keys"]
    assert found[0] == {"size": 1, "seed": 7, "twice": 2}
    assert sorted(v.twice + v.seed for v in generator.variants(randomized=True)) == [9, 10, 11, 12]


def test_marked_methods_are_added_alphabetically():
    class Sweep(VariantGenerator):
        @variant
        def rate(self):
            return [1, 2]

        @variant(hide=True)
        def depth(self):
            return [3, 4]

    found = Sweep().variants()
    assert [(v.depth, v.rate) for v in found] == [(3, 1), (3, 2), (4, 1), (4, 2)]
    assert "depth" not in found[0].dump()


def test_a_cycle_of_keys_is_named():
    generator = VariantGenerator()
    generator.add("a", lambda b: [b])
    generator.add("b", lambda a: [a])
    with pytest.raises(ValueError, match=r"a needs \['b'\]"):
        generator.ivariants()


def test_default_names_and_folders(jobs, monkeypatch, tmp_path):
    monkeypatch.setattr(config, "LOG_DIR", str(tmp_path))
    settings = {"rate": 1}
    cloud = {"sync_s3_pkl": True, "terminate_machine": False, "use_gpu": True}
    run_experiment_lite(print, exp_prefix="a_b", variant=settings, seed="3", **cloud)
    (job,) = pickle.loads(pickle.dumps(jobs))
    assert re.fullmatch(r"a_b_\d{4}(_\d\d){5}_\d{4}", job.exp_name)
    assert job.log_dir == str(tmp_path / "local" / "a-b" / job.exp_name)
    assert settings == {"rate": 1, "exp_name": job.exp_name}
    assert job.options.seed == 3


def test_batch_tasks_take_the_calls_options_as_defaults(jobs):
    tasks = [{"stub_method_call": print}, {"stub_method_call": print, "seed": 2}]
    run_experiment_lite(batch_tasks=tasks, seed=1)
    assert [job.options.seed for job in jobs] == [1, 2]
    assert jobs[0].log_dir != jobs[1].log_dir


def test_a_dry_run_starts_nothing(jobs, capsys):
    run_experiment_lite(print, dry=True, exp_name="trial")
    assert not jobs
    assert "Would run trial" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"mode": "ec2"}, r'EC2.*mode="local"'),
        ({"mode": "lokal"}, "Did you mean 'local'"),
        ({"address": "auto"}, 'needs mode="ray"'),
        ({"n_paralel": 2}, "Did you mean 'n_parallel'"),
        ({"n_parallel": 10**6}, "n_parallel"),
        ({"seed": 1.5}, "seed"),
        ({"snapshot_mode": "best"}, "snapshot_mode"),
        ({"snapshot_gap": 0}, "snapshot_gap"),
        ({"script": "scripts/ours.py"}, "script="),
        ({"resume_from": "nowhere.pkl"}, "is not a file"),
        ({"stub_method_call": None}, r"after stub\(globals\(\)\)"),
        ({"variant": {"numbers": (n for n in [1])}}, "inside the task"),
        ({"log_dir": __file__}, "must be a folder"),
    ],
)
def test_bad_arguments_start_nothing(jobs, arguments, message):
    with pytest.raises(UsageError, match=message):
        run_experiment_lite(**{"stub_method_call": print, **arguments})
    assert not jobs
