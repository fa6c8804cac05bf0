import numpy as np
import pytest
from PIL import Image

from compat_tests.support import framework
from gymport.adapters.retro import (
    PlayerPanel,
    Scene,
    draw_single,
    draw_versus,
    init_env,
    init_play_env,
    make_retro,
    make_vec_env,
    play,
    register_game,
)
from gymport.adapters.retro.display.layouts import HEIGHT, WIDTH
from gymport.envs.drawing import BLUE, GREEN, YELLOW
from gymport.envs.errors import UsageError

from .games import AIRSTRIKER, COOP, GENESIS, Counter, pad, script_args, stable_retro

stable_retro()
sb3 = framework("stable_baselines3")
pygame = framework("pygame")


def area(picture, color):
    return int((picture == color).all(axis=2).sum())


def on_screen():
    return pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)


def send(kind, key=None):
    pygame.event.post(pygame.event.Event(kind, key=key))


def spy(game, which="display"):
    """Register a display, and return the list of what it is given."""
    seen = []

    def layout(scene):
        seen.append([(list(one.pressed), one.probabilities) for one in scene.players])
        return np.zeros((8, 8, 3), np.uint8)

    register_game(game, **{which: layout})
    return seen


def test_the_layouts_show_buttons_probabilities_and_rewards():
    scene = Scene("title " * 50, GENESIS, [PlayerPanel("one"), PlayerPanel("two")])
    idle = draw_single(scene)
    scene.players[0].add_step(pad("B"), 5)
    assert area(draw_single(scene), GREEN) > area(idle, GREEN) + 1000
    assert area(draw_single(scene), BLUE) > area(idle, BLUE)
    scene.players[0].probabilities, scene.players[1].probabilities = [0.1] * 12, [0.9] * 12
    assert area(draw_versus(scene), YELLOW) > 3 * area(draw_versus(scene), BLUE)


def test_a_held_button_shows_even_among_hundreds():
    panel = PlayerPanel("one", np.arange(300) == 250)
    assert area(draw_single(Scene("", [f"B{i}" for i in range(300)], [panel])), GREEN) > 500


def test_the_keyboard_plays_in_the_single_player_display(opened):
    env = opened(init_play_env(script_args(), 1))
    env.reset()
    send(pygame.KEYDOWN, pygame.K_LEFT)
    send(pygame.KEYDOWN, pygame.K_x)
    send(pygame.KEYUP, pygame.K_x)
    assert env.step([pad()])[0].shape == (1, 84, 84, 4)
    assert env.player_actions == pad("LEFT", "B").tolist()
    env.step()
    assert np.array_equal(env.scene.players[0].pressed, pad("LEFT", "B"))
    assert env.player_actions == pad("LEFT").tolist()
    assert np.array_equal(on_screen(), env.picture())
    send(pygame.KEYDOWN, pygame.K_ESCAPE)
    with pytest.raises(SystemExit):
        env.step()


def test_the_versus_display_shows_both_policies(coop, opened):
    seen = spy(COOP, "pvp_display")
    env = opened(init_play_env(script_args(COOP), 2, is_pvp_display=True))
    env.reset()
    env.p1_action_probabilities, env.p2_action_probabilities = [0.25] * 12, np.ones((1, 12))
    env.step([pad("B")[None], pad("UP")[None]])
    assert seen[-1] == [(list(pad("B")), [0.25] * 12), (list(pad("UP")), [1] * 12)]
    env.step([np.append(pad(), pad("A"))])
    assert seen[-1][1][0] == list(pad("A"))


def test_use_display_shows_training_which_outlives_the_window(opened):
    env = opened(init_env(None, 1, None, 1, script_args(), use_display=True))
    env.reset()
    assert on_screen().shape == (HEIGHT, WIDTH, 3)
    send(pygame.QUIT)
    for _ in range(2):
        assert env.step([pad()])[0].any()
    assert not pygame.display.get_init()


def test_without_a_screen_the_message_says_what_to_do(monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "no-such-driver")
    with pytest.raises(UsageError, match="no screen"):
        init_play_env(script_args(), 1)
    with pytest.raises(UsageError, match="--out"):
        play(AIRSTRIKER)
    with (
        make_retro(game=AIRSTRIKER, render_mode="human") as env,
        pytest.raises(UsageError, match="rgb_array"),
    ):
        env.reset()


def test_play_takes_the_keyboard_until_the_window_closes():
    game = Counter()
    events = iter([(pygame.KEYDOWN, pygame.K_3), (pygame.KEYUP, pygame.K_3), (pygame.QUIT, None)])
    register_game("<lambda>", display=lambda scene: send(*next(events)) or scene.screen)
    assert play(lambda: game) == [[2]]
    assert game.actions == [2, 0]


def test_play_records_the_same_game_for_the_same_seed(tmp_path):
    for name in ("a.gif", "b.gif"):
        play(AIRSTRIKER, out=tmp_path / name, max_steps=16, seed=1)
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.size, gif.n_frames) == ((WIDTH, HEIGHT), 5)


def test_play_gives_a_function_the_envs_own_observation_and_action(tmp_path):
    game = Counter(length=3)
    found = {"scripted": lambda observation: int(observation[0])}
    settings = {"out": tmp_path / "last.png", "episodes": 2}
    returns = play(lambda: game, ["scripted"], find_policy=lambda name, *_: found[name], **settings)
    assert (returns, game.actions) == ([[3], [3]], [0, 1, 2, 0, 1, 2])


def test_play_shows_a_model_what_the_pipeline_would(coop, tmp_path, opened):
    env = opened(make_vec_env(COOP, stickprob=0))
    model = sb3.PPO("CnnPolicy", env, n_steps=64, seed=0, device="cpu")
    model.save(tmp_path / "model.zip")
    seen = spy(COOP, "pvp_display")
    play(COOP, [tmp_path / "model.zip", lambda frames: pad()], max_steps=12, fps=1e5)
    observation = env.reset()
    for (pressed, probabilities), _ in seen[1::4]:
        tensor = model.policy.obs_to_tensor(observation)[0]
        assert probabilities == model.policy.get_distribution(tensor).distribution.probs[0].tolist()
        observation = env.step([pressed])[0]
    assert len(seen) == 13
    with pytest.raises(UsageError, match="acts in MultiBinary"):
        play(Counter, [model], out=tmp_path / "never.png")


@pytest.mark.parametrize(
    ("policies", "message"),
    [
        (["random"] * 3, "2 pads"),
        (["keyboard"], "no window"),
        (["nobody"], "Unknown policy"),
        (["missing.zip"], "is missing"),
    ],
)
def test_play_refuses_bad_policies_and_writes_nothing(tmp_path, policies, message):
    with pytest.raises(UsageError, match=message):
        play(Counter, policies, out=tmp_path / "game.gif")
    assert list(tmp_path.iterdir()) == []
