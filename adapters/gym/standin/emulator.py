"""atari-py's emulator, on ale-py."""

import functools
import importlib
import os
import re
import struct
from typing import Any

import numpy as np

from gymport.common.errors import require, unknown_name

from ...hook.real_modules import is_installed
from ...hook.stack import current
from .. import changes

# A saved state holds the console's generator, and last that of the sticky actions, each as text
# after its length. The length of all that holds them comes after six numbers.
_GENERATOR = re.compile(rb"(?s).{2}\0\0[\d ]{3000,}")
_LENGTH, _LENGTH_AT = struct.Struct("<i"), 24


@functools.cache
def ale_py() -> Any:
    module = require("ale_py", "atari")
    module.ALEInterface.setLoggerMode(module.LoggerMode.Error)
    return module


def list_games() -> list[str]:
    return list(require("ale_py.roms", "atari").get_all_rom_ids())


def get_game_path(game_name: str) -> str:
    if game_name not in list_games():
        raise unknown_name("game", game_name, list_games())
    return str(require("ale_py.roms", "atari").get_rom_path(game_name))


def emulator_for(game: str) -> tuple[Any, str]:
    """The emulator of the program's time, and the game's file. A real atari-py goes first."""
    if current().release("atari-py") is None:
        return _later_class()(), get_game_path(game)
    if is_installed("atari_py"):
        real = importlib.import_module("atari_py")
        if game in real.list_games():
            return real.ALEInterface(), real.get_game_path(game)
    return ALEInterface(), get_game_path(game)


@functools.cache
def _later_class() -> Any:
    """A program of unknown age may use either spelling."""
    interface = ale_py().ALEInterface
    return type("ALEInterface", (interface,), {"getScreenRGB2": interface.getScreenRGB})


def _text_for_bytes(name: str, kind: Any) -> Any:
    def method(self: "ALEInterface", key: Any, *value: Any) -> Any:
        return getattr(self._ale, name)(os.fsdecode(key), *map(kind, value))

    return method


def _filled(buffer: Any, values: np.ndarray) -> Any:
    if buffer is None:
        return values
    buffer[...] = values.reshape(buffer.shape)
    return buffer


class ALEInterface:
    """It takes bytes for text, gives the screen's width first, and returns each buffer."""

    class Logger:
        Info, Warning, Error = range(3)

    getString, setString = (_text_for_bytes(f"{x}String", os.fsdecode) for x in ("get", "set"))
    getInt, setInt = (_text_for_bytes(f"{x}Int", int) for x in ("get", "set"))
    getBool, setBool = (_text_for_bytes(f"{x}Bool", bool) for x in ("get", "set"))
    getFloat, setFloat = (_text_for_bytes(f"{x}Float", float) for x in ("get", "set"))

    def __init__(self) -> None:
        self._ale = ale_py().ALEInterface()
        self._saved: list[Any] = []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._ale, name)

    @staticmethod
    def setLoggerMode(mode: int | str) -> None:
        number = mode if isinstance(mode, int) else ("info", "warning", "error").index(mode)
        ale_py().ALEInterface.setLoggerMode(ale_py().LoggerMode(number))

    def loadROM(self, rom_file: Any) -> None:
        self._ale.loadROM(os.fsdecode(rom_file))
        if changes.ONE_ATARI_STREAM.applies:
            seed = self._ale.getInt("random_seed")
            random = np.random.RandomState(seed if seed > 0 else None)
            for address, noise in enumerate(random.randint(2**32, size=128, dtype=np.uint32)):
                self._ale.setRAM(address, int(noise) % 256)
            self.reset_game()

    def reset_game(self) -> None:
        """The console drew its timer from the stream of the sticky actions."""
        if not changes.ONE_ATARI_STREAM.applies:
            return self._ale.reset_game()
        self._copy_generator(source=1)
        self._ale.reset_game()
        return self._copy_generator(source=0)

    def _copy_generator(self, source: int) -> None:
        state = self._ale.cloneState(include_rng=True).serialize()
        texts = [_whole_text(state, found.start()) for found in _GENERATOR.finditer(state)]
        edited = bytearray(state)
        edited[texts[1 - source]] = state[texts[source]]
        (length,) = _LENGTH.unpack_from(state, _LENGTH_AT)
        _LENGTH.pack_into(edited, _LENGTH_AT, length + len(edited) - len(state))
        self._ale.restoreState(ale_py().ALEState(bytes(edited)))

    def act(self, action: Any) -> int:
        return int(self._ale.act(int(action)))

    def game_over(self) -> bool:
        return bool(self._ale.game_over())

    def getLegalActionSet(self) -> Any:
        return np.array([action.value for action in self._ale.getLegalActionSet()], np.intc)

    def getMinimalActionSet(self) -> Any:
        return np.array([action.value for action in self._ale.getMinimalActionSet()], np.intc)

    def getScreenDims(self) -> tuple[int, int]:
        height, width = self._ale.getScreenDims()
        return width, height

    def getScreen(self, screen_data: Any = None) -> Any:
        return _filled(screen_data, self._ale.getScreen().ravel())

    def getScreenRGB(self, screen_data: Any = None) -> Any:
        colours = self._ale.getScreenRGB()
        if np.shape(screen_data)[2:] == (4,):  # The first releases gave blue, green, red and 0.
            colours = np.pad(colours[..., ::-1], [(0, 0), (0, 0), (0, 1)])
        return _filled(screen_data, colours)

    getScreenRGB2 = getScreenRGB

    def getScreenGrayscale(self, screen_data: Any = None) -> Any:
        return _filled(screen_data, self._ale.getScreenGrayscale()[..., None])

    def getRAM(self, ram: Any = None) -> Any:
        return _filled(ram, self._ale.getRAM())

    def saveScreenPNG(self, filename: Any) -> None:
        self._ale.saveScreenPNG(os.fsdecode(filename))

    def saveState(self) -> None:
        self._saved.append(self._ale.cloneState())

    def loadState(self) -> None:
        self._ale.restoreState(self._saved.pop())

    def encodeState(self, state: Any, buf: Any = None) -> Any:
        return _filled(buf, np.frombuffer(state.serialize(), np.uint8).copy())

    def encodeStateLen(self, state: Any) -> int:
        return len(state.serialize())

    def decodeState(self, serialized: Any) -> Any:
        return ale_py().ALEState(bytes(serialized))

    def deleteState(self, state: Any) -> None:
        """Python frees it."""


def _whole_text(state: bytes, start: int) -> slice:
    return slice(start, start + _LENGTH.size + _LENGTH.unpack_from(state, start)[0])
