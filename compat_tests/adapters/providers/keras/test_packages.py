"""Which old packages a program needs, and what it is told without them."""

import pytest

from gymport.adapters.hook.reading.deciding import stack_of
from gymport.adapters.hook.reading.program import Program
from gymport.adapters.imports import legacy_imports, restore_imports
from gymport.adapters.providers.keras.packages import old_packages
from gymport.common.errors import MissingDependency

PARTS = {"Keras-Applications": "1.0.8", "Keras-Preprocessing": "1.1.2"}
TF_KERAS = {"tf-keras": "2.21.0"}


@pytest.mark.parametrize(
    ("imports", "pin", "packages"),
    [
        ("keras, rl.agents", "Keras==2.2.4", {"Keras": "2.2.4", **PARTS, "keras-rl": "0.4.2"}),
        ("keras", "Keras==2.0.8", {"Keras": "2.0.8"}),
        ("keras", "Keras==2.3.1\ntensorflow==2.1.0", {"Keras": "2.3.1", **PARTS, **TF_KERAS}),
        ("keras", "Keras==2.4.3", TF_KERAS),
        ("keras", "keras==3.6.0", {}),
        ("tensorflow.keras, rl.agents", "tensorflow==2.3.0", {**TF_KERAS, "keras-rl2": "1.0.5"}),
        ("tensorflow.keras", "tensorflow==1.15.0", {}),
        ("tensorflow.keras", "tensorflow==2.16.1", {}),
        ("tensorflow", "tensorflow==2.3.0", {}),
        ("tflearn", "tensorflow==1.4.1", {"tflearn": "0.3.2"}),
    ],
)
def test_the_packages_follow_the_stack(tmp_path, imports, pin, packages):
    (tmp_path / "main.py").write_text(f"import {imports}\n")
    (tmp_path / "requirements.txt").write_text(pin)
    program = Program(str(tmp_path / "main.py"), [str(tmp_path)])
    assert old_packages(program, stack_of(program, {})) == packages


@pytest.mark.parametrize(
    "pins", [{"keras": "2.2.4"}, {"keras": "2.6.0", "tensorflow": "2.6.0"}], ids=str
)
def test_todays_keras_never_stands_in_for_an_old_one(pins):
    restore_imports()
    legacy_imports(pins=pins)
    with pytest.raises(MissingDependency, match=r"is for .*Keras 2.*gymport doctor .* --install"):
        import keras  # noqa: F401
    restore_imports()
