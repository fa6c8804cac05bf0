"""Where two runs part, from the values that the recorder would write."""

import json

import numpy as np
import pytest

from gymport.adapters.verification.parting import Tracker
from gymport.adapters.verification.probe.recorder import encode
from gymport.adapters.verification.recording import Recording


def steps(observations, actions=None):
    pairs = zip(observations, actions or [0] * len(observations), strict=True)
    return [
        {
            "kind": "step",
            "order": order,
            "streams": {},
            "action": encode(x),
            "observation": encode(y),
        }
        for order, (y, x) in enumerate(pairs)
    ]


def follow(old, new, has_ended=False):
    recording = Recording(has_ended=has_ended)
    for event in json.loads(json.dumps(old)):
        recording.add("process", event)
    tracker = Tracker(recording)
    for event in json.loads(json.dumps(new)):
        tracker.follow("process", event)
    tracker.finish()
    return tracker


def test_another_float_type_agrees_and_is_noted():
    values = np.random.default_rng(0).normal(size=(20, 4))
    tracker = follow(steps(values), steps(values.astype(np.float32)))
    assert tracker.parting is None and 0 < tracker.largest < 1e-7 and tracker.steps == 20
    assert tracker.other_types == {"observation": ("float64", "float32")}


def test_each_entry_has_its_own_scale():
    parting = follow(steps([[50.0, 1e-2]]), steps([[50.0, 1.1e-2]])).parting
    assert (parting.quantity, parting.original) == ("observation[1]", "0.01")
    assert follow(steps([[1e-9]]), steps([[2e-9]])).parting is not None
    assert follow(steps([[1.0, 1e-17]]), steps([[1.0, -1e-17]])).parting is None


@pytest.mark.parametrize(
    "old, new",
    [
        (1.0, np.nan),
        (np.inf, 1.0),
        (0.0, 1e-3),
        (10**9, 10**9 + 1),
        ([1.0, 2.0], [[1.0, 2.0]]),
        ({"a": 1}, {"a": 1, "b": 2}),
        ({"a": 1, "b": 2}, {"a": 1}),
        ((np.zeros(2), "north"), (np.zeros(2), "south")),
        ("x" * 100 + "a", "x" * 100 + "b"),
        (None, 0),
    ],
)
def test_what_differs(old, new):
    assert follow(steps([old]), steps([old])).parting is None
    assert follow(steps([old]), steps([new])).parting.side == "env"


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_one_pixel_of_a_frame_shows_in_its_few_numbers(dtype):
    frame = np.random.default_rng(0).integers(200, size=(84, 84, 4)).astype(dtype)
    other = frame.copy()
    other[40, 40, 0] += 5
    assert len(json.dumps(encode(frame))) < 2000
    assert follow(steps([frame]), steps([other])).parting is not None


def test_swapped_pixels_show_in_the_digest():
    frame = np.arange(1000)
    assert follow(steps([frame]), steps([frame[[1, 0, *range(2, 1000)]]])).parting is not None


def test_a_small_leap_of_the_actions_is_blamed_for_what_the_env_makes_of_it():
    old = steps([1.0, 1.0, 1.0], [0.5, 0.5, 0.5])
    tracker = follow(old, steps([1.0, 1.0005, 1.01], [0.5, 0.5001, 0.5002]))
    assert (tracker.parting.step, tracker.parting.side) == (3, "env")
    assert (tracker.onset.step, tracker.onset.side) == (2, "agent")


def test_growth_without_a_leap_has_no_onset():
    tracker = follow(steps([1.0] * 30), steps(1 + 1e-9 * 2.0 ** np.arange(30)))
    assert tracker.parting.step == 21 and tracker.onset is None


def test_steps_past_the_recording_count_only_if_the_original_ended():
    assert follow(steps([1]), steps([1, 2])).parting is None
    assert follow(steps([1]), steps([1, 2]), has_ended=True).parting.original == "nothing"
    assert follow(steps([1, 2]), steps([1])).parting.gymport == "nothing"


def test_an_object_without_numbers_is_known_to_be_uncompared():
    assert follow(steps([object()]), steps([object()])).unreadable == {"observation"}


def test_a_leap_in_one_process_is_the_onset_of_a_parting_in_another():
    first, second = steps([1.0, 1.0], [0.5, 0.5])
    recording = Recording()
    recording.add("a", first)
    recording.add("b", second)
    tracker = Tracker(recording)
    tracker.follow("a", first | {"action": 0.5001})
    tracker.follow("b", second | {"action": 0.501})
    assert (tracker.onset.process, tracker.parting.process) == ("a", "b")
