import pytest

from compat_tests.support import framework

# Written for these tests, in the spelling of MuJoCo 1.31.
WORM = """<!-- a comment with -- in it -->
<?xml version="1.0"?>
<mujoco>
  <compiler angle="degree" coordinate="global" inertiafromgeom="true"/>
  <option timestep="0.01"><flag solverstat="enable"/></option>
  <custom><numeric name="frame_skip" data="3"/></custom>
  <default><geom margin="0.01"/></default>
  <worldbody>
    <light pos="0 0 3"/>
    <geom name="floor" type="plane" size="5 5 1"/>
    <body name="head" pos="0 0 0.1">
      <joint name="root" type="free"/>
      <geom type="capsule" size="0.1" fromto="0 0 0.1 0.6 0 0.1"rgba="1 0 0 1"/>
      <body name="tail" pos="0.6 0 0.1">
        <joint name="neck" pos="0.6 0 0.1" axis="0 1 0" frictional="false"/>
        <geom type="capsule" size="0.1" fromto="0.6 0 0.1 1 0 0.1"/>
        <site name="tip" pos="1 0 0.1"/>
      </body>
    </body>
  </worldbody>
  <actuator><motor joint="neck" ctrlrange="-2 2"/></actuator>
</mujoco>
"""


@pytest.fixture
def mujoco_py(gym):
    framework("mujoco")
    import mujoco_py

    return mujoco_py


@pytest.fixture
def worm(tmp_path):
    path = tmp_path / "my worm.xml"
    path.write_text(WORM)
    return str(path)


@pytest.fixture
def gl():
    from gymport.adapters.mujoco.canvas import backend

    if backend() != "osmesa":
        pytest.skip("needs OSMesa, and no screen")
