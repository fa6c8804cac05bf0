import copy
import ctypes
import pickle

import numpy as np
import pytest

from gymport.adapters.mujoco import canvas
from gymport.common.errors import UsageError


@pytest.fixture
def model(mujoco_py, worm):
    from rllab.mujoco_py import MjModel

    return MjModel(worm)


@pytest.fixture
def sim(mujoco_py, worm):
    return mujoco_py.MjSim(mujoco_py.load_model_from_path(worm), nsubsteps=2)


def test_early_reads_are_read_only_columns_and_writes_take_any_shape(model):
    before = model.data.qvel
    assert (before.shape, model.body_mass.shape, model.data.xmat.shape) == ((7, 1), (3, 1), (3, 9))
    with pytest.raises(ValueError, match="read-only"):
        before[0] = 1
    model.data.qvel = [list(range(7))]
    assert (before == 0).all()
    assert model.data.qvel[:, 0].tolist() == list(range(7))
    with pytest.raises(ValueError, match="qvel takes 7"):
        model.data.qvel = [1, 2]
    model.opt.gravity = [[0], [0], [-1]]
    assert model.opt.gravity.tolist() == [0, 0, -1]


def test_names_are_text_in_rllab_and_bytes_in_mujoco_py(model, mujoco_py, worm):
    assert (model.body_names, model.numeric_names) == (["world", "head", "tail"], ["frame_skip"])
    assert mujoco_py.MjModel(worm.encode()).joint_names == [b"root", b"neck"]
    assert model.joint_adr("neck") == (7, 6, 1)


def test_forward_normalises_quaternions_and_renews_the_subtree_velocities(model):
    assert not model.body_comvels.any()
    model.data.qpos, model.data.qvel = [0, 0, 1, 2, 0, 0, 0, 0], [3, 0, 0, 0, 0, 0, 0]
    assert not model.body_comvels.any()
    model.forward()
    assert model.data.qpos[3] == 1
    assert model.body_comvels[1] == pytest.approx([3, 0, 0])


def test_the_floor_carries_the_weight_in_both_eras(model, sim):
    for _ in range(100):
        model.step()
        sim.step()
    for fields in model.data, sim.data:
        assert fields.cfrc_ext[:, 5].sum() == pytest.approx(9.81 * model.body_mass.sum(), 1e-3)
    assert {contact.geom1 for contact in model.data.contact} == {0}
    assert model.geom_margin.ravel().tolist() == [0.01] * 3


def test_mjlib_takes_pointers_to_arrays(model):
    from rllab.mujoco_py import mjconstants, mjtypes
    from rllab.mujoco_py.mjlib import mjlib

    model.data.qvel = [0, 2, 0, 0, 0, 0, 0]
    mjlib.mj_forward(model.ptr, model.data.ptr)
    out = np.zeros(6)
    pointer = out.ctypes.data_as(mjtypes.POINTER(mjtypes.c_double))
    mjlib.mj_objectVelocity(model.ptr, model.data.ptr, mjconstants.mjOBJ_BODY, 1, pointer, 0)
    assert out == pytest.approx([0, 0, 0, 0, 2, 0])
    assert mjlib.mj_name2id(model.ptr, mjconstants.mjOBJ_JOINT, b"neck") == 1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_goes_on_by_itself(model, sim, duplicate):
    for original in model, sim:
        original.data.ctrl = [1.5]
        original.step()
        before, twin = np.array(original.data.qpos), duplicate(original)
        twin.step()
        assert (original.data.qpos == before).all()
        original.step()
        assert (twin.data.qpos == original.data.qpos).all()


