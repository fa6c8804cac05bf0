import itertools
import pickle
import threading

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

from compat_tests.support import framework
from gymport.agents.scripted.platoon import ATTACKERS, DEFENDERS
from gymport.common.errors import UsageError

framework("pettingzoo")

from gymport.adapters.pettingzoo import platoon, seat  # noqa: E402

either_side = pytest.mark.parametrize("agent", ["defender", "attacker"])


class Diary:
    """Always makes the same move, and notes how it is called."""

    def __init__(self, move=0):
        self.move, self.seeds, self.observations = move, [], []

    def reset(self, seed):
        self.seeds.append(seed)

    def __call__(self, observation):
        self.observations.append(observation)
        return self.move


def run(env, seed=None, steps=30):
    trace = [env.reset(seed=seed)]
    for step in range(steps):
        trace.append(env.step(step % env.action_space.n))
        if any(trace[-1][2:4]):
            trace.append(env.reset())
    return trace


@either_side
@pytest.mark.parametrize("make", [platoon.parallel_env, platoon.env])
def test_is_a_gymnasium_env(make, agent):
    check_env(seat(make("PlatoonDefense-v0"), agent), skip_render_check=True)


@either_side
def test_an_id_a_parallel_game_and_a_game_in_turns_play_alike(agent):
    config = {"num_vehicles": 4, "steps_before_truncation": 8}
    expected = run(seat("Platoon-v5", agent, env_config=config), 3)
    for make in platoon.parallel_env, platoon.env:
        assert data_equivalence(run(seat(make("Platoon-v5", config), agent), 3), expected)
    assert not data_equivalence(run(seat("Platoon-v5", agent, env_config=config), 4), expected)


def test_the_seed_fixes_later_episodes_and_the_choice_from_a_mix():
    greedy = ATTACKERS["greedy"](platoon.parallel_env("Platoon-v4"))
    env = seat("Platoon-v4", "defender", [("uniform", 1), (greedy, 1)], max_cycles=5)
    assert data_equivalence(run(env, 1, 60), run(env, np.int64(1), 60))


def test_the_opponent_is_reset_and_sees_its_own_side():
    diary, game = Diary(move=2), platoon.parallel_env("Platoon-v3", max_cycles=3)
    env = seat(game, "defender", diary)
    run(env, 0, steps=7)
    assert len(set(diary.seeds)) == 3
    assert all(map(game.observation_space("attacker").contains, diary.observations))
    assert game.game.last_target == 2


@pytest.mark.parametrize("form", [list, dict])
def test_a_mix_follows_its_weights(form):
    often, seldom, never = Diary(), Diary(), Diary()
    env = seat("Platoon-v3", "defender", form([(often, 3), (seldom, 1), (never, 0)]))
    env.reset(seed=0)
    for _ in range(399):
        env.reset()
    assert len(often.seeds) == pytest.approx(300, abs=30)
    assert (len(often.seeds) + len(seldom.seeds), never.seeds) == (400, [])
    assert env.opponents["attacker"] in (often, seldom)


def test_the_uniform_attacker_picks_every_vehicle_as_often():
    env = seat("Platoon-v3", "defender", num_vehicles=4, max_cycles=800)
    env.reset(seed=0)
    targets = [env.step(0) and env.game.game.last_target for _ in range(800)]
    assert np.bincount(targets) == pytest.approx([200] * 4, abs=40)


def test_masks_follow_the_attacks():
    env = seat("Platoon-v5", "attacker")
    env.reset(seed=0)
    assert env.action_masks().dtype == bool
    assert env.action_masks().all()
    info = env.step(3)[-1]
    assert env.action_masks().tolist() == info["action_mask"].tolist() == [True] + [False] * 9


