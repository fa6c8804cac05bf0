from compat_tests.adapters.hook.projects import write
from compat_tests.support import framework, rllab_clone, run_gymport
from gymport.adapters.providers.rllab_builtin.edits import digest, stock

framework("pytensor")


def test_a_projects_few_modules_go_before_the_clones(tmp_path):
    copy = {f"clone/rllab/{x}__init__.py": "" for x in ("", "core/", "envs/", "misc/")}
    copy["clone/rllab/misc/special.py"] = "WHOSE = 'clone'"
    copy["clone/rllab/core/user.py"] = "from rllab.misc.special import WHOSE"
    own = {f"mine/rllab/{x}__init__.py": "" for x in ("", "misc/")}
    own["mine/rllab/misc/special.py"] = "WHOSE = 'project'"
    write(
        tmp_path, copy | own | {"mine/main.py": "from rllab.core.user import WHOSE as x; print(x)"}
    )
    result = run_gymport("run", "--rllab", tmp_path / "clone", tmp_path / "mine/main.py")
    assert result.stdout == "project\n", result.stderr


def test_a_clone_of_rllab_counts_as_unedited():
    root = rllab_clone()
    for name, row in stock().items():
        place = root / (name if "/" in name else name.replace(".", "/"))
        files = [x for x in (place, place / "__init__.py", place.with_suffix(".py")) if x.is_file()]
        assert row.digest == "none" or row.digest == digest(files[0].read_bytes()), name
