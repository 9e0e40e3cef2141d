"""Lets a view hear its browser while a cell runs. ipykernel would keep every widget's input until the end."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from ._cells import Message

#: The browser remembers each message until the kernel is said to be done with it. That makes it look idle for
#: a moment, so it is said seldom.
_MOST_UNREPORTED = 500
#: ZeroMQ's POLLIN.
_INCOMING = 1


class Bypass:
    """Takes the messages for those comms off the shell's socket. All others go on as ever."""

    def __init__(self, shell: Any, listeners: dict[str, Callable[[Message], None]]) -> None:
        self._kernel = shell.kernel
        self._listeners = listeners
        self._stream: Any = getattr(self._kernel, "shell_stream", None)
        self._usual: Any = getattr(self._stream, "_recv_callback", None)
        self._has_reader = bool(getattr(self._kernel, "shell_channel_thread", None))
        self._lock = threading.Lock()
        self._unreported: list[Message] = []
        self._is_busy = shell.parent_header.get("msg_type") == "execute_request"
        if self._stream and self._usual:
            shell.events.register("pre_run_cell", self._begin)
            shell.events.register("post_run_cell", self._end)
            listen = partial(self._stream.on_recv, self._receive, copy=False)
            self._stream.io_loop.add_callback(listen) if self._has_reader else listen()

    def poll(self) -> None:
        """Before ipykernel 7, no thread reads that socket while a cell runs."""
        if self._usual and not self._has_reader and threading.current_thread() is threading.main_thread():
            self._stream.flush(_INCOMING)

    def _begin(self, _: object) -> None:
        self._is_busy = True

    def _end(self, _: object) -> None:
        with self._lock:
            self._is_busy = False
            self._report()

    def _receive(self, frames: list[Any]) -> object:
        with self._lock:
            if self._is_busy and self._take(frames):
                return None
        return self._usual(frames)

    def _take(self, frames: list[Any]) -> bool:
        session = self._kernel.session
        try:
            parts = session.feed_identities(frames, copy=False)[1]
            # A message's signature can be checked only once, so it must be known to be a view's before that.
            header, content = (session.unpack(parts[index].bytes) for index in (1, 4))
            if header["msg_type"] != "comm_msg" or content["data"]["method"] != "custom":
                return False
            listener = self._listeners[content["comm_id"]]
            message = session.deserialize(parts, copy=False)
        except (ValueError, LookupError, TypeError):
            return False
        listener(message["content"]["data"]["content"])
        self._unreported.append(header)
        if len(self._unreported) >= _MOST_UNREPORTED:
            self._report()
            self._say("busy", header)
        return True

    def _report(self) -> None:
        while self._unreported:
            self._say("idle", self._unreported.pop())

    def _say(self, state: str, header: Message) -> None:
        self._kernel.session.send(
            self._kernel.iopub_socket, "status", {"execution_state": state}, parent=header
        )
