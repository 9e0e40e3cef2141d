"""A viewer of a test's own, on a socket of its own."""

import os
import shutil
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


def need_program(name):
    if found := shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin"):
        return found
    if os.environ.get("CI"):
        raise RuntimeError(f"{name} is required")
    raise unittest.SkipTest(f"needs {name}")


def until(find, seconds=120):
    """Gives the first answer that is true."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise AssertionError("it did not come about")
        time.sleep(0.02)
    return found


def start(add_cleanup, *command, **options):
    process = subprocess.Popen(command, **options)
    add_cleanup(process.wait)
    add_cleanup(process.terminate)
    return process