@pytest.mark.parametrize("make", [platoon.parallel_env, platoon.env])
def test_a_pickled_seat_goes_on_as_the_original(make):
    game = make("PlatoonDefense-v0")
    env = seat(game, "attacker", ["uniform", DEFENDERS["monitor-strict"](game)])
    run(env, 0, steps=5)
    twin = pickle.loads(pickle.dumps(env))
    assert data_equivalence(env.step(1), twin.step(1))
    assert data_equivalence(run(env), run(twin))


def test_a_refused_action_changes_nothing():
    env, twin = seat("Platoon-v3", "defender"), seat("Platoon-v3", "defender")
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    twin.reset(seed=0)
    with pytest.raises(UsageError, match="outside"):
        env.step(99)
    for _ in range(5):
        assert data_equivalence(env.step(1), twin.step(1))


@pytest.mark.parametrize("agent", ["player_1", "player_2"])
def test_takes_a_seat_at_one_of_pettingzoos_own_games(agent):
    framework("pygame")
    env = seat(framework("pettingzoo.classic.tictactoe.tictactoe").env(), agent)
    results = set()
    for seed in range(30):
        observation, _ = env.reset(seed=seed)
        assert observation["observation"].sum() == (agent == "player_2")
        terminated = False
        while not terminated:
            _, reward, terminated, _, _ = env.step(env.action_masks().argmax())
        results.add(reward)
    assert {-1, 1} <= results <= {-1, 0, 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Platoon-v6", "defendr"), "Did you mean 'defender'"),
        (("Platoon-v0", "defender"), "no attacker"),
        ((3, "defender"), "PettingZoo game"),
        (("Platoon-v6", "defender", "gredy"), "Did you mean 'greedy'"),
        (("Platoon-v6", "defender", 3), "An opponent is"),
        (("Platoon-v6", "defender", []), "above 0"),
        (("Platoon-v6", "defender", {"uniform": -1}), "weight"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(UsageError, match=message):
        seat(*arguments)


def side_by_side(opponents):
    envs = [seat("Platoon-v6", "attacker", one, max_cycles=30) for one in opponents]
    trace = [env.reset(seed=seed) for seed, env in enumerate(envs)]
    for _, env in itertools.product(range(70), envs):
        trace.append(env.step(0))
        if any(trace[-1][2:4]):
            trace.append(env.reset())
    return trace


@pytest.mark.parametrize("name", ["monitor-tolerant", "random"])
def test_seats_that_share_an_opponent_do_not_share_its_memory(name):
    policies = [DEFENDERS[name](platoon.parallel_env()) for _ in range(3)]
    assert data_equivalence(side_by_side(policies), side_by_side(policies[:1] * 3))


def test_seats_that_take_turns_play_the_opponent_itself():
    diary = Diary()
    envs = [seat("Platoon-v6", "defender", diary, max_cycles=1) for _ in range(2)]
    for env in envs:
        env.reset()
        env.step(0)
    assert all(env.opponents["attacker"] is diary for env in envs)


def test_a_shared_opponent_that_cannot_be_copied_gets_a_warning():
    diary = Diary()
    diary.lock = threading.Lock()
    first, second = (seat("Platoon-v6", "defender", diary) for _ in range(2))
    first.reset()
    with pytest.warns(UserWarning, match="opponent of its own"):
        second.reset()


@pytest.mark.parametrize("make", [platoon.parallel_env, platoon.env])
def test_seats_share_a_game_only_in_turn(make):
    game = make()
    first, second = seat(game, "defender"), seat(game, "attacker")
    alone = run(first, seed=0)
    second.reset()
    with pytest.raises(UsageError, match="a game for each seat"):
        first.step(0)
    assert data_equivalence(run(first, seed=0), alone)


def test_a_bad_move_of_the_opponent_is_not_blamed_on_the_caller():
    env = seat("Platoon-v6", "defender", lambda observation: 10)
    env.reset()
    with pytest.raises(UsageError, match=r"opponent that plays 'attacker'.*Action 10"):
        env.step(0)
