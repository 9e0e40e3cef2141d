"""The socket to the viewer. clients/cpp/texelview.h defines what passes over it."""

from __future__ import annotations

import os
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _cuda, _launch
from ._arrays import Pixels
from ._error import ClosedError, Error, MissedError

_SIGNATURE = 0x31565854
_REQUEST = struct.Struct("=III4s6iII")
_REPLY = struct.Struct("=QQ")
_IS_IN_BUFFER = 1
_MAY_REPLACE_FILE = 2
_HAS_NOTES = 4
_MISSED = 2

_Answer = TypeVar("_Answer")


class Kind(IntEnum):
    SHOW = 0
    UPDATE = 1
    CLOSE = 2
    FETCH = 3
    MEASURE = 4
    SCREENSHOT = 5
    BUFFER = 6


class Connection:
    def __init__(self, path: str, may_start: bool) -> None:
        self.key = (os.getpid(), path)
        self._socket = _launch.connect(path, may_start)
        #: What was last asked for, and the viewer's memory if it lent any.
        self._asked: tuple[_cuda.Device, int] | None = None
        self._buffer: int | None = None

    def close(self) -> None:
        self._close_buffer()
        self._socket.close()

    def ask(self, kind: Kind, text: bytes) -> bytearray:
        self._send(_header(kind, text))
        return self._read(self._reply_length())

    def screenshot(self, path: bytes, may_replace: bool) -> None:
        self._send(_header(Kind.SCREENSHOT, path, flags=_MAY_REPLACE_FILE * may_replace))
        self._reply_length()

    def fetch(self, name: bytes) -> NDArray[Any]:
        self._send(_header(Kind.FETCH, name))
        self._reply_length()
        _, _, _, code, *shape = _REQUEST.unpack(self._read(_REQUEST.size))[:8]
        frames = np.empty(shape, code[:2].decode())
        self._fill(frames.reshape(-1).view(np.uint8).data)
        return frames if len(frames) > 1 else frames.reshape(shape[1:])

    def send_pixels(
        self, kind: Kind, name: bytes, pixels: Pixels, at: tuple[int, int] = (0, 0), values: int = 0
    ) -> None:
        """For a SHOW, the name may be followed by its notes."""
        flags = _HAS_NOTES * (b"\0" in name)
        if pixels.device and (buffer := self._buffer_for(pixels, pixels.device)):
            pixels.device.pack(pixels.view, pixels.is_bfloat, buffer)
            self._send(_header(kind, name, pixels, at, values, flags | _IS_IN_BUFFER))
        else:
            self._send(_header(kind, name, pixels, at, values, flags), pixels)
        self._reply_length()

    def _buffer_for(self, pixels: Pixels, device: _cuda.Device) -> int | None:
        """The viewer lends the memory, as not every allocator's can be shared."""
        if not self._asked or self._asked[0] is not device or self._asked[1] < pixels.nbytes:
            self._close_buffer()
            self._send(_header(Kind.BUFFER, device.uuid, pixels))
            self._asked = (device, pixels.nbytes)
            if handle := self._read(self._reply_length()):
                # Containers may share a GPU and still not its memory.
                with suppress(Error):
                    self._buffer = device.open(bytes(handle))
        return self._buffer

    def _close_buffer(self) -> None:
        if self._asked and self._buffer and self.key[0] == os.getpid():
            with suppress(Error):
                self._asked[0].close(self._buffer)
        self._buffer = None

    def _send(self, header: bytes, pixels: Pixels | None = None) -> None:
        # A viewer that hangs up says why first, which the reply will show.
        with suppress(ConnectionError):
            self._socket.sendall(header, socket.MSG_NOSIGNAL)
            if pixels:
                self._socket.sendall(pixels.packed().reshape(-1).view(np.uint8).data, socket.MSG_NOSIGNAL)

    def _reply_length(self) -> int:
        outcome, length = _REPLY.unpack(self._read(_REPLY.size))
        if outcome:
            raise (MissedError if outcome == _MISSED else Error)(self._read(length).decode(errors="replace"))
        return int(length)

    def _read(self, length: int) -> bytearray:
        data = bytearray(length)
        self._fill(memoryview(data))
        return data

    def _fill(self, rest: memoryview) -> None:
        while rest:
            count = 0
            with suppress(ConnectionError):
                count = self._socket.recv_into(rest)
            if count == 0:
                raise ClosedError("the viewer has been closed")
            rest = rest[count:]


def _header(
    kind: Kind,
    text: bytes,
    pixels: Pixels | None = None,
    at: tuple[int, int] = (0, 0),
    values: int = 0,
    flags: int = 0,
) -> bytes:
    code, shape = (pixels.dtype.str[1:].encode(), pixels.shape) if pixels else (b"", (0, 0, 0, 0))
    return _REQUEST.pack(_SIGNATURE, kind, len(text), code, *shape, *at, values, flags) + text


_lock = threading.Lock()
_current: Connection | None = None
#: The sockets on which a viewer has listened. One that the user closed is not started again.
_reached: set[str] = set()


def _unlock_in_child() -> None:
    global _lock
    _lock = threading.Lock()


os.register_at_fork(after_in_child=_unlock_in_child)


def with_viewer(work: Callable[[Connection], _Answer], may_start: bool = False) -> _Answer:
    """Gives `work` this process's connection, for one thread at a time."""
    global _current
    with _lock:
        path = _launch.socket_path()
        earlier, _current = _current, None
        if earlier and earlier.key == (os.getpid(), path):
            # Another viewer may listen by now.
            with suppress(ClosedError):
                return _use(earlier, work)
        elif earlier:
            earlier.close()
        try:
            connection = Connection(path, may_start and path not in _reached)
        except ClosedError:
            if path in _reached:
                raise ClosedError("the viewer has been closed; texelview --live opens another") from None
            raise
        _reached.add(path)
        return _use(connection, work)


def _use(connection: Connection, work: Callable[[Connection], _Answer]) -> _Answer:
    global _current
    try:
        answer = work(connection)
    except MissedError:
        _current = connection
        raise
    except BaseException:
        # After any other failure, an interrupt too, a message may be half sent.
        connection.close()
        raise
    _current = connection
    return answer
