"""Runs every example, and every `python` and `console` block in the README and the docs.

The lines that a `console` block shows under a command have to be in that command's output.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from compat_tests import console_blocks
from compat_tests.support import ROOT, framework

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
CODE = re.compile(r"```.*?```|`.*?`", re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")
# These hold tables and links, and show no use of gymport.
WITHOUT_EXAMPLES = {
    "architecture.md",
    "changes.md",
    "measurements.md",
    "reference.md",
    "support.md",
}
# The pages whose examples need a back end that the `all` cell lacks.
NEEDS = {
    "hosting.md": "pytensor",
    "ray.md": "ray",
    "simulators.md": "mujoco",
    "tensorflow.md": "tensorflow",
    "theano.md": "pytensor",
}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def run(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run_there(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run_there


def skip_without_every_extra():
    for name in "stable_retro", "pettingzoo", "torch":
        framework(name)


def page_as_script(page):
    """One script that runs the page's blocks in order, so that each can build on the last."""
    lines = []
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        assert language in ("python", "console", "sh", "text", "toml", "yaml", "json", "csv")
        if language == "python":
            lines.append(code)
        elif language == "console":
            for command, shown in COMMAND.findall(code.replace("\\\n", " ")):
                lines.append(f"_check({command!r}, {shown!r})")
    body = "\n".join(lines)
    # Worker processes import the script again, and must not run the page.
    return (
        "if __name__ == '__main__':\n"
        "    from console_blocks import check as _check\n"
        f"    exec(compile({body!r}, {page.name!r}, 'exec'))\n"
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name not in WITHOUT_EXAMPLES], ids=lambda x: x.name
)
def test_the_code_on_a_page_runs(page, run, tmp_path, request):
    languages = {language for language, _ in BLOCK.findall(page.read_text(encoding="utf-8"))}
    assert languages & {"python", "console"}, "This page has no example that is run."
    if page.name in NEEDS:
        framework(NEEDS[page.name])
    else:
        skip_without_every_extra()
    if page.name == "ray.md":
        request.getfixturevalue("may_start_ray")
    (tmp_path / "page.py").write_text(page_as_script(page), encoding="utf-8")
    shutil.copy(ROOT / "compat_tests" / "console_blocks.py", tmp_path)
    run(sys.executable, "page.py")


def test_a_line_that_is_shown_has_to_be_printed():
    assert console_blocks.missing("a   2 s\n...\nmean ...", "a 2 s, done\nmean 7") == []
    assert console_blocks.missing("a 3\nb 1", "a 30\nb 1") == ["a 3"]


@every_page
def test_links_lead_somewhere(page):
    for file, anchor in LINK.findall(CODE.sub("", page.read_text(encoding="utf-8"))):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("example", sorted(path.name for path in (ROOT / "examples").glob("*.py")))
def test_an_example_runs_and_reports(example, run):
    skip_without_every_extra()
    assert run(sys.executable, f"examples/{example}").strip()
