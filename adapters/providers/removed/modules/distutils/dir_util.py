import os
import shutil

__all__ = ["copy_tree", "mkpath"]


def mkpath(name: str, mode: int = 0o777) -> None:
    os.makedirs(name, mode, exist_ok=True)


def copy_tree(src: str, dst: str) -> list[str]:
    copied = []

    def copy(source: str, target: str) -> None:
        copied.append(shutil.copy2(source, target))

    shutil.copytree(src, dst, copy_function=copy, dirs_exist_ok=True)
    return copied
