"""Duels and sweeps on games that users have changed or written."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils import EzPickle

from compat_tests.support import framework
from gymport.agents.duel import duel
from gymport.agents.sweep import sweep
from gymport.common.errors import UsageError
from gymport.common.sides import sides_of
from gymport.envs.platoon.env import PlatoonEnv

framework("pettingzoo")
from gymport.adapters.pettingzoo import platoon, to_pettingzoo  # noqa: E402
from gymport.adapters.pettingzoo.eras import INFOS_ON_REQUEST  # noqa: E402

from .small_games import OldPennies, Raid, echo, raid_in_turns  # noqa: E402

V2, SHORT = "PlatoonDefense-v2", {"num_vehicles": 4, "steps_before_truncation": 16}
ECHO = {"echo": echo}


class CostlyLooks(PlatoonEnv):
    def __init__(self, price=0.0, **settings):
        super().__init__(V2, **settings)
        self.price = price

    def step_against(self, action, target):
        observation, reward, *rest = super().step_against(action, target)
        return observation, reward - self.price * (action > self.num_vehicles), *rest


@pytest.fixture
def registered():
    gymnasium.register("CostlyLooks-v0", entry_point=CostlyLooks)
    yield "CostlyLooks-v0"
    del gymnasium.registry["CostlyLooks-v0"]


@pytest.mark.parametrize("budget", [1, 2])
def test_a_game_that_changes_nothing_gives_our_own_figures(budget, registered):
    config = SHORT | {"attack_budget": budget, "false_alarm_rate": 0.3}
    players = {"patrol": "patrol", "mix": ["random", "admit-all"]}, None, 3, 5
    ours = duel(V2, *players, config)
    makers = [
        registered,
        lambda **given: gymnasium.Wrapper(gymnasium.make(V2, **given)),
        lambda **given: platoon.parallel_env(registered, given),
    ]
    if budget == 1 or not INFOS_ON_REQUEST:  # In turns, PettingZoo 1.22 takes only numbers.
        makers.append(lambda **given: platoon.env(V2, given))
    tables = [duel(make, *players, config) for make in makers]
    for table in *tables, duel(platoon.parallel_env(V2, config), *players):
        for field in ours.records.dtype.names:
            assert table.records[field] == pytest.approx(ours.records[field]), field
        assert table.main_measures() == ["return"]


def test_a_sweep_changes_a_games_own_setting():
    swept = sweep(CostlyLooks, {"price": [0, 1, 2]}, "patrol", "greedy", 3, env_config=SHORT)
    free, cheap, dear = (table.returns for table in swept.duels)
    assert (cheap < free).all() and free - cheap == pytest.approx(cheap - dear)


@pytest.mark.parametrize("make", [Raid, raid_in_turns])
def test_each_side_gets_the_mean_of_its_agents_returns(make):
    table = duel(make, ECHO, ECHO, 2, env_config={"length": 4})
    assert table.mean("echo", "echo") == (4, 0)
    assert table.measure("attacker_return", "echo", "echo").mean == (4 * 2 + 2) / 2
    assert table.main_measures() == ["return", "attacker_return", "hits", "=gone"]
    cut = duel(make, ECHO, ECHO, 2, env_config={"length": 4, "max_episode_steps": 2})
    assert (cut.returns.mean(), cut.returns_of("attacker").mean(), cut.lengths.max()) == (2, 3, 2)


def test_a_games_own_measure_has_its_interval_in_every_output(tmp_path):
    swept = sweep(Raid, {"length": [3, 6]}, episodes=40)
    table = swept.duels[1]
    assert table.measure("hits", "random", "uniform") == table.measure(
        "return", "random", "uniform"
    )
    assert table.cells()[0]["hits_low"] < 2 < table.cells()[0]["hits_high"]
    assert ",'=gone," in table.as_csv() and ",'=gone," in swept.as_csv()
    for result in table, swept:
        result.save(tmp_path / "hits.svg", "hits")
        assert "hits" in (tmp_path / "hits.svg").read_text(encoding="utf-8")
    with pytest.raises(UsageError, match="Unknown measure 'harm'"):
        table.as_text("harm")


def test_one_member_of_a_mix_plays_the_whole_side():
    mix = {"mix": [echo, lambda observation: (observation + 1) % 3]}
    assert set(duel(Raid, ECHO, mix, 20).returns_of("attacker").flat) == {0, 4}


def test_teammates_have_their_own_memories_and_know_their_names():
    names = set()

    class Counting:
        def reset(self):
            self.calls = 0

        def __call__(self, observation, agent, settings):
            self.calls += 1
            names.add((agent, self.calls, settings.length))
            return 0

    duel(Raid, ECHO, {"a": Counting()}, 2, env_config={"length": 2})
    assert names == {("adversary_0", 1, 2), ("adversary_0", 2, 2), ("adversary_1", 1, 2)}


def test_an_old_env_duels_as_it_is_or_converted_and_its_jobs_travel():
    def elsewhere(function, jobs):
        return [function(pickle.loads(pickle.dumps(job))) for job in jobs]

    plain = duel(OldPennies, episodes=20, env_config={"max_episode_steps": 5}, map=elsewhere)
    converted = duel(to_pettingzoo(OldPennies(), max_episode_steps=5), episodes=20)
    assert np.array_equal(plain.returns, converted.returns) and plain.returns.std() > 0


@pytest.mark.parametrize(
    ("agents", "defenders"),
    [
        (["player_0", "player_1"], ["player_0"]),
        (["red", "blue"], ["blue"]),
        (["thief", "defender"], ["defender"]),
        (["adversary_0", "adversary_1", "agent_0"], ["agent_0"]),
        (["knight_0", "knight_1", "orc_0", "orc_1"], ["knight_0", "knight_1"]),
    ],
)
def test_the_sides_follow_from_the_names(agents, defenders):
    game = Raid()
    game.possible_agents = agents
    assert sides_of(game)["defender"] == defenders


def changed(**attributes):
    game = Raid()
    vars(game).update(attributes)
    game.spaces = dict.fromkeys(game.possible_agents, game.spaces["guard_0"])
    return game


def test_a_game_may_state_its_sides():
    sides = {"defender": ["adversary_0", "adversary_1"], "attacker": "guard_0"}
    assert duel(changed(sides=sides), ECHO, ECHO, 2).returns.mean() == 4


class Forgetful(Raid, EzPickle):
    def __init__(self):
        Raid.__init__(self)
        EzPickle.__init__(self)


def test_a_game_that_does_not_fit_is_named():
    shared, forgetful = Raid(), Forgetful()
    forgetful.length = 9
    for game, config, message in [
        ("PlatoonDefence-v2", {}, "Did you mean 'PlatoonDefense-v2'"),
        ("CartPole-v1", {}, "not a game of two sides"),
        (changed(possible_agents=["a_0", "a_1", "a_2"]), {}, "do not show two sides"),
        (changed(sides={"defender": ["guard_0"], "attacker": []}), {}, "must be on one side"),
        (Raid, {"lenght": 1}, "Did you mean 'length'"),
        (Raid(), {"length": 1}, "already made"),
        (lambda: shared, {}, "must make a new game"),
        (forgetful, {}, "plays differently"),
    ]:
        with pytest.raises(UsageError, match=message):
            duel(game, episodes=2, env_config=config)
    with pytest.raises(UsageError, match="has not ended after 10,000 steps"):
        duel(Raid, ECHO, ECHO, 2, env_config={"length": -1})
