"""A GL context from OSMesa that can share a process with TensorFlow.

Both bring an LLVM of their own, and the process crashes if one binds to the other's symbols.
`mujoco.osmesa` loads the library globally, so this one keeps it apart.
"""

import ctypes
import ctypes.util
import os

_RGBA, _UNSIGNED_BYTE = 0x1908, 0x1401


class GLContext:
    def __init__(self, width: int, height: int) -> None:
        name = ctypes.util.find_library("OSMesa") or "libOSMesa.so"
        self._library = ctypes.CDLL(name, getattr(os, "RTLD_DEEPBIND", 0))
        create = self._library.OSMesaCreateContextExt
        create.restype = ctypes.c_void_p
        depth_bits, stencil_bits = 24, 8
        self._handle = ctypes.c_void_p(create(_RGBA, depth_bits, stencil_bits, 0, None))
        self._size, self._pixels = (width, height), ctypes.create_string_buffer(4 * width * height)

    def make_current(self) -> None:
        use = self._library.OSMesaMakeCurrent
        if not use(self._handle, self._pixels, _UNSIGNED_BYTE, *self._size):
            raise RuntimeError("OSMesa gave no context.")

    def free(self) -> None:
        self._library.OSMesaMakeCurrent(None, None, _UNSIGNED_BYTE, 0, 0)
        self._library.OSMesaDestroyContext(self._handle)
