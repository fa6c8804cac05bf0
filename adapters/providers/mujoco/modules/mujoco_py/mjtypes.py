"""Old code takes ctypes' names from here, to pass arrays to `mjlib`."""

from ctypes import POINTER, byref, c_double, c_float, c_int, pointer

__all__ = ["POINTER", "byref", "c_double", "c_float", "c_int", "pointer"]
