"""How long `gymport doctor` takes on a project of 2,000 files, beside only parsing them."""

import ast
import tempfile
import time
from pathlib import Path

from gymport.adapters.doctor import diagnose

MODULES, LAUNCHERS = 1800, 200
BODY = "".join(f"def step_{n}(x):\n    return np.tanh(x * {n}).mean(axis=0)\n" for n in range(50))


def write_project(folder: Path) -> None:
    (folder / "parts").mkdir()
    (folder / "parts" / "__init__.py").touch()
    for n in range(MODULES):
        imports = f"import gym, numpy as np\nfrom . import part_{n // 2}, part_{n // 3}\n"
        (folder / "parts" / f"part_{n}.py").write_text(imports + BODY)
    for n in range(LAUNCHERS):
        text = f"from parts import part_{n * 9} as part\npart.step_0(1)\n"
        (folder / f"train_{n}.py").write_text(text)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder))
        start = time.process_time()
        for path in Path(folder).rglob("*.py"):
            ast.parse(path.read_bytes())
        parsed = time.process_time()
        count = len(diagnose(folder).launchers)
        seconds = time.process_time() - parsed
    ratio = seconds / (parsed - start)
    print(f"{count} launchers: {seconds:.1f} CPU seconds, {ratio:.1f} times the parsing")


if __name__ == "__main__":
    main()
