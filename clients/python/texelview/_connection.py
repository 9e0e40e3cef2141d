"""The socket to the viewer. clients/cpp/texelview.h defines what passes over it."""

from __future__ import annotations

import itertools
import math
import os
import socket
import struct
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _cuda, _launch
from ._arrays import Pixels
from ._error import AwayError, ClosedError, Error, MissedError, UnstartedError

_SIGNATURE = 0x31565854
_REQUEST = struct.Struct("=III4s6iII")
_REPLY = struct.Struct("=QQ")
_IS_IN_BUFFER = 1
_MAY_REPLACE_FILE = 2
_HAS_NOTES = 4
_IS_PACKED = 8
_MISSED = 2
_PIECE = struct.Struct("=II")
_MOST_PIECE_BYTES = 1 << 20
_FORWARDED_PREFIX = "/tmp/texelview-link-"
#: How long a program that has ended waits for a viewer that takes nothing.
_LAST_SECONDS = 30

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
    def __init__(self, connected: socket.socket) -> None:
        self.key = _key_now()
        self._socket = connected
        listener = str(connected.getpeername())
        self.is_remote = listener.startswith(_FORWARDED_PREFIX)
        #: The same for all links to one window elsewhere.
        self.window = listener.rpartition("-")[0]
        self._held_since: float | None = None
        for way in (socket.SO_SNDTIMEO, socket.SO_RCVTIMEO):
            connected.setsockopt(socket.SOL_SOCKET, way, struct.pack("@ll", 1, 0))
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
        if self.is_remote:
            self._send(
                _header(kind, name, pixels, at, values, flags | _IS_PACKED),
                _pieces_of(pixels.packed(), pixels.shape[-1]),
            )
        elif pixels.device and (buffer := self._buffer_for(pixels, pixels.device)):
            pixels.device.pack(pixels.view, pixels.is_bfloat, buffer)
            self._send(_header(kind, name, pixels, at, values, flags | _IS_IN_BUFFER))
        else:
            self._send(
                _header(kind, name, pixels, at, values, flags),
                [pixels.packed().reshape(-1).view(np.uint8).data],
            )
        self._reply_length()

    def _buffer_for(self, pixels: Pixels, device: _cuda.Device) -> int | None:
        """The viewer lends the memory, as not every allocator's can be shared."""
        if not self._asked or self._asked[0].index != device.index or self._asked[1] < pixels.nbytes:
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

    def _send(self, header: bytes, rest: Iterable[bytes | memoryview] = ()) -> None:
        # A viewer that hangs up says why first, which the reply will show.
        with suppress(ConnectionError):
            for data in itertools.chain([header], rest):
                part = memoryview(data)
                while part:
                    part = part[self._patiently(self._socket.send, part, socket.MSG_NOSIGNAL) :]

    def _patiently(self, transfer: Callable[..., int], *arguments: object) -> int:
        """A link that has gone silent ends no connection, but its socket is taken away."""
        late_seconds = 0
        while late_seconds < _LAST_SECONDS:
            self._explain_a_slow_end()
            with suppress(BlockingIOError):
                return transfer(*arguments)
            if self.is_remote and self.key != _key_now():
                break
            late_seconds += not threading.main_thread().is_alive()
        raise ClosedError("the viewer does not answer")

    def _explain_a_slow_end(self) -> None:
        if not threading.main_thread().is_alive():
            self._held_since = self._held_since or time.monotonic()
            if time.monotonic() > self._held_since + 2:
                self._held_since = math.inf
                print("texelview: sending the last images; Ctrl+C leaves them", file=sys.stderr)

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
                count = self._patiently(self._socket.recv_into, rest)
            if count == 0:
                raise ClosedError("the viewer has been closed")
            rest = rest[count:]


def _key_now() -> tuple[int, str, str | None]:
    """A connection serves for as long as this stays the same."""
    return os.getpid(), _launch.socket_path(), _launch.link_now()


def _pieces_of(array: NDArray[Any], channels: int) -> Iterator[bytes]:
    """Each goes on its way while the next is compressed."""
    pixels = array.reshape(-1, channels).view(np.uint8)
    most = _MOST_PIECE_BYTES // pixels.shape[1]
    for first in range(0, len(pixels), most):
        piece = pixels[first : first + most]
        planes = np.diff(piece.T.reshape(-1), prepend=np.uint8(0))
        # Differences seldom repeat but in runs, and looking only for those is several times as quick.
        packer = zlib.compressobj(strategy=zlib.Z_RLE)
        packed = packer.compress(planes.data) + packer.flush()
        yield _PIECE.pack(len(piece), len(packed)) + packed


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
#: The sockets for which a viewer has been found, and whether the last was on another machine. One that the
#: user closed is not started again.
_was_remote: dict[str, bool] = {}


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
        if earlier and earlier.key == _key_now():
            # Another viewer may listen by now.
            with suppress(ClosedError):
                return _use(earlier, work)
        elif earlier:
            earlier.close()
        try:
            connection = Connection(_launch.find(may_start and path not in _was_remote))
            _was_remote[path] = connection.is_remote
            return _use(connection, work)
        except ClosedError as error:
            if isinstance(error, UnstartedError) and _launch.has_been_linked():
                _was_remote[path] = True
            if _was_remote.get(path):
                raise AwayError("the link to the viewer is down, and the newest images wait for it") from None
            if path in _was_remote:
                raise ClosedError("the viewer has been closed; texelview --live opens another") from None
            raise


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
