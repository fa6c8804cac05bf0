import os

import gymnasium
import numpy as np
import pytest

from compat_tests.support import DATA, framework

torch = framework("torch")

from gymport.adapters.grid import Environment  # noqa: E402
from gymport.agents.ppo import PPO_Agent  # noqa: E402
from gymport.common.errors import UsageError  # noqa: E402

# Saved by the original's network with these layers, beside its logits for four states.
ORIGINAL_ACTOR = DATA / "training" / "original-actor.pt"
CONFIG = {
    "state_size": 159,
    "num_actions": 5,
    "num_episodes_train": 2,
    "num_episodes_validate": 1,
    "num_episodes_test": 1,
    "num_trajectories": 2,
    "num_steps_trajectory": 200,
    "num_epochs": 2,
    "num_minibatches": 2,
    "nn_architecture_actor": [(6, "ReLU"), (7, "linear"), (5, "tanh"), (4, "sigmoid"), (6, "relu")],
    "nn_architecture_critic": [(8, "relu"), (8, "relu")],
    "learning_rate_actor": 1e-3,
    "learning_rate_critic": 1e-3,
    "gamma": 0.99,
    "lam": 0.95,
    "clip_ratio": 0.2,
    "entropy_coef": 0.08,
    "value_coef": 0.5,
    "entropy_coef_min": 0.03,
    "entropy_coef_decay": 0.5,
    "max_grad_norm": 0.5,
}


def grid_agent(**changes):
    env = Environment(0, DATA / "grid" / "grid-data", seed=0)
    return PPO_Agent(env, CONFIG | changes, torch.device("cpu"), seed=0)


@pytest.mark.parametrize(
    "changes", [{}, {"network_layout": "standard", "normalize_observations": True}]
)
def test_the_originals_weights_give_the_originals_logits(changes):
    agent = grid_agent(**changes)
    agent.load_weights(ORIGINAL_ACTOR)
    with np.load(DATA / "training" / "original-logits.npz") as recorded:
        logits = agent.actor(torch.from_numpy(recorded["states"])).detach()
        np.testing.assert_allclose(logits, recorded["logits"], atol=1e-6)
    agent.run("training")
    assert len(agent.history) == 1


def test_saved_weights_have_the_originals_names_and_shapes(tmp_path):
    grid_agent().save_weights(tmp_path / "actor.pth")
    ours, theirs = (
        {name: weights.shape for name, weights in torch.load(path, weights_only=True).items()}
        for path in (tmp_path / "actor.pth", ORIGINAL_ACTOR)
    )
    assert ours == theirs


def test_weights_of_another_shape_keep_it(tmp_path):
    saved = grid_agent(network_layout="standard", normalize_observations=True)
    saved.run("training")
    saved.save_weights(tmp_path / "actor.pt")
    loaded = grid_agent(nn_architecture_actor=[(3, "tanh")])
    loaded.load_weights(tmp_path / "actor.pt")
    assert torch.equal(loaded.actor(torch.ones(159)), saved.actor(torch.ones(159)))


def test_weights_that_do_not_fit_leave_the_actor_as_it_was(tmp_path):
    agent = grid_agent(nn_architecture_actor=[(6, "relu"), (9, "relu")])
    before = agent.actor(torch.ones(159))
    with pytest.raises(UsageError, match="nn_architecture_actor"):
        agent.load_weights(ORIGINAL_ACTOR)
    (tmp_path / "cut.pt").write_bytes(ORIGINAL_ACTOR.read_bytes()[:2000])
    with pytest.raises(UsageError, match="damaged"):
        agent.load_weights(tmp_path / "cut.pt")
    assert torch.equal(agent.actor(torch.ones(159)), before)


def test_loading_runs_no_code(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    torch.save({"model.0.weight": MakesFolder()}, tmp_path / "actor.pt")
    with pytest.raises(UsageError, match="could run code"):
        grid_agent().load_weights(tmp_path / "actor.pt")
    assert not (tmp_path / "made").exists()


def test_updates_count_episodes_across_calls_and_decay_the_entropy():
    agent = grid_agent(num_steps_trajectory=20)
    assert [len(agent.run("training", count)) for count in (3, 3)] == [3, 3]
    assert [update["entropy_coef"] for update in agent.history] == [0.08, 0.04, 0.03]


def test_the_grids_done_is_a_truncation(monkeypatch):
    agent, rollouts = grid_agent(), []
    monkeypatch.setattr(agent.learner, "learn", lambda rollout, _: rollouts.append(rollout))
    agent.run("training")
    assert np.flatnonzero(rollouts[0].cut).tolist() == [199, 399]
    assert not rollouts[0].terminated.any()


def test_validation_takes_the_most_likely_action_and_does_not_learn():
    agent, env = grid_agent(), Environment(0, DATA / "grid" / "grid-data")
    state, total = env.reset("validation"), 0
    for _ in range(200):
        reward, state, _ = env.step(int(agent.actor(torch.tensor(state).float()).argmax()))
        total += reward
    assert agent.run("validation") == [total]
    assert agent.history == []


def test_get_action_and_get_value_have_the_originals_shapes():
    agent, state = grid_agent(), torch.ones(159)
    action, log_prob = agent.get_action(state)
    assert log_prob.item() == pytest.approx(agent.actor(state).log_softmax(0)[action].item())
    assert (agent.get_value(state).shape, agent.get_value(state[None]).shape) == ((1,), (1, 1))


def test_it_learns_a_gymnasium_env_from_a_config_file(tmp_path):
    (tmp_path / "ppo.toml").write_text("num_trajectories = 8\nnum_minibatches = 2\n")
    agent = PPO_Agent(gymnasium.make("CartPole-v1"), tmp_path / "ppo.toml", seed=0)
    agent.run("training", 56)
    assert np.mean(agent.run("validation", 3)) > 60


def test_it_obeys_action_masks():
    class NoVetoes(gymnasium.Wrapper):
        def step(self, action):
            assert self.env.action_masks()[action]
            return self.env.step(action)

    agent = PPO_Agent(NoVetoes(gymnasium.make("CloudArena-v1")), {"num_trajectories": 1}, seed=0)
    agent.run("training", 1)
    assert agent.history[0]["entropy"] < np.log(75)


def test_a_typo_is_an_error_and_a_scripts_other_settings_are_not():
    with pytest.raises(UsageError, match="Did you mean 'gamma'"):
        PPO_Agent(gymnasium.make("CartPole-v1"), {"gama": 0.9})
    with pytest.warns(UserWarning, match="variant"):
        grid_agent(variant=0)
    with pytest.raises(UsageError, match="state_size is 9, but the env's is 4"):
        PPO_Agent(gymnasium.make("CartPole-v1"), {"state_size": 9})
    with pytest.raises(UsageError, match="mode must be one of"):
        grid_agent().run("train", 1)


class Endless(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, mask=None):
        self.info = {} if mask is None else {"action_mask": mask}

    def reset(self, *, seed=None, options=None):
        return 0, self.info

    def step(self, action):
        return 0, 1.0, False, False, self.info


def test_an_episode_without_end_is_cut():
    with pytest.warns(UserWarning, match="cut at 10,000 steps"):
        assert PPO_Agent(Endless(), seed=0).run("validation", 1) == [10_000]


@pytest.mark.parametrize("size", [1, 3])
def test_a_mask_of_the_wrong_length_is_named(size):
    with pytest.raises(UsageError, match=f"mask has {size} entries. It needs 2"):
        PPO_Agent(Endless(np.ones(size, bool)), seed=0).run("validation", 1)
