"""The tools hand a policy what it asks for, and nothing that its observation hides."""

import functools

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

from compat_tests.envs.platoon.strategies import seeds
from compat_tests.support import framework
from gymport.agents.duel import duel, play_episode
from gymport.agents.evaluation import evaluate
from gymport.agents.sweep import sweep
from gymport.common.errors import UsageError
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.game import PlatoonGame

V0, V1, V2 = (f"PlatoonDefense-v{number}" for number in range(3))
SHORT = {"num_vehicles": 4, "steps_before_truncation": 12}


class Telling(gymnasium.Wrapper):
    """Reports the hidden harm as a measure."""

    def step(self, action):
        *outcome, info = self.env.step(action)
        return *outcome, info | {"measures": {"fallen": (self.unwrapped.probs == 1).sum()}}


def in_seat(id, config, defender, attacker, seed, role="defender", in_turns=False):
    from gymport.adapters.pettingzoo import platoon, seat

    game = (platoon.env if in_turns else platoon.parallel_env)(id, config)
    own, other = (defender, attacker) if role == "defender" else (attacker, defender)
    evaluate(seat(game, role, other), own, 1, seed)


def in_duel(id, config, defender, attacker, seed, changed=False, mixed=False):
    game = (lambda **given: Telling(PlatoonEnv(id, given))) if changed else id
    duel(game, {"d": [(defender, 1)] if mixed else defender}, {"a": attacker}, 2, seed, config)


TOOLS = [
    in_duel,
    functools.partial(in_duel, mixed=True),
    functools.partial(in_duel, changed=True),
    lambda id, config, *players: play_episode(PlatoonGame(id, config), *players),
    in_seat,
    functools.partial(in_seat, role="attacker"),
    functools.partial(in_seat, in_turns=True),
    functools.partial(in_seat, role="attacker", in_turns=True),
]


def tells_targets_apart(tool, id, config, seed, looks_anywhere=False):
    """Whether a defender that never looks where the attacks go receives other things."""
    logs = []
    for target in 0, 1:
        log, rng = [], np.random.default_rng(seed)

        def defender(observation, action_mask, info, reward, view, settings, log=log, rng=rng):
            log.append(
                (observation.copy(), action_mask, dict(info), reward, dict(view), dict(settings))
            )
            return rng.choice([1, 2, 3, 7, 8, *[5, 6] * looks_anywhere])

        whole = SHORT | {"breach_severity": 1000} | config
        tool(id, whole, defender, lambda observation, target=target: target, seed)
        logs.append(log)
    return not data_equivalence(*logs)


@settings(max_examples=8)
@given(seeds, st.floats(0.1, 2), st.sampled_from([V1, V2]), st.booleans())
def test_nothing_that_a_defender_gets_depends_on_a_compromise_it_has_not_seen(
    seed, cost, id, blind
):
    framework("pettingzoo")
    blind &= id == V2
    config = {"severity_cost": cost} | ({"miss_rate": 1, "false_alarm_rate": 0} if blind else {})
    assert not any(tells_targets_apart(tool, id, config, seed, blind) for tool in TOOLS)


def test_on_v0_every_tool_gives_the_harm_away():
    framework("pettingzoo")
    for tool in TOOLS:
        assert any(tells_targets_apart(tool, V0, {}, seed) for seed in range(4))


def test_eval_cuts_to_v0s_return_and_keeps_the_harm_from_the_policy():
    heard = []

    def admit(observation, view, reward):
        heard.append(reward)
        return 1 + view.members.argmin()

    results = [evaluate(gymnasium.make(id), admit, 5, max_steps=9).returns for id in (V0, V1)]
    assert results[0] == results[1]
    assert min(heard[: len(heard) // 2]) < 0 <= min(heard[len(heard) // 2 :])


def test_a_policy_follows_the_settings_of_a_sweep():
    met = set()

    def policy(observation, settings, view, agent):
        met.add((agent, settings.num_vehicles, settings["miss_rate"], view.severities.shape))
        return 0

    players = {"mine": policy}
    sweep(
        V2, {"num_vehicles": [2, 3]}, players, players, 2, env_config={"steps_before_truncation": 1}
    )
    assert met == {(one, n, 0.1, (n, 4)) for one in ("defender", "attacker") for n in (2, 3)}


@pytest.mark.parametrize("id", ["Platoon-v3", "Platoon-v5", "Platoon-v6", V2])
def test_a_view_names_what_the_game_holds(id):
    game = PlatoonGame(id, {} if id == "Platoon-v3" else {"cycle_num": 0})
    game.reset(0)
    seen, *_ = game.step({"defender": 2, "attacker": 3})
    for agent, probs in ("defender", game.obs_probs), ("attacker", game.probs):
        view = game.view(seen[agent], agent)
        assert np.array_equal(view.get("severities", view.get("values")), game.values)
        assert np.array_equal(view["probs"], probs)
        assert np.array_equal(view["members"], game.members)


def test_a_name_that_means_something_else_is_left_alone():
    def first(view):
        return int(view.sum() < 0)

    def bound(observation, settings):
        return settings

    players = {"first": first, "bound": functools.partial(bound, settings=0)}
    assert not duel(V2, players, "greedy", 2, env_config=SHORT).returns.any()


def test_a_view_that_is_not_there_is_named():
    with pytest.raises(UsageError, match="does not name the parts"):
        evaluate(gymnasium.make("CartPole-v1"), lambda observation, view: 0, 1)
    with pytest.raises(AttributeError, match="no 'alarms' here, only: members"):
        evaluate(gymnasium.make(V1), lambda observation, view: view.alarms, 1)
