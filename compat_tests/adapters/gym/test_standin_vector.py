"""The stand-in's vector envs, in each release's dialect."""

import multiprocessing
import os

import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import standing_in
from gymport.adapters.gym.standin import core, spaces


class Counter(core.Env):
    observation_space = spaces.Dict(steps=spaces.Box(0, 9, (1,)), side=spaces.Discrete(2))
    action_space = spaces.Discrete(3)
    prize = 1.0

    def reset(self):
        self.steps = 0
        return {"steps": [0], "side": 0}

    def step(self, action):
        if action == 2:
            raise EOFError("the env's own")
        self.steps += 1
        return {"steps": [self.steps], "side": action}, self.prize, False, {}

    def end_process(self):
        os._exit(3)

    def wait_for_ever(self):
        multiprocessing.Event().wait()


@pytest.fixture(params=["SyncVectorEnv", "AsyncVectorEnv"])
def kind(request):
    return request.param


@pytest.mark.parametrize(
    ("api", "last_observation"),
    [
        ("0.21", lambda infos: infos[1]["terminal_observation"]),
        ("0.23", lambda infos: infos[1]["terminal_observation"]),
        ("0.24", lambda infos: infos["terminal_observation"][1]),
        ("0.25", lambda infos: infos["final_observation"][1]),
        ("0.26", lambda infos: infos["final_observation"][1]),
    ],
)
def test_the_end_of_an_episode_is_reported_as_that_release_did(kind, api, last_observation):
    with standing_in(api) as gym:
        make = lambda: gym.make("CliffWalking-v0", max_episode_steps=1)  # noqa: E731
        envs = gym.wrappers.RecordEpisodeStatistics(getattr(gym.vector, kind)([make] * 2))
        envs.reset()
        observations, rewards, *ends, infos = envs.step([0, 0])
        envs.close()
    assert (observations.tolist(), rewards.tolist()) == ([36, 36], [-1, -1])
    assert len(ends) == (2 if api == "0.26" else 1) and ends[-1].all()
    assert last_observation(infos) == 24
    assert (infos["episode"]["l"][1] if api >= "0.24" else infos[1]["episode"]["l"]) == 1


def test_seeds_and_the_two_halves_of_a_step(gym, kind):
    envs = gym.vector.make("CartPole-v1", 2, kind == "AsyncVectorEnv", gym.wrappers.OrderEnforcing)
    single = gym.make("CartPole-v1")
    envs.seed(4)
    single.seed(5)
    assert np.array_equal(envs.reset()[1], single.reset())
    envs.step_async([0, 1])
    assert np.array_equal(envs.step_wait()[0][1], single.step(1)[0])
    envs.close()


def test_dict_observations_attributes_and_the_envs_own_error(gym, kind):
    envs = gym.vector.VectorEnvWrapper(getattr(gym.vector, kind)([Counter] * 2))
    envs.reset()
    envs.set_attr("prize", [2.0, 3.0])
    observations, rewards, *_ = envs.step([0, 1])
    assert observations in envs.observation_space and observations["side"].tolist() == [0, 1]
    assert tuple(rewards) == envs.get_attr("prize") == (2, 3)
    with pytest.raises(EOFError, match="the env's own"):
        envs.step([0, 2])
    envs.close()
    assert envs.closed


def test_envs_with_other_spaces_are_refused(gym, kind):
    with pytest.raises(RuntimeError, match="one space"):
        getattr(gym.vector, kind)([Counter, lambda: gym.make("CartPole-v1")])


def test_calls_out_of_order_and_a_worker_that_hangs(gym):
    envs = gym.vector.AsyncVectorEnv([Counter])
    with pytest.raises(gym.error.NoAsyncCallError):
        envs.step_wait()
    envs.call_async("wait_for_ever")
    with pytest.raises(gym.error.AlreadyPendingCallError):
        envs.reset()
    with pytest.raises(multiprocessing.TimeoutError):
        envs.call_wait(timeout=0.01)
    envs.close(timeout=0)
    assert not envs.processes[0].is_alive()
    with pytest.raises(gym.error.ClosedEnvironmentError):
        envs.reset()


def test_a_worker_that_dies_is_named(gym):
    envs = gym.vector.AsyncVectorEnv([Counter])
    with pytest.raises(gym.error.Error, match="Env 0 stopped with exit status 3"):
        envs.call("end_process")
    envs.close()


def test_the_helpers_take_the_space_first_or_last(gym):
    from gym.vector.utils import concatenate, create_empty_array

    space = gym.spaces.Tuple([gym.spaces.Discrete(5)])
    early = concatenate([(1,), (2,)], create_empty_array(space, 2), space)
    late = concatenate(space, [(1,), (2,)], create_empty_array(space, 2))
    assert early[0].tolist() == late[0].tolist() == [1, 2]
