"""The program that draws and measures for all views of this kernel. app/ui/cell is its side."""

from __future__ import annotations

import itertools
import json
import socket
import struct
import subprocess
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from .. import _launch
from .._connection import Connection
from .._error import ClosedError, Error
from .._parcels import Parcel

Message = dict[str, Any]
Listener = Callable[[Message, bytes], None]

_LENGTHS = struct.Struct("=II")
#: Smaller arrays on the host are not worth the GPU's memory.
_GPU_PIXELS = 4_000_000
_ENDED = "the program that draws it has ended"


class _Program:
    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)
        try:
            # Jupyter interrupts all of a kernel's process group.
            self._process = subprocess.Popen(
                [_launch.program(), "--cells"],
                stdin=theirs.fileno(),
                start_new_session=True,
                env=_launch.environment(),
            )
        except OSError as error:
            self._socket.close()
            raise Error(
                f"{_launch.program()} cannot be started: {error.strerror}; install the whole wheel"
            ) from error
        finally:
            theirs.close()
        self.has_ended = False
        self.listeners: dict[int, Listener] = {}
        #: Those that are awaited, each with its cell.
        self._answers: dict[int, tuple[int, Future[tuple[Message, bytes]]]] = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._read_all, name="texelview cells", daemon=True).start()

    def end(self) -> None:
        """Returns once its memory is free."""
        self.has_ended = True
        self._process.kill()
        self._process.wait()

    def forget(self, cell: int) -> None:
        """Nobody is left waiting for its answers."""
        self.listeners.pop(cell, None)
        for number, (asker, _) in [*self._answers.items()]:
            if asker == cell:
                self._pass_on({"answers": number, "failure": _ENDED}, b"")

    def tell(self, message: Message) -> None:
        text = json.dumps(message).encode()
        with self._writing, suppress(OSError):
            self._socket.sendall(_LENGTHS.pack(len(text), 0) + text, socket.MSG_NOSIGNAL)

    def ask(self, message: Message) -> tuple[Message, bytes]:
        number = next(_numbers)
        answer: Future[tuple[Message, bytes]] = Future()
        self._answers[number] = (message["cell"], answer)
        try:
            if self.has_ended or message["cell"] not in self.listeners:
                raise Error(_ENDED)
            self.tell({**message, "asks": number})
            found, file = answer.result()
        finally:
            del self._answers[number]
        if "failure" in found:
            raise Error(found["failure"])
        return found, file

    def _read_all(self) -> None:
        with self._socket, self._socket.makefile("rb") as stream, suppress(OSError, ValueError, struct.error):
            while True:
                text, file = map(stream.read, _LENGTHS.unpack(stream.read(_LENGTHS.size)))
                self._pass_on(json.loads(text), file)
        self.has_ended = True
        self._process.wait()
        for cell, listener in [*self.listeners.items()]:
            self.forget(cell)
            listener({"kind": "state", "notice": f"This view stands still: {_ENDED}."}, b"")

    def _pass_on(self, message: Message, file: bytes) -> None:
        if "answers" in message:
            with suppress(KeyError, InvalidStateError):
                self._answers[message["answers"]][1].set_result((message, file))
        elif listener := self.listeners.get(message.pop("cell")):
            listener(message, file)


_numbers = itertools.count(1)
_program: _Program | None = None
_changing = threading.Lock()


class Cell:
    """One view's part of that program. `listener` gets, on another thread, what comes unasked."""

    def __init__(self, parcels: list[Parcel], options: Message, listener: Listener) -> None:
        global _program
        self._number = next(_numbers)
        self._address = f"texelview-cell-{uuid.uuid4().hex}"
        self._connection: Connection | None = None
        self._using = threading.Lock()
        with _changing:
            if not _program or _program.has_ended:
                _program = _Program()
            self._program = _program
            _program.listeners[self._number] = listener
        try:
            self.ask("open", socket=f"@{self._address}", **options, **_backend_for(parcels))
            self.send(parcels)
        except BaseException:
            self.close()
            raise
        self.tell("take", asks=0)

    def tell(self, kind: str, **fields: object) -> None:
        self._program.tell({**fields, "cell": self._number, "kind": kind})

    def ask(self, kind: str, **fields: object) -> tuple[Message, bytes]:
        return self._program.ask({**fields, "cell": self._number, "kind": kind})

    def send(self, parcels: list[Parcel]) -> None:
        """Removes those that have arrived. They are not shown before a "take"."""
        while parcels:
            self.use(parcels[0].send)
            del parcels[0]

    def use(self, work: Callable[[Connection], None]) -> None:
        with self._using:
            connection, self._connection = self._connection, None
            try:
                connection = connection or Connection(_launch.connect(f"\0{self._address}"))
                work(connection)
            except BaseException as error:
                if connection:
                    connection.close()
                if isinstance(error, ClosedError):
                    raise Error(_ENDED) from None
                raise
            self._connection = connection

    def close(self) -> None:
        """The last one takes the program with it, and so its CUDA context."""
        # The buffer that it has lent can only be freed once it is closed here.
        with self._using:
            if self._connection:
                self._connection.close()
            self._connection = None
        with _changing:
            if self._program.listeners.keys() <= {self._number}:
                self._program.end()
            with suppress(Error):
                self.ask("close")
            self._program.forget(self._number)


def _backend_for(parcels: list[Parcel]) -> Message:
    pixels = [each.pixels for each in parcels if each.pixels]
    devices = [each.device.index for each in pixels if each.device]
    is_large = max(each.shape[1] * each.shape[2] for each in pixels) >= _GPU_PIXELS
    return {"backend": "auto" if devices or is_large else "cpu", "device": devices[0] if devices else 0}
