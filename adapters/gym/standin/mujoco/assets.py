"""gym's model files: Gymnasium's copies, with what it has changed in them put back."""

from pathlib import Path
from xml.etree.ElementTree import Element

import gymnasium

from ....mujoco import model_files
from ... import changes
from ...release import had

FOLDER = Path(gymnasium.__file__).parent / "envs" / "mujoco" / "assets"
_SWIMMER_JOINTS = {"free_body_rot": "rot", "motor1_rot": "rot2", "motor2_rot": "rot3"}


def read_model(path: Path, is_early: bool) -> Element:
    root = model_files.read(path)
    name = path.name if path.parent == FOLDER else None
    if name == "inverted_pendulum.xml":
        for motor in root.iter("motor"):
            motor.attrib.pop("ctrllimited", None)  # It took any force, whatever its space said.
    if name == "swimmer.xml":
        for element in root.iter():
            for key in element.attrib.keys() & {"name", "joint"}:
                element.set(key, _SWIMMER_JOINTS.get(element.attrib[key], element.attrib[key]))
    if name == "humanoid.xml" and (is_early or had(changes.HUMANOID_HIP)):
        for joint in root.iterfind(".//joint[@name='left_hip_y']"):
            joint.set("range", "-120 20")
    return root
