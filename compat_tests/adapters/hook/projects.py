"""Small projects for the tests of the hook."""

from gymport.adapters.hook.reading.deciding import stack_of
from gymport.adapters.hook.reading.program import Program


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def program(folder, files, script="main.py"):
    write(folder, {script: "import gym\n"} | files)
    return Program(str(folder / script), [str((folder / script).parent)])


def stack(folder, files, pins=None, script="main.py"):
    return stack_of(program(folder, files, script), pins or {})