def test_later_fields_are_live_and_can_be_reached_by_name(sim, mujoco_py):
    tail = sim.data.get_body_xpos("tail")
    sim.data.qpos[2] = 2
    sim.data.set_joint_qvel("neck", 3)
    sim.forward()
    assert tail == pytest.approx([0.6, 0, 2])
    assert sim.data.get_body_xmat("tail") == pytest.approx(np.eye(3))
    assert sim.data.get_site_xvelp("tip") == pytest.approx([0, 0, -1.2])
    assert sim.data.body_xvelr[2] == pytest.approx([0, 3, 0])
    assert (sim.model.get_joint_qpos_addr("root"), sim.model.geom_names) == ((0, 7), ("floor",))
    jacobian = np.zeros(21)
    mujoco_py.functions.mj_jacSite(sim.model, sim.data, jacobian, None, 0)
    assert (jacobian == sim.data.get_site_jacp("tip")).all()
    assert sim.model.geom_type[0] == mujoco_py.const.GEOM_PLANE
    assert sim.data.mocap_pos is None
    with pytest.raises(ValueError, match="no body 'leg'"):
        sim.model.body_name2id("leg")


def test_a_state_can_be_put_back(sim):
    sim.step()
    state = sim.get_state()
    sim.step()
    assert sim.get_state() != state
    sim.set_state_from_flattened(state.flatten())
    assert sim.get_state() == state
    assert sim.data.time == pytest.approx(0.02)


def test_the_xml_of_a_model_gives_that_model(sim, mujoco_py):
    again = mujoco_py.load_model_from_xml(sim.model.get_xml())
    assert again.get_mjb() == sim.model.get_mjb()
    assert mujoco_py.load_model_from_mjb(again.get_mjb()).nq == 8


def test_an_unstable_simulation_raises_unless_told_not_to(sim, mujoco_py, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo writes a log file.
    sim.data.qvel[0] = np.nan
    with pytest.raises(mujoco_py.MujocoException, match="unstable"):
        sim.step()
    sim.data.qvel[0] = np.nan
    with mujoco_py.ignore_mujoco_warnings():
        sim.step()
    sim.step()


def share_of(colour, picture):
    channels = np.reshape(picture, (-1, 3)).astype(int)
    return np.mean(2 * channels[:, colour] - channels.sum(axis=1) > 40)


def test_the_early_viewer_draws_another_model_into_its_picture(model, tmp_path, gl):
    from rllab.mujoco_py import MjModel, MjViewer, mjcore, mjextra, mjlib

    viewer = MjViewer(init_width=80, init_height=60)
    viewer.start()
    viewer.set_model(model)
    viewer.cam.distance = 3
    viewer.loop_once()
    pixels, width, height = viewer.get_image()
    assert (len(pixels), width, height) == (80 * 60 * 3, 80, 60)
    assert share_of(0, list(pixels)) > 0 == share_of(1, list(pixels))

    path = tmp_path / "apple.xml"
    path.write_text('<mujoco><worldbody><geom size=".3" rgba="0 1 0 1"/></worldbody></mujoco>')
    apple, part, whole = MjModel(path), mjcore.MJVOBJECTS(), mjcore.MJVOBJECTS()
    mjlib.mjlib.mjv_makeGeoms(apple.ptr, apple.data.ptr, ctypes.byref(part))
    mjextra.append_objects(whole, part)
    references = map(ctypes.byref, (whole, viewer.ropt, viewer.cam.pose, viewer.con))
    mjlib.mjlib.mjr_render(0, viewer.get_rect(), *references)
    assert share_of(1, list(viewer.get_image()[0])) > 0
    viewer.finish()


def test_a_sim_draws_at_any_size_and_with_markers(sim, mujoco_py, gl):
    colours, depths = sim.render(64, 48, depth=True)
    assert (colours.shape, depths.shape) == ((48, 64, 3), (48, 64))
    viewer = mujoco_py.MjViewer(sim)
    viewer.add_marker(pos=[0, 0, 0.4], size=[0.2] * 3, rgba=[0, 0, 1, 1], label="")
    viewer.render()
    assert share_of(2, viewer.read_pixels(50, 50, depth=False)) > 0 == share_of(2, colours)


def test_without_a_gl_library_the_error_says_what_to_install(sim, monkeypatch):
    monkeypatch.setattr(canvas, "backend", lambda: None)
    with pytest.raises(UsageError, match="libosmesa6"):
        sim.render(8, 8)
