"""The wheel's `texelview` command. It stands outside the package, whose NumPy would slow every start."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "texelview", "_native", "bin", "texelview")
    os.environ.setdefault("TEXELVIEW_PYTHON", sys.executable)
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, ["texelview", *sys.argv[1:]])
