import pytest

from compat_tests.adapters.hook.projects import stack

FOUR, FIVE = "o, r, d, i = env.step(0)\n", "o, r, te, tr, i = env.step(0)\n"
MODEL = "class Model:\n    def step(self, x):\n        return act, value, state, surprise\n"
CONVERTER = (
    f"class Old(gym.Wrapper):\n    def step(self, a):\n        {FIVE}        return o, r, te, i\n"
)


@pytest.mark.parametrize(
    ("code", "release"),
    [
        (FOUR, "0.21.0"),
        (FIVE, "0.26.2"),
        ("observation, info = env.reset()", "0.26.2"),
        (FIVE + "act, value, state, surprise = model.step(o)\n" + MODEL, "0.26.2"),
        (FIVE + "act, _, _, _ = self.policy.step(o)", "0.26.2"),
        (CONVERTER + FOUR, "0.26.2"),
        (FIVE + "from gymport.adapters import legacy_imports", "0.26.2"),
        (FIVE + "gym.make('a', new_step_api=True)", "0.25.2"),
        (FOUR + "env.reset(seed=1)", "0.23.1"),
        ("gym.vector.make('a'); infos[i]['terminal_observation']", "0.23.1"),
        ("gym.vector.make('a'); infos['terminal_observation'][i]", "0.24.1"),
        ("gym.make('Pendulum-v0')", "0.19.0"),
        ("gym.make('Taxi-v2')", "0.14.0"),
        ("gym.make('Hopper-v1')", "0.9.4"),
        # These must not fire.
        (FOUR + "mine, _ = env.reset()", "0.21.0"),
        (FOUR + FIVE, "0.21.0"),
        (FIVE + "import gymnasium", "0.21.0"),
        (FIVE + "from gymport.adapters import to_gymnasium", "0.21.0"),
        (FOUR + "env.reset(seed=1)\nclass Maze:\n    def reset(self, seed): pass", "0.21.0"),
        ("a, b, c, d, e = optimizer.step(x)", "0.21.0"),
        (f"if gym.__version__ > '0.25':\n    {FIVE}", "0.21.0"),
        ("# gym.make('Taxi-v2')\n'Unlike Taxi-v2, it is large.'", "0.21.0"),
    ],
)
def test_gym(tmp_path, code, release):
    assert stack(tmp_path, {"main.py": f"import gym\n{code}"}).release("gym") == release


@pytest.mark.parametrize(
    ("code", "library", "release"),
    [
        ("import torch\nVariable(x, volatile=True)", "torch", "0.3.1"),
        ("import torch\ntorch.gesv(a, b)", "torch", "1.1.0"),
        ("import tensorflow as tf\ntf.Session()", "tensorflow", "1.15.5"),
        ("import tensorflow as tf\ntf.Session(); tf.mul(a, b)", "tensorflow", "0.12.1"),
        ("import gym, keras", "keras", "2.2.4"),
        ("import gym, keras", "tensorflow", "1.14.0"),
        ("import gymnasium\ninfos['final_info']", "gymnasium", "0.29.1"),
        ("import gym, stable_baselines3", "stable-baselines3", "1.5.0"),
        ("from scipy.misc import imresize", "scipy", "1.2.3"),
        ("import rllab.envs.gym_env", "gym", "0.7.4"),
        ("import rllab", "theano", "0.8.2"),
        # These must not fire.
        ("import torch\nVariable(x, volatile=True); torch.no_grad()", "torch", "1.9.1"),
        ("import torch\n# volatile=True", "torch", "1.9.1"),
        ("import torch, gymnasium\ntorch.autograd.Variable(x)", "torch", None),
        ("import numpy, gymnasium\ndef unused(): numpy.float", "numpy", None),
        ("try: from scipy.misc import imresize\nexcept ImportError: pass", "scipy", "1.7.3"),
        ("import gymnasium\ninfos['final_obs']", "gymnasium", None),
        ("import gym\n'import keras'", "keras", None),
    ],
)
def test_other_libraries(tmp_path, code, library, release):
    assert stack(tmp_path, {"main.py": code}).release(library) == release


OLD = "print 'hello'\n"


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": OLD},
        {"main.py": "import helper", "helper.py": OLD},
        {"main.py": "#!/usr/bin/env python2\nx = 1 / 2"},
        {"main.py": "for i in xrange(3): pass"},
        {"main.py": "import cPickle"},
        {"main.py": "for key in table.iterkeys(): pass"},
        {"main.py": "x = 1 / 2", "plot.py": OLD},
        {"main.py": "x = 1 / 2", "plot.py": "import cPickle", "a.py": "xrange(1); print(1)"},
        {"main.py": "x = 1 / 2", "environment.yml": "dependencies:\n- python=2.7"},
    ],
)
def test_python_2(tmp_path, files):
    assert stack(tmp_path, files).release("python") == "2.7"


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": "#!/usr/bin/env python\nx = 1 / 2"},
        {"main.py": "from six.moves import xrange\nxrange(3); six.iteritems(x)"},
        {"main.py": "xrange = range\nxrange(3)"},
        {"main.py": "try:\n    import cPickle\nexcept ImportError:\n    import pickle"},
        {"main.py": "if sys.version_info[0] == 2:\n    text = unicode(x)"},
        {"main.py": "import pandas\nframe.iteritems()"},
        {"main.py": "f'{1}'\ndef unused(): xrange(3)"},
        {"main.py": "print(1, 2)\nimport helper", "helper.py": "def unused(): xrange(3)"},
        {"main.py": "print(1, end='')\ndef unused(): import helper", "helper.py": OLD},
        {"main.py": "x = 1 / 2", "plot.py": OLD, "a.py": "print(1)", "b.py": "x: int"},
        {"main.py": "x = 1 / 2", "notes.py": f'"""\n{OLD}"""'},
        {"main.py": "def f(x: int): pass", "environment.yml": "dependencies:\n- python=2.7"},
        {"main.py": "print(1, 2)", "README.md": "It needs Python 2.7."},
        {"main.py": "x = (", "requirements.txt": ""},
    ],
)
def test_not_python_2(tmp_path, files):
    assert not stack(tmp_path, files).before("python", "3")


def test_a_python_2_file_is_read_for_its_other_clues_too(tmp_path):
    files = {"main.py": f"{OLD}import helper", "helper.py": f"{OLD}import gym\ngym.make('Taxi-v1')"}
    assert stack(tmp_path, files).before("gym", "0.7.1")
