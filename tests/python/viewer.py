"""A viewer of a test's own, on a socket of its own."""

import os
import subprocess
import tempfile
import time
import unittest
from contextlib import suppress

import texelview

PROGRAM = os.environ.get("TEXELVIEW_PROGRAM", "texelview")


def use_own_folder(add_cleanup):
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        os.environ[variable] = folder.name
    os.environ["TEXELVIEW_SOCKET"] = f"{folder.name}/live.sock"
    return folder.name


def start_viewer(add_cleanup, *arguments, on_same_socket=False):
    if not on_same_socket:
        use_own_folder(add_cleanup)
    viewer = subprocess.Popen([PROGRAM, "--live", *arguments])
    add_cleanup(viewer.wait)
    add_cleanup(viewer.kill)
    while viewer.poll() is None:
        try:
            texelview.fetch("nothing")
        except texelview.Error as error:
            if "no live image" in str(error):
                return viewer
        time.sleep(0.02)
    raise RuntimeError("the viewer did not start")


def need_gpu_library(name):
    with suppress(ImportError):
        if os.path.exists("/dev/nvidiactl"):
            return __import__(name)
    if os.environ.get("TEXELVIEW_REQUIRE_GPU"):
        raise RuntimeError(f"the GPU and {name} are required")
    raise unittest.SkipTest(f"needs a GPU and {name}")
