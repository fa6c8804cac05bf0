import gymnasium
import numpy as np
import pytest

from compat_tests.support import framework
from gymport.agents.training import load_trained_policy, resume
from gymport.common.errors import UsageError
from gymport.envs.registry import HAS_NATIVE_VECTORS

from .conftest import progress_of

framework("torch")
pytestmark = pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")

from gymport.agents.duel import play_episode  # noqa: E402
from gymport.agents.lookup import find_policy  # noqa: E402
from gymport.agents.ppo.rollouts import first_episodes  # noqa: E402
from gymport.agents.run_folder.plan import make_plan  # noqa: E402
from gymport.agents.training.sides import make_sides  # noqa: E402
from gymport.envs.platoon.game import PlatoonGame  # noqa: E402

GAME = "PlatoonDefense-v0"


@pytest.mark.parametrize(("role", "opponent"), [("defender", "greedy"), ("attacker", "patrol")])
def test_a_seat_plays_the_episodes_of_a_duel(role, opponent):
    plan = make_plan(GAME, {}, {"num_trajectories": 3}, 0, role, opponent, False)
    side = make_sides(plan, "cpu")[role]
    returns = first_episodes(side.envs, side.policy.actor, 7, False, 100).returns
    other, sign = ("attacker", 1) if role == "defender" else ("defender", -1)
    players = {role: side.policy, other: find_policy(opponent, gymnasium.make(GAME), other)}
    duels = [play_episode(PlatoonGame(GAME), **players, seed=seed) for seed in (7, 8, 9)]
    assert sorted(returns) == pytest.approx(sorted(sign * one.defender_return for one in duels))


def test_self_play_grows_its_pools_and_gives_both_seats(train_tiny):
    options = {"self_play": True, "config": {"snapshot_every": 2}}
    train_tiny(GAME, **options)
    assert progress_of(train_tiny(GAME, "again", **options).folder) == progress_of(
        resume("run").folder
    )
    rows = progress_of(resume("run", steps=512).folder)
    assert [row["pool_size"] for row in rows] == ["1", "2", "3", "4"]
    assert rows[-1]["attacker_pool_size"] == "4"

    players = {role: load_trained_policy("run", role) for role in ("defender", "attacker")}
    game = PlatoonGame(GAME)
    assert len({play_episode(game, **players, seed=3) for _ in range(2)}) == 1
    seen = game.reset(seed=0)[0]["attacker"]
    chances = players["attacker"].probabilities(seen, np.arange(10) < 2)
    assert chances.sum() == pytest.approx(1) and np.count_nonzero(chances) == 2


def test_an_attacker_trains_against_a_defender_from_the_single_env(train_tiny):
    train_tiny(GAME, "defender")
    train_tiny(GAME, "attacker", role="attacker", opponent="defender")
    assert load_trained_policy("attacker").action_space.n == 10
    with pytest.raises(UsageError, match="holds no defender"):
        load_trained_policy("attacker", "defender")
    with pytest.raises(UsageError, match="holds no attacker"):
        train_tiny(GAME, "wrong", opponent="defender")
