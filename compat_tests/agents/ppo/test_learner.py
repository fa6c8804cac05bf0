import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from compat_tests.support import framework

torch = framework("torch")

from gymport.agents.ppo import PPOConfig  # noqa: E402
from gymport.agents.ppo.batches import NativeBatch, SerialBatch  # noqa: E402
from gymport.agents.ppo.heads import Categorical  # noqa: E402
from gymport.agents.ppo.learner import Learner, Rollout, estimate_advantages  # noqa: E402
from gymport.agents.ppo.networks import RunningMoments, SlotNetwork  # noqa: E402
from gymport.agents.ppo.policy import TrainedPolicy  # noqa: E402
from gymport.agents.ppo.rollouts import Collector, first_episodes  # noqa: E402
from gymport.agents.ppo.weights import read_weights, save_policies, stored_policy  # noqa: E402
from gymport.common.errors import UsageError  # noqa: E402
from gymport.envs.registry import HAS_NATIVE_VECTORS  # noqa: E402

SMALL = {
    "num_trajectories": 8,
    "num_steps_trajectory": 16,
    "num_epochs": 2,
    "num_minibatches": 2,
    "learning_rate_actor": 0.01,
    "learning_rate_critic": 0.02,
    "nn_architecture_actor": [(16, "relu")],
    "nn_architecture_critic": [(16, "relu")],
}


class OneStep(gymnasium.Env):
    """Shows 0 or 1, and pays what `reward(shown, action)` gives."""

    observation_space = spaces.Discrete(2)

    def __init__(self, action_space, reward, truncate=False):
        self.action_space, self.reward, self.truncate = action_space, reward, truncate

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.shown = int(self.np_random.integers(2))
        return self.shown, {}

    def step(self, action):
        assert action in self.action_space
        return self.shown, self.reward(self.shown, action), not self.truncate, self.truncate, {}


def trained(make_env, updates, **settings):
    config = PPOConfig.from_settings(SMALL, settings)
    envs = SerialBatch([make_env() for _ in range(config.num_trajectories)])
    learner = Learner(envs.observation_space, envs.action_space, config, seed=0)
    collector = Collector(envs, learner, seed=0)
    for update in range(updates):
        learner.learn(collector.collect()[0], 1 - update / updates)
    return learner


def test_advantages_bootstrap_on_truncation_and_not_on_termination():
    column = np.array([[False], [True], [False], [False], [False]])
    cut = np.array([[False], [False], [False], [True], [True]])
    rollout = Rollout(None, None, None, np.ones((5, 1)), column, cut, None)
    values = np.array([[1.0], [2], [3], [4], [5]])
    advantages = estimate_advantages(rollout, values, np.array([20.0, 40]), gamma=0.5, lam=0.5)
    # The one-step errors are 1, -1, 0, 7 and 16, and carry back at 0.25 inside an episode.
    assert advantages.ravel().tolist() == [0.75, -1, 1.75, 7, 16]


@pytest.mark.parametrize(("truncate", "worth"), [(False, [1, 3]), (True, [2, 6])])
def test_the_critic_learns_each_state_and_values_what_follows_a_truncation(truncate, worth):
    def make_env():
        return OneStep(spaces.Discrete(2), lambda shown, _: 1 + 2 * shown, truncate)

    learner = trained(make_env, 30, gamma=0.5)
    values = learner.critic(learner.actor.features(torch.eye(2)))
    assert values.tolist() == pytest.approx(worth, abs=0.15)


def test_soap_learns_and_goes_on_from_a_file_as_if_unbroken(tmp_path):
    def make_env():
        return OneStep(spaces.Discrete(2), np.equal)

    learner, restored = (trained(make_env, updates, optimizer="soap") for updates in (8, 0))
    policy = TrainedPolicy(learner.actor, False)
    assert min(policy.probabilities(shown)[shown] for shown in (0, 1)) > 0.9

    save_policies(tmp_path / "last.pt", {"agent": policy}, learner=learner.state_dict())
    restored.actor.load_state_dict(learner.actor.state_dict())
    restored.load_state_dict(read_weights(tmp_path / "last.pt")["learner"])
    for one in learner, restored:
        one.rng = np.random.default_rng(1)
        collector = Collector(SerialBatch([make_env() for _ in range(8)]), one, seed=1)
        for _ in range(3):  # Past the step at which SOAP renews its rotations.
            one.learn(collector.collect()[0])
    torch.testing.assert_close(restored.actor.state_dict(), learner.actor.state_dict())


def test_an_update_takes_every_minibatch_of_every_epoch():
    learner = trained(
        lambda: OneStep(spaces.Discrete(2), np.equal), 1, num_epochs=3, num_minibatches=5
    )
    assert {int(state["step"]) for state in learner.optimizer.state.values()} == {15}


