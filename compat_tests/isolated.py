"""Runs a command in private network and process namespaces, with loopback only.

    python -m compat_tests.isolated pytest compat_tests/adapters/ray

Where those cannot be made, the command runs as it is, and the tests that start Ray skip.
"""

import os
import shutil
import signal
import socket
import struct
import subprocess
import sys

#: Set for the command once it is isolated.
VARIABLE = "GYMPORT_TESTS_ISOLATED"
_GET_FLAGS, _SET_FLAGS, _UP = 0x8913, 0x8914, 1


def _unshare():
    """The start of a command line that makes the namespaces, or None."""
    if sys.platform != "linux" or not shutil.which("unshare"):
        return None
    words = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    words += ["--map-root-user"] if os.geteuid() else []
    return None if subprocess.run([*words, "true"], capture_output=True).returncode else words


def _raise_loopback():
    import fcntl

    with socket.socket() as handle:
        request = fcntl.ioctl(handle, _GET_FLAGS, struct.pack("16sH22x", b"lo", 0))
        flags = struct.unpack("16sH22x", request)[1]
        fcntl.ioctl(handle, _SET_FLAGS, struct.pack("16sH22x", b"lo", flags | _UP))


def _run_as_first_process(command):
    """Orphans fall to this process, and would stay as zombies if it did not wait for them."""
    _raise_loopback()
    child = subprocess.Popen(command, env={**os.environ, VARIABLE: "1"})
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the command by itself.
    while True:
        pid, status = os.wait()
        if pid == child.pid:
            return os.waitstatus_to_exitcode(status)


def main(first, *rest):
    if first == "--inside":
        return _run_as_first_process(rest)
    if unshare := _unshare():
        os.execvp("unshare", [*unshare, sys.executable, "-I", __file__, "--inside", first, *rest])
    print("No private namespaces can be made here, so the tests run as they are.", flush=True)
    return subprocess.call([first, *rest])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
