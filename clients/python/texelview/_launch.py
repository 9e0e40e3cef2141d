"""Finds the viewer, or starts one."""

from __future__ import annotations

import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from ._error import ClosedError, Error

_PATIENCE_SECONDS = 60
#: Where the whole wheel has the program and the engine.
OWN_PREFIX = Path(__file__).with_name("_native")


def program() -> str:
    own = OWN_PREFIX / "bin/texelview"
    return os.environ.get("TEXELVIEW_PROGRAM") or (str(own) if own.exists() else "texelview")


def socket_path() -> str:
    folder = os.environ.get("XDG_RUNTIME_DIR") or f"/tmp/texelview-{os.getuid()}"
    return os.environ.get("TEXELVIEW_SOCKET") or f"{folder}/texelview.sock"


def connect(path: str, may_start: bool) -> socket.socket:
    connection = _try(path) or (_start(path) if may_start else None)
    if not connection:
        raise ClosedError(f"no viewer listens on {path}; start texelview --live")
    _, user, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    if user != os.geteuid():
        connection.close()
        raise Error(f"another user listens on {path}")
    return connection


def _try(path: str) -> socket.socket | None:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(None)
    try:
        connection.connect(path)
    except OSError as error:
        connection.close()
        if isinstance(error, (FileNotFoundError, ConnectionRefusedError)):
            return None
        raise Error(f"{path}: {error.strerror or error}") from error
    return connection


def _start(path: str) -> socket.socket:
    failure = f"no viewer listens on {path}, and {program()} cannot be started"
    environment = {"TEXELVIEW_PYTHON": sys.executable, **os.environ}
    # Importing cv2 points this at a Qt of its own.
    environment.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)
    with tempfile.TemporaryFile() as errors:
        try:
            viewer = subprocess.Popen(
                [program(), "--live"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
                env=environment,
            )
        except OSError as error:
            raise Error(f"{failure}: {error.strerror}; put it on PATH, or set TEXELVIEW_PROGRAM") from error
        threading.Thread(target=viewer.wait, daemon=True).start()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            has_ended = viewer.returncode is not None
            # Also after its end, as another program may have started one first.
            if connection := _try(path):
                return connection
            if has_ended:
                errors.seek(0)
                cause = errors.read().decode(errors="replace").strip()
                raise Error(f"{failure}: {cause or f'it ended with status {viewer.returncode}'}")
            time.sleep(0.02)
        viewer.kill()
        raise Error(f"{failure}: it did not listen within {_PATIENCE_SECONDS} seconds")
