import pytest

from gymport.adapters.hook.reading.clues.retro import GYM_RETRO, STABLE_RETRO, dialect_of
from gymport.adapters.hook.reading.program import Program

SCRIPTS = {
    "obs, reward, done, info = env.step(a)": GYM_RETRO,
    "import gym": GYM_RETRO,
    "from baselines.common.retro_wrappers import make_retro": GYM_RETRO,
    "env = retro.make('Airstriker-Genesis-v0')\no, r, d, i = env.step(a)": GYM_RETRO,
    "import gym\nleft, right = env.reset()\no, r, d, i = self.env.step(a)": GYM_RETRO,
    "import gym\nact, value, state, logp, extra = model.step(obs)": GYM_RETRO,
    "import gym\nretro.make('GridCollect-v0')": GYM_RETRO,
    "o, r, terminated, truncated, i = env.step(a)": STABLE_RETRO,
    "import gym\no, r, terminated, truncated, i = super().step(a)": STABLE_RETRO,
    "o, r, term, trunc, _ = e.step(a)": STABLE_RETRO,
    "frame, info = sonic.reset()": STABLE_RETRO,
    "_, rew, done, info = sonic.step(a)": GYM_RETRO,
    "info = env.step(a)[4]": STABLE_RETRO,
    "obs, info = env.reset()": STABLE_RETRO,
    "env.reset(seed=1)": STABLE_RETRO,
    "import gymnasium as gym": STABLE_RETRO,
    "import stable_retro": STABLE_RETRO,
    "retro.make(game, render_mode=None)": STABLE_RETRO,
    "retro.make('Airstriker-Genesis-v0')": STABLE_RETRO,
    "import gymnasium, stable_baselines3\no, r, d, i = vec_env.step(a)": STABLE_RETRO,
    "obs, *rest, done, info = env.step(a)": None,
    "retro.make('Airstriker-Genesis')": None,
}


@pytest.mark.parametrize("text", SCRIPTS)
@pytest.mark.parametrize("file", ["main.py", "helper.py"])
def test_a_program_is_told_by_what_any_of_its_files_uses(tmp_path, text, file):
    (tmp_path / "main.py").write_text("import retro, helper\n")
    with (tmp_path / file).open("a") as source:
        source.write(text)
    program = Program(str(tmp_path / "main.py"), [str(tmp_path)])
    assert dialect_of(program.sources) == SCRIPTS[text]
