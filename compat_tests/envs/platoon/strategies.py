from hypothesis import strategies as st

from gymport.envs.platoon.settings import TASKS

DEFAULTS = {task.id: task.defaults for task in TASKS}
seeds = st.integers(0, 2**32)


@st.composite
def configs(draw, id):
    vehicles = draw(st.sampled_from([5, 1, 2, 10, 20]))
    most = draw(st.sampled_from([4, 1, 3, 9]))
    config = {
        "num_vehicles": vehicles,
        "steps_before_truncation": draw(st.sampled_from([25, 1, 7])),
        "attack_interval": draw(st.integers(1, 4)),
        "cycle_interval": draw(st.integers(1, 4)),
        "cycle_num": draw(st.sampled_from([1, 0, vehicles, (vehicles + 1) // 2])),
        "num_vulns_min": draw(st.integers(0, most)),
        "num_vulns_max": most,
        "severity_cost": draw(st.floats(0, 2)),
        "breach_severity": draw(st.integers(1, 20)),
        "miss_rate": draw(st.sampled_from([0.3, 0, 1])),
        "false_alarm_rate": draw(st.sampled_from([0.3, 0, 1])),
    }
    return {key: value for key, value in config.items() if key in DEFAULTS[id]}


def tasks(ids):
    """An id with random settings."""
    return st.sampled_from(ids).flatmap(lambda id: st.tuples(st.just(id), configs(id)))
