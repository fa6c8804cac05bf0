import runpy

import pytest

from compat_tests.support import DATA, ROOT, framework
from gymport.agents import solver
from gymport.agents.duel import duel
from gymport.agents.evaluation import evaluate


def test_the_table_of_platoon_v6_has_its_known_figures():
    table = duel("Platoon-v6", ["admit-all", "admit-safe"])
    known = {
        ("admit-all", "uniform"): 10.6,
        ("admit-all", "greedy"): 6.9,
        ("admit-safe", "uniform"): 49.9,
        ("admit-safe", "greedy"): 49.9,
    }
    for pair, figure in known.items():
        mean, margin = table.mean(*pair)
        assert mean == pytest.approx(figure, abs=margin)


def test_the_best_defender_reaches_60_against_the_uniform_attacker():
    assert duel("Platoon-v6", "monitor-timed", "uniform").returns.mean() >= 60


@pytest.mark.parametrize(
    ("agent", "rival", "sign"), [("defender", "attacker", 1), ("attacker", "defender", -1)]
)
def test_an_equilibrium_earns_its_value_in_a_seat(agent, rival, sign):
    framework("pettingzoo")
    from gymport.adapters.pettingzoo import seat

    solution = solver.load_solution(DATA / "game" / "solution-v1.npz")
    env = seat("Platoon-v3", agent, solution.policy(rival), env_config=solution.settings.config)
    low, high = evaluate(env, solution.policy(agent), 1000).summary()["return_interval"]
    assert low < sign * solution.value < high


def test_sb3_trains_a_seat_within_its_masks():
    framework("pettingzoo")
    contrib = framework("sb3_contrib")
    from gymport.adapters.pettingzoo import seat

    model = contrib.MaskablePPO("MlpPolicy", seat("Platoon-v5", "attacker"), n_steps=64, seed=0)
    actions = model.learn(64).rollout_buffer.actions
    assert actions[::2].any()
    assert not actions[1::2].any()


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / "platoon_study.py"), run_name="__main__")
    assert "monitoring is worth" in capsys.readouterr().out
    assert {path.suffix for path in tmp_path.iterdir()} == {".csv", ".tex", ".pdf", ".png"}
