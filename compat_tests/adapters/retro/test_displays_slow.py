import contextlib

import numpy as np
import pytest
from gymnasium import spaces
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
from gymport.common.errors import UsageError
from gymport.envs.drawing import BLUE, GREEN, YELLOW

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
    with make_retro(game=AIRSTRIKER, render_mode="human") as env:
        assert env.reset()[0].shape == (224, 320, 3)  # A game's own window is only left out.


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


def trained(algorithm="PPO", game=Counter, **pipeline):
    with contextlib.closing(make_vec_env(game, policy="MlpPolicy", **pipeline)) as env:
        small = {"buffer_size": 1} if algorithm == "DQN" else {"n_steps": 64}
        return getattr(sb3, algorithm)("MlpPolicy", env, seed=0, device="cpu", **small)


def actions_of(model, tmp_path, **options):
    game = Counter(length=60)
    play(lambda: game, [model], out=tmp_path / "last.png", seed=0, **options)
    return np.array(game.actions)


def changes_at(actions):
    return np.flatnonzero(np.diff(actions)) + 1


def test_a_saved_model_plays_with_the_skip_and_combos_of_its_training(tmp_path):
    # Three combinations, so that its space is also the env's own.
    trained(frame_skip=3, combos=["ACTION_2", "ACTION_2", "ACTION_1"]).save(tmp_path / "model.zip")
    actions = actions_of(tmp_path / "model.zip", tmp_path)
    assert set(actions) == {1, 2}
    assert np.gcd.reduce(changes_at(actions)) == 3
    assert (
        np.gcd.reduce(changes_at(actions_of(tmp_path / "model.zip", tmp_path, frame_skip=5))) == 5
    )


def test_a_model_from_elsewhere_is_told_its_combos_and_a_guessed_skip_is_pointed_out(tmp_path):
    model = trained("DQN", combos=["ACTION_1", "ACTION_2"])
    model.action_space = spaces.Discrete(2)
    with pytest.raises(UsageError, match="combos="):
        actions_of(model, tmp_path)
    with pytest.warns(UserWarning, match="acts every 4 frames"):
        assert set(actions_of(model, tmp_path, combos=["ACTION_2", "ACTION_2"])) == {2}


def test_a_model_of_both_pads_gives_each_seat_its_own_combination(coop):
    model = trained(game=COOP, num_players=2, combos=["LEFT", "RIGHT+B"])
    model.policy.action_net.weight.data.zero_()
    model.policy.action_net.bias.data[:] = model.policy.action_net.bias.new([99, 0, 0, 99])
    seen = spy(COOP, "pvp_display")
    play(COOP, [model, model], max_steps=1, fps=1e5)
    for (pressed, chances), wanted in zip(seen[-1], [pad("LEFT"), pad("RIGHT", "B")], strict=True):
        assert pressed == list(wanted) and np.allclose(chances, wanted)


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
