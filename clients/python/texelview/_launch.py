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
from contextlib import suppress
from pathlib import Path

from ._error import ClosedError, Error, UnstartedError

_PATIENCE_SECONDS = 60
#: Where the whole wheel has the program and the engine.
OWN_PREFIX = Path(__file__).with_name("_native")


def program() -> str:
    own = OWN_PREFIX / "bin/texelview"
    return os.environ.get("TEXELVIEW_PROGRAM") or (str(own) if own.exists() else "texelview")


def socket_path() -> str:
    """Of a window on this machine."""
    folder = os.environ.get("XDG_RUNTIME_DIR") or _private_folder()
    return os.environ.get("TEXELVIEW_SOCKET") or f"{folder}/texelview.sock"


def link_now() -> str | None:
    """The socket that ssh forwards to a window elsewhere, for as long as that link holds."""
    try:
        return os.readlink(_link_path())
    except OSError:
        return None


def has_been_linked() -> bool:
    return os.path.exists(f"{_link_path()}.used")


def environment() -> dict[str, str]:
    """For the program."""
    variables = {"TEXELVIEW_PYTHON": sys.executable, **os.environ}
    # Importing cv2 points this at a Qt of its own.
    variables.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)
    return variables


def find(may_start: bool) -> socket.socket:
    """A window that has come through ssh outranks one on this machine."""
    if link := link_now():
        with suppress(Error):
            return connect(link)
    return connect(socket_path(), may_start)


def connect(path: str, may_start: bool = False) -> socket.socket:
    connection = _try(path) or (_start(path) if may_start else None)
    if not connection:
        raise ClosedError(f"no viewer listens on {path}; start texelview --live")
    _, user, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    if user != os.geteuid():
        connection.close()
        raise Error(f"another user listens on {path}")
    return connection


def _private_folder() -> str:
    return f"/tmp/texelview-{os.getuid()}"


def _link_path() -> str:
    """Not under XDG_RUNTIME_DIR, which jobs, services and logins do not share."""
    return os.environ.get("TEXELVIEW_SOCKET") or f"{_private_folder()}/remote.sock"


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
    with tempfile.TemporaryFile() as errors:
        try:
            viewer = subprocess.Popen(
                [program(), "--live"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
                env=environment(),
            )
        except OSError as error:
            raise UnstartedError(
                f"{failure}: {error.strerror}; put it on PATH, or set TEXELVIEW_PROGRAM"
            ) from error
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
                if "needs a display" in cause:
                    cause = (
                        f"it needs a display; where there is one, run texelview --from {os.uname().nodename}"
                    )
                raise UnstartedError(f"{failure}: {cause or f'it ended with status {viewer.returncode}'}")
            time.sleep(0.02)
        viewer.kill()
        raise UnstartedError(f"{failure}: it did not listen within {_PATIENCE_SECONDS} seconds")
