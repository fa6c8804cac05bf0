import pytest

from compat_tests.support import framework
from gymport.agents.ppo import PPOConfig, read_config
from gymport.common.errors import UsageError

EXPECTED = PPOConfig(learning_rate_actor=0.0003, steps=10**6, nn_architecture_actor=((8, "tanh"),))
YAML = "learning_rate_actor: 3e-4\nsteps: 1e6\nnn_architecture_actor:\n- [8, Tanh]\n"
TOML = 'learning_rate_actor = 3e-4\nsteps = 1_000_000\nnn_architecture_actor = [[8, "tanh"]]\n'
JSON = '{"learning_rate_actor": 3e-4, "steps": 1e6, "nn_architecture_actor": [[8, "tanh"]]}'


@pytest.fixture
def saved(tmp_path):
    framework("yaml")
    framework("torch")

    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", YAML),
        ("a.YML", "\ufeff" + YAML.upper().replace("\n", "\r\n\r\n")),
        ("a.yaml", YAML.replace("- [", "- !!python/tuple [")),
        ("a.toml", TOML),
        ("a.toml", "\ufeff# A title\r\n" + TOML.replace("\n", "\r\n")),
        ("a.json", JSON),
    ],
)
def test_every_way_of_saving_gives_the_same_config(saved, name, text):
    assert PPOConfig.from_settings(read_config(saved(name, text))) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yaml", "gamma: 0.9\nGamma: 0.8\n", "gamma is set 2 times"),
        ("a.json", '{"lam": 1, "lam": 0}', "lam is set 2 times"),
        ("a.yaml", "gamma = 0.9\n", "name and value"),
        ("a.yaml", "gamma: [0.9\n", "line 1"),
        ("a.yaml", "gamma: !!python/object/apply:os.getcwd []\n", "constructor"),
        ("a.yaml", "gamma: 0,9\n", "gamma must be a number"),
        ("a.toml", "gamma: 0.9\n", "line 1"),
        ("a.toml", "", "name and value"),
        ("a.toml", "gama = 0.9\n", "Did you mean 'gamma'"),
        ("a.ini", "gamma = 0.9\n", r"ends in \.yaml"),
        pytest.param("a.toml", "#" * 1_000_001, "1,000,000 bytes", id="huge"),
    ],
)
def test_a_bad_file_names_the_cause(saved, name, text, cause):
    with pytest.raises(UsageError, match=cause):
        PPOConfig.from_settings(read_config(saved(name, text)))


def test_a_file_that_is_missing_or_not_utf8_is_named(saved, tmp_path):
    with pytest.raises(UsageError, match="as UTF-8"):
        read_config(saved("a.yaml", YAML, "utf-16"))
    with pytest.raises(UsageError, match=r"gone\.toml"):
        read_config(tmp_path / "gone.toml")


@pytest.mark.parametrize(
    "settings",
    [
        {"gamma": 1.5},
        {"gamma": float("nan")},
        {"num_epochs": 0},
        {"num_epochs": 2.5},
        {"num_epochs": True},
        {"num_minibatches": 10_000},
        {"nn_architecture_actor": [64, 64]},
        {"nn_architecture_critic": [(64, "gelu")]},
        {"normalize_observations": "perhaps"},
        {"num_slots": 3},
    ],
)
def test_an_impossible_setting_is_named(settings):
    with pytest.raises(UsageError, match=next(iter(settings))):
        PPOConfig.from_settings(settings)


def test_entropy_decays_to_its_floor():
    config = PPOConfig(entropy_coef=0.1, entropy_coef_decay=0.5, entropy_coef_min=0.02)
    assert [config.entropy_coef_after(n) for n in range(4)] == [0.1, 0.05, 0.025, 0.02]