@pytest.mark.parametrize(
    ("space", "best"),
    [
        (spaces.Discrete(3, start=-1), [-1, 1]),
        (spaces.MultiDiscrete([3, 2]), [[2, 0], [0, 1]]),
        (spaces.MultiBinary(2), [[1, 0], [0, 1]]),
        (spaces.Box(10, 14, (2,)), [[11, 13], [13, 12]]),
        (spaces.Box(0, 4, (1,), np.int64), [[1], [3]]),
        (spaces.Tuple([spaces.Discrete(2), spaces.Box(-1, 1, (1,))]), [(1, [0.5]), (0, [-0.5])]),
        (spaces.Dict(a=spaces.MultiBinary(1), b=spaces.Discrete(2)), [{"a": [1], "b": 0}] * 2),
    ],
    ids=lambda value: type(value).__name__,
)
def test_each_kind_of_action_is_learned_and_survives_saving(space, best, tmp_path):
    def error(shown, action):
        wanted = spaces.flatten(space, best[shown]).astype(float)
        return np.abs(spaces.flatten(space, action) - wanted)

    learner = trained(lambda: OneStep(space, lambda *step: -error(*step).sum()), 20)
    save_policies(tmp_path / "a.pt", {"agent": TrainedPolicy(learner.actor)})
    policy = stored_policy(read_weights(tmp_path / "a.pt"), "a.pt")
    for shown in 0, 1:
        assert policy(shown) in space
        assert error(shown, policy(shown)).max() < 0.3


@pytest.mark.parametrize("by_method", [True, False])
def test_a_masked_action_is_never_taken_however_well_it_pays(by_method):
    class ByInfo(OneStep):
        def reset(self, **arguments):
            return super().reset(**arguments)[0], {"action_mask": self.mask()}

        def mask(self):
            return np.arange(3) != 2 - self.shown

        def step(self, action):
            assert self.mask()[action]
            return super().step(action)

    class ByMethod(ByInfo):
        action_masks = ByInfo.mask

        def reset(self, **arguments):
            return super().reset(**arguments)[0], {}

    kind = ByMethod if by_method else ByInfo
    learner = trained(lambda: gymnasium.Wrapper(kind(spaces.Discrete(3), np.add)), 10)
    policy = TrainedPolicy(learner.actor)
    assert [policy(0, [1, 1, 0]), policy(1, [1, 0, 1])] == [1, 2]


def test_draws_follow_the_probabilities():
    logits = torch.tensor([0.0, 0.2, 0.0, 0.8, 0.0]).log().clamp(min=-1e9).expand(20_000, 5)
    counts = Categorical(5).choose(logits, np.random.default_rng(0)).bincount(minlength=5)
    assert counts[::2].tolist() == [0, 0, 0]
    assert counts[1].item() == pytest.approx(4000, abs=200)


def test_running_moments_equal_those_of_all_rows():
    rows = torch.from_numpy(np.random.default_rng(0).normal(5, 3, (100, 2))).float()
    moments = RunningMoments(2)
    for part in rows.split([1, 60, 39]):
        moments.include(part)
    torch.testing.assert_close(moments.mean, rows.mean(0))
    torch.testing.assert_close(moments.variance, rows.var(0, correction=0))


def test_swapping_two_slots_swaps_their_outputs():
    network = SlotNetwork(11, ((8, "relu"), (8, "tanh")), 7, slots=3, blocks=[1, 2], gain=1)
    row = torch.linspace(-1, 1, 11)[None]
    swapped = network(row[:, [1, 0, 2, 5, 6, 3, 4, 7, 8, 9, 10]])
    torch.testing.assert_close(swapped, network(row)[:, [0, 2, 1, 3, 5, 4, 6]])
    assert not torch.allclose(swapped, network(row))


@pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")
@pytest.mark.parametrize("id", ["Platoon-v6", "GridReach-v0", "CloudArena-v1"])
def test_a_native_batch_gives_the_rollout_of_single_envs(id):
    config = PPOConfig(num_trajectories=3, num_steps_trajectory=160)
    native = NativeBatch(gymnasium.make_vec(id, 3, autoreset_mode="Disabled"))
    results = []
    for envs in native, SerialBatch([gymnasium.make(id) for _ in range(3)]):
        learner = Learner(envs.observation_space, envs.action_space, config, seed=1)
        rollout, episodes = Collector(envs, learner, seed=5).collect()
        assert len(episodes.returns) >= 3
        results.append((vars(rollout), vars(episodes)))
    np.testing.assert_equal(*results)


def test_validation_takes_one_episode_of_each_env_and_stops_endless_ones():
    envs = SerialBatch([gymnasium.make("MountainCar-v0", max_episode_steps=n) for n in (2, 5, 99)])
    actor = Learner(envs.observation_space, envs.action_space, PPOConfig(), seed=0).actor
    assert first_episodes(envs, actor, 0, sample=False, max_steps=7).returns == [-2, -5, -7]


def test_what_cannot_be_learned_is_refused():
    with pytest.raises(UsageError, match="NaN"):
        trained(lambda: OneStep(spaces.Discrete(2), lambda *_: np.nan), 1)
    with pytest.raises(UsageError, match="fixed size"):
        Learner(spaces.Text(5), spaces.Discrete(2), PPOConfig(), 0)
    with pytest.raises(UsageError, match="Lower num_trajectories"):
        Learner(spaces.Discrete(900), spaces.Discrete(2), PPOConfig(num_steps_trajectory=10**6), 0)
    with pytest.raises(UsageError, match="device 'abacus'"):
        Learner(spaces.Discrete(2), spaces.Discrete(2), PPOConfig(), 0, "abacus")
