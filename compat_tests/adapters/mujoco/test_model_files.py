import numpy as np
import pytest
from PIL import Image

from compat_tests.support import framework
from gymport.adapters.mujoco.compiling import compile_file
from gymport.common.errors import UsageError

mujoco = framework("mujoco")


@pytest.fixture
def compiled(tmp_path):
    def compile_text(world, head=""):
        path = tmp_path / "model.xml"
        path.write_text(f"<mujoco>{head}<worldbody>{world}</worldbody></mujoco>")
        return compile_file(path)

    return compile_text


def at_rest(model):
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return data


@pytest.mark.parametrize("shape", ['size="0.1 0.3"', 'size="0.1" fromto="0 0 0 0 0.6 0"'])
def test_a_capsule_weighs_as_a_cylinder_that_is_one_radius_longer(compiled, shape):
    model = compiled(f"<body><geom {shape}/></body>", '<default><geom type="capsule"/></default>')
    mass = 1000 * np.pi * 0.1**2 * 0.7
    across = mass * (3 * 0.1**2 + 0.7**2) / 12
    assert model.body_mass[1] == pytest.approx(mass)
    assert sorted(model.body_inertia[1]) == pytest.approx([mass * 0.1**2 / 2, across, across])
    assert model.geom_size[0, :2] == pytest.approx([0.1, 0.3])


def test_a_stated_inertia_is_kept_and_the_total_mass_scales_it(compiled):
    body = '<body><inertial pos="0 0 1" mass="{}" fullinertia="2 2 2 0 0 0"/></body>'
    model = compiled(body.format(1) + body.format(3), '<compiler settotalmass="8"/>')
    assert model.body_mass == pytest.approx([0, 2, 6])
    assert model.body_inertia[1] == pytest.approx([4, 4, 4])


def test_global_poses_stay_where_the_file_puts_them(compiled):
    world = """
    <body pos="1 0 1" euler="0 0 90">
      <geom size="0.1" pos="1 2 3"/>
      <body pos="2 2 2" axisangle="1 0 0 30">
        <joint pos="3 1 2" axis="0 1 0"/>
        <geom type="box" size="0.1 0.2 0.3" pos="4 5 6" euler="0 0 90"/>
        <site pos="7 8 9"/>
        <body><geom type="capsule" size="0.1" fromto="0 0 4 2 0 4"/></body>
      </body>
    </body>"""
    data = at_rest(compiled(world, '<compiler coordinate="global"/>'))
    np.testing.assert_allclose(data.xpos[1:], [[1, 0, 1], [2, 2, 2], [1, 0, 4]], atol=1e-12)
    for positions in data.geom_xpos, data.xipos[1:]:
        np.testing.assert_allclose(positions, [[1, 2, 3], [4, 5, 6], [1, 0, 4]], atol=1e-12)
    np.testing.assert_allclose(data.geom_xmat[1], [0, -1, 0, 1, 0, 0, 0, 0, 1], atol=1e-12)
    found = [data.xanchor[0], data.xaxis[0], data.site_xpos[0]]
    np.testing.assert_allclose(found, [[3, 1, 2], [0, 1, 0], [7, 8, 9]], atol=1e-12)


def test_a_position_ends_at_the_first_thing_that_is_no_number(compiled):
    assert list(compiled('<geom size="1" pos="0.13/2 0 0.1"/>').geom_pos[0]) == [0.13, 0, 0]


def test_a_range_alone_limits_nothing(compiled):
    joints = '<joint name="a" range="0 1"/><joint range="0 1" limited="true" axis="1 0 0"/>'
    motor = '<actuator><motor joint="a" ctrlrange="-1 1"/></actuator>'
    model = compiled(f'<body>{joints}<geom size="1"/></body>', motor)
    assert [*model.jnt_limited, *model.actuator_ctrllimited] == [0, 1, 0]


BALL = """<geom name="floor" type="plane" size="1 1 1" margin="0.1"/>
<body pos="0 0 {}"><joint type="free"/><geom name="ball" size="1" margin="0.1"/></body>"""


def test_the_larger_of_two_margins_counts(compiled):
    assert [at_rest(compiled(BALL.format(height))).ncon for height in (1.09, 1.11)] == [1, 0]


def test_predefined_collisions_are_only_the_listed_pairs(compiled):
    option = '<option collision="predefined"/>'
    pair = '<contact><pair geom1="floor" geom2="ball"/></contact>'
    assert [at_rest(compiled(BALL.format(0.5), x)).ncon for x in (option, option + pair)] == [0, 1]


def test_includes_and_assets_are_found_beside_the_file(compiled, tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (4, 2)).save(tmp_path / "art" / "skin.png")
    (tmp_path / "shared.xml").write_text(
        '<mujocoinclude><compiler texturedir="art"/>'
        '<asset><texture name="skin" type="2d" file="skin.png"/></asset></mujocoinclude>'
    )
    assert compiled("", '<include file="shared.xml"/>').tex_width[0] == 4


@pytest.mark.parametrize(
    "world, message",
    [
        ('<geom size="1" colour="red"/>', "colour.*geom"),
        ('<body><geom name="shin" type="capsule"/></body>', "shin"),
        ("<body>", "not valid XML.*line 1"),
        ('<include file="absent.xml"/>', "Cannot read.*absent.xml"),
        ('<include file="model.xml"/>', "includes itself"),
    ],
)
def test_a_model_that_cannot_be_converted_is_explained_in_one_line(compiled, world, message):
    with pytest.raises(UsageError, match=message) as raised:
        compiled(world)
    assert "\n" not in str(raised.value)
