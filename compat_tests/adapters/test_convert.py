import gymnasium
import pytest

from compat_tests.adapters.gym.old_envs import Walk
from gymport.adapters import to_gymnasium, to_rllab
from gymport.adapters.convert import detect_api
from gymport.common.errors import UsageError


def test_a_gymnasium_env_is_returned_as_it_is():
    env = gymnasium.make("CartPole-v1")
    assert detect_api(env) == "gymnasium"
    assert to_gymnasium(env) is env


def test_rllab_envs_go_to_their_adapter():
    env = to_rllab(gymnasium.make("CartPole-v1"))
    assert detect_api(env) == "rllab"
    assert isinstance(to_gymnasium(env), gymnasium.Env)


class NoBase:
    observation_space = action_space = gymnasium.spaces.Discrete(2)

    def reset(self):
        return 1

    def step(self, action):
        return action, 0, True, {}


class OnlyTheImportChanged(NoBase, gymnasium.Env):
    pass


@pytest.mark.parametrize("env_class", [NoBase, OnlyTheImportChanged])
def test_the_calls_decide_and_not_the_base_class(env_class):
    env = to_gymnasium(env_class())
    assert (env.reset(seed=0), env.step(0)) == ((1, {}), (0, 0, True, False, {}))


@pytest.mark.parametrize(
    "thing, message",
    [
        (object, r"lacks reset\(\), step\(\), observation_space, action_space"),
        (Walk, r"lacks reset\(\), step\(\)\."),
        (lambda: "CartPole-v1", "Make the env first"),
        (lambda: NoBase, "Call it"),
        (lambda: gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make("CartPole-v1")]), "vector"),
    ],
)
def test_anything_else_is_told_what_it_lacks(thing, message):
    with pytest.raises(UsageError, match=message):
        to_gymnasium(thing())


@pytest.mark.parametrize("options", [{"render_mode": "rgb_array"}, {"max_episode_steps": 0}])
def test_an_option_that_cannot_be_honoured_is_refused(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        to_gymnasium(gymnasium.make("CartPole-v1"), **options)
